using System.Collections.ObjectModel;

namespace System;

/// <summary>A zone of the system's IANA database, or one with a fixed offset. Its names are recorded.</summary>
public sealed class TimeZoneInfo : IEquatable<TimeZoneInfo>
{
    /// <summary>The natives' numbers for the machine's zone, and for none.</summary>
    internal const int LocalZone = 0, NoZone = -1;

    private static Dictionary<string, TimeZoneInfo> _opened;
    private static TimeZoneInfo _utc, _local;
    private static ReadOnlyCollection<TimeZoneInfo> _listed;

    private readonly int _zone;

    private TimeZoneInfo(string id, TimeSpan offset, string displayName, string standardName, string daylightName)
    {
        (_zone, Id, BaseUtcOffset) = (NoZone, id, offset);
        (DisplayName, StandardName, DaylightName) = (displayName ?? "", standardName ?? "", daylightName ?? "");
    }

    /// <summary>This January and this July show both of a zone's usual rules.</summary>
    private TimeZoneInfo(string id, string ianaId, int zone)
    {
        long standard = new DateTime(DateTime.UtcNow.Year, 1, 1).Ticks, summer = standard + 181 * TimeSpan.TicksPerDay;
        if (IsDaylightAt(zone, standard)) (standard, summer) = (summer, standard);
        (_zone, Id, HasIanaId, BaseUtcOffset) = (zone, id, id == ianaId, new TimeSpan(OffsetAt(zone, standard)));
        string[] names =
            Recorded.Row(Table.Zones, ianaId) ?? [ianaId, AbbreviationAt(zone, standard), AbbreviationAt(zone, summer)];
        (StandardName, DaylightName) = (names[1], names[2]);
        string offset = names[0] == Utc.StandardName ? "" : new DateTimeOffset(standard, BaseUtcOffset).ToString("zzz");
        DisplayName = $"(UTC{offset}) {names[0]}";
        // .NET takes any change of the clocks for daylight saving, even the first from local mean time.
        SupportsDaylightSavingTime = HasDaylight(zone) || AbbreviationAt(zone, 0) != AbbreviationAt(zone, standard);
    }

    public static TimeZoneInfo Utc => _utc ?? Interlocked.CompareExchange(ref _utc, NewUtc(), null) ?? _utc;
    public static TimeZoneInfo Local => _local ?? Interlocked.CompareExchange(ref _local, NewLocal(), null) ?? _local;

    private static TimeZoneInfo NewUtc()
    {
        const string Name = "Coordinated Universal Time";
        return new TimeZoneInfo("UTC", TimeSpan.Zero, "(UTC) " + Name, Name, Name) { HasIanaId = true };
    }

    private static TimeZoneInfo NewLocal() => new TimeZoneInfo(LocalName(), LocalName(), LocalZone);

    public string Id { get; }
    public TimeSpan BaseUtcOffset { get; }
    public string DisplayName { get; }
    public string StandardName { get; }
    public string DaylightName { get; }
    public bool SupportsDaylightSavingTime { get; }
    public bool HasIanaId { get; private init; }

    public static TimeZoneInfo CreateCustomTimeZone(string id, TimeSpan baseUtcOffset, string displayName,
        string standardDisplayName)
    {
        if ((id ?? throw new ArgumentNullException("id")) == "")
            Throw.Argument("The specified ID parameter '' is not supported.", "id");
        if (Math.Abs(baseUtcOffset.TotalHours) > 14)
            Throw.OutOfRange("baseUtcOffset", "The TimeSpan parameter must be within plus or minus 14.0 hours.");
        if (baseUtcOffset.Ticks % TimeSpan.TicksPerMinute != 0)
            Throw.Argument("The TimeSpan parameter cannot be specified more precisely than whole minutes.",
                "baseUtcOffset");
        return new TimeZoneInfo(id, baseUtcOffset, displayName, standardDisplayName, standardDisplayName);
    }

    public static TimeZoneInfo FindSystemTimeZoneById(string id) =>
        TryFindSystemTimeZoneById(id, out TimeZoneInfo zone) ? zone
        : throw new TimeZoneNotFoundException("The time zone ID '" + id + "' was not found on the local computer.");

    public static bool TryFindSystemTimeZoneById(string id, out TimeZoneInfo timeZoneInfo)
    {
        Throw.IfNull(id);
        Interlocked.CompareExchange(ref _opened, new(StringComparer.OrdinalIgnoreCase) { ["UTC"] = Utc }, null);
        lock (_opened)
        {
            if (_opened.TryGetValue(id, out timeZoneInfo)) return true;
            string ianaId = id;
            int zone = Open(id);
            if (zone < 0 && TryConvertWindowsIdToIanaId(id, out ianaId)) zone = Open(ianaId);
            if (zone >= 0) _opened[id] = timeZoneInfo = new TimeZoneInfo(id, ianaId, zone);
            return zone >= 0;
        }
    }

    public static bool TryConvertIanaIdToWindowsId(string ianaId, out string windowsId) =>
        (windowsId = Recorded.Row(Table.Zones, ianaId ?? "") is [_, _, _, not "" and var id, _] ? id : null) != null;

    public static bool TryConvertWindowsIdToIanaId(string windowsId, out string ianaId) =>
        (ianaId = Recorded.Row(Table.Zones, "@" + windowsId)?[0]) != null;

    public static bool TryConvertWindowsIdToIanaId(string windowsId, string region, out string ianaId) =>
        (ianaId = Recorded.Row(Table.Zones, $"@{windowsId}/{region}")?[0]) != null
        || TryConvertWindowsIdToIanaId(windowsId, out ianaId);

    public static ReadOnlyCollection<TimeZoneInfo> GetSystemTimeZones(bool skipSorting) => GetSystemTimeZones();

    public static ReadOnlyCollection<TimeZoneInfo> GetSystemTimeZones()
    {
        if (_listed != null) return _listed;
        var zones = new List<TimeZoneInfo>();
        foreach (string id in Recorded.Keys(Table.Zones))
        {
            if (Recorded.Row(Table.Zones, id)[^1] == "listed" && TryFindSystemTimeZoneById(id, out TimeZoneInfo zone))
                zones.Add(zone);
        }
        zones.Sort((a, b) => a.BaseUtcOffset != b.BaseUtcOffset ? a.BaseUtcOffset.CompareTo(b.BaseUtcOffset)
            : string.CompareOrdinal(a.DisplayName, b.DisplayName));
        return _listed = zones.AsReadOnly();
    }

    public static void ClearCachedData() => (_local, _listed) = (null, null);

    /// <summary>
    /// The least and the greatest offset under which a zone's clocks show a time. They differ where clocks go back. In
    /// a gap no offset does, and the first is the greater.
    /// </summary>
    internal static (long Least, long Greatest) OffsetsShowing(int zone, long ticks)
    {
        long before = OffsetAt(zone, ticks - TimeSpan.TicksPerDay);
        long after = OffsetAt(zone, ticks + TimeSpan.TicksPerDay);
        if (before == after) return (before, after);
        bool isBefore = OffsetAt(zone, ticks - before) == before, isAfter = OffsetAt(zone, ticks - after) == after;
        return isBefore == isAfter ? (after, before) : isBefore ? (before, before) : (after, after);
    }

    private (long Least, long Greatest) OffsetsShowing(DateTime time) =>
        _zone == NoZone ? (BaseUtcOffset.Ticks, BaseUtcOffset.Ticks)
            : OffsetsShowing(_zone, IsOnOwnClocks(time) ? time.Ticks : ConvertTime(time, this).Ticks);

    private bool IsOnOwnClocks(DateTime time) => time.Kind == DateTimeKind.Unspecified || time.Kind == Kind;
    private DateTimeKind Kind => this == _utc ? DateTimeKind.Utc : this == _local ? DateTimeKind.Local : 0;
    private long OffsetAt(long utcTicks) => _zone == NoZone ? BaseUtcOffset.Ticks : OffsetAt(_zone, utcTicks);

    /// <summary>A time of no stated kind is on this zone's clocks, and is standard time if there is doubt.</summary>
    private long UtcTicksOf(DateTime time) =>
        time.Ticks - (time.Kind != DateTimeKind.Unspecified ? time.Offset
            : OffsetsShowing(time) is var (least, greatest) && least < greatest ? least : greatest);

    public TimeSpan GetUtcOffset(DateTime dateTime) =>
        new TimeSpan(IsOnOwnClocks(dateTime) ? dateTime.Ticks - UtcTicksOf(dateTime) : OffsetAt(UtcTicksOf(dateTime)));

    public TimeSpan GetUtcOffset(DateTimeOffset dateTimeOffset) => GetUtcOffset(dateTimeOffset.UtcDateTime);

    public bool IsDaylightSavingTime(DateTime dateTime) =>
        !IsInvalidTime(dateTime) && IsDaylightAt(_zone, UtcTicksOf(dateTime));

    public bool IsDaylightSavingTime(DateTimeOffset dateTimeOffset) => IsDaylightSavingTime(dateTimeOffset.UtcDateTime);

    public bool IsInvalidTime(DateTime dateTime) =>
        IsOnOwnClocks(dateTime) && OffsetsShowing(dateTime) is var (least, greatest) && least > greatest;

    public bool IsAmbiguousTime(DateTimeOffset dateTimeOffset) => IsAmbiguousTime(dateTimeOffset.UtcDateTime);
    public bool IsAmbiguousTime(DateTime dateTime) => OffsetsShowing(dateTime) is var (least, most) && least < most;

    public TimeSpan[] GetAmbiguousTimeOffsets(DateTime dateTime) =>
        OffsetsShowing(dateTime) is var (least, greatest) && least < greatest ? [new(least), new(greatest)]
            : throw new ArgumentException("The supplied DateTime is not in an ambiguous time range.", "dateTime");

    public TimeSpan[] GetAmbiguousTimeOffsets(DateTimeOffset dateTimeOffset) =>
        IsAmbiguousTime(dateTimeOffset) ? GetAmbiguousTimeOffsets(dateTimeOffset.UtcDateTime)
            : throw new ArgumentException("The supplied DateTimeOffset is not in an ambiguous time range.",
                "dateTimeOffset");

    public static DateTimeOffset ConvertTime(DateTimeOffset dateTimeOffset, TimeZoneInfo destinationTimeZone)
    {
        Throw.IfNull(destinationTimeZone);
        TimeSpan offset = destinationTimeZone.GetUtcOffset(dateTimeOffset);
        long ticks = dateTimeOffset.UtcTicks + offset.Ticks;
        return ticks < 0 ? DateTimeOffset.MinValue : ticks > DateTime.MaxValue.Ticks ? DateTimeOffset.MaxValue
            : new DateTimeOffset(ticks, offset);
    }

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
        ConvertTime(dateTime,
            dateTime.Kind == DateTimeKind.Local && Local.Id.EqualsIgnoringCase(sourceTimeZoneId) ? Local
                : FindSystemTimeZoneById(sourceTimeZoneId),
            FindSystemTimeZoneById(destinationTimeZoneId));

    public static DateTime ConvertTime(DateTime dateTime, TimeZoneInfo sourceTimeZone, TimeZoneInfo destinationTimeZone)
    {
        Throw.IfNull(sourceTimeZone);
        Throw.IfNull(destinationTimeZone);
        if (!sourceTimeZone.IsOnOwnClocks(dateTime))
            Throw.Argument("The conversion could not be completed because the supplied DateTime did not have the Kind "
                + "property set correctly.  For example, when the Kind property is DateTimeKind.Local, the source time "
                + "zone must be TimeZoneInfo.Local.", "sourceTimeZone");
        if (sourceTimeZone.IsInvalidTime(dateTime))
            Throw.Argument("The supplied DateTime represents an invalid time.  For example, when the clock is adjusted "
                + "forward, any time in the period that is skipped is invalid.", "dateTime");
        long utcTicks = sourceTimeZone.UtcTicksOf(dateTime);
        return destinationTimeZone.Kind == DateTimeKind.Local ? DateTime.Local(utcTicks)
            : DateTime.Clamped(utcTicks + destinationTimeZone.OffsetAt(utcTicks), destinationTimeZone.Kind);
    }

    public bool HasSameRules(TimeZoneInfo other)
    {
        Throw.IfNull(other);
        return BaseUtcOffset == other.BaseUtcOffset && SupportsDaylightSavingTime == other.SupportsDaylightSavingTime
            && (!SupportsDaylightSavingTime || HaveSameRules(_zone, other._zone));
    }

    public bool Equals(TimeZoneInfo other) => Id.EqualsIgnoringCase(other?.Id) && HasSameRules(other);
    public override bool Equals(object obj) => Equals(obj as TimeZoneInfo);
    public override int GetHashCode() => Id.GetHashCode(StringComparison.OrdinalIgnoreCase);
    public override string ToString() => DisplayName;

    [MethodImpl(InternalCall)] private static extern int Open(string id);
    [MethodImpl(InternalCall)] private static extern string LocalName();
    [MethodImpl(InternalCall)] internal static extern long OffsetAt(int zone, long utcTicks);
    [MethodImpl(InternalCall)] private static extern bool IsDaylightAt(int zone, long utcTicks);
    [MethodImpl(InternalCall)] private static extern string AbbreviationAt(int zone, long utcTicks);
    [MethodImpl(InternalCall)] private static extern bool HasDaylight(int zone);
    [MethodImpl(InternalCall)] private static extern bool HaveSameRules(int zone, int other);
}
