namespace System.Text;

[HomeAssembly("System.Memory")]
public ref struct SpanLineEnumerator : IEnumerator<ReadOnlySpan<char>>
{
    private ReadOnlySpan<char> _rest, _current;
    private bool _hasMore;

    internal SpanLineEnumerator(ReadOnlySpan<char> text)
    {
        _rest = text;
        _hasMore = true;
    }

    public ReadOnlySpan<char> Current => _current;
    object IEnumerator.Current => throw new NotSupportedException();
    void IEnumerator.Reset() => throw new NotSupportedException();
    void IDisposable.Dispose() { }
    public SpanLineEnumerator GetEnumerator() => this;

    public bool MoveNext()
    {
        if (!_hasMore) return false;
        int end = Spans.IndexOfAny<char>(_rest, "\r\n\f\u0085\u2028\u2029", true);
        _hasMore = end >= 0;
        _current = _hasMore ? _rest.Slice(0, end) : _rest;
        if (_hasMore) _rest = _rest.Slice(end + (_rest.Slice(end).StartsWith("\r\n".AsSpan()) ? 2 : 1));
        return true;
    }
}
