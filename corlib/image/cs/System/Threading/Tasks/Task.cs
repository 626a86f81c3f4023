using System.Runtime.ExceptionServices;

namespace System.Threading.Tasks;

/// <summary>
/// An outcome that is set once, and the continuations that wait for it. Most tasks are no more than that; one that runs
/// a
/// delegate of its own is in Task.Running.cs.
/// </summary>
public partial class Task : IAsyncResult, IDisposable
{
    private const int MaxInlinedContinuations = 100;

    private static int _lastId;

    private volatile TaskStatus _status;
    // Set by whoever wins the right to complete the task.
    private int _isClaimed;
    // Null, one continuation or a list of them; the task itself once they have been run. Each is an Action from an
    // await,
    // or an Action<Task> from this library.
    private object _continuations;
    private Details _details;

    internal Task(TaskStatus status)
    {
        _status = status;
        if (status != TaskStatus.RanToCompletion) return;
        _isClaimed = 1;
        _continuations = this;
    }

    public static Task CompletedTask => Task<VoidTaskResult>.Default;

    public TaskStatus Status => _status;
    public bool IsCompleted => _status >= TaskStatus.RanToCompletion;
    public bool IsCompletedSuccessfully => _status == TaskStatus.RanToCompletion;
    public bool IsCanceled => _status == TaskStatus.Canceled;
    public bool IsFaulted => _status == TaskStatus.Faulted;
    public object AsyncState => _details?.State;
    public TaskCreationOptions CreationOptions => _details?.Options ?? TaskCreationOptions.None;
    public AggregateException Exception => IsFaulted ? _details.Faults.Observe() : null;

    public int Id
    {
        get
        {
            if (Extra.Id == 0) Interlocked.CompareExchange(ref Extra.Id, Interlocked.Increment(ref _lastId), 0);
            return Extra.Id;
        }
    }

    bool IAsyncResult.CompletedSynchronously => false;

    WaitHandle IAsyncResult.AsyncWaitHandle
    {
        get
        {
            var handle = new ManualResetEvent(false);
            WhenDone(_ => handle.Set());
            return handle;
        }
    }

    internal CancellationToken Token => _details?.Token ?? default;

    private Details Extra => _details ?? Interlocked.CompareExchange(ref _details, new Details(), null) ?? _details;

    public TaskAwaiter GetAwaiter() => new TaskAwaiter(this);

    public ConfiguredTaskAwaitable ConfigureAwait(bool continueOnCapturedContext) =>
        ConfigureAwait(Awaiting.OptionsFor(continueOnCapturedContext));

    public ConfiguredTaskAwaitable ConfigureAwait(ConfigureAwaitOptions options) =>
        new ConfiguredTaskAwaitable(this, options);

    public static YieldAwaitable Yield() => default;
    public void Dispose() => Dispose(true);

    protected virtual void Dispose(bool disposing)
    {
        if (!IsCompleted)
            Throw.InvalidOperation(
                "A task may only be disposed if it is in a completion state (RanToCompletion, Faulted or Canceled).");
    }

    public void Wait() => Wait(Timeout.Infinite, default);
    public void Wait(CancellationToken cancellationToken) => Wait(Timeout.Infinite, cancellationToken);
    public bool Wait(int millisecondsTimeout) => Wait(millisecondsTimeout, default);
    public bool Wait(TimeSpan timeout) => Wait(timeout, default);

    public bool Wait(TimeSpan timeout, CancellationToken cancellationToken) =>
        Wait(Timeout.ToMilliseconds(timeout), cancellationToken);

    public bool Wait(int millisecondsTimeout, CancellationToken cancellationToken)
    {
        if (!Block(millisecondsTimeout, cancellationToken)) return false;
        if (IsCanceled) cancellationToken.ThrowIfCancellationRequested();
        return IsCompletedSuccessfully ? true : throw new AggregateException(Failures());
    }

    /// <summary>Waits for any outcome. Returns false if time runs out.</summary>
    internal bool Block(int milliseconds = Timeout.Infinite, CancellationToken token = default)
    {
        if (milliseconds == Timeout.Infinite && !token.CanBeCanceled) TryRunWhileWaiting();
        if (IsCompleted) return true;
        var done = new ManualResetEventSlim();
        Action<Task> wake = _ => done.Set();
        WhenDone(wake);
        try { return done.Wait(milliseconds, token); }
        finally { Forget(wake); }
    }

    /// <summary>
    /// What an await does with a task that has not succeeded: it throws the first exception, unwrapped.
    /// </summary>
    [Diagnostics.StackTraceHidden]
    internal void EndAwait()
    {
        Block();
        if (IsFaulted) _details.Faults.Observed[0].Throw();
        if (!IsCanceled) return;
        _details.Cancellation?.Throw();
        throw new TaskCanceledException(this);
    }

    /// <summary>The exceptions that waiting for this task reports.</summary>
    internal IEnumerable<Exception> Failures() =>
        IsFaulted ? Exception.InnerExceptions : IsCanceled ? new[] { new TaskCanceledException(this) }
            : Array.Empty<Exception>();

    internal void Configure(object state, TaskCreationOptions options)
    {
        if (state == null && options == TaskCreationOptions.None) return;
        Extra.State = state;
        Extra.Options = options;
    }

    private protected bool TryClaim() => Interlocked.Exchange(ref _isClaimed, 1) == 0;

    internal bool TrySetException(Exception exception) => TrySetFaults([ExceptionDispatchInfo.Capture(exception)]);

    internal bool TrySetFaults(List<ExceptionDispatchInfo> faults)
    {
        if (!TryClaim()) return false;
        Extra.Faults = new TaskFaults(faults);
        return Complete(TaskStatus.Faulted);
    }

    internal bool TrySetCanceled(CancellationToken token, ExceptionDispatchInfo cause = null)
    {
        if (!TryClaim()) return false;
        Extra.Token = token;
        Extra.Cancellation = cause;
        return Complete(TaskStatus.Canceled);
    }

    /// <summary>Ends the task as an async method ends when it throws.</summary>
    internal bool TrySetThrown(Exception exception) => exception is OperationCanceledException canceled
        ? TrySetCanceled(canceled.CancellationToken, ExceptionDispatchInfo.Capture(exception))
        : TrySetException(exception);

    /// <summary>Fails as <c>other</c> has.</summary>
    internal bool TrySetFailureOf(Task other) =>
        other.IsFaulted ? TrySetFaults(other._details.Faults.Observed)
            : TrySetCanceled(other.Token, other._details.Cancellation);

    /// <summary>Publishes the outcome of a claimed task, and runs what waits for it. Always true.</summary>
    private protected bool Complete(TaskStatus outcome)
    {
        _status = outcome;
        object waiting = Interlocked.Exchange(ref _continuations, (object)this);
        if (waiting is List<object> list) RunAll(list);
        else if (waiting != null) Run(waiting, true);
        return true;
    }

    /// <summary>
    /// Only the first await resumes on this thread. The others go to the pool, so that it cannot hold them up.
    /// </summary>
    private void RunAll(List<object> list)
    {
        object[] continuations;
        lock (list) continuations = list.ToArray();
        int first = Array.FindIndex(continuations, continuation => continuation is Action);
        for (int i = first + 1; i < continuations.Length; i++)
            if (continuations[i] is Action) Run(continuations[i], false);
        for (int i = 0; i < continuations.Length; i++)
            if (i == first || continuations[i] is not Action) Run(continuations[i], true);
    }

    private void Run(object continuation, bool mayInline)
    {
        Thread thread = Thread.CurrentThread;
        if (continuation is Action && !(mayInline && AllowsInlining && Awaiting.CurrentTarget(thread) == null)
            || thread.InlinedContinuations == MaxInlinedContinuations)
        {
            ThreadPool.Enqueue(continuation as Action ?? Bind((Action<Task>)continuation));
            return;
        }
        Task running = thread.RunningTask;
        thread.InlinedContinuations++;
        try
        {
            if (running != null) thread.RunningTask = null;
            if (continuation is Action resume) resume();
            else ((Action<Task>)continuation)(this);
        }
        finally
        {
            thread.InlinedContinuations--;
            if (running != null) thread.RunningTask = running;
        }
    }

    private Action Bind(Action<Task> continuation) => () => continuation(this);

    internal bool AllowsInlining =>
        _details == null || (_details.Options & TaskCreationOptions.RunContinuationsAsynchronously) == 0;

    /// <summary>Calls <c>continuation</c> on the thread that completes the task, or now if it is complete.</summary>
    internal void WhenDone(Action<Task> continuation)
    {
        if (!TryAddContinuation(continuation)) continuation(this);
    }

    internal bool TryAddContinuation(object continuation)
    {
        while (true)
        {
            object present = Volatile.Read(ref _continuations);
            if (present == this) return false;
            if (present is List<object> list)
            {
                lock (list)
                {
                    if (Volatile.Read(ref _continuations) != list) return false;
                    list.Add(continuation);
                    return true;
                }
            }
            object replacement = present == null ? continuation : new List<object> { present, continuation };
            if (Interlocked.CompareExchange(ref _continuations, replacement, present) == present) return true;
        }
    }

    /// <summary>Drops a continuation that has lost interest, so that a long-lived task does not collect them.</summary>
    internal void Forget(Action<Task> continuation)
    {
        if (Interlocked.CompareExchange(ref _continuations, null, (object)continuation) is not List<object> list)
            return;
        lock (list)
            if (Volatile.Read(ref _continuations) == list) list.Remove(continuation);
    }

    /// <summary>Calls <c>expire</c> after so long, unless the task has completed.</summary>
    internal void Limit(long milliseconds, Action expire, TimeProvider clock = null)
    {
        if (milliseconds == Timeout.Infinite) return;
        if (clock != null)
        {
            TimeSpan due = TimeSpan.FromMilliseconds(milliseconds);
            ITimer timer = clock.CreateTimer(_ => expire(), null, due, Timeout.InfiniteTimeSpan);
            WhenDone(_ => timer.Dispose());
            return;
        }
        var alarm = new Alarm(expire);
        alarm.Set(milliseconds);
        WhenDone(_ => alarm.Cancel());
    }

    /// <summary>Calls <c>cancel</c> when the token asks, unless the task has completed.</summary>
    internal void OnCancel(CancellationToken token, Action cancel)
    {
        CancellationTokenRegistration registration = token.OnCancel(cancel);
        WhenDone(_ => registration.Unregister());
    }

    /// <summary>Cancels a waiter, so that awaiting it throws what the token itself would.</summary>
    internal void AbandonOn(CancellationToken token)
    {
        if (token.CanBeCanceled) OnCancel(token, () => TrySetThrown(new OperationCanceledException(token)));
    }

    /// <summary>A task that may be completed while a lock is held, since no await resumes there and then.</summary>
    internal static Task<T> Waiter<T>()
    {
        var waiter = new Task<T>();
        waiter.Configure(null, TaskCreationOptions.RunContinuationsAsynchronously);
        return waiter;
    }

    /// <summary>What few tasks need.</summary>
    private sealed partial class Details
    {
        internal int Id;
        internal object State;
        internal TaskCreationOptions Options;
        internal CancellationToken Token;
        internal ExceptionDispatchInfo Cancellation;
        internal TaskFaults Faults;
    }
}

public partial class Task<TResult> : Task
{
    private static Task<TResult> _default;

    private TResult _result;

    /// <summary>A task that something else will complete.</summary>
    internal Task() : base(TaskStatus.WaitingForActivation) { }

    internal Task(TResult result, bool isCompleted) : base(TaskStatus.RanToCompletion) { _result = result; }

    internal static Task<TResult> Default => _default ??= new Task<TResult>(default(TResult), true);

    public TResult Result
    {
        get
        {
            if (!IsCompletedSuccessfully) Wait();
            return _result;
        }
    }

    internal TResult KnownResult => _result;

    public new TaskAwaiter<TResult> GetAwaiter() => new TaskAwaiter<TResult>(this);

    public new ConfiguredTaskAwaitable<TResult> ConfigureAwait(bool continueOnCapturedContext) =>
        ConfigureAwait(Awaiting.OptionsFor(continueOnCapturedContext));

    public new ConfiguredTaskAwaitable<TResult> ConfigureAwait(ConfigureAwaitOptions options)
    {
        if ((options & ConfigureAwaitOptions.SuppressThrowing) != 0) Throw.OutOfRange("options");
        return new ConfiguredTaskAwaitable<TResult>(this, options);
    }

    internal bool TrySetResult(TResult result)
    {
        if (!TryClaim()) return false;
        _result = result;
        return Complete(TaskStatus.RanToCompletion);
    }

    /// <summary>Ends as <c>other</c> has, with its result if that is of the same type.</summary>
    internal bool TrySetOutcomeOf(Task other) =>
        other.IsCompletedSuccessfully ? TrySetResult(other is Task<TResult> typed ? typed._result : default)
            : TrySetFailureOf(other);
}

/// <summary>
/// A task's exceptions. If nothing has looked at them by the time they are collected, the program is told.
/// </summary>
internal sealed class TaskFaults(List<ExceptionDispatchInfo> faults)
{
    ~TaskFaults() => TaskScheduler.ReportUnobserved(new AggregateException(
        "A Task's exception(s) were not observed either by Waiting on the Task or accessing its Exception property. "
        + "As a result, the unobserved exception was rethrown by the finalizer thread.", Observe().InnerExceptions));

    internal List<ExceptionDispatchInfo> Observed
    {
        get
        {
            GC.SuppressFinalize(this);
            return faults;
        }
    }

    internal AggregateException Observe() =>
        new AggregateException(Observed.ConvertAll(fault => fault.SourceException));
}

public class TaskCanceledException : OperationCanceledException
{
    public TaskCanceledException() : this(null, null, default) { }
    public TaskCanceledException(string message) : this(message, null, default) { }
    public TaskCanceledException(string message, Exception innerException) : this(message, innerException, default) { }

    public TaskCanceledException(string message, Exception innerException, CancellationToken token)
        : base(message ?? "A task was canceled.", innerException, token) { }

    public TaskCanceledException(Task task) : this(null, null, task?.Token ?? default) { Task = task; }

    public Task Task { get; }
}
