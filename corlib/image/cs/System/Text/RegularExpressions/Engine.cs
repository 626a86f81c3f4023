namespace System.Text.RegularExpressions;

/// <summary>A compiled pattern, which lives on the native side.</summary>
internal sealed class Engine
{
    private const int TimedOut = -2, OutOfMemory = -3;
    private nint _compiled;

    /// <summary>The groups, in order of number. A group's position here is called its slot.</summary>
    internal readonly int[] Numbers;
    internal readonly string[] Names;

    internal Engine(string pattern, RegexOptions options)
    {
        _compiled = Compile(pattern, options, out RegexParseError error, out int offset, out string message);
        if (_compiled == 0) throw new RegexParseException(pattern, error, offset, message);
        if ((options & RegexOptions.NonBacktracking) != 0 && BacktrackingConstruct(_compiled) is string construct)
            throw new NotSupportedException(
                "RegexOptions.NonBacktracking is not supported in conjunction with expressions containing: '"
                + construct + "'.");
        Numbers = GroupNumbers(_compiled);
        Names = GroupNames(_compiled);
    }

    ~Engine()
    {
        if (_compiled != 0) Free(_compiled);
        _compiled = 0;
    }

    internal int SlotOf(int number) =>
        (uint)number < (uint)Numbers.Length && Numbers[number] == number ? number : Array.IndexOf(Numbers, number);

    internal int SlotOf(string name) => Array.IndexOf(Names, name);

    /// <summary>
    /// Moves the cursor to the next match. After an empty one, the search goes on one character further.
    /// </summary>
    internal bool Advance(Regex regex, ReadOnlySpan<char> text, ref Cursor cursor)
    {
        ObjectDisposedException.ThrowIf(_compiled == 0, regex);
        int origin = regex.RightToLeft || cursor.Length < 0 ? cursor.Index : cursor.Index + cursor.Length;
        int start = cursor.Length != 0 ? origin : regex.RightToLeft ? origin - 1 : origin + 1;
        int index = Locate(_compiled, text, origin, start, regex.Milliseconds, out int length);
        GC.KeepAlive(this);
        if (index == OutOfMemory) throw new OutOfMemoryException();
        if (index == TimedOut)
            throw new RegexMatchTimeoutException(text.ToString(), regex.ToString(), regex.MatchTimeout);
        if (index >= 0) cursor = new Cursor(index, length);
        return index >= 0;
    }

    internal static string Unescape(string text) =>
        Unescape(text, out RegexParseError error, out int offset, out string message)
            ?? throw new RegexParseException(text, error, offset, message);

    /// <summary>
    /// The captures of the match that this thread has just found; see <see cref="Match"/> for the layout.
    /// </summary>
    [MethodImpl(InternalCall)] internal static extern int[] LastCaptures(int textOffset);

    [MethodImpl(InternalCall)]
    private static extern nint Compile(string pattern, RegexOptions options, out RegexParseError error, out int offset,
        out string message);

    [MethodImpl(InternalCall)]
    private static extern string Unescape(string text, out RegexParseError error, out int offset, out string message);

    [MethodImpl(InternalCall)] private static extern void Free(nint compiled);
    [MethodImpl(InternalCall)] private static extern int[] GroupNumbers(nint compiled);
    [MethodImpl(InternalCall)] private static extern string[] GroupNames(nint compiled);
    [MethodImpl(InternalCall)] private static extern string BacktrackingConstruct(nint compiled);

    [MethodImpl(InternalCall)]
    private static extern int Locate(nint compiled, ReadOnlySpan<char> text, int origin, int start, int milliseconds,
        out int length);
}

/// <summary>The latest match of a search; or, with a negative length, the place where the search is to begin.</summary>
internal readonly struct Cursor(int index, int length = -1)
{
    internal readonly int Index = index, Length = length;
}
