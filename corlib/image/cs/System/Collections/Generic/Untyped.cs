namespace System.Collections.Generic;

/// <summary>What generic collections need in order to implement the older, untyped interfaces.</summary>
internal static class Untyped
{
    internal static bool Is<T>(object value) => value is T || (value == null && default(T) == null);

    internal static T Cast<T>(object value, string name = "value")
    {
        if (Is<T>(value)) return (T)value;
        Throw.IfNull(value, name);
        throw new ArgumentException("The value \"" + value + "\" is not of type \"" + typeof(T)
            + "\" and cannot be used in this generic collection.", name);
    }

    internal static void CopyTo<T>(IEnumerable<T> items, int count, T[] array, int index)
    {
        Throw.IfNoRoom(array, index, count);
        foreach (T item in items) array[index++] = item;
    }

    internal static void CopyTo<T>(IEnumerable<T> items, int count, Array array, int index)
    {
        Throw.IfNoRoom(array, index, count);
        foreach (T item in items) array.SetValue(item, index++);
    }

    internal static IComparer<object> Order(IComparer comparer) =>
        Comparer<object>.Create((comparer ?? Comparer.Default).Compare);

    internal static object[] Items(IEnumerable c)
    {
        Throw.IfNull(c);
        var items = new List<object>();
        foreach (object item in c) items.Add(item);
        return items.ToArray();
    }

    /// <summary>The keys or the values of an untyped dictionary, as they change.</summary>
    internal sealed class View(IDictionary dictionary, Func<DictionaryEntry, object> part) : ICollection
    {
        public int Count => dictionary.Count;
        public bool IsSynchronized => false;
        public object SyncRoot => dictionary;

        public void CopyTo(Array array, int index) => Items(this).CopyTo(array, index);

        public IEnumerator GetEnumerator()
        {
            foreach (DictionaryEntry entry in dictionary) yield return part(entry);
        }
    }

    internal static Exception NoCurrent() =>
        new InvalidOperationException("Enumeration has either not started or has already finished.");
}

internal sealed class UntypedDictionaryEnumerator<TKey, TValue> : IDictionaryEnumerator
{
    private readonly IEnumerator<KeyValuePair<TKey, TValue>> _pairs;

    internal UntypedDictionaryEnumerator(IEnumerator<KeyValuePair<TKey, TValue>> pairs) { _pairs = pairs; }

    public object Key => _pairs.Current.Key;
    public object Value => _pairs.Current.Value;
    public DictionaryEntry Entry => new DictionaryEntry(Key, Value);
    public object Current => Entry;
    public bool MoveNext() => _pairs.MoveNext();
    public void Reset() => _pairs.Reset();
}
