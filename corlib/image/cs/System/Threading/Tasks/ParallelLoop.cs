namespace System.Threading.Tasks;

[HomeAssembly("System.Threading.Tasks.Parallel")]
public class ParallelOptions
{
    public CancellationToken CancellationToken { get; set; }
    public TaskScheduler TaskScheduler { get; set; } = TaskScheduler.Default;

    public int MaxDegreeOfParallelism
    {
        get;
        set => field = value == 0 || value < -1 ? throw new ArgumentOutOfRangeException("MaxDegreeOfParallelism")
            : value;
    } = -1;

    internal int Workers => MaxDegreeOfParallelism > 0 ? MaxDegreeOfParallelism : Environment.ProcessorCount;
}

[HomeAssembly("System.Threading.Tasks.Parallel")]
public struct ParallelLoopResult
{
    public bool IsCompleted { get; internal set; }
    public long? LowestBreakIteration { get; internal set; }
}

[HomeAssembly("System.Threading.Tasks.Parallel")]
public class ParallelLoopState
{
    private readonly ParallelLoop _loop;
    internal long Index;

    internal ParallelLoopState(ParallelLoop loop) { _loop = loop; }

    public bool IsStopped => _loop.IsStopped;
    public bool IsExceptional => _loop.HasFailed;
    public bool ShouldExitCurrentIteration => _loop.Excludes(Index);
    public long? LowestBreakIteration => _loop.LowestBreak;

    public void Stop() => _loop.Stop();
    public void Break() => _loop.BreakAt(Index);
}

/// <summary>
/// One run of a parallel loop. The calling thread works too. Each worker that starts queues the next, so a loop that is
/// soon
/// over, or a pool that is busy, costs few of them.
/// </summary>
internal sealed class ParallelLoop(ParallelOptions options)
{
    private readonly ParallelOptions _options = options ?? throw new ArgumentNullException("parallelOptions");
    private readonly List<Exception> _failures = new List<Exception>();
    private long _lowestBreak = long.MaxValue;
    private int _started = 1, _working = 1;
    private bool _isExhausted;

    internal volatile bool IsStopped, HasFailed;

    internal long? LowestBreak => _lowestBreak == long.MaxValue ? null : _lowestBreak;

    internal bool Excludes(long index) =>
        IsStopped || HasFailed || index > _lowestBreak || _options.CancellationToken.IsCancellationRequested;

    internal void Stop()
    {
        if (LowestBreak != null) Throw.InvalidOperation("Stop was called after Break was called.");
        IsStopped = true;
    }

    internal void BreakAt(long index)
    {
        if (IsStopped) Throw.InvalidOperation("Break was called after Stop was called.");
        lock (_failures) _lowestBreak = Math.Min(_lowestBreak, index);
    }

    /// <summary>Workers claim runs of indices, small enough that they all finish at about the same time.</summary>
    internal ParallelLoopResult Range<TLocal>(long from, long to, Func<TLocal> start,
        Func<long, ParallelLoopState, TLocal, TLocal> body, Action<TLocal> end)
    {
        long next = from, run = Math.Clamp((to - from) / _options.Workers / 16, 1, 4096);
        return Run(start, end, (ParallelLoopState state, ref TLocal local) =>
        {
            long first = Interlocked.Add(ref next, run) - run;
            for (long index = first; index < Math.Min(first + run, to); index++)
            {
                if (Excludes(state.Index = index)) return false;
                local = body(index, state, local);
            }
            return first + run < to;
        });
    }

    internal ParallelLoopResult Each<T, TLocal>(IEnumerable<T> source, Func<TLocal> start,
        Func<T, ParallelLoopState, long, TLocal, TLocal> body, Action<TLocal> end)
    {
        Throw.IfNull(source);
        if (source is IList<T> list)
            return Range(0, list.Count, start, (index, state, local) =>
                body(list[(int)index], state, index, local), end);
        using IEnumerator<T> items = source.GetEnumerator();
        long next = 0;
        return Run(start, end, (ParallelLoopState state, ref TLocal local) =>
        {
            T item;
            lock (items)
            {
                if (Excludes(state.Index = next++) || !items.MoveNext()) return false;
                item = items.Current;
            }
            local = body(item, state, state.Index, local);
            return true;
        });
    }

    /// <summary>Does some of the work, and says whether there may be more.</summary>
    private delegate bool Step<TLocal>(ParallelLoopState state, ref TLocal local);

    private ParallelLoopResult Run<TLocal>(Func<TLocal> start, Action<TLocal> end, Step<TLocal> step)
    {
        CancellationToken token = _options.CancellationToken;
        token.ThrowIfCancellationRequested();
        Work(() =>
        {
            var state = new ParallelLoopState(this);
            TLocal local = start == null ? default : start();
            try
            {
                while (step(state, ref local)) { }
            }
            finally
            {
                end?.Invoke(local);
            }
        });
        new Deadline(Timeout.Infinite).WaitUntil(_failures, () => _working == 0);
        if (_failures.TrueForAll(failure => failure is OperationCanceledException))
            token.ThrowIfCancellationRequested();
        if (HasFailed) throw new AggregateException(_failures);
        return new ParallelLoopResult { IsCompleted = !IsStopped && LowestBreak == null,
            LowestBreakIteration = LowestBreak };
    }

    private void Work(Action worker)
    {
        if (Interlocked.Increment(ref _started) <= _options.Workers)
            Task.Factory.StartNew(() =>
                Join(worker), CancellationToken.None, TaskCreationOptions.None,
                    _options.TaskScheduler ?? TaskScheduler.Current);
        Exception failure = null;
        try { worker(); }
        catch (Exception thrown) { (failure, HasFailed) = (thrown, true); }
        lock (_failures)
        {
            if (failure != null) _failures.Add(failure);
            _isExhausted = true;
            _working--;
            Monitor.PulseAll(_failures);
        }
    }

    private void Join(Action worker)
    {
        lock (_failures)
        {
            if (_isExhausted) return;
            _working++;
        }
        Work(worker);
    }
}
