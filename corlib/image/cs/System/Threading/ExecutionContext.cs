namespace System.Threading;

[HomeAssembly("System.Threading")] public delegate void ContextCallback(object state);
[HomeAssembly("System.Threading")] public delegate void SendOrPostCallback(object state);

/// <summary>
/// The values of all async locals. It never changes, so handing it to a task or a thread costs nothing: setting a value
/// makes
/// a new one. Inside the library, null stands for the empty context.
/// </summary>
[HomeAssembly("System.Threading")]
public sealed class ExecutionContext : IDisposable
{
    private readonly KeyValuePair<IAsyncLocal, object>[] _values;
    private readonly bool _isSuppressed;

    private ExecutionContext(KeyValuePair<IAsyncLocal, object>[] values, bool isSuppressed)
    {
        _values = values;
        _isSuppressed = isSuppressed;
    }

    /// <summary>What work that is scheduled now should run in.</summary>
    internal static ExecutionContext Flowing =>
        Thread.CurrentThread.Context is { _isSuppressed: false } context ? context : null;

    private static ExecutionContext Current => Thread.CurrentThread.Context ?? new ExecutionContext([], false);

    public static ExecutionContext Capture() => IsFlowSuppressed() ? null : Current;
    public static bool IsFlowSuppressed() => Thread.CurrentThread.Context is { _isSuppressed: true };
    public static void RestoreFlow() => Thread.CurrentThread.Context = new ExecutionContext(Current._values, false);

    public static void Restore(ExecutionContext executionContext) =>
        Switch(Thread.CurrentThread, NotNull(executionContext));

    public ExecutionContext CreateCopy() => this;
    public void Dispose() { }

    public static AsyncFlowControl SuppressFlow()
    {
        if (IsFlowSuppressed()) return default;
        Thread.CurrentThread.Context = new ExecutionContext(Current._values, true);
        return new AsyncFlowControl(true);
    }

    public static void Run(ExecutionContext executionContext, ContextCallback callback, object state)
    {
        using (new Scope(NotNull(executionContext))) callback(state);
    }

    internal static object ValueIn(ExecutionContext context, IAsyncLocal local)
    {
        int index = context?.IndexOf(local) ?? -1;
        return index < 0 ? null : context._values[index].Value;
    }

    internal static void SetValue(IAsyncLocal local, object value)
    {
        ExecutionContext old = Current;
        object previous = ValueIn(old, local);
        if (previous == value) return;
        int index = old.IndexOf(local);
        var values = new KeyValuePair<IAsyncLocal, object>[old._values.Length + (index < 0 ? 1 : 0)];
        Array.Copy(old._values, values, old._values.Length);
        values[index < 0 ? old._values.Length : index] = new KeyValuePair<IAsyncLocal, object>(local, value);
        Thread.CurrentThread.Context = new ExecutionContext(values, old._isSuppressed);
        local.Notify(previous, value, false);
    }

    private static ExecutionContext NotNull(ExecutionContext context) =>
        context ?? throw new InvalidOperationException("Cannot call Set on a null context");

    private int IndexOf(IAsyncLocal local)
    {
        int index = _values.Length - 1;
        while (index >= 0 && _values[index].Key != local) index--;
        return index;
    }

    private static void Switch(Thread thread, ExecutionContext next)
    {
        ExecutionContext previous = thread.Context;
        thread.Context = next;
        foreach (var (local, value) in previous?._values ?? [])
            if (ValueIn(next, local) != value) local.Notify(value, ValueIn(next, local), true);
        foreach (var (local, value) in next?._values ?? [])
            if (value != null && (previous?.IndexOf(local) ?? -1) < 0) local.Notify(null, value, true);
    }

    /// <summary>Puts the thread's contexts back when it is disposed, whatever ran in between.</summary>
    internal readonly ref struct Scope
    {
        private readonly Thread _thread;
        private readonly ExecutionContext _context;
        private readonly SynchronizationContext _synchronization;

        internal Scope(Thread thread)
        {
            _thread = thread;
            _context = thread.Context;
            _synchronization = thread.Synchronization;
        }

        internal Scope(ExecutionContext entered) : this(Thread.CurrentThread)
        {
            if (entered != _context) Switch(_thread, entered);
        }

        public void Dispose()
        {
            if (_thread.Synchronization != _synchronization) _thread.Synchronization = _synchronization;
            if (_thread.Context != _context) Switch(_thread, _context);
        }
    }
}

[HomeAssembly("System.Threading")]
public struct AsyncFlowControl : IDisposable
{
    private bool _isInForce;

    internal AsyncFlowControl(bool isInForce) { _isInForce = isInForce; }

    public void Dispose() => Undo();

    public void Undo()
    {
        if (_isInForce) ExecutionContext.RestoreFlow();
        _isInForce = false;
    }
}

internal interface IAsyncLocal
{
    void Notify(object previous, object current, bool contextChanged);
}

[HomeAssembly("System.Threading")]
public sealed class AsyncLocal<T> : IAsyncLocal
{
    private readonly Action<AsyncLocalValueChangedArgs<T>> _handler;

    public AsyncLocal() { }
    public AsyncLocal(Action<AsyncLocalValueChangedArgs<T>> valueChangedHandler) { _handler = valueChangedHandler; }

    public T Value
    {
        get => Unbox(ExecutionContext.ValueIn(Thread.CurrentThread.Context, this));
        set => ExecutionContext.SetValue(this, value);
    }

    void IAsyncLocal.Notify(object previous, object current, bool contextChanged) =>
        _handler?.Invoke(new AsyncLocalValueChangedArgs<T>(Unbox(previous), Unbox(current), contextChanged));

    private static T Unbox(object value) => value == null ? default : (T)value;
}

[HomeAssembly("System.Threading")]
public readonly struct AsyncLocalValueChangedArgs<T>
{
    internal AsyncLocalValueChangedArgs(T previous, T current, bool contextChanged)
    {
        PreviousValue = previous;
        CurrentValue = current;
        ThreadContextChanged = contextChanged;
    }

    public T PreviousValue { get; }
    public T CurrentValue { get; }
    public bool ThreadContextChanged { get; }
}

[HomeAssembly("System.Threading")]
public class SynchronizationContext
{
    public static SynchronizationContext Current => Thread.CurrentThread.Synchronization;

    public static void SetSynchronizationContext(SynchronizationContext syncContext) =>
        Thread.CurrentThread.Synchronization = syncContext;

    public virtual void Send(SendOrPostCallback d, object state) => d(state);
    public virtual void Post(SendOrPostCallback d, object state) => ThreadPool.QueueUserWorkItem(d.Invoke, state);
    public virtual void OperationStarted() { }
    public virtual void OperationCompleted() { }
    public virtual SynchronizationContext CreateCopy() => new SynchronizationContext();
}
