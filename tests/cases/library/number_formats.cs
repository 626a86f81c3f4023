using System.Globalization;

string[] formats =
[
    "", "G", "G1", "G3", "G10", "G17", "R", "F", "F0", "F1", "F2", "F20", "N", "N0", "N3", "E", "E0", "e2", "P", "P0", "C", "C0",
    "0", "#", "0.00", "#.##", "#,##0.0", "000.0#", "0.0e+0", "00.##E-00", "0%", "0.0‰", "#,", "0,,.0M", "'#'0\\0", "+0;-0;zero", "0.0;(0.0)", "0;;nil", "##-##", ".00",
];

void Show<T>(params T[] values) where T : IFormattable
{
    foreach (T value in values)
        Console.WriteLine(string.Join(" | ", Array.ConvertAll(formats, format => value.ToString(format, null))));
}

Show(0.0, -0.0, 0.5, 1.5, 2.5, -2.5, 0.125, 0.375, 1.005, -0.001, 0.045, 0.00001234, 999.9996, 1234567.891, 1e14, 1e15, 1234567890123456.0, 1e16, 1e17, 12345678901234567890.0, double.NaN);
Show(0.1f, 2.5f, 16777216f, 1e7f, 123456789f, 1e9f, 1e-5f);
Show(0, 5, -15, 25, 1234567, int.MinValue);
Show(ulong.MaxValue);
Show(0m, 0.00m, -0.001m, 2.5m, 1.10m, 1234567.895m, 0.0000001m, decimal.MaxValue);
Console.WriteLine($"{255:X} {255:x4} {-1:X} {(sbyte)-2:X} {(short)-2:b} {5:B8} {-42:D5} {long.MinValue:D} {Int128.MinValue} {UInt128.MaxValue:N0}");
Console.WriteLine($"{double.Epsilon} {double.MaxValue} {float.Epsilon} {float.MaxValue} {1.0 / 3} {100.0 / 3:G4} {double.Epsilon:E20}");

var commas = new NumberFormatInfo { NumberDecimalSeparator = ",", NumberGroupSeparator = " ", NegativeSign = "~", NumberGroupSizes = [3, 2] };
Console.WriteLine((-123456789.5).ToString("N1", commas) + " " + double.Parse("~1 234,5", commas));

void Try(Func<object> action)
{
    try { Console.Write(action() + "; "); }
    catch (Exception e) { Console.Write(e.GetType().Name + ": " + e.Message + "; "); }
}

foreach (string text in new[] { "0", " -12 ", "+7", "1,234", "1.50", "1e3", "(5)", "5-", "", "-", ".5", "5.", "1 2", "2147483648", "-0", "0.000", "1e-30", "1e400", "infinity", "ff" })
{
    Try(() => int.Parse(text));
    Try(() => byte.Parse(text, NumberStyles.Any));
    Try(() => short.Parse(text, NumberStyles.HexNumber));
    Try(() => double.Parse(text));
    Try(() => decimal.Parse(text, NumberStyles.Any));
    Console.WriteLine();
}
Try(() => 1.5.ToString("D"));
Try(() => 1.ToString("Q"));

// Ties between equally short digits, and the last digit of a conversion to decimal.
Console.WriteLine($"{32082542792001.0625} {466379.625f} {1e23:F0} {(decimal)double.Parse("0.6559064759201866")}");
