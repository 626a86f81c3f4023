// Writes table.txt. Run it on .NET, whose cultures are the ones to match:  dotnet run record_table.cs > table.txt
using System.Globalization;

Console.WriteLine("""
    # The names, symbols and patterns of each culture. They come from the Unicode CLDR (© Unicode, Inc., under the
    # Unicode License v3), in the form that .NET gives them; record_table.cs wrote this file.
    # A row is a name, its parent's name, and the numbered fields in which it differs from its parent.
    """);
string[] unlisted = ["zh-CN", "zh-HK", "zh-MO", "zh-SG", "zh-TW"];
var cultures = CultureInfo.GetCultures(CultureTypes.AllCultures).Union(unlisted.Select(CultureInfo.GetCultureInfo));
foreach (CultureInfo culture in cultures.OrderBy(each => each.Name, StringComparer.Ordinal))
{
    string[] own = Fields(culture), inherited = culture.Name == "" ? null : Fields(culture.Parent);
    var changes = own.Index().Where(field => field.Item != inherited?[field.Index]).Select(field => $"{field.Index}={field.Item}");
    Console.WriteLine(string.Join('|', [culture.Name, culture.Parent.Name, .. changes]));
}

// The order is that of the fields in CultureInfo, NumberFormatInfo and DateTimeFormatInfo.
static string[] Fields(CultureInfo culture)
{
    var (n, d) = (culture.NumberFormat, (DateTimeFormatInfo)culture.DateTimeFormat.Clone());
    if (d.Calendar is not GregorianCalendar) d.Calendar = culture.OptionalCalendars.OfType<GregorianCalendar>().First();
    object[] fields =
    [
        culture.EnglishName, culture.NativeName, culture.ThreeLetterISOLanguageName, culture.LCID, culture.TextInfo.ListSeparator,
        CultureInfo.CreateSpecificCulture(culture.Name).Name is var specific && specific == culture.Name ? "" : specific,

        n.NegativeSign, n.PositiveSign, n.NumberDecimalSeparator, n.NumberGroupSeparator, n.CurrencyDecimalSeparator, n.CurrencyGroupSeparator,
        n.PercentDecimalSeparator, n.PercentGroupSeparator, n.CurrencySymbol, n.PercentSymbol, n.PerMilleSymbol, n.NaNSymbol,
        n.PositiveInfinitySymbol, n.NegativeInfinitySymbol, n.NumberDecimalDigits, n.CurrencyDecimalDigits, n.PercentDecimalDigits,
        n.NumberNegativePattern, n.CurrencyPositivePattern, n.CurrencyNegativePattern, n.PercentPositivePattern, n.PercentNegativePattern,
        string.Join(',', n.NumberGroupSizes),

        d.AMDesignator, d.PMDesignator, d.DateSeparator, d.TimeSeparator, d.ShortDatePattern, d.LongDatePattern, d.ShortTimePattern,
        d.LongTimePattern, d.MonthDayPattern, d.YearMonthPattern, (int)d.FirstDayOfWeek, (int)d.CalendarWeekRule,
        Join(d.MonthNames[..12]), Join(d.AbbreviatedMonthNames[..12]), Join(d.DayNames), Join(d.AbbreviatedDayNames),
        d.MonthGenitiveNames.SequenceEqual(d.MonthNames) ? "" : Join(d.MonthGenitiveNames[..12]),
        d.AbbreviatedMonthGenitiveNames.SequenceEqual(d.AbbreviatedMonthNames) ? "" : Join(d.AbbreviatedMonthGenitiveNames[..12]),
    ];
    return [.. fields.Select(field => field.ToString())];
}

static string Join(string[] names) => string.Join(';', names);
