namespace System.Linq;

// The operators that filter or transform each element as it passes.
public static partial class Enumerable
{
    public static IEnumerable<TSource> Where<TSource>(this IEnumerable<TSource> source, Func<TSource, bool> predicate)
    {
        Throw.IfNull(source);
        Throw.IfNull(predicate);
        return source is TSource[] array ? OfArray(array, predicate)
            : source is List<TSource> list ? OfList(list, predicate) : OfAny(source, predicate);

        static IEnumerable<TSource> OfArray(TSource[] source, Func<TSource, bool> predicate)
        {
            foreach (TSource item in source) if (predicate(item)) yield return item;
        }

        static IEnumerable<TSource> OfList(List<TSource> source, Func<TSource, bool> predicate)
        {
            foreach (TSource item in source) if (predicate(item)) yield return item;
        }

        static IEnumerable<TSource> OfAny(IEnumerable<TSource> source, Func<TSource, bool> predicate)
        {
            foreach (TSource item in source) if (predicate(item)) yield return item;
        }
    }

    public static IEnumerable<TSource> Where<TSource>(this IEnumerable<TSource> source,
        Func<TSource, int, bool> predicate)
    {
        return Iterate(Given(source), Given(predicate));

        static IEnumerable<TSource> Iterate(IEnumerable<TSource> source, Func<TSource, int, bool> predicate)
        {
            int index = -1;
            foreach (TSource item in source) if (predicate(item, checked(++index))) yield return item;
        }
    }

    public static IEnumerable<TResult> Select<TSource, TResult>(this IEnumerable<TSource> source,
        Func<TSource, TResult> selector)
    {
        Throw.IfNull(source);
        Throw.IfNull(selector);
        if (source is TSource[] array) return new ArraySelectIterator<TSource, TResult>(array, selector);
        if (source is List<TSource> list) return new ListSelectIterator<TSource, TResult>(list, selector);

        return Indexed<TSource>.Of(source) is { } indexed ? new SelectIterator<TSource, TResult>(indexed, selector)
            : Iterate(source, selector);

        static IEnumerable<TResult> Iterate(IEnumerable<TSource> source, Func<TSource, TResult> selector)
        {
            foreach (TSource item in source) yield return selector(item);
        }
    }

    public static IEnumerable<TResult> Select<TSource, TResult>(this IEnumerable<TSource> source,
        Func<TSource, int, TResult> selector)
    {
        return Iterate(Given(source), Given(selector));

        static IEnumerable<TResult> Iterate(IEnumerable<TSource> source, Func<TSource, int, TResult> selector)
        {
            int index = -1;
            foreach (TSource item in source) yield return selector(item, checked(++index));
        }
    }

    public static IEnumerable<(int Index, TSource Item)> Index<TSource>(this IEnumerable<TSource> source) =>
        source.Select((item, index) => (index, item));

    public static IEnumerable<TResult> SelectMany<TSource, TResult>(this IEnumerable<TSource> source,
        Func<TSource, IEnumerable<TResult>> selector)
    {
        return Iterate(Given(source), Given(selector));

        static IEnumerable<TResult> Iterate(IEnumerable<TSource> source, Func<TSource, IEnumerable<TResult>> selector)
        {
            foreach (TSource item in source)
                foreach (TResult inner in selector(item)) yield return inner;
        }
    }

    public static IEnumerable<TResult> SelectMany<TSource, TResult>(this IEnumerable<TSource> source,
        Func<TSource, int, IEnumerable<TResult>> selector) =>
        source.Select(selector).SelectMany(Identity<IEnumerable<TResult>>.Function);

    public static IEnumerable<TResult> SelectMany<TSource, TCollection, TResult>(this IEnumerable<TSource> source,
        Func<TSource, IEnumerable<TCollection>> collectionSelector, Func<TSource, TCollection, TResult> resultSelector)
    {
        Throw.IfNull(source);
        Throw.IfNull(collectionSelector);
        return source.SelectMany((TSource item, int _) => collectionSelector(item), resultSelector);
    }

    public static IEnumerable<TResult> SelectMany<TSource, TCollection, TResult>(this IEnumerable<TSource> source,
        Func<TSource, int, IEnumerable<TCollection>> collectionSelector,
            Func<TSource, TCollection, TResult> resultSelector)
    {
        return Iterate(Given(source), Given(collectionSelector), Given(resultSelector));

        static IEnumerable<TResult> Iterate(IEnumerable<TSource> source,
            Func<TSource, int, IEnumerable<TCollection>> select, Func<TSource, TCollection, TResult> combine)
        {
            int index = -1;
            foreach (TSource item in source)
                foreach (TCollection inner in select(item, checked(++index))) yield return combine(item, inner);
        }
    }

    public static IEnumerable<TResult> Cast<TResult>(this IEnumerable source)
    {
        return source as IEnumerable<TResult> ?? Iterate(Given(source));

        static IEnumerable<TResult> Iterate(IEnumerable source)
        {
            foreach (object item in source) yield return (TResult)item;
        }
    }

    public static IEnumerable<TResult> OfType<TResult>(this IEnumerable source)
    {
        return Iterate(Given(source));

        static IEnumerable<TResult> Iterate(IEnumerable source)
        {
            foreach (object item in source) if (item is TResult result) yield return result;
        }
    }

    public static IEnumerable<TSource> DefaultIfEmpty<TSource>(this IEnumerable<TSource> source) =>
        source.DefaultIfEmpty(default);

    public static IEnumerable<TSource> DefaultIfEmpty<TSource>(this IEnumerable<TSource> source, TSource defaultValue)
    {
        return Iterate(Given(source), defaultValue);

        static IEnumerable<TSource> Iterate(IEnumerable<TSource> source, TSource defaultValue)
        {
            using IEnumerator<TSource> items = source.GetEnumerator();
            if (!items.MoveNext()) yield return defaultValue;
            else do yield return items.Current; while (items.MoveNext());
        }
    }
}
