namespace System.Globalization;

/// <summary>
/// What makes a calendar: the day on which each year starts, and the length of each month. Days are numbered from
/// 1 January 0001. Years are counted without a break, and an era only gives them other numbers.
/// </summary>
internal abstract class CalendarRules(DateTime earliest, DateTime latest)
{
    internal static CalendarRules Gregorian() => new GregorianRules(DateTime.MinValue, 0);
    internal static CalendarRules ThaiBuddhist() => new GregorianRules(DateTime.MinValue, 543);
    internal static CalendarRules Korean() => new GregorianRules(DateTime.MinValue, 2333);
    internal static CalendarRules Taiwan() => new GregorianRules(new DateTime(1912, 1, 1), -1911);
    internal static CalendarRules Japanese() => new JapaneseRules();
    internal static CalendarRules Julian() => new JulianRules();
    internal static CalendarRules Persian() => new PersianRules();
    internal static CalendarRules Hijri(int adjustment = 0) => new HijriRules(adjustment);
    internal static CalendarRules UmAlQura() => new UmAlQuraRules();
    internal static CalendarRules Hebrew() => new HebrewRules();

    internal DateTime Earliest => earliest;
    internal DateTime Latest => latest;
    internal virtual int[] Eras => [1];
    internal virtual int LastYear => Split(latest).Year;
    private protected virtual int FirstYear => 1;

    /// <summary>The month whose last day is there only in a leap year.</summary>
    private protected virtual int MonthOfLeapDay => 12;

    private protected abstract int Start(int year);
    private protected abstract int DaysIn(int year, int month);
    internal abstract bool IsLeap(int year);
    internal virtual int MonthsIn(int year) => 12;
    internal virtual int EraOf(DateTime time) => 1;
    internal virtual int YearInEra(DateTime time) => Split(time).Year;

    internal virtual int Year(int year, int era) =>
        era is 0 or 1 ? Calendar.Within(FirstYear, LastYear, year) : throw BadEra(era);

    internal int DaysIn(int year) => Start(year + 1) - Start(year);
    internal int DayOfYear(DateTime time) => DayOf(time) - Start(Split(time).Year) + 1;
    internal int Length(int year, int month) => DaysIn(year, Month(year, month));
    internal bool IsLeapMonth(int year, int month) => Month(year, month) == 7 && MonthsIn(year) == 13;

    internal virtual bool IsLeapDay(int year, int month, int day) =>
        Calendar.Within(1, Length(year, month), day) == DaysIn(year, month) && month == MonthOfLeapDay && IsLeap(year);

    internal (int Year, int Month, int Day) Split(DateTime time)
    {
        // No year has more than 366 days on average, so this guess is never too late.
        int day = DayOf(time), year = FirstYear + (day - Start(FirstYear)) / 366, month = 1;
        while (Start(year + 1) <= day) year += Math.Max(1, (day - Start(year)) / 385);
        for (day -= Start(year); day >= DaysIn(year, month); month++) day -= DaysIn(year, month);
        return (year, month, day + 1);
    }

    internal virtual DateTime Join(int year, int month, int day, int era, long timeOfDay)
    {
        year = Year(year, era);
        if (day < 1 || day > Length(year, month))
            throw new ArgumentOutOfRangeException("day", day,
                $"Day must be between 1 and {DaysIn(year, month)} for month {month}.");
        return Supported(new DateTime(Ticks(year, month, day) + timeOfDay));
    }

    /// <summary>This and the next give ticks, which are negative if the calendar has no such year.</summary>
    internal long AddYears(DateTime time, int years)
    {
        (int year, int month, int day) = Split(time);
        year += Calendar.Within(-10_000, 10_000, years);
        return Has(year) ? Ticks(year, Math.Min(month, MonthsIn(year)), day) + time.TimeOfDay.Ticks : -1;
    }

    internal long AddMonths(DateTime time, int months)
    {
        (int year, int month, int day) = Split(time);
        month += Calendar.Within(-120_000, 120_000, months);
        while (month < 1) month += MonthsIn(--year);
        while (month > MonthsIn(year)) month -= MonthsIn(year++);
        return Has(year) ? Ticks(year, month, day) + time.TimeOfDay.Ticks : -1;
    }

    private bool Has(int year) => year >= FirstYear && year <= Split(latest).Year;

    /// <summary>A day past the end of the month stands for its last.</summary>
    private long Ticks(int year, int month, int day)
    {
        long number = Start(year) + Math.Min(day, DaysIn(year, month)) - 1;
        while (--month > 0) number += DaysIn(year, month);
        return number * TimeSpan.TicksPerDay;
    }

    private int Month(int year, int month) =>
        month >= 1 && month <= MonthsIn(year) ? month
            : throw new ArgumentOutOfRangeException("month", month, "Month must be between one and twelve.");

    private int DayOf(DateTime time) => (int)(Supported(time).Ticks / TimeSpan.TicksPerDay);

    private protected DateTime Supported(DateTime time) =>
        time >= earliest && time <= latest ? time
        : throw new ArgumentOutOfRangeException("time", time.Ticks, string.Create(CultureInfo.InvariantCulture,
            $"Specified time is not supported in this calendar. It should be between {earliest} (Gregorian date) and ")
            + latest.ToString(CultureInfo.InvariantCulture) + " (Gregorian date), inclusive.");

    private protected static Exception BadEra(int era) =>
        new ArgumentOutOfRangeException("era", era, "Era value was not valid.");

    private protected static DateTime EndOf(int year, int month, int day) =>
        new DateTime(year, month, day).AddTicks(TimeSpan.TicksPerDay - 1);

    /// <summary>For a recorded calendar, the starts of its years, given each year's length.</summary>
    private protected static int[] Starts(DateTime first, int years, Func<int, int> length)
    {
        var starts = new int[years + 1];
        starts[0] = DateOnly.FromDateTime(first).DayNumber;
        for (int i = 0; i < years; i++) starts[i + 1] = starts[i] + length(i);
        return starts;
    }

    private class GregorianRules(DateTime earliest, int yearsAhead) : CalendarRules(earliest, DateTime.MaxValue)
    {
        internal override int LastYear => 9999 + yearsAhead;
        private protected override int FirstYear => Earliest.Year + yearsAhead;
        private protected override int MonthOfLeapDay => 2;

        internal override bool IsLeap(int year) => DaysIn(year) == 366;

        private protected override int Start(int year) =>
            (year -= yearsAhead + 1) * 365 + year / 4 - year / 100 + year / 400;

        private protected override int DaysIn(int year, int month) => DateTime.DaysInMonth(year - yearsAhead, month);

        internal override DateTime Join(int year, int month, int day, int era, long timeOfDay) =>
            new DateTime(Year(year, era) - yearsAhead, month, day).AddTicks(timeOfDay);
    }

    /// <summary>Each emperor's reign is an era.</summary>
    private sealed class JapaneseRules() : GregorianRules(Accessions[0], 0)
    {
        private static readonly DateTime[] Accessions =
            [new(1868, 9, 8), new(1912, 7, 30), new(1926, 12, 25), new(1989, 1, 8), new(2019, 5, 1)];

        internal override int[] Eras => [5, 4, 3, 2, 1];
        internal override int LastYear => 10_000 - Accessions[^1].Year;

        internal override int EraOf(DateTime time) => Array.FindLastIndex(Accessions, it => it <= Supported(time)) + 1;
        internal override int YearInEra(DateTime time) => time.Year - Accessions[EraOf(time) - 1].Year + 1;

        internal override int Year(int year, int era)
        {
            int first = (uint)era <= 5 ? Accessions[era == 0 ? 4 : era - 1].Year : throw BadEra(era);
            return first - 1 + Calendar.Within(1, 10_000 - first, year);
        }
    }

    private sealed class JulianRules() : CalendarRules(DateTime.MinValue, DateTime.MaxValue)
    {
        private protected override int MonthOfLeapDay => 2;

        internal override bool IsLeap(int year) => year % 4 == 0;
        private protected override int Start(int year) => (year - 1) * 365 + (year - 1) / 4 - 2;
        private protected override int DaysIn(int year, int month) => DateTime.DaysInMonth(IsLeap(year) ? 4 : 1, month);
    }

    private sealed class PersianRules() : CalendarRules(First, DateTime.MaxValue)
    {
        private static readonly DateTime First = new DateTime(622, 3, 22);
        private static readonly string LeapYears = Recorded.Row(Table.Calendars, "Persian")[0] + "0";
        private static readonly int[] YearStarts = Starts(First, LeapYears.Length, i => 365 + LeapYears[i] - '0');

        internal override bool IsLeap(int year) => LeapYears[year - 1] == '1';
        private protected override int Start(int year) => YearStarts[year - 1];

        private protected override int DaysIn(int year, int month) =>
            month <= 6 ? 31 : month < 12 || IsLeap(year) ? 30 : 29;
    }

    /// <summary>Eleven years of every thirty have a day more.</summary>
    private sealed class HijriRules(int adjustment) : CalendarRules(new DateTime(622, 7, 18), DateTime.MaxValue)
    {
        internal override bool IsLeap(int year) => (11 * year + 14) % 30 < 11;
        private protected override int Start(int year) => 226_659 - adjustment + year * 354 + (11 * year + 3) / 30;
        private protected override int DaysIn(int year, int month) => month == 12 && IsLeap(year) ? 30 : 29 + month % 2;
    }

    private sealed class UmAlQuraRules() : CalendarRules(First, EndOf(2077, 11, 16))
    {
        private static readonly DateTime First = new DateTime(1900, 4, 30);
        private static readonly string LongMonths = Recorded.Row(Table.Calendars, "UmAlQura")[0];

        private static readonly int[] YearStarts =
            Starts(First, LongMonths.Length / 12, i => 12 * 29 + LongMonths.AsSpan(12 * i, 12).Count('1'));

        private protected override int FirstYear => 1318;
        private protected override int MonthOfLeapDay => 0;

        internal override bool IsLeap(int year) => DaysIn(year) == 355;
        private protected override int Start(int year) => YearStarts[year - FirstYear];

        private protected override int DaysIn(int year, int month) =>
            29 + LongMonths[12 * (year - FirstYear) + month - 1] - '0';
    }

    /// <summary>A year starts at the mean new moon of Tishri, unless a rule puts that off by a day or two.</summary>
    private sealed class HebrewRules() : CalendarRules(new DateTime(1583, 1, 1), EndOf(2239, 9, 29))
    {
        private const int Epoch = -1_373_428, PartsPerDay = 25_920;

        private protected override int FirstYear => 5343;

        internal override bool IsLeap(int year) => (7 * year + 1) % 19 < 7;
        internal override int MonthsIn(int year) => IsLeap(year) ? 13 : 12;

        internal override bool IsLeapDay(int year, int month, int day) =>
            (month, Calendar.Within(1, Length(year, month), day)) is (7, _) or (6, 30) && IsLeap(year);

        private protected override int Start(int year)
        {
            int days = NewMoon(year);
            return Epoch + days + (NewMoon(year + 1) - days == 356 ? 2 : days - NewMoon(year - 1) == 382 ? 1 : 0);
        }

        /// <summary>A day later if it would be a Sunday, a Wednesday or a Friday.</summary>
        private static int NewMoon(int year)
        {
            long months = (235L * year - 234) / 19;
            int days = (int)(29 * months + (12_084 + 13_753 * months) / PartsPerDay);
            return 3 * (days + 1) % 7 < 3 ? days + 1 : days;
        }

        private protected override int DaysIn(int year, int month) => month switch
        {
            2 => DaysIn(year) % 10 == 5 ? 30 : 29,
            3 => DaysIn(year) % 10 == 3 ? 29 : 30,
            >= 6 when IsLeap(year) => 30 - month % 2,
            _ => 29 + month % 2,
        };
    }
}
