namespace System.Globalization;

public sealed class TextInfo
{
    /// <summary>Turkish and Azerbaijani have an i with a dot and one without, in both cases.</summary>
    private readonly bool _hasTwoLettersI;

    internal TextInfo(CultureInfo culture, string listSeparator)
    {
        CultureName = culture.Name;
        LCID = culture.LCID;
        ListSeparator = listSeparator;
        _hasTwoLettersI = culture.TwoLetterISOLanguageName is "tr" or "az";
    }

    public string CultureName { get; }
    public int LCID { get; }
    public string ListSeparator { get; set; }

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
        var text = new StringBuilder();
        for (int start = 0, end; start < str.Length; start = end)
        {
            end = start + 1;
            while (char.IsLetter(str[start]) && end < str.Length
                && (char.IsLetterOrDigit(str[end]) || str[end] == '\'')) end++;
            string word = str[start..end], stem = word[0] == '\'' ? word : word.Split('\'')[0];
            text.Append(stem == ToUpper(stem) ? stem
                : ToUpper(stem[0]) + ToLower(stem[1..])).Append(ToLower(word[stem.Length..]));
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

    public static int GetDecimalDigitValue(string s, int index) =>
        char.IsDigit(s, index) ? (int)GetNumericValue(s, index) : -1;
}

/// <summary>Text as a reader counts it: a letter with its accents, or a flag, is one element.</summary>
public class StringInfo(string value)
{
    public StringInfo() : this("") { }

    public string String { get; set; } = value ?? throw new ArgumentNullException("value");
    public int LengthInTextElements => ParseCombiningCharacters(String).Length;

    public string SubstringByTextElements(int startingTextElement) =>
        SubstringByTextElements(startingTextElement, LengthInTextElements - startingTextElement);

    public string SubstringByTextElements(int startingTextElement, int lengthInTextElements)
    {
        int[] starts = [.. ParseCombiningCharacters(String), String.Length];
        if ((uint)startingTextElement >= (uint)(starts.Length - 1)) Throw.OutOfRange("startingTextElement");
        if ((uint)lengthInTextElements >= (uint)(starts.Length - startingTextElement))
            Throw.OutOfRange("lengthInTextElements");
        return String[starts[startingTextElement]..starts[startingTextElement + lengthInTextElements]];
    }

    public static string GetNextTextElement(string str) => GetNextTextElement(str, 0);

    public static string GetNextTextElement(string str, int index) =>
        str.Substring(index, GetNextTextElementLength(str, index));

    public static int GetNextTextElementLength(string str) => GetNextTextElementLength(str, 0);

    public static int GetNextTextElementLength(string str, int index) =>
        GetNextTextElementLength((str ?? throw new ArgumentNullException("str")).AsSpan(index));

    [MethodImpl(InternalCall)] public static extern int GetNextTextElementLength(ReadOnlySpan<char> str);
    public static TextElementEnumerator GetTextElementEnumerator(string str) => GetTextElementEnumerator(str, 0);

    public static TextElementEnumerator GetTextElementEnumerator(string str, int index) =>
        new TextElementEnumerator(str ?? throw new ArgumentNullException("str"), index);

    public static int[] ParseCombiningCharacters(string str)
    {
        var starts = new List<int>();
        for (TextElementEnumerator elements = GetTextElementEnumerator(str); elements.MoveNext();)
            starts.Add(elements.ElementIndex);
        return starts.ToArray();
    }

    public override bool Equals(object value) => value is StringInfo other && other.String == String;
    public override int GetHashCode() => String.GetHashCode();
}

public class TextElementEnumerator : IEnumerator
{
    private readonly string _text;
    private readonly int _start;
    private int _index, _length;

    internal TextElementEnumerator(string text, int start) => (_text, _start, _index) = (text, start, start);

    public object Current => GetTextElement();

    public int ElementIndex =>
        _length > 0 ? _index - _start
            : throw new InvalidOperationException("Enumeration has either not started or has already finished.");

    public string GetTextElement() => _text.Substring(_start + ElementIndex, _length);
    public bool MoveNext() => (_length = StringInfo.GetNextTextElementLength(_text, _index += _length)) > 0;
    public void Reset() => (_index, _length) = (_start, 0);
}
