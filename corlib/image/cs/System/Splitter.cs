namespace System;

/// <summary>
/// Finds the parts of a text: between any of the strings if there are some, else between any of the characters, else
/// between white space.
/// </summary>
internal ref struct Splitter
{
    private readonly ReadOnlySpan<char> _text, _chars;
    private readonly string[] _strings;
    private readonly bool _dropsEmpty, _trims, _isWhole;
    private int _next, _partsLeft;

    internal Splitter(ReadOnlySpan<char> text, ReadOnlySpan<char> chars, string[] strings, int count,
        StringSplitOptions options)
    {
        Throw.IfNegative(count);
        if ((uint)options > 3) Throw.Argument("Value of flags is invalid.", "options");
        _text = text;
        _chars = chars;
        (_strings, _partsLeft, _isWhole) = (strings, count, count == 1);
        _dropsEmpty = (options & StringSplitOptions.RemoveEmptyEntries) != 0;
        _trims = (options & StringSplitOptions.TrimEntries) != 0;
    }

    internal bool TryNext(out int start, out int length)
    {
        while (_partsLeft > 0 && _next <= _text.Length)
        {
            ReadOnlySpan<char> rest = _text[_next..], part = rest[..FindSeparator(rest, out int skip)];
            // The last part allowed takes all that is left, once any empty ones before it are dropped.
            if (_partsLeft == 1 && (_isWhole || !IsDropped(part))) part = rest;
            start = _next + (_trims ? part.Length - part.TrimStart().Length : 0);
            length = (_trims ? part.Trim() : part).Length;
            _next += part.Length + skip;
            if (IsDropped(part)) continue;
            _partsLeft--;
            return true;
        }
        (start, length) = (0, 0);
        return false;
    }

    private readonly bool IsDropped(ReadOnlySpan<char> part) =>
        _dropsEmpty && (_trims ? part.IsWhiteSpace() : part.IsEmpty);

    /// <summary>The end of the text serves as the last separator.</summary>
    private readonly int FindSeparator(ReadOnlySpan<char> text, out int length)
    {
        length = 1;
        int at = 0;
        if (_strings == null)
        {
            while (at < text.Length && !(_chars.IsEmpty ? char.IsWhiteSpace(text[at]) : Spans.Holds(_chars, text[at])))
                at++;
            return at;
        }
        if (_strings is [{ Length: > 0 } only])
        {
            length = only.Length;
            return Chars.Find(text, only, false) is >= 0 and int found ? found : text.Length;
        }
        for (; at < text.Length; at++)
        {
            foreach (string separator in _strings)
            {
                if (string.IsNullOrEmpty(separator) || separator[0] != text[at] || !text[at..].StartsWith(separator))
                    continue;
                length = separator.Length;
                return at;
            }
        }
        return at;
    }
}
