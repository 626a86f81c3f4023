namespace System.Linq;

/// <summary>
/// A sequence whose length and elements can be had without walking it: a list, a range, or a slice or projection of
/// one.
/// Programs can tell, because <c>array.Select(f).Last()</c> calls <c>f</c> only once.
/// </summary>
internal abstract class Indexed<T> : IEnumerable<T>
{
    internal abstract int Count { get; }
    internal abstract T this[int index] { get; }

    /// <summary>Whether getting an element runs the program's code, which counting must then do too.</summary>
    internal virtual bool RunsSelector => false;

    /// <summary>Null for a sequence that can only be walked.</summary>
    internal static Indexed<T> Of(IEnumerable<T> source) =>
        source as Indexed<T> ?? (source is IList<T> list ? new Listed<T>(list) : null);

    public virtual IEnumerator<T> GetEnumerator()
    {
        for (int i = 0; i < Count; i++) yield return this[i];
    }

    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

    internal virtual void Fill(Span<T> items)
    {
        for (int i = 0; i < items.Length; i++) items[i] = this[i];
    }
}

internal sealed class Listed<T>(IList<T> list) : Indexed<T>
{
    internal override int Count => list.Count;
    internal override T this[int index] => list[index];

    public override IEnumerator<T> GetEnumerator() => list.GetEnumerator();
}

internal sealed class RangeIterator(int start, int count) : Indexed<int>
{
    internal override int Count => count;
    internal override int this[int index] => start + index;

    public override IEnumerator<int> GetEnumerator()
    {
        for (int next = start, end = start + count; next != end; next++) yield return next;
    }
}

internal sealed class RepeatIterator<T>(T element, int count) : Indexed<T>
{
    internal override int Count => count;
    internal override T this[int index] => element;
}

internal sealed class SliceIterator<T>(Indexed<T> source, int skipped, int limit) : Indexed<T>
{
    internal override int Count => Math.Min(Math.Max(source.Count - skipped, 0), limit);
    internal override T this[int index] => source[skipped + index];
    internal override bool RunsSelector => source.RunsSelector;

    /// <summary>Slicing again replaces this slice, so that a loop of <c>Skip(1)</c> builds no chain.</summary>
    internal SliceIterator<T> Narrowed(int moreSkipped, int newLimit) =>
        new(source, (int)Math.Min((long)skipped + moreSkipped, int.MaxValue),
            Math.Min(Math.Max(limit - moreSkipped, 0), newLimit));
}

internal sealed class SelectIterator<TSource, TResult>(Indexed<TSource> source, Func<TSource, TResult> selector)
    : Indexed<TResult>
{
    internal override int Count => source.Count;
    internal override TResult this[int index] => selector(source[index]);
    internal override bool RunsSelector => true;

    public override IEnumerator<TResult> GetEnumerator()
    {
        foreach (TSource item in source) yield return selector(item);
    }
}

internal sealed class ArraySelectIterator<TSource, TResult>(TSource[] source, Func<TSource, TResult> selector)
    : Indexed<TResult>
{
    internal override int Count => source.Length;
    internal override TResult this[int index] => selector(source[index]);
    internal override bool RunsSelector => true;

    public override IEnumerator<TResult> GetEnumerator()
    {
        foreach (TSource item in source) yield return selector(item);
    }
}

internal sealed class ListSelectIterator<TSource, TResult>(List<TSource> source, Func<TSource, TResult> selector)
    : Indexed<TResult>
{
    internal override int Count => source.Count;
    internal override TResult this[int index] => selector(source[index]);
    internal override bool RunsSelector => true;

    public override IEnumerator<TResult> GetEnumerator()
    {
        foreach (TSource item in source) yield return selector(item);
    }
}
