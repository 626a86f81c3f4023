namespace System;

/// <summary>
/// Delivers each report through the synchronization context that it was made in, or else the thread pool.
/// </summary>
public class Progress<T> : IProgress<T>
{
    private readonly SynchronizationContext _context = SynchronizationContext.Current ?? new SynchronizationContext();
    private readonly Action<T> _handler;

    public Progress() { }
    public Progress(Action<T> handler) { _handler = handler ?? throw new ArgumentNullException("handler"); }

    public event EventHandler<T> ProgressChanged;

    void IProgress<T>.Report(T value) => OnReport(value);

    protected virtual void OnReport(T value) => _context.Post(_ =>
    {
        _handler?.Invoke(value);
        ProgressChanged?.Invoke(this, value);
    }, null);
}
