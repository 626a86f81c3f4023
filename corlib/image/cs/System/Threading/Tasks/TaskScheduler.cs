namespace System.Threading.Tasks;

public abstract class TaskScheduler
{
    private static int _lastId;

    protected TaskScheduler() { }

    public static event EventHandler<UnobservedTaskExceptionEventArgs> UnobservedTaskException;

    public static TaskScheduler Default { get; } = new ThreadPoolTaskScheduler();
    public static TaskScheduler Current => Thread.CurrentThread.RunningTask?.VisibleScheduler ?? Default;

    public int Id => field != 0 ? field : field = Interlocked.Increment(ref _lastId);
    public virtual int MaximumConcurrencyLevel => int.MaxValue;

    public static TaskScheduler FromCurrentSynchronizationContext() => new SynchronizationContextTaskScheduler(
        SynchronizationContext.Current
            ?? throw new InvalidOperationException(
            "The current SynchronizationContext may not be used as a TaskScheduler."));

    protected internal abstract void QueueTask(Task task);
    protected abstract bool TryExecuteTaskInline(Task task, bool taskWasPreviouslyQueued);
    protected abstract IEnumerable<Task> GetScheduledTasks();
    protected internal virtual bool TryDequeue(Task task) => false;
    protected bool TryExecuteTask(Task task) => task.TryExecute();

    internal bool TryInline(Task task, bool wasQueued) => TryExecuteTaskInline(task, wasQueued);

    internal static void ReportUnobserved(AggregateException exception) =>
        UnobservedTaskException?.Invoke(null, new UnobservedTaskExceptionEventArgs(exception));
}

internal sealed class ThreadPoolTaskScheduler : TaskScheduler
{
    protected internal override void QueueTask(Task task)
    {
        if (IsLongRunning(task)) Thread.StartService(".NET Long Running Task", () => task.TryExecute());
        else ThreadPool.Enqueue(task);
    }

    protected override bool TryExecuteTaskInline(Task task, bool taskWasPreviouslyQueued) =>
        (!taskWasPreviouslyQueued || Thread.CurrentThread.IsThreadPoolThread && !IsLongRunning(task))
            && task.TryExecute();

    protected override IEnumerable<Task> GetScheduledTasks() => null;

    private static bool IsLongRunning(Task task) => (task.CreationOptions & TaskCreationOptions.LongRunning) != 0;
}

internal sealed class SynchronizationContextTaskScheduler(SynchronizationContext context) : TaskScheduler
{
    public override int MaximumConcurrencyLevel => 1;

    protected internal override void QueueTask(Task task) => context.Post(_ => task.TryExecute(), null);

    protected override bool TryExecuteTaskInline(Task task, bool taskWasPreviouslyQueued) =>
        SynchronizationContext.Current == context && task.TryExecute();

    protected override IEnumerable<Task> GetScheduledTasks() => null;
}

public class UnobservedTaskExceptionEventArgs(AggregateException exception) : EventArgs
{
    public AggregateException Exception => exception;
    public bool Observed { get; private set; }

    public void SetObserved() => Observed = true;
}
