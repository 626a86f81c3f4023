namespace System.Threading;

/// <summary>All handles share one monitor, which makes waiting on several at once simple.</summary>
public abstract class WaitHandle : MarshalByRefObject, IDisposable
{
    public const int WaitTimeout = 258;

    private protected static readonly object Gate = new object();

    private bool _isDisposed;

    protected WaitHandle() { }

    // Both are used with the gate held.
    private protected virtual bool IsSignalled => false;
    private protected virtual void Consume() { }

    /// <summary>Sets an event, or releases a semaphore or a mutex.</summary>
    internal virtual void Signal() => throw new InvalidOperationException("The handle is invalid.");

    /// <summary>Returns true, for <c>createdNew</c>: with no name, a handle is always new.</summary>
    private protected static bool Unnamed(string name) => string.IsNullOrEmpty(name) ? true
        : throw new PlatformNotSupportedException(
            "The named version of this synchronization primitive is not supported on this platform.");

    public virtual void Close() => Dispose();
    public void Dispose() => Dispose(true);
    protected virtual void Dispose(bool explicitDisposing) => _isDisposed = true;

    private protected bool IsOpen() =>
        _isDisposed ? throw new ObjectDisposedException("Microsoft.Win32.SafeHandles.SafeWaitHandle") : true;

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

    public static bool SignalAndWait(WaitHandle toSignal, WaitHandle toWaitOn) =>
        SignalAndWait(toSignal, toWaitOn, Timeout.Infinite, false);

    public static bool SignalAndWait(WaitHandle toSignal, WaitHandle toWaitOn, TimeSpan timeout, bool exitContext) =>
        SignalAndWait(toSignal, toWaitOn, Timeout.ToMilliseconds(timeout), exitContext);

    public static bool SignalAndWait(WaitHandle toSignal, WaitHandle toWaitOn, int millisecondsTimeout,
        bool exitContext)
    {
        Throw.IfNull(toSignal);
        Throw.IfNull(toWaitOn);
        toSignal.Signal();
        return toWaitOn.WaitOne(millisecondsTimeout);
    }

    public static bool WaitAll(WaitHandle[] waitHandles, int millisecondsTimeout)
    {
        var deadline = new Deadline(millisecondsTimeout);
        Array.ForEach(waitHandles, each => each.IsOpen());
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
        Array.ForEach(waitHandles, each => each.IsOpen());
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

    public EventWaitHandle(bool initialState, EventResetMode mode, string name)
        : this(initialState, mode, name, out _) { }

    public EventWaitHandle(bool initialState, EventResetMode mode, string name, out bool createdNew)
        : this(initialState, mode) => createdNew = Unnamed(name);

    internal override void Signal() => Change(true);
    private protected override bool IsSignalled => _isSet;
    private protected override void Consume() => _isSet = _mode == EventResetMode.ManualReset;

    public bool Set() => IsOpen() && Change(true);
    public bool Reset() => IsOpen() && Change(false);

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

    public Semaphore(int initialCount, int maximumCount, string name)
        : this(initialCount, maximumCount, name, out _) { }

    public Semaphore(int initialCount, int maximumCount, string name, out bool createdNew)
        : this(initialCount, maximumCount) => createdNew = Unnamed(name);

    internal override void Signal() => Release();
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
    private Thread _owner;
    private int _depth;

    public Mutex() { }
    public Mutex(bool initiallyOwned, string name) : this(initiallyOwned, name, out _) { }

    public Mutex(bool initiallyOwned, string name, out bool createdNew)
        : this(initiallyOwned) => createdNew = Unnamed(name);

    public Mutex(bool initiallyOwned)
    {
        if (initiallyOwned) Consume();
    }

    private protected override bool IsSignalled => _depth == 0 || _owner == Thread.CurrentThread || !_owner.IsAlive;

    private protected override void Consume()
    {
        bool wasAbandoned = _depth > 0 && _owner != Thread.CurrentThread;
        (_owner, _depth) = (Thread.CurrentThread, wasAbandoned ? 1 : _depth + 1);
        _owner.HasHeldMutex = true;
        if (wasAbandoned) throw new AbandonedMutexException();
    }

    internal override void Signal() => ReleaseMutex();

    /// <summary>A thread has ended, perhaps with a mutex that others wait for.</summary>
    internal static void WakeWaiters()
    {
        while (!Monitor.TryEnter(Gate)) Thread.Yield();
        Monitor.PulseAll(Gate);
        Monitor.Exit(Gate);
    }

    public void ReleaseMutex()
    {
        lock (Gate)
        {
            if (_depth == 0 || _owner != Thread.CurrentThread)
                throw new ApplicationException(
                    "Object synchronization method was called from an unsynchronized block of code.");
            _depth--;
            Monitor.PulseAll(Gate);
        }
    }
}

[HomeAssembly("System.Threading")]
public class AbandonedMutexException : SystemException
{
    public AbandonedMutexException() : this(null) { }
    public AbandonedMutexException(string message) : this(message, (Exception)null) { }
    public AbandonedMutexException(int location, WaitHandle handle) : this(null, null, location, handle) { }

    public AbandonedMutexException(string message, Exception inner)
        : base(message ?? "The wait completed due to an abandoned mutex.", inner) { }

    public AbandonedMutexException(string message, int location, WaitHandle handle)
        : this(message, null, location, handle) { }

    public AbandonedMutexException(string message, Exception inner, int location, WaitHandle handle)
        : this(message, inner) => (MutexIndex, Mutex) = (location, handle as Mutex);

    public Mutex Mutex { get; }
    public int MutexIndex { get; } = -1;
}
