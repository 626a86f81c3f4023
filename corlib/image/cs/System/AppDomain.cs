namespace System;

public delegate void UnhandledExceptionEventHandler(object sender, UnhandledExceptionEventArgs e);

public class UnhandledExceptionEventArgs : EventArgs
{
    public UnhandledExceptionEventArgs(object exception, bool isTerminating)
    {
        ExceptionObject = exception;
        IsTerminating = isTerminating;
    }

    public object ExceptionObject { get; }
    public bool IsTerminating { get; }
}

public sealed class AppDomain : MarshalByRefObject
{
    private AppDomain()
    {
        VmHelpers.ExitHook = () => ProcessExit?.Invoke(this, EventArgs.Empty);
        VmHelpers.UnhandledExceptionHook = thrown =>
            UnhandledException?.Invoke(this, new UnhandledExceptionEventArgs(thrown, true));
    }

    public static AppDomain CurrentDomain { get; } = new AppDomain();
    public string FriendlyName => Assembly.GetEntryAssembly().GetName().Name;
    public string BaseDirectory => AppContext.BaseDirectory;
    public int Id => 1;

    public event EventHandler ProcessExit;
    public event UnhandledExceptionEventHandler UnhandledException;

    public Assembly[] GetAssemblies() => new[] { typeof(object).Assembly, Assembly.GetEntryAssembly() };
}

public static class AppContext
{
    /// <summary>The folder that holds the program, with a separator at its end.</summary>
    public static string BaseDirectory
    {
        get
        {
            string program = Environment.GetCommandLineArgs()[0];
            return program.Contains('/') ? program.Substring(0, program.LastIndexOf('/') + 1) : "./";
        }
    }
}
