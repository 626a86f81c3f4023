using System.Runtime.Serialization;

namespace System;

public class Exception : ISerializable
{
    // The VM sets these two by name. The trace is its own record of frames, which it renews at each throw.
    internal string _message;
    internal long[] _trace;

    /// <summary>The text of earlier throws, kept by ExceptionDispatchInfo.</summary>
    private string _earlierTrace;
    private string _source;
    private IDictionary _data;

    public Exception() { }
    public Exception(string message) { _message = message; }
    protected Exception(SerializationInfo info, StreamingContext context) : this(info.GetString("Message")) { }

    public Exception(string message, Exception innerException)
    {
        _message = message;
        InnerException = innerException;
    }

    public virtual string Message => _message ?? "Exception of type '" + GetType() + "' was thrown.";
    public Exception InnerException { get; }
    public int HResult { get; set; } = unchecked((int)0x80131500);
    public virtual string HelpLink { get; set; }

    public virtual string Source
    {
        get => _source ??= TargetSite?.DeclaringType.Assembly.GetName().Name;
        set => _source = value;
    }

    public virtual IDictionary Data => _data ??= new Collections.Specialized.ListDictionary();
    public virtual string StackTrace => _trace == null ? _earlierTrace : _earlierTrace + FormatTrace(_trace);

    public MethodBase TargetSite => new Diagnostics.StackTrace(this).GetFrame(0)?.GetMethod();

    public virtual void GetObjectData(SerializationInfo info, StreamingContext context) =>
        info.AddValue("Message", _message);

    public new Type GetType() => base.GetType();

    public virtual Exception GetBaseException()
    {
        Exception root = this;
        while (root.InnerException != null) root = root.InnerException;
        return root;
    }

    public override string ToString()
    {
        string text = GetType().ToString(), message = Message, trace = StackTrace;
        if (!string.IsNullOrEmpty(message)) text += ": " + message;
        if (InnerException != null)
            text += "\n ---> " + InnerException.ToString() + "\n   --- End of inner exception stack trace ---";
        return trace == null ? text : text + "\n" + trace;
    }

    /// <summary>Arranges that the next throw's trace follows an earlier one's.</summary>
    internal void ContinueTrace(string earlierText, long[] earlierFrames)
    {
        if (earlierFrames == null) return;
        _earlierTrace = earlierText + FormatEarlierTrace(earlierFrames);
    }

    internal string EarlierTrace => _earlierTrace;

    [MethodImpl(InternalCall)] internal static extern string FormatTrace(long[] trace);
    [MethodImpl(InternalCall)] private static extern string FormatEarlierTrace(long[] trace);
}
