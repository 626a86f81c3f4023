namespace System;

public sealed class TimeZoneInfo : IEquatable<TimeZoneInfo>
{
    /// <summary>The natives' numbers for the machine's zone, and for none.</summary>
    internal const int LocalZone = 0, NoZone = -1;

    private static readonly Dictionary<string, TimeZoneInfo> Opened = new Dictionary<string, TimeZoneInfo>();
    private readonly int _zone;

    private TimeZoneInfo(string id, TimeSpan offset, string displayName, string standardName)
    {
        (_zone, Id, BaseUtcOffset) = (NoZone, id, offset);
        (DisplayName, StandardName, DaylightName) = (displayName, standardName, standardName);
    }

    /// <summary>This January and this July show both of a zone's usual rules.</summary>
    private TimeZoneInfo(string id, int zone)
    {
        long standard = new DateTime(DateTime.UtcNow.Year, 1, 1).Ticks,
            daylight = standard + 181 * TimeSpan.TicksPerDay;
        if (IsDaylightAt(zone, standard)) (standard, daylight) = (daylight, standard);
        (_zone, Id, BaseUtcOffset) = (zone, id, new TimeSpan(OffsetAt(zone, standard)));
        (StandardName, DaylightName) = (AbbreviationAt(zone, standard), AbbreviationAt(zone, daylight));
        DisplayName = "(UTC" + new DateTimeOffset(standard, BaseUtcOffset).ToString("zzz") + ") " + id;
        SupportsDaylightSavingTime = IsDaylightAt(zone, daylight);
    }

    public static TimeZoneInfo Utc { get; } =
        new TimeZoneInfo("UTC", TimeSpan.Zero, "(UTC) Coordinated Universal Time", "Coordinated Universal Time");

    public static TimeZoneInfo Local { get; } = LocalName() == "UTC" ? Utc : new TimeZoneInfo(LocalName(), LocalZone);

    public string Id { get; }
    public TimeSpan BaseUtcOffset { get; }
    public string DisplayName { get; }
    public string StandardName { get; }
    public string DaylightName { get; }
    public bool SupportsDaylightSavingTime { get; }
    public bool HasIanaId => _zone != NoZone || this == Utc;

    public static TimeZoneInfo CreateCustomTimeZone(string id, TimeSpan baseUtcOffset, string displayName,
        string standardDisplayName) =>
        new TimeZoneInfo(id, baseUtcOffset, displayName, standardDisplayName);

    public static TimeZoneInfo FindSystemTimeZoneById(string id) =>
        TryFindSystemTimeZoneById(id, out TimeZoneInfo zone) ? zone
        : throw new TimeZoneNotFoundException("The time zone ID '" + id + "' was not found on the local computer.");

    public static bool TryFindSystemTimeZoneById(string id, out TimeZoneInfo timeZoneInfo)
    {
        Throw.IfNull(id);
        lock (Opened)
        {
            timeZoneInfo = Opened.ValueOrAdded(id, out _) ??= id == "UTC" ? Utc
                : Open(id) is >= 0 and int zone ? new TimeZoneInfo(id, zone) : null;
        }
        return timeZoneInfo != null;
    }

    private long OffsetAt(long utcTicks) => _zone == NoZone ? BaseUtcOffset.Ticks : OffsetAt(_zone, utcTicks);

    /// <summary>
    /// The offsets under which this zone's clocks show that time: none in a gap, and two where clocks go back.
    /// </summary>
    private List<long> OffsetsShowing(long ticks)
    {
        long before = OffsetAt(ticks - TimeSpan.TicksPerDay), after = OffsetAt(ticks + TimeSpan.TicksPerDay);
        List<long> candidates = before == after ? [before] : [Math.Min(before, after), Math.Max(before, after)];
        return candidates.FindAll(offset => OffsetAt(ticks - offset) == offset);
    }

    /// <summary>
    /// A time of no stated kind is on this zone's clocks, and is standard time if it could be either.
    /// </summary>
    private long UtcTicksOf(DateTime dateTime) =>
        dateTime.Kind != DateTimeKind.Unspecified ? dateTime.ToUniversalTime().Ticks
        : dateTime.Ticks - (OffsetsShowing(dateTime.Ticks) is [long offset, ..] ? offset : BaseUtcOffset.Ticks);

    public TimeSpan GetUtcOffset(DateTime dateTime) =>
        IsInvalidTime(dateTime) ? BaseUtcOffset : new TimeSpan(OffsetAt(UtcTicksOf(dateTime)));

    public TimeSpan GetUtcOffset(DateTimeOffset dateTimeOffset) => GetUtcOffset(dateTimeOffset.UtcDateTime);

    public bool IsDaylightSavingTime(DateTime dateTime) =>
        !IsInvalidTime(dateTime) && IsDaylightAt(_zone, UtcTicksOf(dateTime));

    public bool IsDaylightSavingTime(DateTimeOffset dateTimeOffset) => IsDaylightSavingTime(dateTimeOffset.UtcDateTime);

    public bool IsInvalidTime(DateTime dateTime) =>
        dateTime.Kind == DateTimeKind.Unspecified && OffsetsShowing(dateTime.Ticks).Count == 0;

    public bool IsAmbiguousTime(DateTimeOffset dateTimeOffset) => IsAmbiguousTime(dateTimeOffset.UtcDateTime);

    public bool IsAmbiguousTime(DateTime dateTime) =>
        OffsetsShowing(dateTime.Kind == DateTimeKind.Unspecified ? dateTime.Ticks
            : ConvertTime(dateTime, this).Ticks).Count > 1;

    public static DateTimeOffset ConvertTime(DateTimeOffset dateTimeOffset, TimeZoneInfo destinationTimeZone) =>
        dateTimeOffset.ToOffset(destinationTimeZone.GetUtcOffset(dateTimeOffset));

    public static DateTime ConvertTime(DateTime dateTime, TimeZoneInfo destinationTimeZone) =>
        ConvertTime(dateTime, dateTime.Kind == DateTimeKind.Utc ? Utc : Local, destinationTimeZone);

    public static DateTime ConvertTimeFromUtc(DateTime dateTime, TimeZoneInfo destinationTimeZone) =>
        ConvertTime(dateTime, Utc, destinationTimeZone);

    public static DateTime ConvertTimeToUtc(DateTime dateTime) => ConvertTime(dateTime, Utc);

    public static DateTime ConvertTimeToUtc(DateTime dateTime, TimeZoneInfo sourceTimeZone) =>
        ConvertTime(dateTime, sourceTimeZone, Utc);

    public static DateTime ConvertTimeBySystemTimeZoneId(DateTime dateTime, string destinationTimeZoneId) =>
        ConvertTime(dateTime, FindSystemTimeZoneById(destinationTimeZoneId));

    public static DateTimeOffset ConvertTimeBySystemTimeZoneId(DateTimeOffset dateTimeOffset,
        string destinationTimeZoneId) => ConvertTime(dateTimeOffset, FindSystemTimeZoneById(destinationTimeZoneId));

    public static DateTime ConvertTimeBySystemTimeZoneId(DateTime dateTime, string sourceTimeZoneId,
        string destinationTimeZoneId) =>
        ConvertTime(dateTime, FindSystemTimeZoneById(sourceTimeZoneId), FindSystemTimeZoneById(destinationTimeZoneId));

    public static DateTime ConvertTime(DateTime dateTime, TimeZoneInfo sourceTimeZone, TimeZoneInfo destinationTimeZone)
    {
        Throw.IfNull(sourceTimeZone);
        Throw.IfNull(destinationTimeZone);
        if (dateTime.Kind != DateTimeKind.Unspecified
            && sourceTimeZone != (dateTime.Kind == DateTimeKind.Utc ? Utc : Local))
            Throw.Argument("The conversion could not be completed because the supplied DateTime did not have the Kind "
                + "property set correctly.  "
                + "For example, when the Kind property is DateTimeKind.Local, the source time zone must be "
                + "TimeZoneInfo.Local.", "sourceTimeZone");
        if (sourceTimeZone.IsInvalidTime(dateTime))
            Throw.Argument("The supplied DateTime represents an invalid time.  For example, when the clock is "
                + "adjusted forward, "
                + "any time in the period that is skipped is invalid.", "dateTime");
        long utcTicks = sourceTimeZone.UtcTicksOf(dateTime);
        DateTimeKind kind = destinationTimeZone == Utc ? DateTimeKind.Utc
            : destinationTimeZone == Local ? DateTimeKind.Local : DateTimeKind.Unspecified;
        return new DateTime(utcTicks + destinationTimeZone.OffsetAt(utcTicks), kind);
    }

    public bool Equals(TimeZoneInfo other) => other?.Id == Id;
    public override bool Equals(object obj) => Equals(obj as TimeZoneInfo);
    public override int GetHashCode() => Id.GetHashCode();
    public override string ToString() => DisplayName;

    [MethodImpl(InternalCall)] private static extern int Open(string id);
    [MethodImpl(InternalCall)] private static extern string LocalName();
    [MethodImpl(InternalCall)] internal static extern long OffsetAt(int zone, long utcTicks);
    [MethodImpl(InternalCall)] private static extern bool IsDaylightAt(int zone, long utcTicks);
    [MethodImpl(InternalCall)] private static extern string AbbreviationAt(int zone, long utcTicks);
}
