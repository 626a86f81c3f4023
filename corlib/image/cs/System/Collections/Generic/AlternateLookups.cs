// Looking up string keys by span. The key is made from the span first, so this saves no allocation, but it means the
// same.
namespace System.Collections.Generic;

public interface IAlternateEqualityComparer<in TAlternate, T>
    where TAlternate : allows ref struct where T : allows ref struct
{
    T Create(TAlternate alternate);
    bool Equals(TAlternate alternate, T other);
    int GetHashCode(TAlternate alternate);
}

internal static class Alternates
{
    internal static bool Suit<TAlternate, T>(IEqualityComparer<T> comparer) where TAlternate : allows ref struct =>
        comparer is IAlternateEqualityComparer<TAlternate, T>
        || (typeof(TAlternate) == typeof(ReadOnlySpan<char>) && typeof(T) == typeof(string)
        && (comparer is StringComparer || comparer == EqualityComparer<T>.Default));

    internal static T Key<TAlternate, T>(TAlternate alternate, IEqualityComparer<T> comparer)
        where TAlternate : allows ref struct =>
        comparer is IAlternateEqualityComparer<TAlternate, T> own ? own.Create(alternate)
            : (T)(object)Unsafe.As<TAlternate, ReadOnlySpan<char>>(ref alternate).ToString();

    internal static Exception Unsuitable() =>
        new InvalidOperationException("The collection's comparer does not support the requested operation.");
}

public partial class Dictionary<TKey, TValue>
{
    public AlternateLookup<TAlternateKey> GetAlternateLookup<TAlternateKey>() where TAlternateKey : allows ref struct =>
        TryGetAlternateLookup(out AlternateLookup<TAlternateKey> lookup) ? lookup : throw Alternates.Unsuitable();

    public bool TryGetAlternateLookup<TAlternateKey>(out AlternateLookup<TAlternateKey> lookup)
        where TAlternateKey : allows ref struct =>
        (lookup = new AlternateLookup<TAlternateKey>(Alternates.Suit<TAlternateKey, TKey>(Comparer) ? this
            : null)).Dictionary != null;

    public readonly struct AlternateLookup<TAlternateKey> where TAlternateKey : allows ref struct
    {
        internal AlternateLookup(Dictionary<TKey, TValue> dictionary) { Dictionary = dictionary; }

        public Dictionary<TKey, TValue> Dictionary { get; }
        public TValue this[TAlternateKey key] { get => Dictionary[Key(key)]; set => Dictionary[Key(key)] = value; }

        public bool ContainsKey(TAlternateKey key) => Dictionary.ContainsKey(Key(key));
        public bool TryAdd(TAlternateKey key, TValue value) => Dictionary.TryAdd(Key(key), value);
        public bool TryGetValue(TAlternateKey key, out TValue value) => Dictionary.TryGetValue(Key(key), out value);
        public bool Remove(TAlternateKey key) => Dictionary.Remove(Key(key));

        public bool Remove(TAlternateKey key, out TKey actualKey, out TValue value) =>
            TryGetValue(key, out actualKey, out value) && Remove(key);

        public bool TryGetValue(TAlternateKey key, out TKey actualKey, out TValue value)
        {
            int index = Dictionary.Find(Key(key));
            actualKey = index < 0 ? default : Dictionary._table.Entries[index].Key;
            return TryGetValue(key, out value);
        }

        internal TKey Key(TAlternateKey key) => Alternates.Key(key, Dictionary.Comparer);
    }
}

public partial class HashSet<T>
{
    public AlternateLookup<TAlternate> GetAlternateLookup<TAlternate>() where TAlternate : allows ref struct =>
        TryGetAlternateLookup(out AlternateLookup<TAlternate> lookup) ? lookup : throw Alternates.Unsuitable();

    public bool TryGetAlternateLookup<TAlternate>(out AlternateLookup<TAlternate> lookup)
        where TAlternate : allows ref struct =>
        (lookup = new AlternateLookup<TAlternate>(Alternates.Suit<TAlternate, T>(Comparer) ? this : null)).Set != null;

    public struct AlternateLookup<TAlternate> where TAlternate : allows ref struct
    {
        internal AlternateLookup(HashSet<T> set) { Set = set; }

        public HashSet<T> Set { get; }

        public bool Add(TAlternate item) => Set.Add(Alternates.Key(item, Set.Comparer));
        public bool Contains(TAlternate item) => Set.Contains(Alternates.Key(item, Set.Comparer));
        public bool Remove(TAlternate item) => Set.Remove(Alternates.Key(item, Set.Comparer));

        public bool TryGetValue(TAlternate equalValue, out T actualValue) =>
            Set.TryGetValue(Alternates.Key(equalValue, Set.Comparer), out actualValue);
    }
}
