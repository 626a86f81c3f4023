using System.Threading.Tasks;

namespace System.IO;

public abstract class Stream : MarshalByRefObject, IDisposable, IAsyncDisposable
{
    private const int CopySize = 81920;

    public static readonly Stream Null = new NullStream();

    protected Stream() { }

    public abstract bool CanRead { get; }
    public abstract bool CanWrite { get; }
    public abstract bool CanSeek { get; }
    public abstract long Length { get; }
    public abstract long Position { get; set; }
    public virtual bool CanTimeout => false;
    public virtual int ReadTimeout { get => throw NoTimeouts(); set => throw NoTimeouts(); }
    public virtual int WriteTimeout { get => throw NoTimeouts(); set => throw NoTimeouts(); }

    public abstract void Flush();
    public abstract long Seek(long offset, SeekOrigin origin);
    public abstract void SetLength(long value);
    public abstract int Read(byte[] buffer, int offset, int count);
    public abstract void Write(byte[] buffer, int offset, int count);

    public void Dispose() => Close();
    protected virtual void Dispose(bool disposing) { }

    public virtual void Close()
    {
        Dispose(true);
        GC.SuppressFinalize(this);
    }

    public virtual ValueTask DisposeAsync() => new ValueTask(Operation.Now(Dispose));

    public virtual int Read(Span<byte> buffer)
    {
        var array = new byte[buffer.Length];
        int count = Read(array, 0, array.Length);
        array.AsSpan(0, count).CopyTo(buffer);
        return count;
    }

    public virtual int ReadByte()
    {
        var one = new byte[1];
        return Read(one, 0, 1) == 0 ? -1 : one[0];
    }

    public virtual void Write(ReadOnlySpan<byte> buffer) => Write(buffer.ToArray(), 0, buffer.Length);
    public virtual void WriteByte(byte value) => Write(new[] { value }, 0, 1);

    public void ReadExactly(byte[] buffer, int offset, int count) => ReadExactly(Part(buffer, offset, count).Span);
    public void ReadExactly(Span<byte> buffer) => ReadAtLeast(buffer, buffer.Length);

    public int ReadAtLeast(Span<byte> buffer, int minimumBytes, bool throwOnEndOfStream = true)
    {
        int total = 0;
        for (int count; total < minimumBytes && (count = Read(buffer.Slice(total))) > 0;) total += count;
        return total < minimumBytes && throwOnEndOfStream ? throw Ended() : total;
    }

    public void CopyTo(Stream destination) => CopyTo(destination, CopySize);

    public virtual void CopyTo(Stream destination, int bufferSize)
    {
        ValidateCopyToArguments(destination, bufferSize);
        var buffer = new byte[bufferSize];
        for (int count; (count = Read(buffer, 0, bufferSize)) > 0;) destination.Write(buffer, 0, count);
    }

    /// <summary>Whether no operation ever waits, so that the asynchronous ones need no other thread.</summary>
    internal virtual bool IsImmediate => false;

    public Task FlushAsync() => FlushAsync(default);

    public virtual Task FlushAsync(CancellationToken cancellationToken) =>
        Operation.Start(IsImmediate, Flush, cancellationToken);

    public Task<int> ReadAsync(byte[] buffer, int offset, int count) => ReadAsync(buffer, offset, count, default);
    public Task WriteAsync(byte[] buffer, int offset, int count) => WriteAsync(buffer, offset, count, default);

    public virtual Task<int> ReadAsync(byte[] buffer, int offset, int count, CancellationToken cancellationToken) =>
        Operation.Start(IsImmediate, () => Read(buffer, offset, count), cancellationToken);

    public virtual Task WriteAsync(byte[] buffer, int offset, int count, CancellationToken cancellationToken) =>
        Operation.Start(IsImmediate, () => Write(buffer, offset, count), cancellationToken);

    public virtual async ValueTask<int> ReadAsync(Memory<byte> buffer, CancellationToken cancellationToken = default)
    {
        var array = new byte[buffer.Length];
        int count = await ReadAsync(array, 0, array.Length, cancellationToken).ConfigureAwait(false);
        array.AsSpan(0, count).CopyTo(buffer.Span);
        return count;
    }

    public virtual ValueTask WriteAsync(ReadOnlyMemory<byte> buffer, CancellationToken cancellationToken = default) =>
        new ValueTask(WriteAsync(buffer.ToArray(), 0, buffer.Length, cancellationToken));

    public ValueTask ReadExactlyAsync(byte[] buffer, int offset, int count,
        CancellationToken cancellationToken = default) =>
        ReadExactlyAsync(Part(buffer, offset, count), cancellationToken);

    public ValueTask ReadExactlyAsync(Memory<byte> buffer, CancellationToken cancellationToken = default) =>
        new ValueTask(ReadAtLeastAsync(buffer, buffer.Length, true, cancellationToken).AsTask());

    public async ValueTask<int> ReadAtLeastAsync(Memory<byte> buffer, int minimumBytes, bool throwOnEndOfStream = true,
        CancellationToken cancellationToken = default)
    {
        int total = 0;
        for (int count; total < minimumBytes
            && (count = await ReadAsync(buffer.Slice(total),
            cancellationToken).ConfigureAwait(false)) > 0;) total += count;
        return total < minimumBytes && throwOnEndOfStream ? throw Ended() : total;
    }

    public Task CopyToAsync(Stream destination) => CopyToAsync(destination, CopySize, default);
    public Task CopyToAsync(Stream destination, int bufferSize) => CopyToAsync(destination, bufferSize, default);

    public Task CopyToAsync(Stream destination, CancellationToken cancellationToken) =>
        CopyToAsync(destination, CopySize, cancellationToken);

    public virtual async Task CopyToAsync(Stream destination, int bufferSize, CancellationToken cancellationToken)
    {
        ValidateCopyToArguments(destination, bufferSize);
        var buffer = new byte[bufferSize];
        for (int count; (count = await ReadAsync(buffer, cancellationToken).ConfigureAwait(false)) > 0;)
            await destination.WriteAsync(buffer.AsMemory(0, count), cancellationToken).ConfigureAwait(false);
    }

    public virtual IAsyncResult BeginRead(byte[] buffer, int offset, int count, AsyncCallback callback, object state) =>
        Operation.Begin(() => Read(buffer, offset, count), callback, state);

    public virtual IAsyncResult BeginWrite(byte[] buffer, int offset, int count, AsyncCallback callback,
        object state) =>
        Operation.Begin(() => { Write(buffer, offset, count); return count; }, callback, state);

    public virtual int EndRead(IAsyncResult asyncResult) => ((Task<int>)asyncResult).GetAwaiter().GetResult();
    public virtual void EndWrite(IAsyncResult asyncResult) => EndRead(asyncResult);

    public static Stream Synchronized(Stream stream) =>
        stream as LockedStream ?? new LockedStream(stream ?? throw new ArgumentNullException("stream"));

    protected static void ValidateBufferArguments(byte[] buffer, int offset, int count)
    {
        Throw.IfNull(buffer);
        Throw.IfBelowZero(offset);
        if ((uint)count > buffer.Length - offset)
            Throw.OutOfRange("count",
                "Offset and length were out of bounds for the array or count is greater than the number of elements "
                + "from index to the end of the source collection.");
    }

    protected static void ValidateCopyToArguments(Stream destination, int bufferSize)
    {
        Throw.IfNull(destination);
        Throw.IfNotPositive(bufferSize);
        if (!destination.CanWrite) throw destination.CanRead ? Unsupported("writing") : Closed();
    }

    internal static Memory<byte> Part(byte[] buffer, int offset, int count)
    {
        ValidateBufferArguments(buffer, offset, count);
        return new Memory<byte>(buffer, offset, count);
    }

    internal static Exception Unsupported(string operation) =>
        new NotSupportedException("Stream does not support " + operation + ".");

    internal static Exception Closed() => new ObjectDisposedException(null, "Cannot access a closed Stream.");
    internal static Exception Ended() => new EndOfStreamException("Unable to read beyond the end of the stream.");

    private static Exception NoTimeouts() =>
        new InvalidOperationException("Timeouts are not supported on this stream.");

    /// <summary>Where a seek leads.</summary>
    internal long Destination(long offset, SeekOrigin origin) => origin switch
    {
        SeekOrigin.Begin => offset,
        SeekOrigin.Current => Position + offset,
        SeekOrigin.End => Length + offset,
        _ => throw new ArgumentException("Invalid seek origin."),
    };

    private sealed class LockedStream(Stream inner) : Stream
    {
        public override bool CanRead => inner.CanRead;
        public override bool CanWrite => inner.CanWrite;
        public override bool CanSeek => inner.CanSeek;
        public override long Length => Locked(() => inner.Length);
        public override long Position { get => Locked(() => inner.Position); set => Seek(value, SeekOrigin.Begin); }

        public override long Seek(long offset, SeekOrigin origin) => Locked(() => inner.Seek(offset, origin));
        public override void Flush() { lock (inner) inner.Flush(); }
        public override void SetLength(long value) { lock (inner) inner.SetLength(value); }
        protected override void Dispose(bool disposing) { lock (inner) inner.Dispose(); }

        public override int Read(byte[] buffer, int offset, int count) =>
            Locked(() => inner.Read(buffer, offset, count));

        public override void Write(byte[] buffer, int offset, int count)
        {
            lock (inner) inner.Write(buffer, offset, count);
        }

        private T Locked<T>(Func<T> operation) { lock (inner) return operation(); }
    }

    private sealed class NullStream : Stream
    {
        public override bool CanRead => true;
        public override bool CanWrite => true;
        public override bool CanSeek => true;
        public override long Length => 0;
        public override long Position { get => 0; set { } }
        internal override bool IsImmediate => true;

        public override void Flush() { }
        public override long Seek(long offset, SeekOrigin origin) => 0;
        public override void SetLength(long value) { }
        public override int Read(byte[] buffer, int offset, int count) => 0;
        public override void Write(byte[] buffer, int offset, int count) { }
    }
}

/// <summary>Makes a task of a synchronous operation.</summary>
internal static class Operation
{
    internal static Task Now(Action action) => Start(true, action, default);

    internal static Task Start(bool isImmediate, Action action, CancellationToken token) =>
        Start(isImmediate, () => { action(); return true; }, token);

    /// <summary>Starts one in the style of <c>BeginRead</c>.</summary>
    internal static Task<int> Begin(Func<int> function, AsyncCallback callback, object state)
    {
        Task<int> task = Task.Factory.StartNew(_ => function(), state);
        if (callback != null) task.ContinueWith(finished => callback(finished));
        return task;
    }

    /// <summary>One that may wait gets a thread of its own, so that it does not hold up the pool.</summary>
    internal static Task<T> Start<T>(bool isImmediate, Func<T> function, CancellationToken token)
    {
        if (token.IsCancellationRequested) return Task.FromCanceled<T>(token);
        if (!isImmediate)
            return Task.Factory.StartNew(function, token, TaskCreationOptions.LongRunning, TaskScheduler.Default);
        try { return Task.FromResult(function()); }
        catch (Exception failure) { return Task.FromException<T>(failure); }
    }
}
