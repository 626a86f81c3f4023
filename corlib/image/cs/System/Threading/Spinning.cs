namespace System.Threading;

[HomeAssembly("System.Threading")]
public struct SpinWait
{
    private const int SpinsBeforeYielding = 10, YieldsBeforeSleeping = 20;

    public int Count { get; private set; }
    public bool NextSpinWillYield => Count >= SpinsBeforeYielding || Environment.ProcessorCount == 1;

    public void Reset() => Count = 0;
    public void SpinOnce() => SpinOnce(YieldsBeforeSleeping);

    public void SpinOnce(int sleep1Threshold)
    {
        if (!NextSpinWillYield) Thread.SpinWait(1 << Count);
        else Thread.Sleep(sleep1Threshold >= 0 && Count >= sleep1Threshold ? 1 : 0);
        if (Count < int.MaxValue) Count++;
    }

    public static void SpinUntil(Func<bool> condition) => SpinUntil(condition, Timeout.Infinite);

    public static bool SpinUntil(Func<bool> condition, TimeSpan timeout) =>
        SpinUntil(condition, Timeout.ToMilliseconds(timeout));

    public static bool SpinUntil(Func<bool> condition, int millisecondsTimeout)
    {
        Throw.IfNull(condition);
        var deadline = new Deadline(millisecondsTimeout);
        for (SpinWait spinner = default; !condition(); spinner.SpinOnce())
            if (deadline.HasPassed) return false;
        return true;
    }
}

[HomeAssembly("System.Threading")]
public struct SpinLock
{
    private readonly bool _isAnonymous;
    private int _owner;

    public SpinLock(bool enableThreadOwnerTracking) { _isAnonymous = !enableThreadOwnerTracking; }

    public bool IsHeld => Volatile.Read(ref _owner) != 0;

    public bool IsHeldByCurrentThread =>
        _isAnonymous ? throw new InvalidOperationException("Thread tracking is disabled.") : IsOwn;

    public bool IsThreadOwnerTrackingEnabled => !_isAnonymous;

    private bool IsOwn => _owner == Environment.CurrentManagedThreadId;

    public void Enter(ref bool lockTaken) => TryEnter(Timeout.Infinite, ref lockTaken);
    public void TryEnter(ref bool lockTaken) => TryEnter(0, ref lockTaken);

    public void TryEnter(TimeSpan timeout, ref bool lockTaken) =>
        TryEnter(Timeout.ToMilliseconds(timeout), ref lockTaken);

    public void Exit(bool useMemoryBarrier) => Exit();

    public void TryEnter(int millisecondsTimeout, ref bool lockTaken)
    {
        if (lockTaken) Throw.Argument("The tookLock argument must be set to false before calling this method.");
        if (!_isAnonymous && IsOwn) throw new LockRecursionException("The calling thread already holds the lock.");
        var deadline = new Deadline(millisecondsTimeout);
        for (SpinWait spinner = default; Interlocked.CompareExchange(ref _owner, Environment.CurrentManagedThreadId,
            0) != 0; spinner.SpinOnce())
            if (deadline.HasPassed) return;
        lockTaken = true;
    }

    public void Exit()
    {
        if (!_isAnonymous && !IsOwn)
            throw new SynchronizationLockException("The calling thread does not hold the lock.");
        Volatile.Write(ref _owner, 0);
    }
}
