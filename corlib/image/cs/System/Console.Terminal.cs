// The parts of the console that need a terminal. They speak the escape sequences of xterm, as all common terminals do.
using System.IO;

namespace System;

public static partial class Console
{
    private static ConsoleColor? _foreground, _background;
    private static ConsoleCancelEventHandler _cancelHandlers;
    private static PosixSignalRegistration[] _cancelSignals;

    public static Stream OpenStandardInput() => new ConsoleStream(0);
    public static Stream OpenStandardOutput() => new ConsoleStream(1);
    public static Stream OpenStandardError() => new ConsoleStream(2);
    public static Stream OpenStandardInput(int bufferSize) => OpenStandardInput();
    public static Stream OpenStandardOutput(int bufferSize) => OpenStandardOutput();
    public static Stream OpenStandardError(int bufferSize) => OpenStandardError();

    public static ConsoleColor ForegroundColor
    {
        get => _foreground ?? (ConsoleColor)(-1);
        set => SetColors(Checked(value), _background);
    }

    public static ConsoleColor BackgroundColor
    {
        get => _background ?? (ConsoleColor)(-1);
        set => SetColors(_foreground, Checked(value));
    }

    public static void ResetColor() => SetColors(null, null);

    private static ConsoleColor? Checked(ConsoleColor color) =>
        (int)color == -1 ? null : color is >= ConsoleColor.Black and <= ConsoleColor.White ? color
            : throw new ArgumentException(
            "The ConsoleColor enum value was not defined on that enum. Please use a defined color from the enum.");

    private static void SetColors(ConsoleColor? foreground, ConsoleColor? background)
    {
        (_foreground, _background) = (foreground, background);
        if (Environment.GetEnvironmentVariable("NO_COLOR") == null)
            Terminal.Send("\e[39;49m" + Terminal.Color(foreground, 30) + Terminal.Color(background, 40));
    }

    public static int WindowWidth
    {
        get => Terminal.Columns() is > 0 and var columns ? columns : 80;
        set => throw new PlatformNotSupportedException();
    }

    public static int WindowHeight
    {
        get => Terminal.Rows() is > 0 and var rows ? rows : 24;
        set => throw new PlatformNotSupportedException();
    }

    public static int BufferWidth { get => WindowWidth; set => throw new PlatformNotSupportedException(); }
    public static int BufferHeight { get => WindowHeight; set => throw new PlatformNotSupportedException(); }
    public static int WindowLeft { get => 0; set => throw new PlatformNotSupportedException(); }
    public static int WindowTop { get => 0; set => throw new PlatformNotSupportedException(); }
    public static int CursorSize { get => 100; set => throw new PlatformNotSupportedException(); }
    public static int LargestWindowWidth => WindowWidth;
    public static int LargestWindowHeight => WindowHeight;
    public static bool CapsLock => throw new PlatformNotSupportedException();
    public static bool NumberLock => throw new PlatformNotSupportedException();
    public static void SetWindowSize(int width, int height) => throw new PlatformNotSupportedException();
    public static void SetWindowPosition(int left, int top) => throw new PlatformNotSupportedException();
    public static void SetBufferSize(int width, int height) => throw new PlatformNotSupportedException();
    public static void Beep(int frequency, int duration) => throw new PlatformNotSupportedException();

    public static string Title
    {
        get => throw new PlatformNotSupportedException();
        set => Terminal.Send("\e]0;" + (value ?? throw new ArgumentNullException("value")) + "\a");
    }

    public static bool CursorVisible
    {
        get => throw new PlatformNotSupportedException();
        set => Terminal.Send(value ? "\e[?25h" : "\e[?25l");
    }

    public static int CursorLeft { get => GetCursorPosition().Left; set => SetCursorPosition(value, CursorTop); }
    public static int CursorTop { get => GetCursorPosition().Top; set => SetCursorPosition(CursorLeft, value); }

    public static (int Left, int Top) GetCursorPosition() =>
        IsInputRedirected || IsOutputRedirected ? (0, 0) : Terminal.AskPosition();

    public static void Beep() => Terminal.Send("\a");
    public static void Clear() => Terminal.Send("\e[3J\e[H\e[2J");

    public static void SetCursorPosition(int left, int top)
    {
        const string Range =
            "The value must be greater than or equal to zero and less than the console's buffer size in that "
            + "dimension.";
        if (left is < 0 or >= short.MaxValue) throw new ArgumentOutOfRangeException("left", left, Range);
        if (top is < 0 or >= short.MaxValue) throw new ArgumentOutOfRangeException("top", top, Range);
        Terminal.Send("\e[" + (top + 1) + ";" + (left + 1) + "H");
    }

    public static bool TreatControlCAsInput { get; set; }

    public static bool KeyAvailable => !IsInputRedirected ? Terminal.HasKey() : throw new InvalidOperationException(
        "Cannot see if a key has been pressed when either application does not have a console or when console input "
        + "has been redirected from a file. Try Console.In.Peek.");

    public static ConsoleKeyInfo ReadKey() => ReadKey(false);

    public static ConsoleKeyInfo ReadKey(bool intercept)
    {
        if (IsInputRedirected)
            Throw.InvalidOperation("Cannot read keys when either application does not have a console or when console "
                + "input has been redirected. Try Console.Read.");
        ConsoleKeyInfo key = Terminal.ReadKey();
        if (!intercept && key.KeyChar != '\0') Write(key.KeyChar);
        return key;
    }

    public static event ConsoleCancelEventHandler CancelKeyPress
    {
        add
        {
            _cancelHandlers += value;
            _cancelSignals ??= [PosixSignalRegistration.Create(PosixSignal.SIGINT, RaiseCancel),
                PosixSignalRegistration.Create(PosixSignal.SIGQUIT, RaiseCancel)];
        }
        remove => _cancelHandlers -= value;
    }

    private static void RaiseCancel(PosixSignalContext context)
    {
        var arguments = new ConsoleCancelEventArgs(context.Signal == PosixSignal.SIGINT ? ConsoleSpecialKey.ControlC
            : ConsoleSpecialKey.ControlBreak) { Cancel = context.Cancel };
        _cancelHandlers?.Invoke(null, arguments);
        context.Cancel = arguments.Cancel;
    }
}

/// <summary>Writes escape sequences, and makes keys of those that come back.</summary>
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

    /// <summary>Adds to what has been typed, waiting at most so many milliseconds, or for ever if that is -1.</summary>
    private static bool Receive(int milliseconds)
    {
        // Once the signal is listened for, Ctrl-C restores the terminal before it ends the program.
        if (_decoder == null) PosixSignalRegistration.Create(PosixSignal.SIGINT, _ => { });
        _decoder ??= Encoding.UTF8.GetDecoder();
        TakeKeys(Console.TreatControlCAsInput);
        if (!HasInput(milliseconds)) return false;
        Span<byte> bytes = new byte[8192];
        int count = StandardStreams.ReadBytes(bytes);
        _typed += count == 0 ? "\x04" : _decoder.Decode(bytes.Slice(0, count), false);
        return true;
    }

    internal static bool HasKey() => _typed != "" || Receive(0);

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
        return (new ConsoleKeyInfo(key == ConsoleKey.Tab ? '\t' : '\0', key, (held & 1) != 0, (held & 2) != 0,
            (held & 4) != 0), key == ConsoleKey.None ? 0 : last + 1);
    }

    private static ConsoleKeyInfo Plain(char typed, ConsoleModifiers held)
    {
        ConsoleKey key = typed switch
        {
            '\r' or '\n' => ConsoleKey.Enter, '\b' or '\x7F' => ConsoleKey.Backspace,
            '\t' or '\e' or ' ' or (>= '0' and <= '9') or (>= 'A' and <= 'Z') => (ConsoleKey)typed,
            >= 'a' and <= 'z' => ConsoleKey.A + (typed - 'a'), >= '\x01' and <= '\x1A' => ConsoleKey.A + (typed - 1),
            '*' => ConsoleKey.Multiply, '+' => ConsoleKey.Add, '-' => ConsoleKey.Subtract, '/' => ConsoleKey.Divide,
            ',' => ConsoleKey.OemComma, '.' => ConsoleKey.OemPeriod,
            _ => ConsoleKey.None,
        };
        return new ConsoleKeyInfo(typed, key, typed is >= 'A' and <= 'Z', held == ConsoleModifiers.Alt,
            typed < ' ' && key >= ConsoleKey.A);
    }

    [MethodImpl(InternalCall)] internal static extern int Columns();
    [MethodImpl(InternalCall)] internal static extern int Rows();
    [MethodImpl(InternalCall)] private static extern void TakeKeys(bool takesControlC);
    [MethodImpl(InternalCall)] private static extern bool HasInput(int milliseconds);
}
