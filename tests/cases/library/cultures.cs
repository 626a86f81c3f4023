// Named cultures: their names, dates, case rules, order and searches.
using System.Globalization;

var day = new DateTime(2024, 3, 9, 14, 5, 0);
foreach (string name in new[] { "ru-RU", "de-CH", "hi-IN", "ja-JP", "sv-SE", "zh-TW", "es", "de-XX" })
{
    var culture = new CultureInfo(name);
    string written = day.ToString("D", culture);
    Console.WriteLine($"{culture.EnglishName} <{culture.Parent} {culture.IsNeutralCulture} {written} | {day.ToString("Y", culture)} | {(-12345678.5).ToString("C", culture)}");
    Console.WriteLine($"  {DateTime.ParseExact(written, "D", culture).DayOfYear} {DateTime.Parse(day.ToString(culture), culture) == day} {string.Compare("ä", "z", false, culture)}");
}

var turkish = CultureInfo.GetCultureInfo("tr-TR");
Console.WriteLine($"{"title".ToUpper(turkish)} {"TITLE".ToLower(turkish)} {string.Compare("i", "I", true, turkish)} {CultureInfo.CreateSpecificCulture("pt")} {new CultureInfo(1036)}");

CompareInfo order = CultureInfo.InvariantCulture.CompareInfo;
Console.WriteLine($"{order.Compare("file10", "file9", CompareOptions.NumericOrdering)} {order.Compare("résumé", "resume", CompareOptions.IgnoreNonSpace)} {order.Compare("a-b", "ab", CompareOptions.IgnoreSymbols)}");
Console.WriteLine($"{order.IndexOf("un café noir", "CAFE", CompareOptions.IgnoreCase | CompareOptions.IgnoreNonSpace, out int length)} {length}");
Console.WriteLine($"{"cafe\u0301!".IndexOf("é")} {"cafe\u0301".IndexOf("e")} {"cafe\u0301".EndsWith("fé")} {"a\u00ADb".StartsWith("ab")} {"aba\u0301".LastIndexOf("a")}");
Console.WriteLine(new HashSet<string>(["é", "E\u0301"], StringComparer.InvariantCultureIgnoreCase).Count);
Console.WriteLine($"{new StringInfo("e\u0301🇧🇷👨‍👩‍👧\r\n").LengthInTextElements}");

CultureInfo.CurrentCulture = new CultureInfo("fr-FR");
Console.WriteLine(await Task.Run(() => $"{1.5} {day:MMMM}"));
try { _ = new CultureInfo("not a culture"); } catch (CultureNotFoundException e) { Console.WriteLine(e.Message); }
