namespace System.Linq;

// The operators that filter or transform each element as it passes.
public static partial class Enumerable
{
    public static IEnumerable<TSource> Where<TSource>(this IEnumerable<TSource> source, Func<TSource, bool> predicate)
    {
        Throw.IfNull(source);
        Throw.IfNull(predicate);
        return source switch
        {
            TSource[] array => array.Length == 0 ? Empty<TSource>() : new ArrayWhereIterator<TSource>(array, predicate),
            List<TSource> list => new ListWhereIterator<TSource>(list, predicate),
            ArrayWhereIterator<TSource> filtered => filtered.Where(predicate),
            ListWhereIterator<TSource> filtered => filtered.Where(predicate),
            IEnumerableWhereIterator<TSource> filtered => filtered.Where(predicate),
            _ => new IEnumerableWhereIterator<TSource>(source, predicate),
        };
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
        return source switch
        {
            TSource[] { Length: 0 } => Empty<TResult>(),
            TSource[] array => new ArraySelectIterator<TSource, TResult>(array, selector),
            List<TSource> list => new ListSelectIterator<TSource, TResult>(list, selector),
            Query<TSource> query => query.Select(selector),
            IList<TSource> list => new IListSelectIterator<TSource, TResult>(list, selector),
            _ => new IEnumerableSelectIterator<TSource, TResult>(source, selector),
        };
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
        Func<TSource, IEnumerable<TResult>> selector) =>
        new SelectManySingleSelectorIterator<TSource, TResult>(Given(source), Given(selector));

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
        return source as IEnumerable<TResult> ?? new CastICollectionIterator<TResult>(Iterate(Given(source)));

        static IEnumerable<TResult> Iterate(IEnumerable source)
        {
            foreach (object item in source) yield return (TResult)item;
        }
    }

    public static IEnumerable<TResult> OfType<TResult>(this IEnumerable source)
    {
        return new OfTypeIterator<TResult>(Iterate(Given(source)));

        static IEnumerable<TResult> Iterate(IEnumerable source)
        {
            foreach (object item in source) if (item is TResult result) yield return result;
        }
    }

    public static IEnumerable<TSource> DefaultIfEmpty<TSource>(this IEnumerable<TSource> source) =>
        source.DefaultIfEmpty(default);

    public static IEnumerable<TSource> DefaultIfEmpty<TSource>(this IEnumerable<TSource> source, TSource defaultValue)
    {
        return new DefaultIfEmptyIterator<TSource>(Iterate(Given(source), defaultValue));

        static IEnumerable<TSource> Iterate(IEnumerable<TSource> source, TSource defaultValue)
        {
            using IEnumerator<TSource> items = source.GetEnumerator();
            if (!items.MoveNext()) yield return defaultValue;
            else do yield return items.Current; while (items.MoveNext());
        }
    }
}
