namespace System.Globalization;

public sealed class TextInfo : ICloneable
{
    /// <summary>Turkish and Azerbaijani have an i with a dot and one without, in both cases.</summary>
    private readonly bool _hasTwoLettersI;
    private readonly CultureInfo _culture;

    internal TextInfo(CultureInfo culture)
    {
        (_culture, IsReadOnly) = (culture, culture.IsReadOnly);
        _hasTwoLettersI = culture.Name is ['t', 'r'] or ['a', 'z'] or ['t', 'r', '-', ..] or ['a', 'z', '-', ..];
    }

    public string CultureName => _culture.Name;
    public int LCID => _culture.LCID;
    public bool IsReadOnly { get; private set; }
    public bool IsRightToLeft => _culture.IsRightToLeft;
    public int ANSICodePage => _culture.CodePage(0);
    public int OEMCodePage => _culture.CodePage(1);
    public int MacCodePage => _culture.CodePage(2);
    public int EBCDICCodePage => _culture.CodePage(3);

    public string ListSeparator
    {
        get => field ?? _culture.ListSeparator;
        set => field = value == null ? throw new ArgumentNullException("value")
            : IsReadOnly ? throw CultureInfo.Unchangeable() : value;
    }

    public object Clone() => Copy(isReadOnly: false);

    public static TextInfo ReadOnly(TextInfo textInfo) =>
        (textInfo ?? throw new ArgumentNullException("textInfo")).IsReadOnly ? textInfo : textInfo.Copy(true);

    internal TextInfo Copy(bool isReadOnly)
    {
        var copy = (TextInfo)MemberwiseClone();
        copy.IsReadOnly = isReadOnly;
        return copy;
    }

    public char ToLower(char c) =>
        c == '\u0130' && CultureName.Length > 0 ? 'i' : c == 'I' && _hasTwoLettersI ? '\u0131'
            : char.ToLowerInvariant(c);

    public char ToUpper(char c) =>
        c == '\u0131' && CultureName.Length > 0 ? 'I' : c == 'i' && _hasTwoLettersI ? '\u0130'
            : char.ToUpperInvariant(c);

    public string ToLower(string str) =>
        Converted(Converted(str, '\u0130', ToLower('\u0130')), 'I',
            _hasTwoLettersI ? '\u0131' : 'I').ToLowerInvariant();

    public string ToUpper(string str) =>
        Converted(Converted(str, '\u0131', ToUpper('\u0131')), 'i',
            _hasTwoLettersI ? '\u0130' : 'i').ToUpperInvariant();

    public override bool Equals(object obj) => obj is TextInfo other && other.CultureName == CultureName;
    public override int GetHashCode() => CultureName.GetHashCode();
    public override string ToString() => "TextInfo - " + CultureName;

    private static string Converted(string str, char from, char to)
    {
        Throw.IfNull(str);
        return from != to && str.Contains(from) ? str.Replace(from, to) : str;
    }

    /// <summary>A word that is all in capitals is taken for an acronym, and kept as far as any apostrophe.</summary>
    public string ToTitleCase(string str)
    {
        Throw.IfNull(str);
        var text = new StringBuilder();
        for (int start = 0, end; start < str.Length; start = end)
        {
            end = start + 1;
            if (!char.IsLetter(str, start))
            {
                text.Append(str[start]);
                continue;
            }
            while (end < str.Length && (str[end] == '\'' || !EndsWord(char.GetUnicodeCategory(str, end)))) end++;
            string word = str[start..end], stem = word.Split('\'')[0];
            int first = char.IsSurrogate(stem[0]) ? 2 : 1;
            if (CultureName is ['n', 'l'] or ['n', 'l', '-', ..] && stem is ['i' or 'I', 'j' or 'J', ..]) first = 2;
            text.Append(stem == ToUpper(stem) ? stem : Capital(stem[..first]) + ToLower(stem[first..]));
            text.Append(ToLower(word[stem.Length..]));
        }
        return text.ToString();
    }

    private static bool EndsWord(UnicodeCategory category) =>
        category is >= UnicodeCategory.SpaceSeparator and <= UnicodeCategory.Format
            or >= UnicodeCategory.ConnectorPunctuation and <= UnicodeCategory.OtherSymbol;

    /// <summary>A few characters stand for two letters, and have a form in which only the first is a capital.</summary>
    private string Capital(string letter) => letter[0] switch
    {
        >= '\u01c4' and <= '\u01cc' => ((char)(0x1C5 + (letter[0] - 0x1C4) / 3 * 3)).ToString(),
        >= '\u01f1' and <= '\u01f3' => "\u01f2",
        _ => ToUpper(letter),
    };
}

public static class CharUnicodeInfo
{
    public static UnicodeCategory GetUnicodeCategory(char ch) => char.CategoryOf(ch);
    public static UnicodeCategory GetUnicodeCategory(string s, int index) => char.GetUnicodeCategory(s, index);
    public static double GetNumericValue(char ch) => char.GetNumericValue(ch);
    public static double GetNumericValue(string s, int index) => char.GetNumericValue(s, index);
    public static int GetDecimalDigitValue(char ch) => char.IsDigit(ch) ? (int)GetNumericValue(ch) : -1;

    public static int GetDecimalDigitValue(string s, int index) =>
        char.IsDigit(s, index) ? (int)GetNumericValue(s, index) : -1;

    public static UnicodeCategory GetUnicodeCategory(int codePoint) =>
        (uint)codePoint <= 0x10FFFF ? char.CategoryOf(codePoint) : throw new ArgumentOutOfRangeException("codePoint");

    public static int GetDigitValue(char ch) => GetDigitValue(ch.ToString(), 0);

    public static int GetDigitValue(string s, int index) =>
        char.IsNumber(s, index) && Recorded.Row(Table.Numerals, char.ConvertToUtf32(s, index).ToString("X")) is { } row
            ? int.Parse(row[1], CultureInfo.InvariantCulture) : GetDecimalDigitValue(s, index);
}
