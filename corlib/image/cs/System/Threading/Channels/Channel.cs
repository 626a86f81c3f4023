using System.Threading.Tasks;

namespace System.Threading.Channels;

[HomeAssembly("System.Threading.Channels")]
public enum BoundedChannelFullMode { Wait, DropNewest, DropOldest, DropWrite }

[HomeAssembly("System.Threading.Channels")]
public abstract class ChannelOptions
{
    public bool SingleWriter { get; set; }
    public bool SingleReader { get; set; }
    public bool AllowSynchronousContinuations { get; set; }
}

[HomeAssembly("System.Threading.Channels")]
public sealed class UnboundedChannelOptions : ChannelOptions { }

[HomeAssembly("System.Threading.Channels")]
public sealed class UnboundedPrioritizedChannelOptions<T> : ChannelOptions
{
    public IComparer<T> Comparer { get; set; }
}

[HomeAssembly("System.Threading.Channels")]
public sealed class BoundedChannelOptions : ChannelOptions
{
    public BoundedChannelOptions(int capacity) { Capacity = capacity; }

    public int Capacity { get; set => field = value >= 0 ? value : throw new ArgumentOutOfRangeException("capacity"); }
    public BoundedChannelFullMode FullMode { get; set; }
}

[HomeAssembly("System.Threading.Channels")]
public class ChannelClosedException(string message, Exception innerException)
    : InvalidOperationException(message ?? "The channel has been closed.", innerException)
{
    public ChannelClosedException() : this(null, null) { }
    public ChannelClosedException(string message) : this(message, null) { }
    public ChannelClosedException(Exception innerException) : this(null, innerException) { }
}

[HomeAssembly("System.Threading.Channels")]
public static class Channel
{
    public static Channel<T> CreateUnbounded<T>() =>
        new QueueChannel<T>(int.MaxValue, BoundedChannelFullMode.Wait, null);

    public static Channel<T> CreateUnbounded<T>(UnboundedChannelOptions options) => CreateUnbounded<T>();
    public static Channel<T> CreateBounded<T>(int capacity) => CreateBounded<T>(new BoundedChannelOptions(capacity));
    public static Channel<T> CreateBounded<T>(BoundedChannelOptions options) => CreateBounded<T>(options, null);

    public static Channel<T> CreateBounded<T>(BoundedChannelOptions options, Action<T> itemDropped) =>
        new QueueChannel<T>(options.Capacity, options.FullMode, itemDropped);

    public static Channel<T> CreateUnboundedPrioritized<T>() => CreateUnboundedPrioritized<T>(new());

    public static Channel<T> CreateUnboundedPrioritized<T>(UnboundedPrioritizedChannelOptions<T> options) =>
        new QueueChannel<T>(int.MaxValue, BoundedChannelFullMode.Wait, null) { Ranked = new(options.Comparer) };
}

[HomeAssembly("System.Threading.Channels")]
public abstract class Channel<TWrite, TRead>
{
    public ChannelReader<TRead> Reader { get; protected set; }
    public ChannelWriter<TWrite> Writer { get; protected set; }

    public static implicit operator ChannelReader<TRead>(Channel<TWrite, TRead> channel) => channel.Reader;
    public static implicit operator ChannelWriter<TWrite>(Channel<TWrite, TRead> channel) => channel.Writer;
}

[HomeAssembly("System.Threading.Channels")]
public abstract class Channel<T> : Channel<T, T> { }

[HomeAssembly("System.Threading.Channels")]
public abstract class ChannelReader<T>
{
    public virtual Task Completion => Task.Delay(Timeout.Infinite);
    public virtual bool CanCount => false;
    public virtual bool CanPeek => false;
    public virtual int Count => throw new NotSupportedException();

    public abstract bool TryRead(out T item);
    public abstract ValueTask<bool> WaitToReadAsync(CancellationToken cancellationToken = default);

    public virtual bool TryPeek(out T item)
    {
        item = default;
        return false;
    }

    public virtual async ValueTask<T> ReadAsync(CancellationToken cancellationToken = default)
    {
        while (await WaitToReadAsync(cancellationToken).ConfigureAwait(false))
            if (TryRead(out T item)) return item;
        throw new ChannelClosedException();
    }

    public virtual async IAsyncEnumerable<T> ReadAllAsync([EnumeratorCancellation] CancellationToken cancellationToken =
        default)
    {
        while (await WaitToReadAsync(cancellationToken).ConfigureAwait(false))
            while (TryRead(out T item)) yield return item;
    }
}

[HomeAssembly("System.Threading.Channels")]
public abstract class ChannelWriter<T>
{
    public abstract bool TryWrite(T item);
    public abstract ValueTask<bool> WaitToWriteAsync(CancellationToken cancellationToken = default);
    public virtual bool TryComplete(Exception error = null) => false;

    public void Complete(Exception error = null)
    {
        if (!TryComplete(error)) throw new ChannelClosedException();
    }

    public virtual async ValueTask WriteAsync(T item, CancellationToken cancellationToken = default)
    {
        while (await WaitToWriteAsync(cancellationToken).ConfigureAwait(false))
            if (TryWrite(item)) return;
        throw new ChannelClosedException();
    }
}
