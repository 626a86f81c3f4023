using System.Runtime.ExceptionServices;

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

    public event EventHandler<FirstChanceExceptionEventArgs> FirstChanceException
    {
        add
        {
            FirstChance += value;
            VmHelpers.ThrowHook = thrown => FirstChance?.Invoke(this, new FirstChanceExceptionEventArgs(thrown));
            AnnounceThrows();
        }
        remove => FirstChance -= value;
    }

    private event EventHandler<FirstChanceExceptionEventArgs> FirstChance;

    [MethodImpl(InternalCall)] private static extern void AnnounceThrows();

    public Assembly[] GetAssemblies() => new[] { typeof(object).Assembly, Assembly.GetEntryAssembly() };
}

public static class AppContext
{
    private static readonly Dictionary<string, object> Data = new();
    private static readonly Dictionary<string, bool> Switches = new();

    public static object GetData(string name)
    {
        Throw.IfNull(name);
        lock (Data) return Data.GetValueOrDefault(name);
    }

    public static void SetData(string name, object data)
    {
        Throw.IfNull(name);
        lock (Data) Data[name] = data;
    }

    public static void SetSwitch(string switchName, bool isEnabled)
    {
        ArgumentException.ThrowIfNullOrEmpty(switchName);
        lock (Switches) Switches[switchName] = isEnabled;
    }

    /// <summary>A switch that was never set may still be there as data, in the form of text.</summary>
    public static bool TryGetSwitch(string switchName, out bool isEnabled)
    {
        ArgumentException.ThrowIfNullOrEmpty(switchName);
        lock (Switches)
            return Switches.TryGetValue(switchName, out isEnabled)
                || bool.TryParse(GetData(switchName) as string, out isEnabled);
    }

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
