namespace System.Threading.Tasks;

/// <summary>Two schedulers that work as a reader-writer lock does. Exclusive tasks go first.</summary>
public class ConcurrentExclusiveSchedulerPair
{
    private readonly TaskScheduler _target;
    private readonly Side _concurrent, _exclusive;
    private readonly Task<VoidTaskResult> _completion = Task.Waiter<VoidTaskResult>();
    private bool _isClosed;

    public ConcurrentExclusiveSchedulerPair() : this(TaskScheduler.Default) { }
    public ConcurrentExclusiveSchedulerPair(TaskScheduler taskScheduler) : this(taskScheduler, -1) { }

    public ConcurrentExclusiveSchedulerPair(TaskScheduler taskScheduler, int maxConcurrencyLevel, int maxItemsPerTask)
        : this(taskScheduler, maxConcurrencyLevel) { }

    public ConcurrentExclusiveSchedulerPair(TaskScheduler taskScheduler, int maxConcurrencyLevel)
    {
        _target = taskScheduler ?? throw new ArgumentNullException("taskScheduler");
        if (maxConcurrencyLevel is 0 or < -1) Throw.OutOfRange("maxConcurrencyLevel");
        int limit = (int)Math.Min((uint)maxConcurrencyLevel, _target.MaximumConcurrencyLevel);
        (_concurrent, _exclusive) = (new Side(this, limit), new Side(this, 1));
    }

    public TaskScheduler ConcurrentScheduler => _concurrent;
    public TaskScheduler ExclusiveScheduler => _exclusive;
    public Task Completion => _completion;

    public void Complete() => Change(() => _isClosed = true);

    /// <summary>Makes a change under the lock, and then starts whatever may now run.</summary>
    private void Change(Action change)
    {
        lock (_concurrent)
        {
            change();
            if (_exclusive.Running > 0) return;
            if (_exclusive.Waiting.Count == 0) _concurrent.StartSome();
            else if (_concurrent.Running == 0) _exclusive.StartSome();
            if (_isClosed && _concurrent.Running + _exclusive.Running == 0) _completion.TrySetResult(default);
        }
    }

    private sealed class Side(ConcurrentExclusiveSchedulerPair pair, int limit) : TaskScheduler
    {
        internal readonly Queue<Task> Waiting = new();
        internal int Running;

        public override int MaximumConcurrencyLevel => limit;

        protected internal override void QueueTask(Task task) => pair.Change(() =>
            Waiting.Enqueue(pair._isClosed ? throw new InvalidOperationException(GetType().ToString()) : task));

        protected override bool TryExecuteTaskInline(Task task, bool taskWasPreviouslyQueued) =>
            Current == this && task.TryExecute();

        protected override IEnumerable<Task> GetScheduledTasks() => Waiting;

        internal void StartSome()
        {
            for (; Running < limit && Waiting.Count > 0; Running++)
                Task.Started(new Task(Run, Waiting.Dequeue()), pair._target);
        }

        private void Run(object task)
        {
            ((Task)task).TryExecute();
            pair.Change(() => Running--);
        }
    }
}
