namespace System.Text.RegularExpressions;

[HomeAssembly("System.Text.RegularExpressions")]
public class Capture
{
    internal readonly string Text;

    internal Capture(string text, int index, int length)
    {
        Text = text;
        Index = index;
        Length = length;
    }

    public int Index { get; }
    public int Length { get; }
    public string Value => Text.Substring(Index, Length);
    public ReadOnlySpan<char> ValueSpan => Text.AsSpan(Index, Length);

    public override string ToString() => Value;
}

/// <summary>
/// A group stands for the last of its captures, which are the pairs of index and length from <c>start</c> to <c>end</c>
/// in a table.
/// </summary>
[HomeAssembly("System.Text.RegularExpressions")]
public class Group : Capture
{
    internal static readonly Group Missing = new Group("", "", null, 0, 0);

    private protected readonly int[] Table;
    private readonly int _start, _end;
    private CaptureCollection _captures;

    internal Group(string text, string name, int[] table, int start, int end)
        : base(text, end > start ? table[end - 2] : 0, end > start ? table[end - 1] : 0)
    {
        Name = name;
        Table = table;
        _start = start;
        _end = end;
    }

    public string Name { get; }
    public bool Success => _end > _start;

    public CaptureCollection Captures
    {
        get
        {
            if (_captures != null) return _captures;
            var captures = new Capture[(_end - _start) / 2];
            for (int i = 0, at = _start; at < _end; at += 2)
                captures[i++] = at + 2 == _end ? this : new Capture(Text, Table[at], Table[at + 1]);
            return _captures = new CaptureCollection(captures);
        }
    }

    public static Group Synchronized(Group inner) => inner ?? throw new ArgumentNullException("inner");
}

/// <summary>
/// A match is its own group 0. Its table begins with where each group's captures start in it, and where the last one's
/// end.
/// </summary>
[HomeAssembly("System.Text.RegularExpressions")]
public class Match : Group
{
    internal readonly Regex Regex;

    /// <summary>The part of the text that is being searched.</summary>
    private readonly int _beginning, _extent;
    private GroupCollection _groups;

    internal Match(Regex regex, string text, int beginning, int extent, int[] table)
        : base(text, "0", table, table[0], table[1])
    {
        Regex = regex;
        _beginning = beginning;
        _extent = extent;
    }

    public static Match Empty { get; } = new Match(null, "", 0, 0, [2, 2]);
    public virtual GroupCollection Groups => _groups ??= new GroupCollection(this);
    internal int GroupCount => Table[0] - 1;

    public Match NextMatch() => Regex?.Find(Text, _beginning, _extent, new Cursor(Index - _beginning, Length)) ?? this;

    public virtual string Result(string replacement)
    {
        Throw.IfNull(replacement);
        if (Regex == null) throw new NotSupportedException("Result cannot be called on a failed Match.");
        return new Substitution(Regex.Engine, replacement).Apply(this);
    }

    public static Match Synchronized(Match inner) => inner ?? throw new ArgumentNullException("inner");

    internal Group GroupAt(int slot) =>
        slot == 0 ? this : new Group(Text, Regex.Engine.Names[slot], Table, Table[slot], Table[slot + 1]);
}
