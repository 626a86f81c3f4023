namespace System.Runtime.ExceptionServices;

/// <summary>
/// An exception with the trace that it had when it was captured, so that it can be thrown again elsewhere.
/// </summary>
public sealed class ExceptionDispatchInfo
{
    private readonly string _earlierText;
    private readonly long[] _frames;

    private ExceptionDispatchInfo(Exception source)
    {
        SourceException = source;
        _earlierText = source.EarlierTrace;
        _frames = source._trace;
    }

    public Exception SourceException { get; }

    public static ExceptionDispatchInfo Capture(Exception source) =>
        new ExceptionDispatchInfo(source ?? throw new ArgumentNullException("source"));

    [DoesNotReturn, Diagnostics.StackTraceHidden]
    public static void Throw(Exception source) => Capture(source).Throw();

    [DoesNotReturn, Diagnostics.StackTraceHidden]
    public void Throw()
    {
        SourceException.ContinueTrace(_earlierText, _frames);
        throw SourceException;
    }
}

public class FirstChanceExceptionEventArgs(Exception exception) : EventArgs
{
    public Exception Exception { get; } = exception;
}
