using System.Collections.ObjectModel;

namespace System.Collections.Generic
{
    [HomeAssembly("System.Collections")]
    public static class CollectionExtensions
    {
        public static TValue GetValueOrDefault<TKey, TValue>(this IReadOnlyDictionary<TKey, TValue> dictionary,
            TKey key) => GetValueOrDefault(dictionary, key, default(TValue));

        public static TValue GetValueOrDefault<TKey, TValue>(this IReadOnlyDictionary<TKey, TValue> dictionary,
            TKey key, TValue defaultValue)
        {
            Throw.IfNull(dictionary);
            return dictionary.TryGetValue(key, out TValue value) ? value : defaultValue;
        }

        public static bool TryAdd<TKey, TValue>(this IDictionary<TKey, TValue> dictionary, TKey key, TValue value)
        {
            Throw.IfNull(dictionary);
            if (dictionary.ContainsKey(key)) return false;
            dictionary.Add(key, value);
            return true;
        }

        public static bool Remove<TKey, TValue>(this IDictionary<TKey, TValue> dictionary, TKey key,
            out TValue value)
        {
            Throw.IfNull(dictionary);
            return dictionary.TryGetValue(key, out value) && dictionary.Remove(key);
        }

        public static ReadOnlyCollection<T> AsReadOnly<T>(this IList<T> list) => new ReadOnlyCollection<T>(list);
        public static ReadOnlySet<T> AsReadOnly<T>(this ISet<T> set) => new ReadOnlySet<T>(set);

        public static ReadOnlyDictionary<TKey, TValue> AsReadOnly<TKey, TValue>(
            this IDictionary<TKey, TValue> dictionary) => new ReadOnlyDictionary<TKey, TValue>(dictionary);

        public static void AddRange<T>(this List<T> list, params ReadOnlySpan<T> source) =>
            source.CopyTo(list.Open(list.Count, source.Length));

        public static void InsertRange<T>(this List<T> list, int index, params ReadOnlySpan<T> source) =>
            list.InsertRange(index, source.ToArray());

        public static void CopyTo<T>(this List<T> list, Span<T> destination) => list.Items.CopyTo(destination);
    }
}

namespace System.Runtime.InteropServices
{
    [HomeAssembly("System.Runtime.InteropServices")]
    public static class CollectionsMarshal
    {
        public static Span<byte> AsBytes(BitArray array) => array?.Bytes;
        public static Span<T> AsSpan<T>(List<T> list) => list == null ? default(Span<T>) : list.Items;

        public static ref TValue GetValueRefOrNullRef<TKey, TValue>(Dictionary<TKey, TValue> dictionary, TKey key) =>
            ref dictionary.ValueOrNull(key);

        public static ref TValue GetValueRefOrAddDefault<TKey, TValue>(Dictionary<TKey, TValue> dictionary, TKey key,
            out bool exists) => ref dictionary.ValueOrAdded(key, out exists);

        public static ref TValue GetValueRefOrNullRef<TKey, TValue, TAlternateKey>(
            Dictionary<TKey, TValue>.AlternateLookup<TAlternateKey> dictionary, TAlternateKey key)
            where TAlternateKey : allows ref struct => ref dictionary.Dictionary.ValueOrNull(dictionary.Key(key));

        public static ref TValue GetValueRefOrAddDefault<TKey, TValue, TAlternateKey>(
            Dictionary<TKey, TValue>.AlternateLookup<TAlternateKey> dictionary, TAlternateKey key, out bool exists)
            where TAlternateKey : allows ref struct =>
                ref dictionary.Dictionary.ValueOrAdded(dictionary.Key(key), out exists);

        public static void SetCount<T>(List<T> list, int count)
        {
            Throw.IfBelowZero(count);
            list.Resize(count);
        }
    }
}
