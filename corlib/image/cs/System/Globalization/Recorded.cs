namespace System.Globalization;

internal enum Table { Cultures, Regions, Zones, CodePages, Numerals, Calendars }

/// <summary>The tables in <c>corlib/src/text/recorded</c>, each of which opens by describing its rows.</summary>
internal static class Recorded
{
    [MethodImpl(InternalCall)] internal static extern string[] Keys(Table table);

    /// <summary>The fields after the key, which may be in either case; or null.</summary>
    [MethodImpl(InternalCall)] internal static extern string[] Row(Table table, string key);
}
