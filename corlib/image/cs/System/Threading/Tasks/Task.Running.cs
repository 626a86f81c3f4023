// Tasks that run a delegate: starting them, attached children, and continuations.
using System.Runtime.ExceptionServices;

namespace System.Threading.Tasks;

public partial class Task
{
    /// <summary>The work is an Action or Func, with or without an argument for the state.</summary>
    private protected Task(Delegate work, string name, object state, CancellationToken token,
        TaskCreationOptions options)
    {
        Throw.IfNull(work, name);
        _details = new Details { Work = work, State = state, Token = token, Options = options,
            Context = ExecutionContext.Flowing };
        if ((options & TaskCreationOptions.AttachedToParent) != 0) Thread.CurrentThread.RunningTask?.Adopt(this);
        if (token.CanBeCanceled) OnCancel(token, () => CancelUnstarted());
    }

    public static int? CurrentId => Thread.CurrentThread.RunningTask?.Id;

    /// <summary>The scheduler that tasks started by this one use by default.</summary>
    internal TaskScheduler VisibleScheduler =>
        (CreationOptions & TaskCreationOptions.HideScheduler) == 0 ? _details.Scheduler : null;

    public void Start() => Start(TaskScheduler.Current);
    public void RunSynchronously() => RunSynchronously(TaskScheduler.Current);

    public void Start(TaskScheduler scheduler)
    {
        CheckStartable("Start", scheduler);
        Schedule(scheduler, false);
    }

    public void RunSynchronously(TaskScheduler scheduler)
    {
        CheckStartable("RunSynchronously", scheduler);
        Schedule(scheduler, true);
        Block();
    }

    private void CheckStartable(string verb, TaskScheduler scheduler)
    {
        Throw.IfNull(scheduler);
        string kind = IsCompleted ? "a task that has completed"
            : _details?.Work == null ? (verb == "Start" ? "a promise-style task"
                : "a task not bound to a delegate, such as the task returned from an asynchronous method")
            : _status == TaskStatus.WaitingForActivation ? "a continuation task"
            : _status != TaskStatus.Created ? "a task that was already started"
            : null;
        if (kind != null) Throw.InvalidOperation(verb + " may not be called on " + kind + ".");
    }

    internal void Schedule(TaskScheduler scheduler, bool tryInline)
    {
        Throw.IfNull(scheduler);
        lock (_details)
        {
            if (_details.HasBegun) return;
            _details.Scheduler = scheduler;
            _status = TaskStatus.WaitingToRun;
        }
        if (!tryInline || !scheduler.TryInline(this, false)) scheduler.QueueTask(this);
    }

    /// <summary>A worker that waits for a queued task runs it itself, or nested waits would use up the pool.</summary>
    private void TryRunWhileWaiting()
    {
        if (_status == TaskStatus.WaitingToRun) _details.Scheduler.TryInline(this, true);
    }

    private bool TryBegin()
    {
        lock (_details) return !_details.HasBegun && (_details.HasBegun = true);
    }

    private bool CancelUnstarted() => TryBegin() && TrySetCanceled(Token);

    /// <summary>Runs the delegate, unless another thread has, or the task was canceled first.</summary>
    internal bool TryExecute()
    {
        if (!TryBegin()) return false;
        if (Token.IsCancellationRequested) return TrySetCanceled(Token);
        Thread thread = Thread.CurrentThread;
        Task outer = thread.RunningTask;
        thread.RunningTask = this;
        _status = TaskStatus.Running;
        try
        {
            using (new ExecutionContext.Scope(_details.Context)) Invoke(_details.Work);
        }
        catch (OperationCanceledException canceled) when (canceled.CancellationToken == Token
            && Token.IsCancellationRequested)
        {
            _details.Cancellation = ExceptionDispatchInfo.Capture(canceled);
        }
        catch (Exception failure)
        {
            AddFault(failure);
        }
        thread.RunningTask = outer;
        _details.Work = null;
        if (Volatile.Read(ref _details.Unfinished) > 1) _status = TaskStatus.WaitingForChildrenToComplete;
        FinishPart();
        return true;
    }

    private protected virtual void Invoke(Delegate work)
    {
        if (work is Action plain) plain();
        else ((Action<object>)work)(AsyncState);
    }

    private void AddFault(Exception failure)
    {
        lock (_details) (_details.Thrown ??= []).Add(ExceptionDispatchInfo.Capture(failure));
    }

    private void Adopt(Task child)
    {
        if ((CreationOptions & TaskCreationOptions.DenyChildAttach) != 0) return;
        Interlocked.Increment(ref _details.Unfinished);
        child.WhenDone(_ =>
        {
            if (child.IsFaulted) AddFault(child.Exception);
            FinishPart();
        });
    }

    private void FinishPart()
    {
        if (Interlocked.Decrement(ref _details.Unfinished) > 0) return;
        if (_details.Thrown != null) TrySetFaults(_details.Thrown);
        else if (_details.Cancellation != null) TrySetCanceled(Token, _details.Cancellation);
        else if (TryClaim()) Complete(TaskStatus.RanToCompletion);
    }

    internal static TaskCreationOptions CreationOptionsOf(TaskContinuationOptions options) =>
        (TaskCreationOptions)(options & ~TaskContinuationOptions.LazyCancellation) & (TaskCreationOptions)0xFF;

    /// <summary>
    /// Arranges for <c>next</c> to start after this task, or to be canceled if the options rule out the outcome.
    /// </summary>
    internal T Then<T>(T next, TaskContinuationOptions options, TaskScheduler scheduler) where T : Task
    {
        Throw.IfNull(scheduler);
        lock (next._details)
            if (!next._details.HasBegun) next._status = TaskStatus.WaitingForActivation;
        WhenDone(_ =>
        {
            TaskContinuationOptions exclusion = IsFaulted ? TaskContinuationOptions.NotOnFaulted
                : IsCanceled ? TaskContinuationOptions.NotOnCanceled
                : TaskContinuationOptions.NotOnRanToCompletion;
            if ((options & exclusion) != 0) next.CancelUnstarted();
            else next.Schedule(scheduler, (options & TaskContinuationOptions.ExecuteSynchronously) != 0
                && AllowsInlining);
        });
        return next;
    }

    private sealed partial class Details
    {
        internal Delegate Work;
        internal ExecutionContext Context;
        internal TaskScheduler Scheduler;
        internal bool HasBegun;
        // The delegate itself, and each attached child.
        internal int Unfinished = 1;
        internal List<ExceptionDispatchInfo> Thrown;
    }
}

public partial class Task<TResult>
{
    private protected override void Invoke(Delegate work) =>
        _result = work is Func<TResult> plain ? plain() : ((Func<object, TResult>)work)(AsyncState);
}
