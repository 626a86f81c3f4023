using System.Threading.Tasks;

namespace System.Linq;

[HomeAssembly("System.Linq.Parallel")] public enum ParallelExecutionMode { Default, ForceParallelism }

[HomeAssembly("System.Linq.Parallel")]
public enum ParallelMergeOptions { Default, NotBuffered, AutoBuffered, FullyBuffered }

[HomeAssembly("System.Linq.Parallel")]
public class ParallelQuery : IEnumerable
{
    /// <summary>Those of the whole query so far, under which its delegates run.</summary>
    internal readonly ParallelOptions Options;

    internal ParallelQuery(ParallelOptions options) { Options = options; }

    internal virtual ParallelQuery<object> Untyped() => throw new NotSupportedException();
    IEnumerator IEnumerable.GetEnumerator() => Untyped().GetEnumerator();
}

/// <summary>
/// A query that has not run yet. It is a function of the options, since <c>WithCancellation</c> and its like govern the
/// operators before them too.
/// </summary>
[HomeAssembly("System.Linq.Parallel")]
public class ParallelQuery<TSource> : ParallelQuery, IEnumerable<TSource>
{
    /// <summary>Batches start small, so that <c>First</c> ends early, and are capped, so that memory is.</summary>
    private const int FirstBatch = 256, LargestBatch = 1 << 16;

    internal readonly Func<ParallelOptions, IEnumerable<TSource>> Plan;

    internal ParallelQuery(Func<ParallelOptions, IEnumerable<TSource>> plan, ParallelOptions options) : base(options)
    {
        Plan = plan;
    }

    /// <summary>Whatever a delegate throws arrives in an AggregateException.</summary>
    public virtual IEnumerator<TSource> GetEnumerator()
    {
        using IEnumerator<TSource> items = Plan(Options).GetEnumerator();
        for (Func<bool> advance = items.MoveNext; Guarded(advance);) yield return items.Current;
    }

    internal override ParallelQuery<object> Untyped() => Then(items => items.Select(item => (object)item));

    /// <summary>Runs the query to its end, and hands the results to <c>finish</c> as they come.</summary>
    internal TResult Run<TResult>(Func<IEnumerable<TSource>, TResult> finish) => Guarded(() => finish(Plan(Options)));

    internal ParallelQuery<TResult> Then<TResult>(Func<IEnumerable<TSource>, IEnumerable<TResult>> step) =>
        new(options => step(Plan(options)), Options);

    internal ParallelQuery<TResult> With<TOther, TResult>(ParallelQuery<TOther> other,
        Func<IEnumerable<TSource>, IEnumerable<TOther>, IEnumerable<TResult>> step) =>
        new(options => step(Plan(options), other.Plan(options)), Options);

    /// <summary>The one step that uses several threads. It shares out batches, and keeps their order.</summary>
    internal ParallelQuery<TResult> Map<TResult>(Func<TSource, int, TResult> selector) =>
        new(options => Mapped(Plan(options), selector, options), Options);

    private static IEnumerable<TResult> Mapped<TResult>(IEnumerable<TSource> source,
        Func<TSource, int, TResult> selector, ParallelOptions options)
    {
        using IEnumerator<TSource> items = source.GetEnumerator();
        var batch = new List<TSource>();
        for (int done = 0, size = FirstBatch; ; done += size, size = Math.Min(size * 4, LargestBatch))
        {
            for (batch.Clear(); batch.Count < size && items.MoveNext();) batch.Add(items.Current);
            var results = new TResult[batch.Count];
            MapBatch(batch, results, done, selector, options);
            foreach (TResult result in results) yield return result;
            if (results.Length < size) break;
        }
    }

    /// <summary>Workers take whole runs of items, enough of them that a slow run holds nobody up for long.</summary>
    private static void MapBatch<TResult>(List<TSource> batch, TResult[] results, int offset,
        Func<TSource, int, TResult> selector, ParallelOptions options)
    {
        int run = results.Length / (options.Workers * 16) + 1;
        Parallel.For(0, (results.Length + run - 1) / run, options, part =>
        {
            for (int i = part * run, end = Math.Min(i + run, results.Length); i < end; i++)
                results[i] = selector(batch[i], offset + i);
        });
    }

    private TResult Guarded<TResult>(Func<TResult> work)
    {
        Options.CancellationToken.ThrowIfCancellationRequested();
        try
        {
            return work();
        }
        catch (Exception failure) when (failure is not AggregateException && !IsOwnCancellation(failure))
        {
            throw new AggregateException(failure);
        }
    }

    private bool IsOwnCancellation(Exception failure) =>
        failure is OperationCanceledException && Options.CancellationToken.IsCancellationRequested;
}

[HomeAssembly("System.Linq.Parallel")]
public class OrderedParallelQuery<TSource> : ParallelQuery<TSource>
{
    internal OrderedParallelQuery(Func<ParallelOptions, IOrderedEnumerable<TSource>> plan, ParallelOptions options)
        : base(plan, options) { }
}
