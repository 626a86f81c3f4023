using System.Globalization;
using System.Numerics;
using System.Text;
using System.Text.RegularExpressions;

static class Target
{
    static readonly CultureInfo[] Cultures = [CultureInfo.InvariantCulture, new("de-DE"), new("en-US")];
    static readonly DateTime Moment = new(2024, 2, 29, 23, 5, 9, 120, DateTimeKind.Utc);

    static readonly IFormattable[] Values =
    [
        0, long.MinValue, -1234.5678, double.MaxValue, float.Epsilon, 9.995m, BigInteger.Pow(-7, 41),
        AttributeTargets.Class | AttributeTargets.Enum, Guid.Empty, Moment, DateTime.MinValue,
        DateTimeOffset.MaxValue, DateOnly.MaxValue, TimeOnly.MaxValue, TimeSpan.MinValue,
    ];

    /// <summary>The lines of an input are a format, and a text to parse.</summary>
    public static void Try(byte[] input)
    {
        string[] lines = Encoding.UTF8.GetString(input).Split('\n');
        var (format, text, culture) = (lines[0], lines[^1], Cultures[input.Length % Cultures.Length]);
        // `D999999999` and `{0,9999999}` are valid, and mean what they say.
        if (!Regex.IsMatch(format, @"(^|:)\w0*[1-9]\d{4,8}\b|, *-?0*[1-9]\d{5,6} *[:}]"))
            Format(format, culture);
        Parse(text, culture);
        Attempt(() => ParseExact(text, format, culture));
        Attempt(() => ParseExact(Moment.ToString(format, culture), format, culture));
    }

    static void Attempt(Action action)
    {
        try { action(); }
        catch (FormatException) { }
    }

    static void Format(string format, CultureInfo culture)
    {
        foreach (IFormattable value in Values)
            Attempt(() => value.ToString(format, culture));
        Attempt(() => string.Format(culture, format, Values));
        Attempt(() => CompositeFormat.Parse(format));
    }

    static void Parse(string text, CultureInfo culture)
    {
        long.TryParse(text, NumberStyles.Any, culture, out _);
        int.TryParse(text, NumberStyles.HexNumber, culture, out _);
        double.TryParse(text, NumberStyles.Any, culture, out _);
        decimal.TryParse(text, NumberStyles.Any, culture, out _);
        BigInteger.TryParse(text, NumberStyles.Number, culture, out _);
        DateTime.TryParse(text, culture, DateTimeStyles.AdjustToUniversal, out _);
        DateTimeOffset.TryParse(text, culture, out _);
        TimeSpan.TryParse(text, culture, out _);
        Guid.TryParse(text, out _);
    }

    static void ParseExact(string text, string format, CultureInfo culture)
    {
        DateTime.TryParseExact(text, format, culture, DateTimeStyles.None, out _);
        DateTimeOffset.TryParseExact(text, format, culture, DateTimeStyles.AllowWhiteSpaces, out _);
        TimeSpan.TryParseExact(text, format, culture, out _);
    }
}
