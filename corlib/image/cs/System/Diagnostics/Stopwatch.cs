namespace System.Diagnostics;

public class Stopwatch
{
    public static readonly long Frequency = 1_000_000_000;
    public static readonly bool IsHighResolution = true;

    private long _banked, _startedAt;

    public bool IsRunning { get; private set; }
    public long ElapsedTicks => _banked + (IsRunning ? GetTimestamp() - _startedAt : 0);
    public long ElapsedMilliseconds => ElapsedTicks / 1_000_000;
    public TimeSpan Elapsed => GetElapsedTime(0, ElapsedTicks);

    public static long GetTimestamp() => Clock.Nanoseconds();
    public static TimeSpan GetElapsedTime(long startingTimestamp) => GetElapsedTime(startingTimestamp, GetTimestamp());

    public static TimeSpan GetElapsedTime(long startingTimestamp, long endingTimestamp) =>
        new TimeSpan((endingTimestamp - startingTimestamp) / TimeSpan.NanosecondsPerTick);

    public static Stopwatch StartNew()
    {
        var stopwatch = new Stopwatch();
        stopwatch.Start();
        return stopwatch;
    }

    public void Start() => Continue(ElapsedTicks, true);
    public void Stop() => Continue(ElapsedTicks, false);
    public void Reset() => Continue(0, false);
    public void Restart() => Continue(0, true);
    public override string ToString() => Elapsed.ToString();

    private void Continue(long elapsed, bool isRunning)
    {
        _banked = elapsed;
        _startedAt = GetTimestamp();
        IsRunning = isRunning;
    }
}
