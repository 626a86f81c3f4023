namespace System.Threading;

/// <summary>All handles share one monitor, which makes waiting on several at once simple.</summary>
public abstract class WaitHandle : MarshalByRefObject, IDisposable
{
    public const int WaitTimeout = 258;

    private protected static readonly object Gate = new object();

    protected WaitHandle() { }

    // Both are used with the gate held.
    private protected virtual bool IsSignalled => false;
    private protected virtual void Consume() { }

    public virtual void Close() => Dispose();
    public void Dispose() => Dispose(true);
    protected virtual void Dispose(bool explicitDisposing) { }

    public virtual bool WaitOne() => WaitOne(Timeout.Infinite);
    public virtual bool WaitOne(int millisecondsTimeout) => WaitAll(new[] { this }, millisecondsTimeout);
    public virtual bool WaitOne(TimeSpan timeout) => WaitOne(Timeout.ToMilliseconds(timeout));
    public virtual bool WaitOne(int millisecondsTimeout, bool exitContext) => WaitOne(millisecondsTimeout);
    public virtual bool WaitOne(TimeSpan timeout, bool exitContext) => WaitOne(timeout);
    public static bool WaitAll(WaitHandle[] waitHandles) => WaitAll(waitHandles, Timeout.Infinite);

    public static bool WaitAll(WaitHandle[] waitHandles, TimeSpan timeout) =>
        WaitAll(waitHandles, Timeout.ToMilliseconds(timeout));

    public static bool WaitAll(WaitHandle[] waitHandles, TimeSpan timeout, bool exitContext) =>
        WaitAll(waitHandles, timeout);

    public static bool WaitAll(WaitHandle[] waitHandles, int millisecondsTimeout, bool exitContext) =>
        WaitAll(waitHandles, millisecondsTimeout);

    public static int WaitAny(WaitHandle[] waitHandles, TimeSpan timeout, bool exitContext) =>
        WaitAny(waitHandles, timeout);

    public static int WaitAny(WaitHandle[] waitHandles, int millisecondsTimeout, bool exitContext) =>
        WaitAny(waitHandles, millisecondsTimeout);

    public static int WaitAny(WaitHandle[] waitHandles) => WaitAny(waitHandles, Timeout.Infinite);

    public static int WaitAny(WaitHandle[] waitHandles, TimeSpan timeout) =>
        WaitAny(waitHandles, Timeout.ToMilliseconds(timeout));

    public static bool WaitAll(WaitHandle[] waitHandles, int millisecondsTimeout)
    {
        var deadline = new Deadline(millisecondsTimeout);
        lock (Gate)
        {
            while (!Array.TrueForAll(waitHandles, each => each.IsSignalled))
            {
                if (!deadline.Wait(Gate)) return false;
            }
            foreach (WaitHandle handle in waitHandles) handle.Consume();
            return true;
        }
    }

    public static int WaitAny(WaitHandle[] waitHandles, int millisecondsTimeout)
    {
        var deadline = new Deadline(millisecondsTimeout);
        lock (Gate)
        {
            int index;
            while ((index = Array.FindIndex(waitHandles, each => each.IsSignalled)) < 0)
            {
                if (!deadline.Wait(Gate)) return WaitTimeout;
            }
            waitHandles[index].Consume();
            return index;
        }
    }
}

[HomeAssembly("System.Threading")]
public enum EventResetMode { AutoReset, ManualReset }

[HomeAssembly("System.Threading")]
public class EventWaitHandle : WaitHandle
{
    private readonly EventResetMode _mode;
    private bool _isSet;

    public EventWaitHandle(bool initialState, EventResetMode mode)
    {
        _isSet = initialState;
        _mode = mode;
    }

    private protected override bool IsSignalled => _isSet;
    private protected override void Consume() => _isSet = _mode == EventResetMode.ManualReset;

    public bool Set() => Change(true);
    public bool Reset() => Change(false);

    private bool Change(bool isSet)
    {
        lock (Gate)
        {
            _isSet = isSet;
            Monitor.PulseAll(Gate);
        }
        return true;
    }
}

[HomeAssembly("System.Threading")]
public sealed class ManualResetEvent : EventWaitHandle
{
    public ManualResetEvent(bool initialState) : base(initialState, EventResetMode.ManualReset) { }
}

[HomeAssembly("System.Threading")]
public sealed class AutoResetEvent : EventWaitHandle
{
    public AutoResetEvent(bool initialState) : base(initialState, EventResetMode.AutoReset) { }
}

[HomeAssembly("System.Threading")]
public sealed class Semaphore : WaitHandle
{
    private readonly int _maximum;
    private int _count;

    public Semaphore(int initialCount, int maximumCount)
    {
        Throw.IfNegative(initialCount);
        Throw.IfNotPositive(maximumCount);
        if (initialCount > maximumCount)
            Throw.Argument("The initial count for the semaphore must be greater than or equal to zero and less than "
                + "the maximum count.");
        _count = initialCount;
        _maximum = maximumCount;
    }

    private protected override bool IsSignalled => _count > 0;
    private protected override void Consume() => _count--;

    public int Release() => Release(1);

    public int Release(int releaseCount)
    {
        Throw.IfNotPositive(releaseCount);
        lock (Gate)
        {
            if (releaseCount > _maximum - _count) throw new SemaphoreFullException();
            Monitor.PulseAll(Gate);
            return (_count += releaseCount) - releaseCount;
        }
    }
}

[HomeAssembly("System.Threading")]
public sealed class Mutex : WaitHandle
{
    private int _owner, _depth;

    public Mutex() { }

    public Mutex(bool initiallyOwned)
    {
        if (initiallyOwned) Consume();
    }

    private protected override bool IsSignalled => _depth == 0 || _owner == Environment.CurrentManagedThreadId;

    private protected override void Consume()
    {
        _owner = Environment.CurrentManagedThreadId;
        _depth++;
    }

    public void ReleaseMutex()
    {
        lock (Gate)
        {
            if (_depth == 0 || !IsSignalled)
                throw new ApplicationException(
                    "Object synchronization method was called from an unsynchronized block of code.");
            _depth--;
            Monitor.PulseAll(Gate);
        }
    }
}
