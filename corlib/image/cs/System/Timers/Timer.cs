using System.ComponentModel;

namespace System.Timers;

[HomeAssembly("System.ComponentModel.TypeConverter")]
public delegate void ElapsedEventHandler(object sender, ElapsedEventArgs e);

[HomeAssembly("System.ComponentModel.TypeConverter")]
public sealed class ElapsedEventArgs(DateTime signalTime) : EventArgs
{
    public DateTime SignalTime => signalTime;
}

/// <summary>A timer with an event. Whatever a handler throws is swallowed, as on .NET.</summary>
[HomeAssembly("System.ComponentModel.TypeConverter")]
public class Timer : Component
{
    private readonly Alarm _alarm;
    private double _interval = 100;
    private bool _isEnabled, _repeats = true, _isDisposed;

    public Timer() { _alarm = new Alarm(ThreadPool.InCurrentContext(Ring)); }
    public Timer(TimeSpan interval) : this(interval.TotalMilliseconds) { }

    public Timer(double interval) : this()
    {
        if (Math.Ceiling(interval) is not (> 0 and <= int.MaxValue))
            Throw.Argument($"Invalid value '{interval}' for parameter 'interval'.");
        _interval = Math.Ceiling(interval);
    }

    public event ElapsedEventHandler Elapsed;

    public bool AutoReset { get => _repeats; set => Change(ref _repeats, value); }

    public bool Enabled
    {
        get => _isEnabled;
        set => Change(ref _isEnabled, value && _isDisposed ? throw new ObjectDisposedException("Timer") : value);
    }

    public double Interval
    {
        get => _interval;
        set
        {
            if (value <= 0)
                Throw.Argument($"'{value}' is not a valid value for 'Interval'. 'Interval' must be greater than 0.");
            _interval = value;
            Restart();
        }
    }

    public void Start() => Enabled = true;
    public void Stop() => Enabled = false;
    public void Close() => Stop();

    protected override void Dispose(bool disposing)
    {
        Stop();
        _isDisposed = true;
        base.Dispose(disposing);
    }

    private void Change(ref bool setting, bool value)
    {
        if (setting == value) return;
        setting = value;
        Restart();
    }

    private void Restart()
    {
        long milliseconds = (long)Math.Ceiling(_interval);
        _alarm.Set(_isEnabled ? milliseconds : Timeout.Infinite, _repeats ? milliseconds : 0);
    }

    private void Ring()
    {
        if (!_isEnabled) return;
        if (!_repeats) _isEnabled = false;
        try { Elapsed?.Invoke(this, new ElapsedEventArgs(DateTime.Now)); }
        catch (Exception) { }
    }
}
