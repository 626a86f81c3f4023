namespace System.Buffers;

public delegate void SpanAction<T, in TArg>(Span<T> span, TArg arg) where TArg : allows ref struct;
public delegate void ReadOnlySpanAction<T, in TArg>(ReadOnlySpan<T> span, TArg arg) where TArg : allows ref struct;

public abstract class ArrayPool<T>
{
    protected ArrayPool() { }

    public static ArrayPool<T> Shared { get; } = Create();

    public static ArrayPool<T> Create() => new BySize();
    public static ArrayPool<T> Create(int maxArrayLength, int maxArraysPerBucket) => new BySize();
    public abstract T[] Rent(int minimumLength);
    public abstract void Return(T[] array, bool clearArray = false);

    /// <summary>Keeps one spare array for each power of two.</summary>
    private sealed class BySize : ArrayPool<T>
    {
        private readonly object[] _spares = new object[31];

        public override T[] Rent(int minimumLength)
        {
            Throw.IfNegative(minimumLength);
            if (minimumLength == 0 || minimumLength > 1 << 30) return new T[minimumLength];
            int size = BitOperations.Log2((uint)(minimumLength - 1) | 15) + 1;
            return (T[])Interlocked.Exchange(ref _spares[size], null) ?? new T[1 << size];
        }

        public override void Return(T[] array, bool clearArray = false)
        {
            Throw.IfNull(array);
            if (clearArray) Array.Clear(array);
            if (BitOperations.IsPow2(array.Length))
                Volatile.Write(ref _spares[BitOperations.Log2((uint)array.Length)], array);
        }
    }
}
