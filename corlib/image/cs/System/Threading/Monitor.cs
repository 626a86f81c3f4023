namespace System.Threading;

public static class Timeout
{
    public const int Infinite = -1;
    public static readonly TimeSpan InfiniteTimeSpan = new TimeSpan(-TimeSpan.TicksPerMillisecond);

    internal static int ToMilliseconds(TimeSpan timeout) => Checked((long)timeout.TotalMilliseconds, "timeout");

    internal static int Checked(long milliseconds, string name = "millisecondsTimeout")
    {
        ArgumentOutOfRangeException.ThrowIfLessThan(milliseconds, Infinite, name);
        Throw.IfAbove(milliseconds, int.MaxValue, name);
        return (int)milliseconds;
    }
}

[HomeAssembly("System.Threading")]
public static class Monitor
{
    public static void Enter(object obj) => TryEnter(obj, Timeout.Infinite);
    public static void Enter(object obj, ref bool lockTaken) => TryEnter(obj, Timeout.Infinite, ref lockTaken);
    public static bool TryEnter(object obj) => TryEnter(obj, 0);
    public static bool TryEnter(object obj, TimeSpan timeout) => TryEnter(obj, Timeout.ToMilliseconds(timeout));
    public static bool TryEnter(object obj, int millisecondsTimeout) => Acquire(NotNull(obj), millisecondsTimeout);
    public static void TryEnter(object obj, ref bool lockTaken) => TryEnter(obj, 0, ref lockTaken);

    public static void TryEnter(object obj, TimeSpan timeout, ref bool lockTaken) =>
        TryEnter(obj, Timeout.ToMilliseconds(timeout), ref lockTaken);

    public static void TryEnter(object obj, int millisecondsTimeout, ref bool lockTaken)
    {
        if (lockTaken) Throw.Argument("Argument must be initialized to false", "lockTaken");
        lockTaken = TryEnter(obj, millisecondsTimeout);
    }

    public static void Exit(object obj) => Release(NotNull(obj));
    public static bool IsEntered(object obj) => IsHeld(NotNull(obj));
    public static bool Wait(object obj) => Wait(obj, Timeout.Infinite);
    public static bool Wait(object obj, TimeSpan timeout) => Wait(obj, Timeout.ToMilliseconds(timeout));

    public static bool Wait(object obj, int millisecondsTimeout) =>
        Await(NotNull(obj), Timeout.Checked(millisecondsTimeout));

    public static bool Wait(object obj, TimeSpan timeout, bool exitContext) => Wait(obj, timeout);
    public static bool Wait(object obj, int millisecondsTimeout, bool exitContext) => Wait(obj, millisecondsTimeout);
    public static void Pulse(object obj) => Wake(NotNull(obj), false);
    public static void PulseAll(object obj) => Wake(NotNull(obj), true);

    private static object NotNull(object obj)
    {
        if (obj == null) Throw.Null(null);
        return obj;
    }

    [MethodImpl(InternalCall)] private static extern bool Acquire(object obj, int milliseconds);
    [MethodImpl(InternalCall)] private static extern void Release(object obj);
    [MethodImpl(InternalCall)] private static extern bool IsHeld(object obj);
    [MethodImpl(InternalCall)] private static extern bool Await(object obj, int milliseconds);
    [MethodImpl(InternalCall)] private static extern void Wake(object obj, bool all);
}

public sealed class Lock
{
    private readonly object _gate = new object();

    public bool IsHeldByCurrentThread => Monitor.IsEntered(_gate);

    public void Enter() => Monitor.Enter(_gate);
    public bool TryEnter() => Monitor.TryEnter(_gate);
    public bool TryEnter(int millisecondsTimeout) => Monitor.TryEnter(_gate, millisecondsTimeout);
    public bool TryEnter(TimeSpan timeout) => Monitor.TryEnter(_gate, timeout);

    public void Exit()
    {
        if (!IsHeldByCurrentThread)
            throw new SynchronizationLockException("The calling thread does not hold the lock.");
        Monitor.Exit(_gate);
    }

    public Scope EnterScope()
    {
        Enter();
        return new Scope(this);
    }

    public ref struct Scope
    {
        private Lock _held;

        internal Scope(Lock held) { _held = held; }

        public void Dispose()
        {
            if (_held != null) Monitor.Exit(_held._gate);
            _held = null;
        }
    }
}
