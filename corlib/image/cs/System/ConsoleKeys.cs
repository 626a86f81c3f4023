namespace System;

[HomeAssembly("System.Console")]
public enum ConsoleColor { Black, DarkBlue, DarkGreen, DarkCyan, DarkRed, DarkMagenta, DarkYellow, Gray, DarkGray, Blue,
    Green, Cyan, Red, Magenta, Yellow, White }

[HomeAssembly("System.Console"), Flags] public enum ConsoleModifiers { None = 0, Alt = 1, Shift = 2, Control = 4 }
[HomeAssembly("System.Console")] public enum ConsoleSpecialKey { ControlC, ControlBreak }

[HomeAssembly("System.Console")]
public delegate void ConsoleCancelEventHandler(object sender, ConsoleCancelEventArgs e);

[HomeAssembly("System.Console")]
public enum ConsoleKey
{
    None = 0, Backspace = 8, Tab, Clear = 12, Enter, Pause = 19, Escape = 27, Spacebar = 32, PageUp, PageDown, End,
        Home,
    LeftArrow, UpArrow, RightArrow, DownArrow, Select, Print, Execute, PrintScreen, Insert, Delete, Help,
    D0, D1, D2, D3, D4, D5, D6, D7, D8, D9, A = 65, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R, S, T, U, V, W, X,
        Y, Z,
    LeftWindows, RightWindows, Applications, Sleep = 95, NumPad0, NumPad1, NumPad2, NumPad3, NumPad4, NumPad5, NumPad6,
        NumPad7, NumPad8, NumPad9,
    Multiply, Add, Separator, Subtract, Decimal, Divide, F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11, F12,
    F13, F14, F15, F16, F17, F18, F19, F20, F21, F22, F23, F24,
    BrowserBack = 166, BrowserForward, BrowserRefresh, BrowserStop, BrowserSearch, BrowserFavorites, BrowserHome,
        VolumeMute, VolumeDown, VolumeUp,
    MediaNext, MediaPrevious, MediaStop, MediaPlay, LaunchMail, LaunchMediaSelect, LaunchApp1, LaunchApp2,
    Oem1 = 186, OemPlus, OemComma, OemMinus, OemPeriod, Oem2, Oem3, Oem4 = 219, Oem5, Oem6, Oem7, Oem8, Oem102 = 226,
        Process = 229, Packet = 231,
    Attention = 246, CrSel, ExSel, EraseEndOfFile, Play, Zoom, NoName, Pa1, OemClear,
}

[HomeAssembly("System.Console")]
public readonly struct ConsoleKeyInfo(char keyChar, ConsoleKey key, bool shift, bool alt, bool control)
    : IEquatable<ConsoleKeyInfo>
{
    public char KeyChar { get; } = keyChar;
    public ConsoleKey Key { get; } = key;

    public ConsoleModifiers Modifiers { get; } =
        (shift ? ConsoleModifiers.Shift : 0) | (alt ? ConsoleModifiers.Alt : 0)
        | (control ? ConsoleModifiers.Control : 0);

    public static bool operator ==(ConsoleKeyInfo a, ConsoleKeyInfo b) => a.Equals(b);
    public static bool operator !=(ConsoleKeyInfo a, ConsoleKeyInfo b) => !a.Equals(b);
    public bool Equals(ConsoleKeyInfo obj) => KeyChar == obj.KeyChar && Key == obj.Key && Modifiers == obj.Modifiers;
    public override bool Equals(object value) => value is ConsoleKeyInfo other && Equals(other);
    public override int GetHashCode() => KeyChar | (int)Key << 16 | (int)Modifiers << 24;
}

[HomeAssembly("System.Console")]
public sealed class ConsoleCancelEventArgs : EventArgs
{
    internal ConsoleCancelEventArgs(ConsoleSpecialKey key) { SpecialKey = key; }

    public bool Cancel { get; set; }
    public ConsoleSpecialKey SpecialKey { get; }
}
