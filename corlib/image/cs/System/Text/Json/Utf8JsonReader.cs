using System.Buffers;

namespace System.Text.Json;

/// <summary>All that a reader must remember to go on in the next block of a text.</summary>
[HomeAssembly("System.Text.Json")]
public struct JsonReaderState(JsonReaderOptions options = default)
{
    internal OpenContainer Open;
    internal Expecting Next;
    internal JsonTokenType Token;
    internal long Line;

    /// <summary>Where the line began, counted from the start of the block.</summary>
    internal long LineStart;

    public JsonReaderOptions Options { get; } = options;
}

internal enum Expecting { Value, FirstItem, Item, FirstName, Name, Separator }

/// <summary>
/// The arrays and objects around a token, innermost first. Never changed, so that a reader can be copied.
/// </summary>
internal sealed class OpenContainer(bool isObject, OpenContainer outer)
{
    internal readonly bool IsObject = isObject;
    internal readonly OpenContainer Outer = outer;
    internal readonly int Depth = (outer?.Depth ?? 0) + 1;
}

/// <summary>
/// Splits JSON (RFC 8259) into tokens, and checks its grammar. Every other part of the library reads through it.
/// </summary>
[HomeAssembly("System.Text.Json")]
public ref partial struct Utf8JsonReader
{
    private const int DefaultMaxDepth = 64;
    private const string Escaping = " The string should be correctly escaped.";

    internal readonly ReadOnlySpan<byte> Data;
    private JsonReaderState _state;
    private int _at;

    public Utf8JsonReader(ReadOnlySpan<byte> jsonData, JsonReaderOptions options = default)
        : this(jsonData, true, new JsonReaderState(options)) { }

    public Utf8JsonReader(ReadOnlySequence<byte> jsonData, JsonReaderOptions options = default)
        : this(Joined(jsonData), options) { }

    public Utf8JsonReader(ReadOnlySequence<byte> jsonData, bool isFinalBlock, JsonReaderState state)
        : this(Joined(jsonData), isFinalBlock, state) { }

    public Utf8JsonReader(ReadOnlySpan<byte> jsonData, bool isFinalBlock, JsonReaderState state)
    {
        Data = jsonData;
        IsFinalBlock = isFinalBlock;
        _state = state;
    }

    public bool IsFinalBlock { get; }
    public ReadOnlySpan<byte> ValueSpan { get; private set; }
    public bool ValueIsEscaped { get; private set; }
    public long TokenStartIndex { get; private set; }
    public readonly bool HasValueSequence => false;

    internal static ReadOnlySpan<byte> Joined(ReadOnlySequence<byte> segments) =>
        segments.IsSingleSegment ? segments.First.Span : segments.ToArray();

    public readonly long BytesConsumed => _at;
    public readonly JsonTokenType TokenType => _state.Token;
    public readonly int CurrentDepth => (_state.Open?.Depth ?? 0) - (IsAtStart ? 1 : 0);
    public readonly JsonReaderState CurrentState => _state with { LineStart = _state.LineStart - _at };

    internal readonly long Line => _state.Line;
    internal readonly long Position => _at - _state.LineStart;
    private readonly bool IsAtStart => TokenType is JsonTokenType.StartObject or JsonTokenType.StartArray;
    private readonly bool IsAtEnd => _at == Data.Length;

    /// <summary>A token that the block cuts short is left for the next block.</summary>
    public bool Read()
    {
        if (IsFinalBlock) return Advance();
        Utf8JsonReader before = this;
        if (Advance()) return true;
        this = before;
        return false;
    }

    public void Skip()
    {
        if (!IsFinalBlock)
            throw Misuse("Cannot skip tokens on partial JSON. Either get the whole payload and create a "
                + "Utf8JsonReader instance where isFinalBlock is true or call TrySkip.");
        TrySkip();
    }

    public bool TrySkip()
    {
        Utf8JsonReader ahead = this;
        if (ahead.TokenType == JsonTokenType.PropertyName && !ahead.Read()) return false;
        if (ahead.IsAtStart)
        {
            int depth = ahead.CurrentDepth;
            do
            {
                if (!ahead.Read()) return false;
            }
            while (ahead.CurrentDepth > depth);
        }
        this = ahead;
        return true;
    }

    private bool Advance()
    {
        while (SkipSpace())
        {
            byte next = Data[_at];
            TokenStartIndex = _at;
            if (next == '/' && _state.Options.CommentHandling != JsonCommentHandling.Disallow)
            {
                if (!ReadComment(out ReadOnlySpan<byte> comment)) return false;
                if (_state.Options.CommentHandling == JsonCommentHandling.Allow)
                    return Found(JsonTokenType.Comment, comment, _state.Next);
            }
            else if (next == ',' && _state.Next == Expecting.Separator && _state.Open != null)
            {
                _state.Next = _state.Open.IsObject ? Expecting.Name : Expecting.Item;
                _at++;
            }
            else return ReadToken(next);
        }
        if (!IsFinalBlock) return false;
        if (_state.Next is Expecting.Name or Expecting.Item)
            throw Fault("Expected start of a property name or value, but instead reached end of data.", -1);
        if (_state.Open != null)
            throw Fault("Expected depth to be zero at the end of the JSON payload. There is an open JSON object or "
                + "array that should be closed.");
        if (_state.Next == Expecting.Value && !_state.Options.AllowMultipleValues)
            throw Fault("The input does not contain any JSON tokens. Expected the input to start with a valid JSON "
                + "token, when isFinalBlock is true.");
        return false;
    }

    private bool ReadToken(byte next) => _state.Next switch
    {
        Expecting.Separator when _state.Open == null =>
            _state.Options.AllowMultipleValues ? ReadValue(next)
                : throw Unexpected("is invalid after a single JSON value. Expected end of data."),
        Expecting.Separator =>
            next is (byte)'}' or (byte)']' ? Close(next == '}')
                : throw Unexpected("is invalid after a value. Expected either ',', '}', or ']'."),
        Expecting.FirstName or Expecting.Name => next == '}' ? Close(true) : ReadName(next),
        Expecting.FirstItem or Expecting.Item when next == ']' => Close(false),
        _ => ReadValue(next),
    };

    private bool SkipSpace()
    {
        for (; !IsAtEnd; _at++)
        {
            if (Data[_at] is not ((byte)' ' or (byte)'\t' or (byte)'\r' or (byte)'\n')) return true;
            NoteLineBreak();
        }
        return false;
    }

    private void NoteLineBreak()
    {
        if (Data[_at] == '\n') (_state.Line, _state.LineStart) = (_state.Line + 1, _at + 1);
    }

    private bool Found(JsonTokenType token, ReadOnlySpan<byte> value, Expecting next)
    {
        (_state.Token, _state.Next) = (token, next);
        ValueSpan = value;
        ValueIsEscaped = token is JsonTokenType.String or JsonTokenType.PropertyName && value.IndexOf((byte)'\\') >= 0;
        return true;
    }

    private bool Enter(bool isObject)
    {
        int limit = _state.Options.MaxDepth == 0 ? DefaultMaxDepth : _state.Options.MaxDepth;
        if (_state.Open?.Depth >= limit)
            throw Fault($"The maximum configured depth of {limit} has been exceeded. Cannot read next JSON "
                + $"{(isObject ? "object" : "array")}.");
        _state.Open = new OpenContainer(isObject, _state.Open);
        return Found(isObject ? JsonTokenType.StartObject : JsonTokenType.StartArray, Data.Slice(_at++, 1),
            isObject ? Expecting.FirstName : Expecting.FirstItem);
    }

    private bool Close(bool isObject)
    {
        if (_state.Open.IsObject != isObject) throw Unexpected("is invalid without a matching open.");
        if (_state.Next is Expecting.Name or Expecting.Item && !_state.Options.AllowTrailingCommas)
            throw Fault($"The JSON {(isObject ? "object" : "array")} contains a trailing comma at the end which is "
                + "not supported in this mode. Change the reader options.");
        _state.Open = _state.Open.Outer;
        return Found(isObject ? JsonTokenType.EndObject : JsonTokenType.EndArray, Data.Slice(_at++, 1),
            Expecting.Separator);
    }

    private bool ReadName(byte first)
    {
        if (first != '"') throw Unexpected("is an invalid start of a property name. Expected a '\"'.");
        if (!ReadString(out ReadOnlySpan<byte> name)) return false;
        if (!SkipSpace()) return CutShort("Expected a value, but instead reached end of data.");
        if (Data[_at] != ':') throw Unexpected("is invalid after a property name. Expected a ':'.");
        _at++;
        return Found(JsonTokenType.PropertyName, name, Expecting.Value);
    }

    private bool ReadValue(byte first) => (char)first switch
    {
        '{' or '[' => Enter(first == '{'),
        '"' => ReadString(out ReadOnlySpan<byte> text) && Found(JsonTokenType.String, text, Expecting.Separator),
        '-' or (>= '0' and <= '9') => ReadNumber(),
        't' => ReadLiteral("true", JsonTokenType.True),
        'f' => ReadLiteral("false", JsonTokenType.False),
        'n' => ReadLiteral("null", JsonTokenType.Null),
        _ => throw Unexpected("is an invalid start of a value."),
    };

    private bool ReadLiteral(string word, JsonTokenType token)
    {
        int start = _at;
        while (_at - start < word.Length && !IsAtEnd && Data[_at] == word[_at - start]) _at++;
        if (_at - start == word.Length) return Found(token, Data[start.._at], Expecting.Separator);
        string fault =
            $"'{Encoding.UTF8.GetString(Data[start..])}' is an invalid JSON literal. Expected the literal '{word}'.";
        return IsAtEnd ? CutShort(fault) : throw Fault(fault);
    }

    private bool ReadString(out ReadOnlySpan<byte> text)
    {
        int start = ++_at;
        for (int hexDigits = 0; !IsAtEnd; _at++)
        {
            char each = (char)Data[_at];
            if (hexDigits-- > 0)
            {
                if (!char.IsAsciiHexDigit(each))
                    throw Unexpected("is not a hex digit following '\\u' within a JSON string." + Escaping);
            }
            else if (each == '"')
            {
                text = Data[start.._at++];
                return true;
            }
            else if (each < ' ') throw Unexpected("is invalid within a JSON string." + Escaping);
            else if (each == '\\' && _at + 1 < Data.Length)
            {
                if (!"\"\\/bfnrtu".Contains((char)Data[++_at]))
                    throw Unexpected("is an invalid escapable character within a JSON string." + Escaping);
                hexDigits = Data[_at] == 'u' ? 4 : 0;
            }
        }
        text = default;
        return CutShort("Expected end of string, but instead reached end of data.");
    }

    private bool ReadNumber()
    {
        const string sign = "a sign character ('+' or '-')";
        int start = _at;
        Take('-');
        if (Take('0'))
        {
            if (IsAtDigit) throw Fault($"Invalid leading zero before '{(char)Data[_at]}'.");
        }
        else if (!ReadDigits(sign)) return false;
        if (Take('.') && !ReadDigits("a decimal point ('.')")) return false;
        if (Take('e') || Take('E'))
        {
            _ = Take('+') || Take('-');
            if (!ReadDigits(sign)) return false;
        }
        if (IsAtEnd && !IsFinalBlock) return false;
        if (IsAtEnd ? _state.Open != null : !IsAtDelimiter)
            throw Fault($"'{Show(Data[IsAtEnd ? _at - 1 : _at])}' is an invalid end of a number. Expected a "
                + "delimiter.");
        return Found(JsonTokenType.Number, Data[start.._at], Expecting.Separator);
    }

    private readonly bool IsAtDigit => !IsAtEnd && char.IsAsciiDigit((char)Data[_at]);
    private readonly bool IsAtDelimiter => (char)Data[_at] is ',' or '}' or ']' or ' ' or '\t' or '\r' or '\n' or '/';

    private bool Take(char wanted)
    {
        bool isThere = !IsAtEnd && Data[_at] == wanted;
        if (isThere) _at++;
        return isThere;
    }

    private bool ReadDigits(string after)
    {
        if (IsAtEnd) return CutShort("Expected a digit ('0'-'9'), but instead reached end of data.");
        if (!IsAtDigit)
            throw Unexpected($"is invalid within a number, immediately after {after}. Expected a digit ('0'-'9').");
        while (IsAtDigit) _at++;
        return true;
    }

    private bool ReadComment(out ReadOnlySpan<byte> comment)
    {
        comment = default;
        if (_at + 1 == Data.Length) return CutShort("Unexpected end of data while reading a comment.");
        ReadOnlySpan<byte> rest = Data[(_at + 2)..];
        byte kind = Data[_at + 1];
        if (kind != '/' && kind != '*')
            throw Fault($"'{Show(kind)}' is invalid after '/' at the beginning of the comment. Expected either '/' or "
                + "'*'.");
        int length = kind == '*' ? rest.IndexOf("*/"u8) : rest.IndexOfAny((byte)'\r', (byte)'\n');
        if (length < 0 && (kind == '*' || !IsFinalBlock))
            return CutShort("Unexpected end of data while reading a comment.");
        comment = length < 0 ? rest : rest[..length];
        for (int end = _at + comment.Length + (kind == '*' ? 4 : 2); _at < end; _at++) NoteLineBreak();
        return true;
    }

    private static string Show(byte each) =>
        each is >= 0x20 and < 0x7F ? ((char)each).ToString() : "0x" + each.ToString("X2");

    private readonly JsonException Fault(string fault, int shift = 0) =>
        new JsonReaderException(fault, Line, Position + shift);

    private readonly JsonException Unexpected(string fault) => Fault($"'{Show(Data[_at])}' {fault}");

    /// <summary>The data ends inside a token, which is a fault only if no more will come.</summary>
    private readonly bool CutShort(string fault) => IsFinalBlock ? throw Fault(fault) : false;
}
