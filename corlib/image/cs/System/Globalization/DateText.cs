// Dates as text. The natives know the patterns and the names; these add the calendar, the time zone and the styles.
namespace System.Globalization;

internal struct DateMoment
{
    internal long Ticks, Offset;
    internal int Year, Month, Day;
    internal DateTimeKind Kind;
}

internal static class DateWriter
{
    internal static string Write(DateTime time, long offset, string format, IFormatProvider provider)
    {
        DateTimeFormatInfo info = DateTimeFormatInfo.For(format, provider);
        var moment = new DateMoment { Ticks = time.Ticks, Offset = offset, Kind = time.Kind };
        if (info.IsGregorian) time.Deconstruct(out moment.Year, out moment.Month, out moment.Day);
        else
        {
            Calendar calendar = info.Calendar;
            // A bare time of day has a date from before the calendar began.
            if (time.Ticks < TimeSpan.TicksPerDay) time = calendar.MinSupportedDateTime;
            (moment.Year, moment.Month, moment.Day) =
                (calendar.GetYear(time), calendar.GetMonth(time), calendar.GetDayOfMonth(time));
        }
        return Write(moment, format.Length > 1 ? format : info.Pattern(format[0]) ?? throw BadFormat(), info.Texts);
    }

    internal static Exception BadFormat() => new FormatException("Input string was not in a correct format.");

    [MethodImpl(InternalCall)]
    private static extern string Write(DateMoment moment, ReadOnlySpan<char> pattern, string[] texts);
}

/// <summary>The fields that a text states. The others are <see cref="int.MinValue"/>.</summary>
internal struct DateReading
{
    internal int Year, ShortYear, Month, Day, Weekday, Hour, Minute, Second, Ticks, OffsetMinutes, IsUniversal, IsIso;

    internal readonly bool HasDate => Year >= 0 || ShortYear >= 0 || Month >= 0 || Day >= 0;
    internal readonly bool HasTime => Hour >= 0 || Minute >= 0 || Second >= 0 || Ticks >= 0;
    internal readonly bool HasOffset => OffsetMinutes != int.MinValue;
}

/// <summary>The natives give those up to <see cref="BadPattern"/>.</summary>
internal enum DateProblem
{
    None, Unrecognized, UnknownWord, Contradiction, OpenQuote, BadPattern,
    BadStandardFormat, NoFormats, NotInCalendar, WrongWeekday, OffsetTooLarge, OutOfRange, UtcOutOfRange,
    ForeignParts, ForeignStyles,
}

/// <summary>Reads one text, and then gives it as any of the four types, or says why it cannot.</summary>
internal sealed class DateReader(string text, IFormatProvider provider, DateTimeStyles styles)
{
    private DateTimeFormatInfo _info;
    private DateReading _reading;
    private DateProblem _problem;
    private int _detail;

    /// <summary>Null if any format would do.</summary>
    private string _format;

    /// <summary>The time on the clock that the text shows.</summary>
    private long _ticks;

    private bool Has(DateTimeStyles style) => (styles & style) != 0;
    private bool IsRead => _problem == DateProblem.None;
    private long StatedOffset => _reading.OffsetMinutes * TimeSpan.TicksPerMinute;

    internal DateReader Loose()
    {
        _info = DateTimeFormatInfo.GetInstance(provider);
        _problem = ReadLoose(text, _info.Texts, DateTimeFormatInfo.InvariantInfo.Texts, out _reading, out _detail);
        // A culture that writes a time in words can still read it.
        foreach (char format in IsRead || _info.TimeSeparator == ":" ? "" : "GgFfTt")
        {
            if (ReadExact(text, _info.Pattern(format), DateTimeStyles.AllowWhiteSpaces, _info.Texts, out _reading,
                out _) != DateProblem.None) continue;
            _problem = DateProblem.None;
            break;
        }
        if (IsRead && _reading.IsIso != 0 && !_info.IsGregorian) _info = DateTimeFormatInfo.InvariantInfo;
        if (IsRead) _problem = Complete();
        return this;
    }

    /// <summary><c>expand</c> gives the pattern for a standard format, or null.</summary>
    internal DateReader Exact(string format, Func<DateTimeFormatInfo, char, string> expand)
    {
        (_format, _info) = (format ?? "", DateTimeFormatInfo.For(format, provider));
        string pattern = _format.Length == 1 ? expand(_info, _format[0]) : _format;
        _problem = string.IsNullOrEmpty(text) ? DateProblem.Unrecognized
            : pattern == null ? DateProblem.BadStandardFormat
            : pattern == "" ? DateProblem.BadPattern
            : ReadExact(text, pattern, styles, _info.Texts, out _reading, out _detail);
        if (IsRead && format == "U") _reading.OffsetMinutes = 0;
        if (IsRead) _problem = Complete();
        return this;
    }

    internal DateReader Exact(string[] formats, Func<DateTimeFormatInfo, char, string> expand)
    {
        _problem = formats?.Length > 0 ? DateProblem.Unrecognized : DateProblem.NoFormats;
        foreach (string format in formats ?? [])
        {
            if (Exact(format, expand).IsRead || string.IsNullOrEmpty(format)) break;
            _problem = DateProblem.Unrecognized;
        }
        return this;
    }

    /// <summary>Fills in what the text left out, and checks that there is such a moment.</summary>
    private DateProblem Complete()
    {
        if (DateOf(_info.Calendar) is not DateTime date)
            return _format == null && _reading.IsIso == 0 ? DateProblem.Unrecognized : DateProblem.NotInCalendar;
        if (_reading.Hour > 23 || _reading.Minute > 59 || _reading.Second > 59) return DateProblem.NotInCalendar;
        _ticks = date.Ticks + Math.Max(_reading.Ticks, 0)
            + DateTime.TicksOfDay(Math.Max(_reading.Hour, 0), Math.Max(_reading.Minute, 0),
                Math.Max(_reading.Second, 0), 0);
        return _ticks > DateTime.MaxValue.Ticks ? DateProblem.Unrecognized
            : _reading.Weekday >= 0 && _reading.Weekday != (int)date.DayOfWeek ? DateProblem.WrongWeekday
            : _reading.HasOffset && Math.Abs(_reading.OffsetMinutes) > 14 * 60 ? DateProblem.OffsetTooLarge
            : DateProblem.None;
    }

    private DateTime? DateOf(Calendar calendar)
    {
        if (!_reading.HasDate) return Has(DateTimeStyles.NoCurrentDateDefault) ? DateTime.MinValue : Now.Date;
        int year = _reading.Year >= 0 ? _reading.Year
            : _reading.ShortYear >= 0 ? calendar.ToFourDigitYear(_reading.ShortYear) : calendar.GetYear(Now);
        int month = _reading.Month >= 0 ? _reading.Month : 1, day = _reading.Day >= 0 ? _reading.Day : 1;
        if (_info.IsGregorian) return DateTime.IsDate(year, month, day) ? new DateTime(year, month, day) : null;
        try { return calendar.ToDateTime(year, month, day, 0, 0, 0, 0); }
        catch (ArgumentOutOfRangeException) { return null; }
    }

    private DateTime Now =>
        _reading.HasOffset ? DateTime.UtcNow.AddTicks(StatedOffset)
            : Has(DateTimeStyles.AssumeUniversal) ? DateTime.UtcNow : DateTime.Now;

    internal bool TryGet(out DateTime result)
    {
        result = IsRead ? new DateTime(_ticks) : default;
        if (!IsRead || !(_reading.HasOffset || Has(DateTimeStyles.AssumeLocal | DateTimeStyles.AssumeUniversal)))
            return IsRead;
        bool staysUniversal = Has(DateTimeStyles.AdjustToUniversal)
            || (Has(DateTimeStyles.RoundtripKind) && _reading.IsUniversal != 0);
        if (!_reading.HasOffset && Has(DateTimeStyles.AssumeLocal) && !staysUniversal)
        {
            result = new DateTime(_ticks, DateTimeKind.Local);
            return true;
        }
        long utcTicks = _ticks
            - (_reading.HasOffset ? StatedOffset : Has(DateTimeStyles.AssumeLocal) ? result.Offset : 0);
        if (utcTicks < 0) utcTicks += TimeSpan.TicksPerDay;
        if (utcTicks > DateTime.MaxValue.Ticks) return Fail(DateProblem.OutOfRange, out result);
        result = new DateTime(utcTicks, DateTimeKind.Utc);
        if (!staysUniversal) result = result.ToLocalTime();
        return true;
    }

    internal bool TryGet(out DateTimeOffset result)
    {
        if (!IsRead) return Fail(_problem, out result);
        long offset = _reading.HasOffset ? StatedOffset
            : Has(DateTimeStyles.AssumeUniversal) || _format is "r" or "R" or "u" ? 0 : new DateTime(_ticks).Offset;
        if ((ulong)(_ticks - offset) > (ulong)DateTime.MaxValue.Ticks)
            return Fail(DateProblem.UtcOutOfRange, out result);
        result = new DateTimeOffset(_ticks, new TimeSpan(offset));
        if (Has(DateTimeStyles.AdjustToUniversal)) result = result.ToUniversalTime();
        return true;
    }

    internal bool TryGet(out DateOnly result)
    {
        result = DateOnly.FromDateTime(new DateTime(IsRead ? _ticks : 0));
        return IsHalf(_reading.HasTime) || Fail(_problem, out result);
    }

    internal bool TryGet(out TimeOnly result)
    {
        result = TimeOnly.FromDateTime(new DateTime(IsRead ? _ticks : 0));
        return IsHalf(_reading.HasDate) || Fail(_problem, out result);
    }

    /// <summary>Either half of a whole ISO 8601 date and time may be taken.</summary>
    private bool IsHalf(bool hasOtherHalf)
    {
        _problem = Has(~DateTimeStyles.AllowWhiteSpaces) ? DateProblem.ForeignStyles
            : !IsRead ? DateProblem.Unrecognized
            : _reading.HasOffset || (hasOtherHalf && _reading.IsIso == 0) ? DateProblem.ForeignParts : DateProblem.None;
        return IsRead;
    }

    private bool Fail<T>(DateProblem problem, out T result)
    {
        (_problem, result) = (problem, default);
        return false;
    }

    internal Exception Failure(string typeName) =>
        _problem != DateProblem.ForeignStyles ? new FormatException(Explanation(typeName))
        : new ArgumentException("The only allowed values for the styles are AllowWhiteSpaces, AllowTrailingWhite, "
            + "AllowLeadingWhite, and AllowInnerWhite.", "style");

    private string Explanation(string typeName) => _problem switch
    {
        DateProblem.UnknownWord => $"The string '{text}' was not recognized as a valid DateTime. "
            + $"There is an unknown word starting at index '{_detail}'.",
        DateProblem.Contradiction =>
            $"DateTime pattern '{(char)_detail}' appears more than once with different values.",
        DateProblem.OpenQuote => $"Cannot find a matching quote character for the character '{(char)_detail}'.",
        DateProblem.BadPattern => $"Format specifier '{_format}' was invalid.",
        DateProblem.BadStandardFormat => DateWriter.BadFormat().Message,
        DateProblem.NoFormats => "No format specifiers were provided.",
        DateProblem.NotInCalendar =>
            $"The DateTime represented by the string '{text}' is not supported in calendar '{_info.Calendar}'.",
        DateProblem.WrongWeekday =>
            $"String '{text}' was not recognized as a valid DateTime because the day of week was incorrect.",
        DateProblem.OffsetTooLarge => $"The time zone offset of string '{text}' must be within plus or minus 14 hours.",
        DateProblem.OutOfRange => $"The DateTime represented by the string '{text}' is out of range.",
        DateProblem.UtcOutOfRange =>
            $"The UTC representation of the date '{text}' falls outside the year range 1-9999.",
        DateProblem.ForeignParts => $"String '{text}' contains parts which are not specific to the {typeName}.",
        _ => $"String '{text}' was not recognized as a valid {typeName}.",
    };

    /// <summary>Checks the styles for a <see cref="DateTime"/> or a <see cref="DateTimeOffset"/>.</summary>
    internal static DateTimeStyles Checked(DateTimeStyles styles, string name)
    {
        const DateTimeStyles Assumptions = DateTimeStyles.AssumeLocal | DateTimeStyles.AssumeUniversal;
        if ((uint)styles > 0xFF) Throw.Argument("An undefined DateTimeStyles value is being used.", name);
        if ((styles & Assumptions) == Assumptions)
            Throw.Argument("The DateTimeStyles values AssumeLocal and AssumeUniversal cannot be used together.", name);
        return styles;
    }

    [MethodImpl(InternalCall)]
    private static extern DateProblem ReadLoose(ReadOnlySpan<char> text, string[] texts, string[] english,
        out DateReading reading, out int detail);

    [MethodImpl(InternalCall)]
    private static extern DateProblem ReadExact(ReadOnlySpan<char> text, ReadOnlySpan<char> pattern,
        DateTimeStyles styles, string[] texts, out DateReading reading, out int detail);
}
