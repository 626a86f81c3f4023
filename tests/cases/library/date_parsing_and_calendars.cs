// Dates in every shape that DateTime.Parse guesses at, other calendars, and time zones by either kind of name.
using System.Globalization;

string[] texts =
[
    "3/5/24", "2024.3.5", "3/2024", "5-Mar-24", "Mar. 5, 2024 3PM", "Tue, 05 Mar 2024 15:04:05 GMT", "Mon 5 March 2024",
    "15:04 2024-03-05", "2024-03-05T15:04:05.123456789+0230", "2024年3月5日", "5. März 2024", "March 5th, 2024", "25/12/2024",
    "2024-03-05 24:00", "2024-03-05T15:04+15:00", "20240305",
];
foreach (string name in new[] { "", "de-DE", "ja-JP" })
    foreach (string text in texts) Show(() => DateTime.Parse(text, new CultureInfo(name)).ToString("o"));
Show(() => DateTime.Parse("12/25").ToString("MMMM d"));
Show(() => DateOnly.Parse("2024-03-05 15:04"));

(string Text, string Format)[] exact =
[
    ("2024-02-30", "yyyy-MM-dd"), ("13:00", "hh:mm"), ("2024 2025", "yyyy yyyy"), ("2024", "'yyyy"),
    ("2024 1:00 pm +2", "yyyy h:mm tt z"), ("2024 10:00:00", "yyyy HH:mm:ss.FFF"), (" 2024 - 03", "yyyy-MM"),
];
foreach (var (text, format) in exact)
    Show(() => DateTime.ParseExact(text, format, null, DateTimeStyles.AllowWhiteSpaces | DateTimeStyles.AdjustToUniversal));
Show(() => TimeSpan.Parse("1:02:03:04,5", new CultureInfo("de-DE")).ToString("g", new CultureInfo("fr-FR")));
Show(() => TimeSpan.ParseExact("1.02:03", "g", null));

var day = new DateTime(2024, 3, 20, 12, 0, 0);
Calendar[] calendars =
[
    new JulianCalendar(), new ThaiBuddhistCalendar(), new TaiwanCalendar(), new KoreanCalendar(), new JapaneseCalendar(),
    new PersianCalendar(), new HijriCalendar(), new UmAlQuraCalendar(), new HebrewCalendar(),
];
foreach (Calendar c in calendars)
{
    int year = c.GetYear(day);
    Show(() => $"{c.GetEra(day)} {year}-{c.GetMonth(day)}-{c.GetDayOfMonth(day)} {c.GetDaysInYear(year)} {c.GetLeapMonth(year)} "
        + $"{c.AddMonths(day, 14):d} {new DateTime(year, 1, 1, c):d} {c.GetWeekOfYear(day, CalendarWeekRule.FirstFullWeek, 0)}");
}
var persian = new CultureInfo("fa-IR");
Show(() => day.ToString("d", persian) + " " + DateTime.Parse("2567-03-20", new CultureInfo("th-TH")));
persian.DateTimeFormat.Calendar = new GregorianCalendar();
Show(() => day.ToString("yyyy MMMM g", persian));
Show(() => new RegionInfo("de-CH") is var swiss ? $"{swiss.NativeName} {swiss.EnglishName} {swiss.ISOCurrencySymbol}" : null);

var eastern = TimeZoneInfo.FindSystemTimeZoneById("Eastern Standard Time");
Show(() => $"{eastern.Id} {eastern.HasIanaId} {TimeZoneInfo.ConvertTimeFromUtc(day, eastern)}");
Show(() => TimeZoneInfo.FindSystemTimeZoneById("Europe/Paris") is var z ? $"{z} {z.StandardName} {z.DaylightName}" : null);
Show(() => string.Join(' ', eastern.GetAmbiguousTimeOffsets(new DateTime(2024, 11, 3, 1, 30, 0))));

CultureInfo.CurrentCulture = new CultureInfo("sv-SE");
Show(() => $"{-5} {int.Parse("-4")} {double.Parse("1 234,5")}");

static void Show(Func<object?> result)
{
    try { Console.WriteLine(result()); }
    catch (Exception failure) { Console.WriteLine($"{failure.GetType().Name}: {failure.Message}"); }
}
