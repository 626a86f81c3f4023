namespace System.Linq;

[HomeAssembly("System.Linq")]
public interface IGrouping<out TKey, out TElement> : IEnumerable<TElement>
{
    TKey Key { get; }
}

[HomeAssembly("System.Linq")]
public interface ILookup<TKey, TElement> : IEnumerable<IGrouping<TKey, TElement>>
{
    int Count { get; }
    IEnumerable<TElement> this[TKey key] { get; }
    bool Contains(TKey key);
}

/// <summary>
/// Groups in the order in which their keys first appeared. Unlike a dictionary, it allows null as a key.
/// </summary>
[HomeAssembly("System.Linq")]
public class Lookup<TKey, TElement> : ILookup<TKey, TElement>
{
    private readonly Dictionary<KeyOrNull<TKey>, Grouping<TKey, TElement>> _groups;

    internal Lookup(IEqualityComparer<TKey> comparer) =>
        _groups = KeyOrNull<TKey>.NewTable<Grouping<TKey, TElement>>(comparer);

    public int Count => _groups.Count;

    public IEnumerable<TElement> this[TKey key] =>
        _groups.TryGetValue(new(key), out Grouping<TKey, TElement> group) ? group : Array.Empty<TElement>();

    public bool Contains(TKey key) => _groups.ContainsKey(new(key));

    public IEnumerable<TResult> ApplyResultSelector<TResult>(Func<TKey, IEnumerable<TElement>, TResult> resultSelector)
    {
        foreach (Grouping<TKey, TElement> group in _groups.Values) yield return resultSelector(group.Key, group);
    }

    public IEnumerator<IGrouping<TKey, TElement>> GetEnumerator()
    {
        foreach (Grouping<TKey, TElement> group in _groups.Values) yield return group;
    }

    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

    internal List<TElement> GroupOf(TKey key) =>
        (CollectionsMarshal.GetValueRefOrAddDefault(_groups, new(key),
            out _) ??= new Grouping<TKey, TElement>(key)).Elements;
}

/// <summary>What <c>ToLookup</c> gives, under the name that it has on .NET.</summary>
internal sealed class CollectionLookup<TKey, TElement>(IEqualityComparer<TKey> comparer)
    : Lookup<TKey, TElement>(comparer);

/// <summary>Wraps a key in a struct, which a dictionary never takes for null.</summary>
internal readonly struct KeyOrNull<TKey>(TKey key) : IEquatable<KeyOrNull<TKey>>
{
    internal readonly TKey Key = key;

    internal static Dictionary<KeyOrNull<TKey>, TValue> NewTable<TValue>(IEqualityComparer<TKey> comparer) =>
        new(comparer == null ? null : new Custom(comparer));

    public bool Equals(KeyOrNull<TKey> other) => EqualityComparer<TKey>.AreEqual(Key, other.Key);
    public override int GetHashCode() => Key == null ? 0 : Key.GetHashCode();

    private sealed class Custom(IEqualityComparer<TKey> comparer) : IEqualityComparer<KeyOrNull<TKey>>
    {
        public bool Equals(KeyOrNull<TKey> x, KeyOrNull<TKey> y) => comparer.Equals(x.Key, y.Key);
        public int GetHashCode(KeyOrNull<TKey> obj) => obj.Key == null ? 0 : comparer.GetHashCode(obj.Key);
    }
}

/// <summary>A read-only list, so that counting or indexing a group walks nothing.</summary>
internal sealed class Grouping<TKey, TElement>(TKey key) : IGrouping<TKey, TElement>, IList<TElement>
{
    internal readonly List<TElement> Elements = new(1);

    public TKey Key => key;
    public int Count => Elements.Count;
    public bool IsReadOnly => true;
    public TElement this[int index] { get => Elements[index]; set => throw new NotSupportedException(); }

    public bool Contains(TElement item) => Elements.Contains(item);
    public int IndexOf(TElement item) => Elements.IndexOf(item);
    public void CopyTo(TElement[] array, int arrayIndex) => Elements.CopyTo(array, arrayIndex);
    public IEnumerator<TElement> GetEnumerator() => Elements.GetEnumerator();
    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

    public void Add(TElement item) => throw new NotSupportedException();
    public void Clear() => throw new NotSupportedException();
    public void Insert(int index, TElement item) => throw new NotSupportedException();
    public bool Remove(TElement item) => throw new NotSupportedException();
    public void RemoveAt(int index) => throw new NotSupportedException();
}
