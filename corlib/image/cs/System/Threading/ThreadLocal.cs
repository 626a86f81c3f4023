namespace System.Threading;

/// <summary>A value for each thread, in a table indexed by thread id.</summary>
[HomeAssembly("System.Threading")]
public class ThreadLocal<T> : IDisposable
{
    private readonly object _gate = new object();
    private readonly Func<T> _factory;
    private readonly bool _tracksAllValues;
    private Cell[] _cells = [];

    public ThreadLocal() { }
    public ThreadLocal(bool trackAllValues) { _tracksAllValues = trackAllValues; }
    public ThreadLocal(Func<T> valueFactory) : this(valueFactory, false) { }

    public ThreadLocal(Func<T> valueFactory, bool trackAllValues) : this(trackAllValues)
    {
        Throw.IfNull(valueFactory);
        _factory = valueFactory;
    }

    public bool IsValueCreated => Own != null;

    public T Value
    {
        get => Own is Cell cell ? cell.Value : Value = _factory == null ? default : _factory();
        set => (Own ?? AddCell()).Value = value;
    }

    public IList<T> Values
    {
        get
        {
            if (!_tracksAllValues)
                Throw.InvalidOperation(
                    "The ThreadLocal object is not tracking values. To use the Values property, use a ThreadLocal "
                    + "constructor that accepts the trackAllValues parameter and set the parameter to true.");
            var values = new List<T>();
            foreach (Cell cell in Cells)
                if (cell != null) values.Insert(0, cell.Value);
            return values;
        }
    }

    private Cell[] Cells => Volatile.Read(ref _cells) ?? throw new ObjectDisposedException(GetType().FullName);

    private Cell Own
    {
        get
        {
            Cell[] cells = Cells;
            int id = Thread.CurrentThread.ManagedThreadId;
            return id < cells.Length ? cells[id] : null;
        }
    }

    public override string ToString() => Value.ToString();
    public void Dispose() => Dispose(true);
    protected virtual void Dispose(bool disposing) => _cells = null;

    private Cell AddCell()
    {
        int id = Thread.CurrentThread.ManagedThreadId;
        lock (_gate)
        {
            if (id >= _cells.Length) Array.Resize(ref _cells, id * 2);
            return _cells[id] = new Cell();
        }
    }

    private sealed class Cell
    {
        internal T Value;
    }
}
