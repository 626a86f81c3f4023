using System.Threading.Tasks;

namespace System.Threading;

/// <summary>
/// Work for the thread pool at a later time. One thread sleeps until the earliest alarm in a binary heap is due.
/// </summary>
internal sealed class Alarm(Action ring)
{
    private static readonly List<Alarm> Heap = new List<Alarm>();
    private static bool _hasThread;

    private long _due, _period;
    private int _index = -1;

    /// <summary>Both times are in milliseconds. A negative delay turns the alarm off.</summary>
    internal void Set(long delay, long period = 0)
    {
        lock (Heap)
        {
            if (_index >= 0) Remove();
            if (delay < 0) return;
            _period = period * 1_000_000;
            Insert(Clock.Nanoseconds() + delay * 1_000_000);
            if (!_hasThread) Thread.StartService(".NET Timer", Run);
            _hasThread = true;
            if (_index == 0) Monitor.Pulse(Heap);
        }
    }

    internal void Cancel() => Set(Timeout.Infinite);

    private static void Run()
    {
        lock (Heap)
        {
            while (true)
            {
                long left = Heap.Count == 0 ? long.MaxValue / 2 : Heap[0]._due - Clock.Nanoseconds();
                if (left > 0) Monitor.Wait(Heap, (int)Math.Min((left + 999_999) / 1_000_000, int.MaxValue));
                else Heap[0].Fire();
            }
        }
    }

    private void Fire()
    {
        Remove();
        if (_period > 0) Insert(Math.Max(_due + _period, Clock.Nanoseconds() + 1));
        ThreadPool.Enqueue(ring);
    }

    private void Insert(long due)
    {
        _due = due;
        Heap.Add(this);
        Settle(Heap.Count - 1);
    }

    private void Remove()
    {
        Alarm last = Heap[Heap.Count - 1];
        Heap.RemoveAt(Heap.Count - 1);
        if (last != this) last.Settle(_index);
        _index = -1;
    }

    /// <summary>Fills the hole at <c>index</c>, moving up or down until the heap is in order.</summary>
    private void Settle(int index)
    {
        for (; index > 0 && Heap[(index - 1) / 2]._due > _due; index = (index - 1) / 2)
            Heap[(index - 1) / 2].PlaceAt(index);
        for (int child; (child = 2 * index + 1) < Heap.Count; index = child)
        {
            if (child + 1 < Heap.Count && Heap[child + 1]._due < Heap[child]._due) child++;
            if (Heap[child]._due >= _due) break;
            Heap[child].PlaceAt(index);
        }
        PlaceAt(index);
    }

    private void PlaceAt(int index) => Heap[_index = index] = this;
}

public delegate void TimerCallback(object state);

public interface ITimer : IDisposable, IAsyncDisposable
{
    bool Change(TimeSpan dueTime, TimeSpan period);
}

public sealed class Timer : MarshalByRefObject, ITimer
{
    private readonly Alarm _alarm;
    private volatile bool _isDisposed;

    /// <summary>The callbacks under way, and one more until the timer is disposed.</summary>
    private int _uses = 1;
    private readonly Task<VoidTaskResult> _idle = Task.Waiter<VoidTaskResult>();

    public Timer(TimerCallback callback) { _alarm = AlarmFor(callback, this); }

    public Timer(TimerCallback callback, object state, int dueTime, int period)
        : this(callback, state, (long)dueTime, period) { }

    public Timer(TimerCallback callback, object state, uint dueTime, uint period)
        : this(callback, state, Signed(dueTime), Signed(period)) { }

    public Timer(TimerCallback callback, object state, TimeSpan dueTime, TimeSpan period)
        : this(callback, state, (long)dueTime.TotalMilliseconds, (long)period.TotalMilliseconds) { }

    public Timer(TimerCallback callback, object state, long dueTime, long period)
    {
        _alarm = AlarmFor(callback, state);
        Change(dueTime, period);
    }

    public bool Change(int dueTime, int period) => Change((long)dueTime, period);
    public bool Change(uint dueTime, uint period) => Change(Signed(dueTime), Signed(period));

    public bool Change(TimeSpan dueTime, TimeSpan period) =>
        Change((long)dueTime.TotalMilliseconds, (long)period.TotalMilliseconds);

    public bool Change(long dueTime, long period)
    {
        ArgumentOutOfRangeException.ThrowIfLessThan(dueTime, Timeout.Infinite);
        ArgumentOutOfRangeException.ThrowIfLessThan(period, Timeout.Infinite);
        if (!_isDisposed) _alarm.Set(dueTime, period);
        return !_isDisposed;
    }

    public void Dispose() => Stop();

    public bool Dispose(WaitHandle notifyObject)
    {
        Throw.IfNull(notifyObject);
        if (!Stop()) return false;
        _idle.WhenDone(_ => notifyObject.Signal());
        return true;
    }

    public ValueTask DisposeAsync()
    {
        Stop();
        return new ValueTask(_idle);
    }

    /// <summary>False if it was stopped already.</summary>
    private bool Stop()
    {
        if (Interlocked.Exchange(ref _isDisposed, true)) return false;
        _alarm.Cancel();
        EndUse();
        return true;
    }

    private void EndUse()
    {
        if (Interlocked.Decrement(ref _uses) == 0) _idle.TrySetResult(default);
    }

    private static long Signed(uint time) => time == uint.MaxValue ? Timeout.Infinite : time;

    private Alarm AlarmFor(TimerCallback callback, object state)
    {
        Throw.IfNull(callback);
        return new Alarm(ThreadPool.InCurrentContext(() =>
        {
            Interlocked.Increment(ref _uses);
            if (!_isDisposed) callback(state);
            EndUse();
        }));
    }
}

public sealed class PeriodicTimer : IDisposable
{
    // Holds at most one tick: those that nobody waited for count as one.
    private readonly SemaphoreSlim _ticks = new SemaphoreSlim(0);
    private readonly ITimer _timer;
    private volatile bool _isDisposed;

    public PeriodicTimer(TimeSpan period) : this(period, TimeProvider.System) { }

    public PeriodicTimer(TimeSpan period, TimeProvider timeProvider)
    {
        Throw.IfNull(timeProvider);
        Period = period;
        _timer = timeProvider.CreateTimer(_ => Tick(), null, period, period);
    }

    public TimeSpan Period
    {
        get;
        set
        {
            long milliseconds = (long)value.TotalMilliseconds;
            if (milliseconds < 1 && milliseconds != Timeout.Infinite) Throw.OutOfRange("period");
            field = value;
            _timer?.Change(value, value);
        }
    }

    public async ValueTask<bool> WaitForNextTickAsync(CancellationToken cancellationToken = default)
    {
        if (!_isDisposed) await _ticks.WaitAsync(cancellationToken).ConfigureAwait(false);
        return !_isDisposed;
    }

    public void Dispose()
    {
        _isDisposed = true;
        _timer.Dispose();
        Tick();
    }

    private void Tick()
    {
        lock (_ticks)
            if (_ticks.CurrentCount == 0) _ticks.Release();
    }
}
