namespace System.Globalization;

public partial class CultureInfo : IFormatProvider, ICloneable
{
    /// <summary>Both are null until a program sets a culture. Formatting then need not touch any.</summary>
    [ThreadStatic] private static CultureInfo _current;
    private static bool _isEverSet;

    private static CultureInfo _invariant, _defaultForThreads;
    private NumberFormatInfo _numberFormat;
    private DateTimeFormatInfo _dateTimeFormat;

    public CultureInfo(string name)
    {
        Throw.IfNull(name);
        Name = Cultures.CanonicalName(name);
    }

    public CultureInfo(string name, bool useUserOverride) : this(name) { }

    public static CultureInfo InvariantCulture => _invariant ??= GetCultureInfo("");
    public static CultureInfo CurrentUICulture { get => CurrentCulture; set => Throw.IfNull(value); }
    public static CultureInfo CurrentCulture { get => Chosen ?? InvariantCulture; set => _current = Choosing(value ?? throw new ArgumentNullException("value")); }
    public static CultureInfo DefaultThreadCurrentCulture { get => _defaultForThreads; set => _defaultForThreads = Choosing(value); }
    public static CultureInfo DefaultThreadCurrentUICulture { get; set; }

    internal static CultureInfo Chosen => _isEverSet ? _current ?? _defaultForThreads : null;

    private static CultureInfo Choosing(CultureInfo culture)
    {
        _isEverSet = true;
        return culture;
    }

    public static CultureInfo GetCultureInfo(string name) => new CultureInfo(name) { IsReadOnly = true };
    public static CultureInfo CreateSpecificCulture(string name) => new CultureInfo(name);

    public virtual string Name { get; }
    public virtual string TwoLetterISOLanguageName => Name.Length == 0 ? "iv" : Name.Split('-')[0];
    public bool IsReadOnly { get; private set; }
    public virtual CompareInfo CompareInfo => new CompareInfo(Name);
    public virtual TextInfo TextInfo => new TextInfo();

    public virtual NumberFormatInfo NumberFormat
    {
        get => _numberFormat ??= new NumberFormatInfo(Cultures.NumberSymbols(Name), IsReadOnly);
        set => _numberFormat = IsReadOnly ? throw new InvalidOperationException("Instance is read-only.") : value;
    }

    public virtual DateTimeFormatInfo DateTimeFormat
    {
        get => _dateTimeFormat ??= Cultures.DateFormat(Name, IsReadOnly);
        set => _dateTimeFormat = IsReadOnly ? throw new InvalidOperationException("Instance is read-only.") : value;
    }

    public virtual object GetFormat(Type formatType) => formatType == typeof(NumberFormatInfo) ? NumberFormat : formatType == typeof(DateTimeFormatInfo) ? DateTimeFormat : null;
    public virtual object Clone() => new CultureInfo(Name) { _numberFormat = (NumberFormatInfo)NumberFormat.Clone() };
    public override bool Equals(object value) => value is CultureInfo other && other.Name == Name;
    public override int GetHashCode() => Name.GetHashCode();
    public override string ToString() => Name;
}

public class CultureNotFoundException : ArgumentException
{
    public CultureNotFoundException() : base("Culture is not supported.") { }
    public CultureNotFoundException(string message) : base(message) { }
    public CultureNotFoundException(string paramName, string message) : base(message, paramName) { }
    public CultureNotFoundException(string message, Exception innerException) : base(message, innerException) { }
}

/// <summary>The cultures that rclr knows. Each row gives NumberFormatInfo's properties, in their order there.</summary>
internal static class Cultures
{
    internal const string Invariant = "-|+|.|,|.|,|.|,|\u00a4|%|\u2030|NaN|Infinity|-Infinity|2|2|2|1|0|0|0|0|3";

    internal static string CanonicalName(string name)
    {
        string[] parts = name.Split('-', '_');
        return parts.Length == 2 ? parts[0].ToLowerInvariant() + "-" + parts[1].ToUpperInvariant() : name.ToLowerInvariant();
    }

    internal static DateTimeFormatInfo DateFormat(string name, bool isReadOnly) => new DateTimeFormatInfo((name switch
    {
        "" => DateTimeFormatInfo.Invariant,
        "en" or "en-US" => "AM|PM|/|:|M/d/yyyy|dddd, MMMM d, yyyy|h:mm\u202ftt|h:mm:ss\u202ftt|MMMM d|MMMM yyyy|dddd, MMMM d, yyyy h:mm:ss\u202ftt|0|" + DateTimeFormatInfo.English,
        _ => throw new CultureNotFoundException("name", "rclr does not have the dates of the culture '" + name + "' yet."),
    }).Split('|'), isReadOnly);

    internal static string NumberSymbols(string name) => name switch
    {
        "" => Invariant,
        "en" or "en-US" => "-|+|.|,|.|,|.|,|$|%|\u2030|NaN|\u221e|-\u221e|3|2|3|1|0|1|1|1|3",
        "en-GB" => "-|+|.|,|.|,|.|,|\u00a3|%|\u2030|NaN|\u221e|-\u221e|3|2|3|1|0|1|1|1|3",
        "ja-JP" => "-|+|.|,|.|,|.|,|\uffe5|%|\u2030|NaN|\u221e|-\u221e|3|0|3|1|0|1|1|1|3",
        "zh-CN" => "-|+|.|,|.|,|.|,|\u00a5|%|\u2030|NaN|\u221e|-\u221e|3|2|3|1|0|1|1|1|3",
        "de" or "de-DE" or "es" or "es-ES" => "-|+|,|.|,|.|,|.|\u20ac|%|\u2030|NaN|\u221e|-\u221e|3|2|3|1|3|8|0|0|3",
        "it" or "it-IT" => "-|+|,|.|,|.|,|.|\u20ac|%|\u2030|NaN|\u221e|-\u221e|3|2|3|1|3|8|1|1|3",
        "fr" or "fr-FR" => "-|+|,|\u202f|,|\u202f|,|\u202f|\u20ac|%|\u2030|NaN|\u221e|-\u221e|3|2|3|1|3|8|0|0|3",
        "pt-BR" => "-|+|,|.|,|.|,|.|R$|%|\u2030|NaN|\u221e|-\u221e|3|2|3|1|2|9|1|1|3",
        _ => throw new CultureNotFoundException("name", "rclr does not have the culture '" + name + "' yet."),
    };
}

/// <summary>Every culture has the root collation.</summary>
public sealed class CompareInfo
{
    internal CompareInfo(string name) { Name = name; }

    public string Name { get; }

    public static CompareInfo GetCompareInfo(string name) => new CompareInfo(name);

    public int Compare(string string1, string string2) => Order(string1, string2, CompareOptions.None);
    public int Compare(string string1, string string2, CompareOptions options) => Order(string1, string2, options);
    public int GetHashCode(string source, CompareOptions options) => Hash(source, options);
    public int IndexOf(string source, string value) => source.IndexOf(value);
    public int IndexOf(string source, string value, CompareOptions options) => Chars.Find(source, value, IgnoresCase(options));
    public bool IsPrefix(string source, string prefix) => source.StartsWith(prefix);
    public bool IsPrefix(string source, string prefix, CompareOptions options) => source.StartsWith(prefix, IgnoresCase(options), null);
    public bool IsSuffix(string source, string suffix) => source.EndsWith(suffix);
    public bool IsSuffix(string source, string suffix, CompareOptions options) => source.EndsWith(suffix, IgnoresCase(options), null);

    internal static int Order(string left, string right, CompareOptions options)
    {
        if (left == null || right == null) return left != null ? 1 : right != null ? -1 : 0;
        return IsOrdinal(options) ? Chars.CompareOrdinal(left, right, IgnoresCase(options)) : Chars.Collate(left, right, options);
    }

    internal static int Hash(string text, CompareOptions options) => IsOrdinal(options) ? Chars.Hash(text, IgnoresCase(options)) : HashOfLetters(text, options);

    private static bool IsOrdinal(CompareOptions options) => options == CompareOptions.Ordinal || options == CompareOptions.OrdinalIgnoreCase;
    private static bool IgnoresCase(CompareOptions options) => (options & (CompareOptions.IgnoreCase | CompareOptions.OrdinalIgnoreCase)) != 0;

    /// <summary>Alike for all strings that collate as equal.</summary>
    [MethodImpl(InternalCall)] private static extern int HashOfLetters(ReadOnlySpan<char> text, CompareOptions options);
}

public sealed class TextInfo
{
    internal TextInfo() { }

    public string ListSeparator => ",";

    public char ToLower(char c) => char.ToLowerInvariant(c);
    public char ToUpper(char c) => char.ToUpperInvariant(c);
    public string ToLower(string str) => str.ToLowerInvariant();
    public string ToUpper(string str) => str.ToUpperInvariant();

    /// <summary>A word that is all in capitals is taken for an acronym, and kept.</summary>
    public string ToTitleCase(string str)
    {
        var text = new StringBuilder();
        for (int start = 0, end; start < str.Length; start = end)
        {
            end = start + 1;
            while (char.IsLetter(str[start]) && end < str.Length && (char.IsLetterOrDigit(str[end]) || str[end] == '\'')) end++;
            string word = str.Substring(start, end - start);
            text.Append(word == ToUpper(word) ? word : ToUpper(word[0]) + ToLower(word.Substring(1)));
        }
        return text.ToString();
    }
}

public static class CharUnicodeInfo
{
    public static UnicodeCategory GetUnicodeCategory(char ch) => char.CategoryOf(ch);
    public static UnicodeCategory GetUnicodeCategory(int codePoint) => char.CategoryOf(codePoint);
    public static UnicodeCategory GetUnicodeCategory(string s, int index) => char.GetUnicodeCategory(s, index);
    public static double GetNumericValue(char ch) => char.GetNumericValue(ch);
    public static double GetNumericValue(string s, int index) => char.GetNumericValue(s, index);
    public static int GetDecimalDigitValue(char ch) => char.IsDigit(ch) ? (int)GetNumericValue(ch) : -1;
    public static int GetDecimalDigitValue(string s, int index) => char.IsDigit(s, index) ? (int)GetNumericValue(s, index) : -1;
}
