using System.Diagnostics;

namespace System;

/// <summary>The clock and the timers, as an object that a test can replace.</summary>
public abstract class TimeProvider
{
    protected TimeProvider() { }

    public static TimeProvider System { get; } = new SystemTimeProvider();
    public virtual TimeZoneInfo LocalTimeZone => TimeZoneInfo.Local;
    public virtual long TimestampFrequency => Stopwatch.Frequency;

    public virtual DateTimeOffset GetUtcNow() => DateTimeOffset.UtcNow;
    public DateTimeOffset GetLocalNow() => TimeZoneInfo.ConvertTime(GetUtcNow(), LocalTimeZone);
    public virtual long GetTimestamp() => Stopwatch.GetTimestamp();
    public TimeSpan GetElapsedTime(long startingTimestamp) => GetElapsedTime(startingTimestamp, GetTimestamp());

    public TimeSpan GetElapsedTime(long startingTimestamp, long endingTimestamp) =>
        new((long)((endingTimestamp - startingTimestamp) * ((double)TimeSpan.TicksPerSecond / TimestampFrequency)));

    public virtual ITimer CreateTimer(TimerCallback callback, object state, TimeSpan dueTime, TimeSpan period) =>
        new Timer(callback, state, dueTime, period);

    private sealed class SystemTimeProvider : TimeProvider;
}
