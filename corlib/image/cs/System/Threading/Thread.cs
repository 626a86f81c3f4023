using System.Threading.Tasks;

namespace System.Threading;

[HomeAssembly("System.Threading.Thread")] public delegate void ThreadStart();
[HomeAssembly("System.Threading.Thread")] public delegate void ParameterizedThreadStart(object obj);

[HomeAssembly("System.Threading.Thread")]
public enum ThreadPriority { Lowest, BelowNormal, Normal, AboveNormal, Highest }

[Flags, HomeAssembly("System.Threading.Thread")]
public enum ThreadState
{
    Running = 0, StopRequested = 1, SuspendRequested = 2, Background = 4, Unstarted = 8, Stopped = 16,
    WaitSleepJoin = 32, Suspended = 64, AbortRequested = 128, Aborted = 256,
}

[HomeAssembly("System.Threading.Thread")] public enum ApartmentState { STA, MTA, Unknown }

/// <summary>Older programs catch it. Nothing throws it, on .NET either.</summary>
[HomeAssembly("System.Threading.Thread")]
public sealed class ThreadAbortException : SystemException
{
    private ThreadAbortException() { }

    public object ExceptionState => null;
}

[HomeAssembly("System.Threading.Thread")]
public sealed class Thread
{
    [ThreadStatic] private static Thread _current;

    private readonly object _gate = new object();
    private readonly Delegate _start;
    private readonly int _stackSize;
    private volatile ThreadState _state;
    private bool _isInterruptedEarly;
    private nint _handle;

    internal bool HasHeldMutex;

    // What flows with the code that runs here.
    internal ExecutionContext Context;
    internal SynchronizationContext Synchronization;
    internal Task RunningTask;
    internal int InlinedContinuations;

    public Thread(ThreadStart start) : this(start, 0) { }
    public Thread(ParameterizedThreadStart start) : this(start, 0) { }
    public Thread(ThreadStart start, int maxStackSize) : this((Delegate)start, maxStackSize) { }
    public Thread(ParameterizedThreadStart start, int maxStackSize) : this((Delegate)start, maxStackSize) { }

    private Thread(Delegate start, int maxStackSize)
    {
        Throw.IfNull(start);
        Throw.IfNegative(maxStackSize);
        // The main thread is to be number 1, whether or not it has asked.
        _ = Environment.CurrentManagedThreadId;
        ManagedThreadId = Environment.NewThreadId();
        (_start, _stackSize, _state) = (start, maxStackSize, ThreadState.Unstarted);
    }

    private Thread()
    {
        ManagedThreadId = Environment.CurrentManagedThreadId;
        _handle = CurrentHandle();
    }

    public static Thread CurrentThread => _current ?? Adopt();

    public int ManagedThreadId { get; }
    public string Name { get; set; }
    public ThreadPriority Priority { get; set; } = ThreadPriority.Normal;
    public bool IsThreadPoolThread { get; internal set; }
    public bool IsAlive => (_state & (ThreadState.Unstarted | ThreadState.Stopped)) == 0;
    public ThreadState ThreadState => _handle != 0 && IsWaiting(_handle) ? _state | ThreadState.WaitSleepJoin : _state;
    public ExecutionContext ExecutionContext => ExecutionContext.Capture();
    public CultureInfo CurrentCulture { get => CultureInfo.CurrentCulture; set => CultureInfo.CurrentCulture = value; }

    public CultureInfo CurrentUICulture
    {
        get => CultureInfo.CurrentUICulture;
        set => CultureInfo.CurrentUICulture = value;
    }

    public bool IsBackground
    {
        get
        {
            if (_state == ThreadState.Stopped)
                throw new ThreadStateException("Thread is dead; state cannot be accessed.");
            return (_state & ThreadState.Background) != 0;
        }
        set
        {
            lock (_gate)
            {
                if (IsBackground == value) return;
                _state ^= ThreadState.Background;
                if (_handle != 0 && _start != null) SetBackground(_handle, value);
            }
        }
    }

    public void Start() => Start(null, ExecutionContext.Flowing);
    public void Start(object parameter) => Start(Accepted(parameter), ExecutionContext.Flowing);
    public void UnsafeStart() => Start(null, null);
    public void UnsafeStart(object parameter) => Start(Accepted(parameter), null);
    public void Join() => Join(Timeout.Infinite);
    public bool Join(TimeSpan timeout) => Join(Timeout.ToMilliseconds(timeout));

    public bool Join(int millisecondsTimeout)
    {
        if ((_state & ThreadState.Unstarted) != 0) throw new ThreadStateException("Thread has not been started.");
        return new Deadline(millisecondsTimeout).WaitUntil(_gate, () => !IsAlive);
    }

    // COM apartments exist only on Windows.
    public ApartmentState GetApartmentState() => ApartmentState.Unknown;
    public bool TrySetApartmentState(ApartmentState state) => state == ApartmentState.Unknown;

    [Obsolete("No .NET runtime can abort a thread; this always throws.", DiagnosticId = "SYSLIB0006")]
    public void Abort() => throw new PlatformNotSupportedException("Thread abort is not supported on this platform.");

    public static AppDomain GetDomain() => AppDomain.CurrentDomain;
    public static int GetDomainID() => GetDomain().Id;

    public void Interrupt()
    {
        lock (_gate)
        {
            if (_handle != 0) Interrupt(_handle);
            else _isInterruptedEarly = true;
        }
    }

    public static void Sleep(TimeSpan timeout) => Sleep(Timeout.ToMilliseconds(timeout));

    public static void Sleep(int millisecondsTimeout)
    {
        if (millisecondsTimeout == 0) Yield();
        else Pause(Timeout.Checked(millisecondsTimeout));
    }

    public static void SpinWait(int iterations)
    {
        for (int i = 0; Volatile.Read(ref i) < iterations; i++) { }
    }

    public static void MemoryBarrier() => Interlocked.MemoryBarrier();
    public override int GetHashCode() => ManagedThreadId;

    /// <summary>Starts one of the library's own threads, which do not keep the program alive.</summary>
    internal static void StartService(string name, ThreadStart work) =>
        new Thread(work) { Name = name, IsBackground = true }.UnsafeStart();

    private static Thread Adopt() => _current = new Thread();

    private object Accepted(object parameter) => _start is ParameterizedThreadStart
        ? parameter
        : throw new InvalidOperationException(
        "The thread was created with a ThreadStart delegate that does not accept a parameter.");

    private void Start(object parameter, ExecutionContext context)
    {
        lock (_gate)
        {
            if ((_state & ThreadState.Unstarted) == 0)
                throw new ThreadStateException("Thread is running or terminated; it cannot restart.");
            Context = context;
            _state &= ~ThreadState.Unstarted;
            _handle = Launch(() => Run(parameter), _stackSize, IsBackground);
            if (_isInterruptedEarly) Interrupt(_handle);
        }
    }

    private void Run(object parameter)
    {
        _current = this;
        Environment.ThreadId = ManagedThreadId;
        if (_start is ThreadStart plain) plain();
        else ((ParameterizedThreadStart)_start)(parameter);
        // An interruption that the thread never waited for must not strike here.
        while (!Monitor.TryEnter(_gate)) Yield();
        _state = ThreadState.Stopped;
        Monitor.PulseAll(_gate);
        Monitor.Exit(_gate);
        if (HasHeldMutex) Mutex.WakeWaiters();
    }

    [MethodImpl(InternalCall)] public static extern bool Yield();
    [MethodImpl(InternalCall)] private static extern nint Launch(Action entry, int stackSize, bool isBackground);
    [MethodImpl(InternalCall)] private static extern nint CurrentHandle();
    [MethodImpl(InternalCall)] private static extern void SetBackground(nint handle, bool isBackground);
    [MethodImpl(InternalCall)] private static extern void Interrupt(nint handle);
    [MethodImpl(InternalCall)] private static extern bool IsWaiting(nint handle);
    [MethodImpl(InternalCall)] private static extern void Pause(int milliseconds);
}
