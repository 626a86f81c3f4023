namespace System.Text;

/// <summary>Reads a format such as <c>"{0,-8:F2} and {{braces}}"</c>.</summary>
internal ref struct CompositeFormatting
{
    private string _format;
    private int _position;

    internal static void Append(ref TextBuffer text, IFormatProvider provider, string format, ReadOnlySpan<object> args)
    {
        Throw.IfNull(format);
        var reader = new CompositeFormatting { _format = format };
        while (reader.CopyToItem(ref text))
        {
            int index = reader.ReadItem(out int alignment, out string itemFormat), start = text.Length;
            if (index >= args.Length)
                throw new FormatException(
                    "Index (zero based) must be greater than or equal to zero and less than the size of the argument "
                    + "list.");
            text.AppendFormatted(args[index], itemFormat, provider);
            text.Align(start, alignment);
        }
    }

    internal static int ArgumentsNeeded(string format)
    {
        Throw.IfNull(format);
        var reader = new CompositeFormatting { _format = format };
        var literals = new TextBuffer(format.Length);
        int count = 0;
        while (reader.CopyToItem(ref literals)) count = Math.Max(count, reader.ReadItem(out _, out _) + 1);
        return count;
    }

    /// <summary>Copies literal text. Returns whether an item follows it.</summary>
    private bool CopyToItem(ref TextBuffer text)
    {
        while (_position < _format.Length)
        {
            char c = _format[_position++];
            if ((c != '{' && c != '}') || Skip(c)) text.Append(c);
            else if (c == '{') return true;
            else throw Malformed(_position == _format.Length ? "Format item ends prematurely."
                : "Unexpected closing brace without a corresponding opening brace.");
        }
        return false;
    }

    /// <summary>Returns the index of the item's argument.</summary>
    private int ReadItem(out int alignment, out string itemFormat)
    {
        int index = ReadNumber();
        alignment = 0;
        if (Skip(','))
        {
            while (Skip(' ')) { }
            alignment = Skip('-') ? -ReadNumber() : ReadNumber();
        }
        itemFormat = Skip(':') ? ReadItemFormat() : null;
        return Skip('}') ? index : throw Malformed("Format item ends prematurely.");
    }

    /// <summary>Reads digits, and the spaces after them.</summary>
    private int ReadNumber()
    {
        const int Limit = 1_000_000;
        if (_position == _format.Length) throw Malformed("Format item ends prematurely.");
        if (!char.IsAsciiDigit(Next)) throw Malformed("Expected an ASCII digit.");
        int number = 0;
        while (char.IsAsciiDigit(Next) && number < Limit) number = number * 10 + (_format[_position++] - '0');
        while (Skip(' ')) { }
        return number;
    }

    private string ReadItemFormat()
    {
        int start = _position;
        while (_position < _format.Length && Next != '}' && Next != '{') _position++;
        return _position == start ? null : _format.Substring(start, _position - start);
    }

    private char Next => _position < _format.Length ? _format[_position] : '\0';

    private bool Skip(char expected)
    {
        if (Next != expected) return false;
        _position++;
        return true;
    }

    private Exception Malformed(string reason) =>
        new FormatException("Input string was not in a correct format. Failure to parse near offset " + _position + ". "
            + reason);
}
