using System.Threading.Tasks;

namespace System.Threading.Channels;

/// <summary>
/// Every kind of channel: a queue of items, and queues of those who wait, all under one lock. A waiter that has been
/// canceled stays in its queue, and is passed over when its turn comes.
/// </summary>
internal sealed class QueueChannel<T> : Channel<T>
{
    private readonly Deque<T> _items = new();
    private readonly Deque<Task<T>> _readers = new();
    private readonly Deque<(T Item, Task<bool> Done)> _writers = new();
    private readonly Deque<Task<bool>> _awaitingItems = new(), _awaitingRoom = new();
    private readonly Task<VoidTaskResult> _completion = Task.Waiter<VoidTaskResult>();
    private readonly int _capacity;
    private readonly BoundedChannelFullMode _whenFull;
    private readonly Action<T> _dropped;
    private bool _isClosed;
    private Exception _error;

    /// <summary>In a prioritized channel, this holds the items instead.</summary>
    internal PriorityQueue<T, T> Ranked;

    internal QueueChannel(int capacity, BoundedChannelFullMode whenFull, Action<T> dropped)
    {
        (_capacity, _whenFull, _dropped) = (capacity, whenFull, dropped);
        Reader = new ReadingEnd(this);
        Writer = new WritingEnd(this);
    }

    private int Held => Ranked?.Count ?? _items.Count;
    private bool HasRoom => Held < _capacity || _whenFull != BoundedChannelFullMode.Wait || _readers.Count > 0;
    private Exception Closed => _error as OperationCanceledException ?? (Exception)new ChannelClosedException(_error);

    private bool TryRead(out T item)
    {
        lock (_items)
        {
            while (_writers.Count > 0 && Held <= _capacity)
            {
                var (waiting, done) = _writers.TakeFirst();
                if (done.TrySetResult(true)) _items.Add(waiting);
            }
            bool hasItem = Held > 0;
            item = !hasItem ? default : Ranked == null ? _items.TakeFirst() : Ranked.Dequeue();
            if (hasItem && HasRoom) Answer(_awaitingRoom, true);
            FinishIfDrained();
            return hasItem;
        }
    }

    private bool TryWrite(T item)
    {
        T lost = item;
        lock (_items)
        {
            if (_isClosed) return false;
            while (_readers.Count > 0)
                if (_readers.TakeFirst().TrySetResult(item)) return true;
            if (Held < _capacity)
            {
                if (Ranked == null) _items.Add(item);
                else Ranked.Enqueue(item, item);
                Answer(_awaitingItems, true);
                return true;
            }
            if (_whenFull == BoundedChannelFullMode.Wait) return false;
            if (_whenFull != BoundedChannelFullMode.DropWrite && _capacity > 0)
            {
                lost = _whenFull == BoundedChannelFullMode.DropOldest ? _items.TakeFirst() : _items.TakeLast();
                _items.Add(item);
            }
        }
        _dropped?.Invoke(lost);
        return true;
    }

    private bool TryComplete(Exception error)
    {
        lock (_items)
        {
            if (_isClosed) return false;
            (_isClosed, _error) = (true, error);
            FinishIfDrained();
            while (_readers.Count > 0) _readers.TakeFirst().TrySetThrown(Closed);
            while (_writers.Count > 0) _writers.TakeFirst().Done.TrySetThrown(Closed);
            Answer(_awaitingItems, false);
            Answer(_awaitingRoom, false);
            return true;
        }
    }

    private void FinishIfDrained()
    {
        if (_isClosed && Held == 0)
            _ = _error == null ? _completion.TrySetResult(default) : _completion.TrySetThrown(_error);
    }

    private void Answer(Deque<Task<bool>> waiters, bool isOpen)
    {
        while (waiters.Count > 0)
            _ = isOpen || _error == null ? waiters.TakeFirst().TrySetResult(isOpen)
                : waiters.TakeFirst().TrySetThrown(_error);
    }

    /// <summary>Joins a queue of waiters, or fails at once if the channel is closed.</summary>
    private Task<TResult> Wait<TResult>(Action<Task<TResult>> join, CancellationToken token)
    {
        Task<TResult> waiter = Task.Waiter<TResult>();
        if (_isClosed) waiter.TrySetThrown(Closed);
        else join(waiter);
        waiter.AbandonOn(token);
        return waiter;
    }

    private ValueTask<bool> WaitFor(bool isReady, Deque<Task<bool>> waiters, CancellationToken token) =>
        token.IsCancellationRequested ? ValueTask.FromCanceled<bool>(token)
        : isReady || _isClosed && _error == null ? new ValueTask<bool>(isReady)
        : _isClosed ? ValueTask.FromException<bool>(_error)
        : new ValueTask<bool>(Wait<bool>(waiters.Add, token));

    private sealed class ReadingEnd(QueueChannel<T> channel) : ChannelReader<T>
    {
        public override Task Completion => channel._completion;
        public override bool CanCount => true;
        public override bool CanPeek => true;
        public override int Count => channel.Held;

        public override bool TryRead(out T item) => channel.TryRead(out item);

        public override bool TryPeek(out T item)
        {
            lock (channel._items)
            {
                item = channel.Ranked?.Count > 0 ? channel.Ranked.Peek() : channel._items.First;
                return Count > 0;
            }
        }

        public override ValueTask<bool> WaitToReadAsync(CancellationToken cancellationToken)
        {
            lock (channel._items)
                return channel.WaitFor(Count + channel._writers.Count > 0, channel._awaitingItems, cancellationToken);
        }

        public override ValueTask<T> ReadAsync(CancellationToken cancellationToken)
        {
            if (cancellationToken.IsCancellationRequested) return ValueTask.FromCanceled<T>(cancellationToken);
            lock (channel._items)
            {
                if (TryRead(out T item)) return new ValueTask<T>(item);
                channel.Answer(channel._awaitingRoom, true);
                return new ValueTask<T>(channel.Wait<T>(channel._readers.Add, cancellationToken));
            }
        }
    }

    private sealed class WritingEnd(QueueChannel<T> channel) : ChannelWriter<T>
    {
        public override bool TryWrite(T item) => channel.TryWrite(item);
        public override bool TryComplete(Exception error) => channel.TryComplete(error);

        public override ValueTask<bool> WaitToWriteAsync(CancellationToken cancellationToken)
        {
            lock (channel._items)
                return channel.WaitFor(!channel._isClosed && channel.HasRoom, channel._awaitingRoom, cancellationToken);
        }

        public override ValueTask WriteAsync(T item, CancellationToken cancellationToken)
        {
            if (cancellationToken.IsCancellationRequested) return ValueTask.FromCanceled(cancellationToken);
            lock (channel._items) return TryWrite(item) ? default : new ValueTask(WaitWith(item, cancellationToken));
        }

        private Task WaitWith(T item, CancellationToken token)
        {
            channel.Answer(channel._awaitingItems, true);
            return channel.Wait<bool>(waiter => channel._writers.Add((item, waiter)), token);
        }
    }
}
