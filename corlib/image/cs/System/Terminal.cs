namespace System;

/// <summary>
/// Writes the escape sequences of xterm, which all common terminals know, and makes keys of those that come back.
/// </summary>
internal static class Terminal
{
    /// <summary>How long the rest of an answer may take, in milliseconds.</summary>
    private const int Patience = 1000;

    private static string _typed = "";
    private static Decoder _decoder;

    internal static void Send(string sequence)
    {
        if (!Console.IsOutputRedirected) StandardStreams.Write(sequence, false);
    }

    /// <summary>The console counts blue, green, red and bright as bits 0 to 3; the terminal has red first.</summary>
    internal static string Color(ConsoleColor? color, int first) =>
        (int?)color is int bits ? "\e[" + (first + (bits & 2) + (bits >> 2 & 1) + (bits << 2 & 4) + (bits > 7 ? 60 : 0))
            + "m" : "";

    /// <summary>Waits for a key at most so many milliseconds, or for ever if that is -1.</summary>
    private static bool Await(int milliseconds)
    {
        // Once the signal is listened for, Ctrl-C restores the terminal before it ends the program.
        if (_decoder == null) PosixSignalRegistration.Create(PosixSignal.SIGINT, _ => { });
        _decoder ??= Encoding.UTF8.GetDecoder();
        TakeKeys(Console.TreatControlCAsInput);
        return HasInput(milliseconds);
    }

    /// <summary>Adds to what has been typed.</summary>
    private static bool Receive(int milliseconds)
    {
        if (!Await(milliseconds)) return false;
        Span<byte> bytes = new byte[8192];
        int count = StandardStreams.ReadBytes(bytes);
        _typed += count == 0 ? "\x04" : _decoder.Decode(bytes.Slice(0, count), false);
        return true;
    }

    internal static bool HasKey() => _typed != "" || Await(0);
    internal static bool HasLeftovers => _typed != "";

    /// <summary>The next character that was received with a key but not asked for.</summary>
    internal static int Leftover(bool consumes)
    {
        char c = _typed[0];
        if (consumes) _typed = _typed[1..];
        return c == '\r' ? '\n' : c;
    }

    internal static (int, int) AskPosition()
    {
        Receive(0);
        int known = _typed.Length, start, end;
        Send("\e[6n");
        while ((start = _typed.IndexOf("\e[", known, StringComparison.Ordinal)) < 0
            || (end = _typed.IndexOf('R', start)) < 0)
            if (!Receive(Patience)) return (0, 0);
        string[] rowAndColumn = _typed[(start + 2)..end].Split(';');
        _typed = _typed.Remove(start, end + 1 - start);
        return int.TryParse(rowAndColumn[0], out int row) && int.TryParse(rowAndColumn[^1], out int column)
            ? (column - 1, row - 1) : (0, 0);
    }

    internal static ConsoleKeyInfo ReadKey()
    {
        while (_typed == "") Receive(-1);
        (ConsoleKeyInfo key, int length) = _typed switch
        {
            ['\e', '[' or 'O', _, ..] when Sequence() is { Length: > 0 } special => special,
            ['\e', not '\e' and var other, ..] => (Plain(other, ConsoleModifiers.Alt), 2),
            _ => (Plain(_typed[0], 0), 1),
        };
        _typed = _typed.Substring(length);
        return key;
    }

    /// <summary>Decodes <c>ESC [ number ; modifiers letter</c>, in which both numbers are optional.</summary>
    private static (ConsoleKeyInfo Key, int Length) Sequence()
    {
        int last = 2;
        while (last < _typed.Length - 1 && _typed[last] is (>= '0' and <= '9') or ';') last++;
        int[] numbers = Array.ConvertAll(_typed[2..last].Split(';'), text =>
            int.TryParse(text, out int number) ? number : 1);
        ConsoleKey key = (_typed[last], numbers[0]) switch
        {
            ('A', _) => ConsoleKey.UpArrow,
            ('B', _) => ConsoleKey.DownArrow,
            ('C', _) => ConsoleKey.RightArrow,
            ('D', _) => ConsoleKey.LeftArrow,
            ('H', _) or ('~', 1 or 7) => ConsoleKey.Home,
            ('F', _) or ('~', 4 or 8) => ConsoleKey.End,
            ('Z', _) => ConsoleKey.Tab,
            ('~', 2) => ConsoleKey.Insert,
            ('~', 3) => ConsoleKey.Delete,
            ('~', 5) => ConsoleKey.PageUp,
            ('~', 6) => ConsoleKey.PageDown,
            (>= 'P' and <= 'S' and var letter, _) => ConsoleKey.F1 + (letter - 'P'),
            ('~', >= 11 and <= 24 and var code) =>
                ConsoleKey.F1 + (code - 11 - (code > 16 ? 1 : 0) - (code > 22 ? 1 : 0)),
            _ => ConsoleKey.None,
        };
        int held = key == ConsoleKey.Tab ? 1 : numbers.Length > 1 ? numbers[1] - 1 : 0;
        return (new ConsoleKeyInfo('\0', key, (held & 1) != 0, (held & 2) != 0,
            (held & 4) != 0), key == ConsoleKey.None ? 0 : last + 1);
    }

    private static ConsoleKeyInfo Plain(char typed, ConsoleModifiers held)
    {
        ConsoleKey key = typed switch
        {
            '\r' or '\n' => ConsoleKey.Enter, '\b' or '\x7F' => ConsoleKey.Backspace, '\0' => ConsoleKey.D2,
            '\t' or '\e' or ' ' or (>= '0' and <= '9') or (>= 'A' and <= 'Z') => (ConsoleKey)typed,
            >= 'a' and <= 'z' => ConsoleKey.A + (typed - 'a'), >= '\x01' and <= '\x1A' => ConsoleKey.A + (typed - 1),
            '*' => ConsoleKey.Multiply, '+' => ConsoleKey.Add, '-' => ConsoleKey.Subtract, '/' => ConsoleKey.Divide,
            ',' => ConsoleKey.OemComma, '.' => ConsoleKey.OemPeriod,
            _ => ConsoleKey.None,
        };
        return new ConsoleKeyInfo(typed, key, typed is >= 'A' and <= 'Z', held == ConsoleModifiers.Alt,
            typed is '\0' or '\b' or '\n' || (typed < ' ' && key >= ConsoleKey.A));
    }

    [MethodImpl(InternalCall)] internal static extern int Columns();
    [MethodImpl(InternalCall)] internal static extern int Rows();
    [MethodImpl(InternalCall)] private static extern void TakeKeys(bool takesControlC);
    [MethodImpl(InternalCall)] private static extern bool HasInput(int milliseconds);
}
