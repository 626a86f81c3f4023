namespace System.Threading;

/// <summary>A timeout that runs on across several waits.</summary>
internal readonly struct Deadline
{
    private readonly long _end;

    internal Deadline(int milliseconds)
    {
        _end = Timeout.Checked(milliseconds) == Timeout.Infinite ? long.MaxValue
            : Clock.Nanoseconds() + milliseconds * 1_000_000L;
    }

    internal bool HasPassed => Clock.Nanoseconds() >= _end;

    /// <summary>Waits for a pulse, or returns false if there is no time left.</summary>
    internal bool Wait(object gate)
    {
        long left = _end - Clock.Nanoseconds();
        if (left > 0)
            Monitor.Wait(gate, _end == long.MaxValue ? Timeout.Infinite : (int)((left + 999_999) / 1_000_000));
        return left > 0;
    }

    /// <summary>
    /// Waits on <c>gate</c> until <c>isDone</c>, which is asked with the gate locked. Returns false if time runs out.
    /// </summary>
    internal bool WaitUntil(object gate, Func<bool> isDone, CancellationToken token = default)
    {
        token.ThrowIfCancellationRequested();
        CancellationTokenRegistration registration = token.CanBeCanceled ? token.OnCancel(WakeAll(gate)) : default;
        lock (gate)
        {
            try
            {
                while (!isDone())
                {
                    token.ThrowIfCancellationRequested();
                    if (!Wait(gate)) return false;
                }
                return true;
            }
            finally
            {
                registration.Unregister();
            }
        }
    }

    private static Action WakeAll(object gate) => () =>
    {
        lock (gate) Monitor.PulseAll(gate);
    };
}
