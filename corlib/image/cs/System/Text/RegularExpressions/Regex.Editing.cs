// Replacing and splitting, and the enumerators that allocate nothing.
namespace System.Text.RegularExpressions;

public partial class Regex
{
    private const string CountTooSmall = "Count cannot be less than -1.";

    public string Replace(string input, string replacement, int count, int startat)
    {
        Throw.IfNull(input);
        Throw.IfNull(replacement);
        var substitution = replacement.Contains('$') ? new Substitution(Engine, replacement) : null;
        return Replace(input, substitution == null ? null : substitution.Apply, replacement, count, startat);
    }

    public string Replace(string input, MatchEvaluator evaluator, int count, int startat)
    {
        Throw.IfNull(input);
        Throw.IfNull(evaluator);
        return Replace(input, evaluator, null, count, startat);
    }

    /// <summary>Without an evaluator, every match is replaced by <c>fixedText</c> and needs no object.</summary>
    private string Replace(string input, MatchEvaluator evaluator, string fixedText, int count, int startat)
    {
        if (count < -1) Throw.OutOfRange("count", CountTooSmall);
        var pieces = new Pieces(input, RightToLeft);
        for (Cursor cursor = At(input, startat); count-- != 0 && Engine.Advance(this, input, ref cursor);)
        {
            pieces.CutOut(cursor);
            pieces.Add(evaluator == null ? fixedText
                : evaluator(new Match(this, input, 0, input.Length, Engine.LastCaptures(0))));
        }
        return string.Concat(pieces.Finish());
    }

    public string[] Split(string input) => Split(input, 0);
    public string[] Split(string input, int count) => Split(input, count, StartOf(input));

    /// <summary>What the separator's groups capture goes into the result too.</summary>
    public string[] Split(string input, int count, int startat)
    {
        Throw.IfNull(input);
        if (count < 0) Throw.OutOfRange("count", CountTooSmall);
        var pieces = new Pieces(input, RightToLeft);
        for (Cursor cursor = At(input, startat); count-- != 1 && Engine.Advance(this, input, ref cursor);)
        {
            pieces.CutOut(cursor);
            if (Engine.Numbers.Length == 1) continue;
            var separator = new Match(this, input, 0, input.Length, Engine.LastCaptures(0));
            for (int slot = 1; slot < Engine.Numbers.Length; slot++)
                if (separator.GroupAt(slot) is { Success: true } group) pieces.Add(group.Value);
        }
        return pieces.Finish();
    }

    public ValueSplitEnumerator EnumerateSplits(ReadOnlySpan<char> input) => EnumerateSplits(input, 0);

    public ValueSplitEnumerator EnumerateSplits(ReadOnlySpan<char> input, int count) =>
        EnumerateSplits(input, count, StartOf(input));

    public ValueSplitEnumerator EnumerateSplits(ReadOnlySpan<char> input, int count, int startat)
    {
        Throw.IfNegative(count);
        return new ValueSplitEnumerator(this, input, At(input, startat), count);
    }

    /// <summary>
    /// The text between matches, and whatever is put in their place, gathered in the order of the search.
    /// </summary>
    private struct Pieces(string input, bool isRightToLeft)
    {
        private readonly List<string> _pieces = new List<string>();
        private int _start, _end = input.Length;

        internal void Add(string piece) => _pieces.Add(piece);

        internal void CutOut(Cursor match)
        {
            int after = match.Index + match.Length;
            Add(isRightToLeft ? input.Substring(after, _end - after) : input.Substring(_start, match.Index - _start));
            if (isRightToLeft) _end = match.Index; else _start = after;
        }

        internal string[] Finish()
        {
            Add(input.Substring(_start, _end - _start));
            if (isRightToLeft) _pieces.Reverse();
            return _pieces.ToArray();
        }
    }

    public ref struct ValueMatchEnumerator : IEnumerator<ValueMatch>
    {
        private readonly Regex _regex;
        private readonly ReadOnlySpan<char> _input;
        private Cursor _cursor;

        internal ValueMatchEnumerator(Regex regex, ReadOnlySpan<char> input, Cursor cursor)
        {
            _regex = regex;
            _input = input;
            _cursor = cursor;
        }

        public readonly ValueMatch Current => new ValueMatch(_cursor);
        public readonly ValueMatchEnumerator GetEnumerator() => this;
        public bool MoveNext() => _regex.Engine.Advance(_regex, _input, ref _cursor);

        object IEnumerator.Current => throw new NotSupportedException();
        void IEnumerator.Reset() => throw new NotSupportedException();
        void IDisposable.Dispose() { }
    }

    public ref struct ValueSplitEnumerator : IEnumerator<Range>
    {
        private ValueMatchEnumerator _separators;
        private readonly bool _isRightToLeft;
        private int _start, _end, _remaining;

        internal ValueSplitEnumerator(Regex regex, ReadOnlySpan<char> input, Cursor cursor, int count)
        {
            _separators = new ValueMatchEnumerator(regex, input, cursor);
            _isRightToLeft = regex.RightToLeft;
            _end = input.Length;
            _remaining = count == 0 ? int.MaxValue : count;
        }

        public Range Current { readonly get; private set; }
        public readonly ValueSplitEnumerator GetEnumerator() => this;

        object IEnumerator.Current => Current;
        void IEnumerator.Reset() => throw new NotSupportedException();
        void IDisposable.Dispose() { }

        public bool MoveNext()
        {
            if (_remaining == 0) return false;
            if (--_remaining == 0 || !_separators.MoveNext())
            {
                (Current, _remaining) = (_start.._end, 0);
                return true;
            }
            int before = _separators.Current.Index, after = before + _separators.Current.Length;
            Current = _isRightToLeft ? after.._end : _start..before;
            if (_isRightToLeft) _end = before; else _start = after;
            return true;
        }
    }
}

[HomeAssembly("System.Text.RegularExpressions")]
public readonly ref struct ValueMatch
{
    private readonly Cursor _cursor;

    internal ValueMatch(Cursor cursor) { _cursor = cursor; }

    public int Index => _cursor.Index;
    public int Length => _cursor.Length;
}

/// <summary>A replacement pattern such as <c>[$1]</c>. A <c>$</c> that refers to nothing stands for itself.</summary>
internal sealed class Substitution
{
    private const int Before = -1, After = -2, Input = -3;

    /// <summary>
    /// Plain text comes first and last, and between each two references. A reference is a slot, or one of the above.
    /// </summary>
    private readonly List<string> _texts = new List<string>();
    private readonly List<int> _references = new List<int>();

    internal Substitution(Engine engine, string pattern)
    {
        var text = new StringBuilder();
        for (int at = 0; at < pattern.Length;)
        {
            char c = pattern[at++];
            if (c == '$' && at < pattern.Length && ReadReference(engine, pattern, ref at) is int reference)
            {
                _texts.Add(text.ToString());
                _references.Add(reference);
                text.Clear();
                continue;
            }
            if (c == '$' && at < pattern.Length && pattern[at] == '$') at++;
            text.Append(c);
        }
        _texts.Add(text.ToString());
    }

    internal string Apply(Match match)
    {
        var result = new StringBuilder(_texts[0]);
        for (int i = 0; i < _references.Count; i++)
        {
            result.Append(_references[i] switch
            {
                Before => match.Text.AsSpan(0, match.Index),
                After => match.Text.AsSpan(match.Index + match.Length),
                Input => match.Text.AsSpan(),
                int slot => match.GroupAt(slot).ValueSpan,
            });
            result.Append(_texts[i + 1]);
        }
        return result.ToString();
    }

    private static int? ReadReference(Engine engine, string pattern, ref int at)
    {
        int? special = pattern[at] switch { '&' =>
            0, '`' => Before, '\'' => After, '_' => Input, '+' => engine.Numbers.Length - 1, _ => null };
        if (special != null)
        {
            at++;
            return special;
        }
        bool isBraced = pattern[at] == '{';
        int start = isBraced ? at + 1 : at, end = start;
        long number = 0;
        while (end < pattern.Length && char.IsAsciiDigit(pattern[end]))
        {
            number = number * 10 + (pattern[end++] - '0');
            if (number > int.MaxValue)
                throw new RegexParseException(pattern, RegexParseError.QuantifierOrCaptureGroupOutOfRange, end,
                    "Quantifier and capture group numbers must be less than or equal to Int32.MaxValue.");
        }
        int slot = end > start ? engine.SlotOf((int)number) : -1;
        if (isBraced)
        {
            int close = pattern.IndexOf('}', start);
            if (close != end || end == start)
                slot = close < 0 ? -1 : engine.SlotOf(pattern.Substring(start, close - start));
            end = close + 1;
        }
        if (slot < 0) return null;
        at = end;
        return slot;
    }
}
