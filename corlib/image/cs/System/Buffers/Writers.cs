namespace System.Buffers;

[HomeAssembly("System.Memory")]
public interface IBufferWriter<T>
{
    void Advance(int count);
    Memory<T> GetMemory(int sizeHint = 0);
    Span<T> GetSpan(int sizeHint = 0);
}

[HomeAssembly("System.Memory")]
public sealed class ArrayBufferWriter<T> : IBufferWriter<T>
{
    private const int FirstCapacity = 256;

    private T[] _items = Array.Empty<T>();

    public ArrayBufferWriter() { }

    public ArrayBufferWriter(int initialCapacity)
    {
        _items = initialCapacity > 0 ? new T[initialCapacity] : throw new ArgumentException(null, "initialCapacity");
    }

    public int WrittenCount { get; private set; }
    public int Capacity => _items.Length;
    public int FreeCapacity => Capacity - WrittenCount;
    public ReadOnlyMemory<T> WrittenMemory => _items.AsMemory(0, WrittenCount);
    public ReadOnlySpan<T> WrittenSpan => WrittenMemory.Span;

    public void ResetWrittenCount() => WrittenCount = 0;

    public void Clear()
    {
        Array.Clear(_items, 0, WrittenCount);
        WrittenCount = 0;
    }

    public void Advance(int count)
    {
        if ((uint)count > (uint)FreeCapacity)
            Throw.InvalidOperation("Cannot advance past the end of the buffer, which has a size of " + Capacity + ".");
        WrittenCount += count;
    }

    public Span<T> GetSpan(int sizeHint = 0) => GetMemory(sizeHint).Span;

    public Memory<T> GetMemory(int sizeHint = 0)
    {
        if (Math.Max(sizeHint, 1) > FreeCapacity)
            Array.Resize(ref _items, Capacity + Math.Max(sizeHint, Capacity == 0 ? FirstCapacity : Capacity));
        return _items.AsMemory(WrittenCount);
    }
}

public interface IMemoryOwner<T> : IDisposable
{
    Memory<T> Memory { get; }
}

[HomeAssembly("System.Memory")]
public abstract class MemoryPool<T> : IDisposable
{
    protected MemoryPool() { }

    public static MemoryPool<T> Shared { get; } = new OverArrays();
    public abstract int MaxBufferSize { get; }

    public abstract IMemoryOwner<T> Rent(int minBufferSize = -1);
    public void Dispose() => Dispose(true);
    protected abstract void Dispose(bool disposing);

    private sealed class OverArrays : MemoryPool<T>
    {
        public override int MaxBufferSize => Array.MaxLength;

        public override IMemoryOwner<T> Rent(int minBufferSize = -1) =>
            new Loan(ArrayPool<T>.Shared.Rent(minBufferSize == -1 ? 1 + 4095 / Unsafe.SizeOf<T>() : minBufferSize));

        protected override void Dispose(bool disposing) { }
    }

    private sealed class Loan(T[] array) : IMemoryOwner<T>
    {
        public Memory<T> Memory => array ?? throw new ObjectDisposedException("ArrayMemoryPoolBuffer");

        public void Dispose()
        {
            if (array != null) ArrayPool<T>.Shared.Return(array);
            array = null;
        }
    }
}

public enum OperationStatus { Done, DestinationTooSmall, NeedMoreData, InvalidData }
