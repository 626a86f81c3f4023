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
        Throw.IfNull(array);
        if (array.Rank != 1) Throw.Argument("Only single dimensional arrays are supported for the requested action.");
        Throw.IfNoRoom(array, index, count);
        if (array is DictionaryEntry[] && items is IDictionary dictionary)
            Items(new View(dictionary, entry => entry)).CopyTo(array, index);
        else if (array is T[] || array.GetType() == typeof(object[]) || (array is object[] && default(T) == null))
            foreach (T item in items) array.SetValue(item, index++);
        else Throw.Argument("Target array type is not compatible with the type of items in the collection.");
    }

    /// <summary>What is to be stored in a list. One that is read-only refuses before it looks at the value.</summary>
    internal static T ItemFor<T>(IList<T> list, object value, string nameIfNull = "value") =>
        list.IsReadOnly && !Is<T>(value) ? throw Throw.ReadOnly()
        : value == null ? Cast<T>(null, nameIfNull) : Cast<T>(value);

    internal static int IndexOf<T>(IList<T> list, object value) => Is<T>(value) ? list.IndexOf((T)value) : -1;

    internal static int Add<T>(IList<T> list, object value)
    {
        list.Add(ItemFor(list, value, "item"));
        return list.Count - 1;
    }

    internal static void Remove<T>(IList<T> list, object value)
    {
        if (Is<T>(value) || list.IsReadOnly) list.Remove(ItemFor(list, value));
    }

    internal static IComparer<object> Order(IComparer comparer) =>
        Comparer<object>.Create((comparer ?? Comparer.Default).Compare);

    internal static object[] Items(IEnumerable c, [CallerArgumentExpression("c")] string name = null)
    {
        Throw.IfNull(c, name);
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

    internal static Exception Duplicate(object present, object added) =>
        new ArgumentException(
            $"Item has already been added. Key in dictionary: '{present}'  Key being added: '{added}'");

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
