namespace System.Globalization;

/// <summary>Text as a reader counts it: a letter with its accents, or a flag, is one element.</summary>
public class StringInfo(string value)
{
    public StringInfo() : this("") { }

    public string String
    {
        get;
        set => field = value ?? throw new ArgumentNullException("value");
    } = value ?? throw new ArgumentNullException("value");

    public int LengthInTextElements => ParseCombiningCharacters(String).Length;

    public string SubstringByTextElements(int startingTextElement) =>
        SubstringByTextElements(startingTextElement, LengthInTextElements - startingTextElement);

    public string SubstringByTextElements(int startingTextElement, int lengthInTextElements)
    {
        int[] starts = [.. ParseCombiningCharacters(String), String.Length];
        if ((uint)startingTextElement >= (uint)(starts.Length - 1))
            throw new ArgumentOutOfRangeException("startingTextElement", startingTextElement, null);
        if ((uint)lengthInTextElements >= (uint)(starts.Length - startingTextElement))
            throw new ArgumentOutOfRangeException("lengthInTextElements", lengthInTextElements, null);
        return String[starts[startingTextElement]..starts[startingTextElement + lengthInTextElements]];
    }

    public static string GetNextTextElement(string str) => GetNextTextElement(str, 0);

    public static string GetNextTextElement(string str, int index) =>
        (str ?? "").Substring(index, GetNextTextElementLength(str, index));

    public static int GetNextTextElementLength(string str) => GetNextTextElementLength(str, 0);

    public static int GetNextTextElementLength(string str, int index) =>
        (uint)index > (uint)(str ?? throw new ArgumentNullException("str")).Length
            ? throw new ArgumentOutOfRangeException("index", Throw.IndexMustBeAtMost)
            : GetNextTextElementLength(str.AsSpan(index));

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
