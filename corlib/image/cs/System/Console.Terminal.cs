// The parts of the console that need a terminal.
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

    public static bool TreatControlCAsInput
    {
        get;
        set
        {
            field = value && !IsInputRedirected;
            if (!IsInputRedirected) Terminal.HasKey();
        }
    }

    public static bool KeyAvailable => !IsInputRedirected ? Terminal.HasKey() : throw new InvalidOperationException(
        "Cannot see if a key has been pressed when either application does not have a console or when console input "
        + "has been redirected from a file. Try Console.In.Peek.");

    public static ConsoleKeyInfo ReadKey() => ReadKey(false);

    public static ConsoleKeyInfo ReadKey(bool intercept)
    {
        if (IsInputRedirected)
            Throw.InvalidOperation("Cannot read keys when either application does not have a console or when console "
                + "input has been redirected. Try Console.Read.");
        // Keys may be left over, which this reader passes on to a later ReadLine.
        _in ??= new InputReader();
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
