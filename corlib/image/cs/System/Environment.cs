namespace System;

public static partial class Environment
{
    public static string NewLine => "\n";
    public static bool Is64BitProcess => true;
    public static bool Is64BitOperatingSystem => true;
    public static bool HasShutdownStarted => false;
    public static bool UserInteractive => true;
    public static Version Version => new Version(10, 0, 0);
    public static int TickCount => (int)TickCount64;
    public static long TickCount64 => Clock.Nanoseconds() / 1_000_000;
    public static string CommandLine => string.Join(' ', GetCommandLineArgs());
    public static string UserName => Host.User();
    public static string StackTrace => Exception.FormatTrace(CaptureTrace());

    public static extern int ExitCode { [MethodImpl(InternalCall)] get; [MethodImpl(InternalCall)] set; }
    public static extern int ProcessorCount { [MethodImpl(InternalCall)] get; }
    public static extern int ProcessId { [MethodImpl(InternalCall)] get; }

    [MethodImpl(InternalCall)] public static extern string[] GetCommandLineArgs();
    [MethodImpl(InternalCall), DoesNotReturn] public static extern void Exit(int exitCode);

    [DoesNotReturn] public static void FailFast(string message) => FailFast(message, null);

    [DoesNotReturn]
    public static void FailFast(string message, Exception exception) =>
        Abort("Process terminated. " + message + "\n" + (exception == null ? StackTrace : exception.ToString()) + "\n");

    /// <summary>
    /// Every iterator asks for this, so it is kept apart from the Thread class. A started thread is given its own.
    /// </summary>
    [ThreadStatic] internal static int ThreadId;
    private static int _lastThreadId;

    public static int CurrentManagedThreadId => ThreadId != 0 ? ThreadId : ThreadId = NewThreadId();

    internal static int NewThreadId() => Interlocked.Increment(ref _lastThreadId);

    private static Dictionary<string, string> _variables;

    /// <summary>
    /// As on .NET, a change is seen by this process's managed code and by its children, not by native code.
    /// </summary>
    private static Dictionary<string, string> Variables
    {
        get
        {
            if (_variables != null) return _variables;
            var variables = new Dictionary<string, string>();
            string[] namesAndValues = ReadVariables();
            for (int i = 0; i < namesAndValues.Length; i += 2) variables[namesAndValues[i]] = namesAndValues[i + 1];
            return Interlocked.CompareExchange(ref _variables, variables, null) ?? variables;
        }
    }

    public static string GetEnvironmentVariable(string variable)
    {
        Throw.IfNull(variable);
        lock (Variables) return Variables.GetValueOrDefault(variable);
    }

    public static IDictionary GetEnvironmentVariables()
    {
        lock (Variables) return new Hashtable(Variables);
    }

    public static void SetEnvironmentVariable(string variable, string value)
    {
        ArgumentException.ThrowIfNullOrEmpty(variable);
        if (variable.Contains('='))
            Throw.Argument("Environment variable name cannot contain equal character.", "variable");
        lock (Variables)
        {
            if (value == null) Variables.Remove(variable);
            else Variables[variable] = value;
        }
    }

    [MethodImpl(InternalCall)] private static extern string[] ReadVariables();
    [MethodImpl(InternalCall)] internal static extern long[] CaptureTrace();
    [MethodImpl(InternalCall)] private static extern void Abort(string message);
}

internal static class Clock
{
    /// <summary>Since the machine started. It never runs backwards.</summary>
    [MethodImpl(InternalCall)] internal static extern long Nanoseconds();

    /// <summary>In ticks of 100 ns since 1970 began, in UTC.</summary>
    [MethodImpl(InternalCall)] internal static extern long UnixTicks();
}
