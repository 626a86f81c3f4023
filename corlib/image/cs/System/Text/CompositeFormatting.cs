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
        while (reader._position < format.Length)
        {
            char c = format[reader._position++];
            if ((c != '{' && c != '}') || reader.Skip(c)) text.Append(c);
            else if (c == '{') reader.AppendItem(ref text, provider, args);
            else throw reader.Malformed(reader._position == format.Length ? "Format item ends prematurely." : "Unexpected closing brace without a corresponding opening brace.");
        }
    }

    private void AppendItem(ref TextBuffer text, IFormatProvider provider, ReadOnlySpan<object> args)
    {
        int index = ReadNumber(), alignment = 0;
        if (Skip(','))
        {
            while (Skip(' ')) { }
            alignment = Skip('-') ? -ReadNumber() : ReadNumber();
        }
        string itemFormat = Skip(':') ? ReadItemFormat() : null;
        if (!Skip('}')) throw Malformed("Format item ends prematurely.");
        if (index >= args.Length) throw new FormatException("Index (zero based) must be greater than or equal to zero and less than the size of the argument list.");
        int start = text.Length;
        text.AppendFormatted(args[index], itemFormat, provider);
        text.Align(start, alignment);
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
        new FormatException("Input string was not in a correct format. Failure to parse near offset " + _position + ". " + reason);
}
