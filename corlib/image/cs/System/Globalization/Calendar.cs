namespace System.Globalization;

public enum CalendarWeekRule { FirstDay, FirstFullWeek, FirstFourDayWeek }

/// <summary>The Gregorian is the only calendar.</summary>
public abstract class Calendar
{
    private protected Calendar() { }

    public virtual DateTime AddDays(DateTime time, int days) => time.AddDays(days);
    public virtual DateTime AddWeeks(DateTime time, int weeks) => time.AddDays(7 * weeks);
    public virtual DateTime AddMonths(DateTime time, int months) => time.AddMonths(months);
    public virtual DateTime AddYears(DateTime time, int years) => time.AddYears(years);
    public virtual int GetYear(DateTime time) => time.Year;
    public virtual int GetMonth(DateTime time) => time.Month;
    public virtual int GetDayOfMonth(DateTime time) => time.Day;
    public virtual int GetDayOfYear(DateTime time) => time.DayOfYear;
    public virtual DayOfWeek GetDayOfWeek(DateTime time) => time.DayOfWeek;
    public virtual int GetDaysInMonth(int year, int month) => DateTime.DaysInMonth(year, month);
    public virtual int GetDaysInYear(int year) => IsLeapYear(year) ? 366 : 365;
    public virtual int GetMonthsInYear(int year) => 12;
    public virtual bool IsLeapYear(int year) => DateTime.IsLeapYear(year);

    public virtual int GetWeekOfYear(DateTime time, CalendarWeekRule rule, DayOfWeek firstDayOfWeek)
    {
        var newYear = new DateTime(time.Year, 1, 1);
        int daysBefore = (newYear.DayOfWeek - firstDayOfWeek + 7) % 7;
        int daysNeeded = rule == CalendarWeekRule.FirstDay ? 1 : rule == CalendarWeekRule.FirstFullWeek ? 7 : 4;
        int week = (time.DayOfYear - 1 + daysBefore) / 7 + (7 - daysBefore >= daysNeeded ? 1 : 0);
        return week > 0 ? week : GetWeekOfYear(newYear.AddDays(-1), rule, firstDayOfWeek);
    }
}

public class GregorianCalendar : Calendar { }
