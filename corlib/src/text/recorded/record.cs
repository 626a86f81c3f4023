// Writes the tables of this folder. Run it here, on .NET, whose results are the ones to match:  dotnet run record.cs
using System.Globalization;
using System.Text;

const string FromCldr =
    "They come from the Unicode CLDR (© Unicode, Inc., under the Unicode License v3), as .NET presents it.";

CultureInfo.CurrentCulture = CultureInfo.CurrentUICulture = CultureInfo.InvariantCulture;
Encoding.RegisterProvider(CodePagesEncodingProvider.Instance);
string[] unlisted = ["zh-CN", "zh-HK", "zh-MO", "zh-SG", "zh-TW"];
CultureInfo[] cultures = [.. CultureInfo.GetCultures(CultureTypes.AllCultures)
    .Union(unlisted.Select(CultureInfo.GetCultureInfo)).OrderBy(each => each.Name, StringComparer.Ordinal)];

object[] unknown = ["/unknown", "", .. CultureRows(new CultureInfo("xx")).First()[2..]];
Write("cultures.txt", cultures.SelectMany(CultureRows).Append(unknown),
    "The names, symbols and patterns of each culture.", FromCldr,
    "A row is a name, its parent's name, and the numbered fields in which it differs from its parent.",
    "A row named CULTURE/CALENDAR has what changes when the culture is given that calendar.",
    "The last row is for any language that has none.");
Write("regions.txt", RegionRows(), "The names and the currency of each country, and of each culture's.", FromCldr);
Write("zones.txt", ZoneRows(), "The English names of time zones, and their names on Windows.", FromCldr);
Write("code_pages.txt", CodePageRows(), "The encodings that have a byte for each character.",
    "A row is a code page, two names, the characters of bytes 128 to 255, and pairs of a character that the page",
    "lacks and its stand-in. Characters are four hexadecimal digits. A shorter row gives a name's code page.");
Write("numerals.txt", NumeralRows(), "The numerals that are not decimal digits: a code point, a value, a digit or -1.",
    "They come from the Unicode Character Database (© Unicode, Inc., under the Unicode License v3).");
Write("calendars.txt", CalendarRows(), "The calendars that follow the sky and no simple rule.",
    "The Persian has a 1 for each leap year, and the Umm al-Qura a 1 for each month of 30 days.");

static void Write(string file, IEnumerable<object[]> rows, params string[] heading) =>
    File.WriteAllLines(file, [.. heading.Append("record.cs wrote this file.").Select(line => "# " + line),
        .. rows.Select(row => string.Join('|', row))]);

static IEnumerable<object[]> CultureRows(CultureInfo culture)
{
    string[] own = Fields(culture, culture.Calendar);
    string[]? inherited = culture.Name == "" ? null : Fields(culture.Parent, culture.Parent.Calendar);
    yield return [culture.Name, culture.Parent.Name, .. Changes(own, inherited)];
    foreach (Calendar other in Calendars(culture).Skip(1))
        yield return [culture.Name + "/" + NameOf(other), culture.Name, .. Changes(Fields(culture, other), own)];
}

static IEnumerable<string> Changes(string[] own, string[]? inherited) =>
    own.Index().Where(field => field.Item != inherited?[field.Index]).Select(field => $"{field.Index}={field.Item}");

// Those that have one era and twelve months, the culture's own first.
static IEnumerable<Calendar> Calendars(CultureInfo culture) =>
    culture.OptionalCalendars.Prepend(culture.Calendar).DistinctBy(NameOf)
        .Where(each => each is not (HebrewCalendar or JapaneseCalendar or UmAlQuraCalendar));

static string NameOf(Calendar calendar) => calendar.GetType().Name;

// The order is the one that CultureInfo, NumberFormatInfo and DateTimeFormatInfo read.
static string[] Fields(CultureInfo culture, Calendar calendar)
{
    var (n, d, text) = (culture.NumberFormat, (DateTimeFormatInfo)culture.DateTimeFormat.Clone(), culture.TextInfo);
    if (NameOf(d.Calendar) != NameOf(calendar)) d.Calendar = calendar;
    object[] fields =
    [
        culture.EnglishName, culture.NativeName, culture.ThreeLetterISOLanguageName, culture.LCID, text.ListSeparator,
        CultureInfo.CreateSpecificCulture(culture.Name).Name is var name && name == culture.Name ? "" : name,

        n.NegativeSign, n.PositiveSign, n.NumberDecimalSeparator, n.NumberGroupSeparator, n.CurrencyDecimalSeparator,
        n.CurrencyGroupSeparator, n.PercentDecimalSeparator, n.PercentGroupSeparator, n.CurrencySymbol,
        n.PercentSymbol, n.PerMilleSymbol, n.NaNSymbol, n.PositiveInfinitySymbol, n.NegativeInfinitySymbol,
        n.NumberDecimalDigits, n.CurrencyDecimalDigits, n.PercentDecimalDigits, n.NumberNegativePattern,
        n.CurrencyPositivePattern, n.CurrencyNegativePattern, n.PercentPositivePattern, n.PercentNegativePattern,
        string.Join(',', n.NumberGroupSizes),

        d.AMDesignator, d.PMDesignator, d.DateSeparator, d.TimeSeparator, d.ShortDatePattern, d.LongDatePattern,
        d.ShortTimePattern, d.LongTimePattern, d.MonthDayPattern, d.YearMonthPattern, (int)d.FirstDayOfWeek,
        (int)d.CalendarWeekRule,
        Join(d.MonthNames[..12]), Join(d.AbbreviatedMonthNames[..12]), Join(d.DayNames), Join(d.AbbreviatedDayNames),
        IfOther(d.MonthGenitiveNames, d.MonthNames), IfOther(d.AbbreviatedMonthGenitiveNames, d.AbbreviatedMonthNames),
        Join(d.ShortestDayNames), d.GetEraName(1), d.GetAbbreviatedEraName(1), d.NativeCalendarName,
        .. "dDtTy".Select(format => Join(d.GetAllDateTimePatterns(format)[1..])),

        string.Join(',', n.CurrencyGroupSizes), string.Join(',', n.PercentGroupSizes), Join(n.NativeDigits),
        Join(Calendars(culture).Select(NameOf)), culture.ThreeLetterWindowsLanguageName, text.IsRightToLeft,
        string.Join(';', text.ANSICodePage, text.OEMCodePage, text.MacCodePage, text.EBCDICCodePage),
    ];
    return [.. fields.Select(field => field.ToString()!)];
}

static string Join(IEnumerable<string> names) => string.Join(';', names);
static string IfOther(string[] forms, string[] usual) => forms.SequenceEqual(usual) ? "" : Join(forms[..12]);

// A culture's row has only what depends on its language.
IEnumerable<object[]> RegionRows()
{
    var specific = cultures.Where(each => !each.IsNeutralCulture && each.Name != "").ToList();
    foreach (var sharing in specific.GroupBy(each => new RegionInfo(each.Name).Name).OrderBy(each => each.Key))
    {
        var r = RegionOf(sharing.Key) ?? new RegionInfo(sharing.First().Name);
        yield return [r.Name, r.NativeName, r.CurrencySymbol, r.CurrencyNativeName, r.EnglishName,
            r.ThreeLetterISORegionName, r.ThreeLetterWindowsRegionName, r.ISOCurrencySymbol, r.CurrencyEnglishName,
            r.GeoId, r.IsMetric];
        foreach ((string name, RegionInfo own) in sharing.Select(each => (each.Name, new RegionInfo(each.Name))))
            yield return [name, own.NativeName, own.CurrencySymbol, own.CurrencyNativeName, own.Name];
    }
}

static RegionInfo? RegionOf(string name)
{
    try { return new RegionInfo(name); }
    catch (ArgumentException) { return null; }
}

// A zone's row ends with whether .NET lists it. A shorter row gives the zone for a name from Windows, perhaps
// in one country.
IEnumerable<object[]> ZoneRows()
{
    const string Database = "/usr/share/zoneinfo/";
    var listed = TimeZoneInfo.GetSystemTimeZones().Select(each => each.Id).ToHashSet();
    var regions = RegionRows().Select(row => (string)row[0]).Where(name => name.Length == 2).ToList();
    var windowsIds = new SortedSet<string>(StringComparer.Ordinal);
    string[] paths = Directory.GetFiles(Database, "*", SearchOption.AllDirectories);
    foreach (string path in paths.Order(StringComparer.Ordinal))
    {
        string id = path[Database.Length..];
        if (!char.IsUpper(id[0]) || !TimeZoneInfo.TryFindSystemTimeZoneById(id, out var zone)) continue;
        if (TimeZoneInfo.TryConvertIanaIdToWindowsId(id, out string? windowsId)) windowsIds.Add(windowsId);
        yield return [id, zone.DisplayName.Split(' ', 2)[^1], zone.StandardName, zone.DaylightName, windowsId ?? "",
            listed.Contains(id) ? "listed" : ""];
    }
    foreach (string windowsId in windowsIds)
    {
        TimeZoneInfo.TryConvertWindowsIdToIanaId(windowsId, out string? usual);
        yield return ["@" + windowsId, usual!];
        foreach (string region in regions)
        {
            if (TimeZoneInfo.TryConvertWindowsIdToIanaId(windowsId, region, out string? id) && id != usual)
                yield return [$"@{windowsId}/{region}", id];
        }
    }
}

static IEnumerable<object[]> CodePageRows()
{
    int[] pages = [437, 850, 852, 866, 874, .. Enumerable.Range(1250, 9), 10000, 20866, 21866,
        .. Enumerable.Range(28591, 9), 28603, 28605];
    char[] all = [.. Enumerable.Range(128, 0x10000 - 128).Select(code => (char)code).Where(c => !char.IsSurrogate(c))];
    foreach (Encoding page in pages.Select(Encoding.GetEncoding))
    {
        string upper = page.GetString([.. Enumerable.Range(128, 128).Select(code => (byte)code)]);
        var standIns = all.Zip(page.GetString(page.GetBytes(all)))
            .Where(pair => pair.Second != pair.First && pair.Second != '?')
            .Select(pair => $"{pair.First}{pair.Second}");
        yield return [page.CodePage, page.WebName, page.EncodingName, Hex(upper), Hex(string.Concat(standIns))];
        string[] names = [page.WebName, $"cp{page.CodePage}", $"ibm{page.CodePage}",
            page.WebName.Replace("iso-", "iso"), .. Enumerable.Range(1, 9).Select(number => $"latin{number}")];
        foreach (string name in names.Distinct().Where(name => PageOf(name) == page.CodePage))
            yield return [name, page.CodePage];
    }
}

static int? PageOf(string name) => CodePagesEncodingProvider.Instance.GetEncoding(name)?.CodePage;
static string Hex(string text) => Convert.ToHexString(Encoding.BigEndianUnicode.GetBytes(text));

static IEnumerable<object[]> NumeralRows() =>
    from code in Enumerable.Range(0, 0x20000)
    where Rune.IsValid(code) && Rune.IsNumber(new Rune(code)) && !Rune.IsDigit(new Rune(code))
    let text = char.ConvertFromUtf32(code)
    select new object[] { code.ToString("X"), char.GetNumericValue(text, 0), CharUnicodeInfo.GetDigitValue(text, 0) };

static IEnumerable<object[]> CalendarRows()
{
    var (persian, saudi) = (new PersianCalendar(), new UmAlQuraCalendar());
    yield return ["Persian", string.Concat(Enumerable.Range(1, 9377).Select(year => persian.IsLeapYear(year) ? 1 : 0))];
    yield return ["UmAlQura", string.Concat(
        from year in Enumerable.Range(1318, 183) from month in Enumerable.Range(1, 12)
        select saudi.GetDaysInMonth(year, month) - 29)];
}
