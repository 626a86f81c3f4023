namespace System.Diagnostics;

[HomeAssembly("System.Diagnostics.StackTrace")]
public class StackTrace
{
    private readonly StackFrame[] _frames;

    [MethodImpl(NoInlining)] public StackTrace() : this(0, false) { }
    [MethodImpl(NoInlining)] public StackTrace(bool fNeedFileInfo) : this(0, fNeedFileInfo) { }
    [MethodImpl(NoInlining)] public StackTrace(int skipFrames) : this(skipFrames, false) { }

    [MethodImpl(NoInlining)]
    public StackTrace(int skipFrames, bool fNeedFileInfo)
        : this(Environment.CaptureTrace(), skipFrames, fNeedFileInfo) { }

    public StackTrace(Exception e) : this(e, 0, false) { }
    public StackTrace(Exception e, bool fNeedFileInfo) : this(e, 0, fNeedFileInfo) { }
    public StackTrace(Exception e, int skipFrames) : this(e, skipFrames, false) { }

    public StackTrace(Exception e, int skipFrames, bool fNeedFileInfo)
        : this(e._trace ?? Array.Empty<long>(), skipFrames, fNeedFileInfo) { }

    public StackTrace(StackFrame frame) { _frames = new[] { frame }; }
    public StackTrace(IEnumerable<StackFrame> frames) { _frames = [.. frames]; }

    private StackTrace(long[] trace, int skipFrames, bool withSource)
    {
        Throw.IfNegative(skipFrames);
        var frames = new List<StackFrame>();
        long[] methodsAndOffsets = FramesOf(trace);
        for (int i = 0; i < methodsAndOffsets.Length; i += 2)
        {
            MethodBase method = MethodBase.Of((IntPtr)methodsAndOffsets[i]);
            bool isOwn = frames.Count == 0 && (method.DeclaringType == typeof(StackTrace)
                || method.DeclaringType == typeof(StackFrame));
            if (!isOwn) frames.Add(new StackFrame(method, (int)methodsAndOffsets[i + 1], withSource));
        }
        _frames = frames.Items.Slice(Math.Min(skipFrames, frames.Count)).ToArray();
    }

    public virtual int FrameCount => _frames.Length;

    public virtual StackFrame GetFrame(int index) => (uint)index < (uint)_frames.Length ? _frames[index] : null;
    public virtual StackFrame[] GetFrames() => (StackFrame[])_frames.Clone();
    public override string ToString() =>
        string.Concat(Array.ConvertAll(_frames, frame => frame.IsHidden ? "" : frame.AsLine() + "\n"));

    [MethodImpl(InternalCall)] private static extern long[] FramesOf(long[] trace);
}

[HomeAssembly("System.Diagnostics.StackTrace")]
public class StackFrame
{
    public const int OFFSET_UNKNOWN = -1;

    private readonly MethodBase _method;
    private readonly int _offset = OFFSET_UNKNOWN, _line, _column;
    private readonly string _file;

    [MethodImpl(NoInlining)] public StackFrame() : this(0, false) { }
    [MethodImpl(NoInlining)] public StackFrame(bool needFileInfo) : this(0, needFileInfo) { }
    [MethodImpl(NoInlining)] public StackFrame(int skipFrames) : this(skipFrames, false) { }
    [MethodImpl(NoInlining)] public StackFrame(string fileName, int lineNumber) : this(fileName, lineNumber, 0) { }

    [MethodImpl(NoInlining)]
    public StackFrame(string fileName, int lineNumber, int colNumber) : this(0, false) =>
        (_file, _line, _column) = (fileName, lineNumber, colNumber);

    [MethodImpl(NoInlining)]
    public StackFrame(int skipFrames, bool needFileInfo)
    {
        if (new StackTrace(skipFrames, needFileInfo).GetFrame(0) is StackFrame frame)
            (_method, _offset, _file, _line) = (frame._method, frame._offset, frame._file, frame._line);
    }

    internal StackFrame(MethodBase method, int offset, bool withSource)
    {
        (_method, _offset) = (method, offset);
        if (withSource) _file = SourceOf(method.MethodHandle.Value, offset, out _line);
    }

    public virtual MethodBase GetMethod() => _method;
    public virtual int GetILOffset() => _offset;
    public virtual string GetFileName() => _file;
    public virtual int GetFileLineNumber() => _line;

    public override string ToString() =>
        _method?.Name + " at offset " + _offset + " in file:line:column " + (_file ?? "<filename unknown>") + ":"
            + _line + ":" + _column + "\n";

    internal bool IsHidden => IsHiddenInText(_method.MethodHandle.Value);

    internal string AsLine() =>
        "   at " + _method.DeclaringType.ToString().Split('[')[0].Replace('+', '.') + "." + _method.Name
        + "(" + string.Join(", ", Array.ConvertAll(_method.GetParameters(), each =>
        each.ParameterType.Name + " " + each.Name)) + ")"
        + (_file == null ? "" : " in " + _file + ":line " + _line);

    [MethodImpl(InternalCall)] private static extern bool IsHiddenInText(IntPtr method);
    [MethodImpl(InternalCall)] private static extern string SourceOf(IntPtr method, int offset, out int line);
}
