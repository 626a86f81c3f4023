using System.Threading.Tasks;

namespace System.Threading;

[HomeAssembly("System.Threading.ThreadPool")] public delegate void WaitCallback(object state);

[HomeAssembly("System.Threading.ThreadPool")]
public interface IThreadPoolWorkItem
{
    void Execute();
}

/// <summary>
/// One queue, and a worker for each processor, started as they are needed. If work waits while no worker finishes
/// anything, they are probably all blocked, and a watchdog adds another.
/// </summary>
[HomeAssembly("System.Threading.ThreadPool")]
public static partial class ThreadPool
{
    private const int WatchdogMilliseconds = 50;
    private const int CompletionPortThreads = 1000;

    // Each item is an Action, a Task or an IThreadPoolWorkItem. The queue is also the lock for the counts.
    private static readonly Deque<object> Queue = new Deque<object>();
    private static readonly AutoResetEvent Backlog = new AutoResetEvent(false);
    private static int _minimum = Environment.ProcessorCount, _maximum = short.MaxValue, _idle, _searching;
    private static bool _hasWatchdog, _isWatched;
    private static long _taken;

    public static int ThreadCount { get; private set; }
    public static long PendingWorkItemCount => Queue.Count;
    public static long CompletedWorkItemCount => _taken - (ThreadCount - _idle - _searching);

    public static bool QueueUserWorkItem(WaitCallback callBack) => QueueUserWorkItem(callBack, null);

    public static bool QueueUserWorkItem(WaitCallback callBack, object state) =>
        QueueUserWorkItem(Adapt(callBack), state, false);

    public static bool UnsafeQueueUserWorkItem(WaitCallback callBack, object state) =>
        UnsafeQueueUserWorkItem(Adapt(callBack), state, false);

    public static bool UnsafeQueueUserWorkItem(IThreadPoolWorkItem callBack, bool preferLocal) =>
        Enqueue(callBack ?? throw new ArgumentNullException("callBack"));

    public static bool QueueUserWorkItem<TState>(Action<TState> callBack, TState state, bool preferLocal)
    {
        Throw.IfNull(callBack);
        return Enqueue(InCurrentContext(() => callBack(state)));
    }

    public static bool UnsafeQueueUserWorkItem<TState>(Action<TState> callBack, TState state, bool preferLocal)
    {
        Throw.IfNull(callBack);
        return Enqueue(new Action(() => callBack(state)));
    }

    public static void GetMinThreads(out int workerThreads, out int completionPortThreads) =>
        (workerThreads, completionPortThreads) = (_minimum, 1);

    public static void GetMaxThreads(out int workerThreads, out int completionPortThreads) =>
        (workerThreads, completionPortThreads) = (_maximum, CompletionPortThreads);

    public static void GetAvailableThreads(out int workerThreads, out int completionPortThreads) =>
        (workerThreads, completionPortThreads) = (_maximum - (ThreadCount - _idle - _searching), CompletionPortThreads);

    public static bool SetMinThreads(int workerThreads, int completionPortThreads)
    {
        if (workerThreads < 0 || workerThreads > _maximum) return false;
        _minimum = Math.Max(workerThreads, 1);
        return true;
    }

    public static bool SetMaxThreads(int workerThreads, int completionPortThreads)
    {
        if (workerThreads < _minimum) return false;
        _maximum = Math.Min(workerThreads, short.MaxValue);
        return true;
    }

    /// <summary>Makes an action that runs with the async locals of now.</summary>
    internal static Action InCurrentContext(Action action)
    {
        ExecutionContext context = ExecutionContext.Flowing;
        return context == null ? action : () =>
        {
            using (new ExecutionContext.Scope(context)) action();
        };
    }

    internal static bool Enqueue(object work)
    {
        lock (Queue)
        {
            Queue.Add(work);
            if (Queue.Count <= _searching) return true;
            if (_idle > 0) WakeWorker();
            else if (ThreadCount < _minimum) AddWorker();
            else if (!_isWatched) Watch();
        }
        return true;
    }

    private static Action<object> Adapt(WaitCallback callBack) => callBack == null ? null : callBack.Invoke;

    private static void WakeWorker()
    {
        _idle--;
        _searching++;
        Monitor.Pulse(Queue);
    }

    private static void AddWorker()
    {
        ThreadCount++;
        _searching++;
        Thread.StartService(".NET TP Worker", Work);
    }

    private static void Work()
    {
        Thread thread = Thread.CurrentThread;
        thread.IsThreadPoolThread = true;
        for (bool isNew = true; ; isNew = false)
        {
            using (new ExecutionContext.Scope(thread)) Execute(Take(isNew));
        }
    }

    private static void Execute(object work)
    {
        if (work is Action action) action();
        else if (work is Task task) task.TryExecute();
        else ((IThreadPoolWorkItem)work).Execute();
    }

    private static object Take(bool isNew)
    {
        lock (Queue)
        {
            if (isNew) _searching--;
            for (; Queue.Count == 0; _searching--)
            {
                _idle++;
                Monitor.Wait(Queue);
            }
            _taken++;
            return Queue.TakeFirst();
        }
    }

    private static void Watch()
    {
        if (!_hasWatchdog) Thread.StartService(".NET TP Gate", Watchdog);
        _hasWatchdog = _isWatched = true;
        Backlog.Set();
    }

    private static void Watchdog()
    {
        while (Backlog.WaitOne())
        {
            for (bool isWatched = true; isWatched;)
            {
                long before = Volatile.Read(ref _taken);
                Thread.Sleep(WatchdogMilliseconds);
                lock (Queue)
                {
                    isWatched = _isWatched = Queue.Count > 0;
                    if (isWatched && _taken == before && ThreadCount < _maximum) AddWorker();
                }
            }
        }
    }
}
