namespace System.Buffers;

public interface IPinnable
{
    MemoryHandle Pin(int elementIndex);
    void Unpin();
}

public unsafe struct MemoryHandle(void* pointer, GCHandle handle = default, IPinnable pinnable = null) : IDisposable
{
    public void* Pointer => pointer;

    public void Dispose()
    {
        if (handle.IsAllocated) handle.Free();
        pinnable?.Unpin();
        pinnable = null;
        pointer = null;
    }
}

/// <summary>Lets a <see cref="Memory{T}"/> stand for something other than an array or a string.</summary>
public abstract class MemoryManager<T> : IMemoryOwner<T>, IPinnable
{
    protected MemoryManager() { }

    public virtual Memory<T> Memory => CreateMemory(GetSpan().Length);

    public abstract Span<T> GetSpan();
    public abstract MemoryHandle Pin(int elementIndex = 0);
    public abstract void Unpin();
    protected abstract void Dispose(bool disposing);
    protected Memory<T> CreateMemory(int length) => CreateMemory(0, length);

    protected Memory<T> CreateMemory(int start, int length) =>
        start >= 0 && length >= 0 ? new Memory<T>(this, start, length) : throw new ArgumentOutOfRangeException();

    protected internal virtual bool TryGetArray(out ArraySegment<T> segment)
    {
        segment = default;
        return false;
    }

    void IDisposable.Dispose()
    {
        Dispose(true);
        GC.SuppressFinalize(this);
    }
}
