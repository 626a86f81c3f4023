using System.Threading.Tasks;

namespace System
{
    public class OperationCanceledException : SystemException
    {
        public OperationCanceledException() : this(null, null, default) { }
        public OperationCanceledException(string message) : this(message, null, default) { }
        public OperationCanceledException(CancellationToken token) : this(null, null, token) { }

        public OperationCanceledException(string message, Exception innerException)
            : this(message, innerException, default) { }

        public OperationCanceledException(string message, CancellationToken token) : this(message, null, token) { }

        public OperationCanceledException(string message, Exception innerException, CancellationToken token)
            : base(message ?? "The operation was canceled.", innerException)
        {
            CancellationToken = token;
            HResult = unchecked((int)0x8013153B);
        }

        public CancellationToken CancellationToken { get; }
    }
}

namespace System.Threading
{
    public readonly struct CancellationToken : IEquatable<CancellationToken>
    {
        private readonly CancellationTokenSource _source;

        public CancellationToken(bool canceled) { _source = canceled ? CancellationTokenSource.Shared.Canceled : null; }
        internal CancellationToken(CancellationTokenSource source) { _source = source; }

        public static CancellationToken None => default;
        public bool IsCancellationRequested => _source != null && _source.IsCancellationRequested;
        public bool CanBeCanceled => _source != null;
        public WaitHandle WaitHandle => (_source ?? new CancellationTokenSource()).WaitHandle;

        public void ThrowIfCancellationRequested()
        {
            if (IsCancellationRequested) throw new OperationCanceledException(this);
        }

        public CancellationTokenRegistration Register(Action callback) => Register(callback, false);

        public CancellationTokenRegistration Register(Action<object> callback, object state) =>
            Register(callback, state, false);

        public CancellationTokenRegistration Register(Action<object, CancellationToken> callback, object state) =>
            Register(Bind(callback, state));

        public CancellationTokenRegistration UnsafeRegister(Action<object> callback, object state) =>
            OnCancel(Bind(callback, state));

        public CancellationTokenRegistration UnsafeRegister(Action<object, CancellationToken> callback, object state) =>
            OnCancel(Bind(callback, state));

        public CancellationTokenRegistration Register(Action<object> callback, object state,
            bool useSynchronizationContext) =>
            Register(Bind(callback, state), useSynchronizationContext);

        public CancellationTokenRegistration Register(Action callback, bool useSynchronizationContext)
        {
            Throw.IfNull(callback);
            Action flowing = ThreadPool.InCurrentContext(callback);
            SynchronizationContext context = useSynchronizationContext ? SynchronizationContext.Current : null;
            return OnCancel(context == null ? flowing : () => context.Send(_ => flowing(), null));
        }

        public bool Equals(CancellationToken other) => _source == other._source;
        public override bool Equals(object other) => other is CancellationToken token && Equals(token);
        public override int GetHashCode() => _source?.GetHashCode() ?? 0;
        public static bool operator ==(CancellationToken left, CancellationToken right) => left.Equals(right);
        public static bool operator !=(CancellationToken left, CancellationToken right) => !left.Equals(right);

        internal CancellationTokenRegistration OnCancel(Action callback) => _source?.Add(callback) ?? default;

        private static Action Bind(Action<object> callback, object state)
        {
            Throw.IfNull(callback);
            return () => callback(state);
        }

        private Action Bind(Action<object, CancellationToken> callback, object state)
        {
            Throw.IfNull(callback);
            CancellationToken token = this;
            return () => callback(state, token);
        }
    }

    public readonly struct CancellationTokenRegistration : IEquatable<CancellationTokenRegistration>, IDisposable,
        IAsyncDisposable
    {
        private readonly CancellationTokenSource.Callback _callback;

        internal CancellationTokenRegistration(CancellationTokenSource.Callback callback) { _callback = callback; }

        public CancellationToken Token => new CancellationToken(_callback?.Source);

        public bool Unregister() => _callback != null && _callback.Source.Remove(_callback);

        /// <summary>Also waits for the callback, if another thread is running it.</summary>
        public void Dispose()
        {
            if (!Unregister()) _callback?.Source.WaitFor(_callback);
        }

        public ValueTask DisposeAsync()
        {
            Dispose();
            return default;
        }

        public bool Equals(CancellationTokenRegistration other) => _callback == other._callback;
        public override bool Equals(object obj) => obj is CancellationTokenRegistration other && Equals(other);
        public override int GetHashCode() => _callback?.GetHashCode() ?? 0;

        public static bool operator ==(CancellationTokenRegistration left, CancellationTokenRegistration right) =>
            left.Equals(right);

        public static bool operator !=(CancellationTokenRegistration left, CancellationTokenRegistration right) =>
            !left.Equals(right);
    }

    public class CancellationTokenSource : IDisposable
    {
        private readonly object _gate = new object();
        private volatile bool _isCanceled;
        private bool _isDisposed;
        private Callback _newest;
        private volatile Callback _running;
        private Thread _canceller;
        private ITimer _timer;
        private ManualResetEvent _handle;
        private List<CancellationTokenRegistration> _links;

        public CancellationTokenSource() { }

        public CancellationTokenSource(TimeSpan delay)
            : this(Timeout.Checked((long)delay.TotalMilliseconds, "delay")) { }

        public CancellationTokenSource(int millisecondsDelay)
        {
            if (millisecondsDelay < Timeout.Infinite) Throw.OutOfRange("millisecondsDelay");
            if (millisecondsDelay == 0) _isCanceled = true;
            else CancelAfter(millisecondsDelay);
        }

        public CancellationTokenSource(TimeSpan delay, TimeProvider timeProvider)
        {
            Throw.IfNull(timeProvider);
            _isCanceled = Timeout.Checked((long)delay.TotalMilliseconds, "delay") == 0;
            _timer = timeProvider.CreateTimer(_ => Signal(), null, delay, Timeout.InfiniteTimeSpan);
        }

        public bool IsCancellationRequested => _isCanceled;
        public CancellationToken Token => new CancellationToken(NotDisposed());

        internal WaitHandle WaitHandle
        {
            get
            {
                lock (_gate) return NotDisposed()._handle ??= new ManualResetEvent(_isCanceled);
            }
        }

        public static CancellationTokenSource CreateLinkedTokenSource(CancellationToken token) =>
            CreateLinkedTokenSource(token, default);

        public static CancellationTokenSource CreateLinkedTokenSource(CancellationToken token1,
            CancellationToken token2) => CreateLinkedTokenSource(new[] { token1, token2 });

        public static CancellationTokenSource CreateLinkedTokenSource(params CancellationToken[] tokens) =>
            CreateLinkedTokenSource(new ReadOnlySpan<CancellationToken>(tokens));

        public static CancellationTokenSource CreateLinkedTokenSource(params ReadOnlySpan<CancellationToken> tokens)
        {
            if (tokens.IsEmpty) Throw.Argument("No tokens were supplied.");
            var linked = new CancellationTokenSource { _links = new List<CancellationTokenRegistration>() };
            foreach (CancellationToken token in tokens) linked._links.Add(token.OnCancel(linked.Signal));
            return linked;
        }

        public void Cancel() => Cancel(false);

        public void Cancel(bool throwOnFirstException)
        {
            if (NotDisposed().TryMark()) RunCallbacks(throwOnFirstException);
        }

        public Task CancelAsync() =>
            NotDisposed().TryMark() && _newest != null ? Task.Run(() => RunCallbacks(false)) : Task.CompletedTask;

        public void CancelAfter(TimeSpan delay) => CancelAfter(Timeout.Checked((long)delay.TotalMilliseconds, "delay"));

        public void CancelAfter(int millisecondsDelay)
        {
            Timeout.Checked(millisecondsDelay, "millisecondsDelay");
            lock (_gate) NotDisposed()._timer ??= new Timer(_ => Signal());
            _timer.Change(TimeSpan.FromMilliseconds(millisecondsDelay), Timeout.InfiniteTimeSpan);
        }

        public bool TryReset()
        {
            lock (_gate)
            {
                if (NotDisposed()._isCanceled) return false;
                _timer?.Change(Timeout.InfiniteTimeSpan, Timeout.InfiniteTimeSpan);
                while (_newest != null) Remove(_newest);
                return true;
            }
        }

        public void Dispose() => Dispose(true);

        protected virtual void Dispose(bool disposing)
        {
            _isDisposed = true;
            _timer?.Dispose();
            _links?.ForEach(link => link.Dispose());
        }

        internal CancellationTokenRegistration Add(Action action)
        {
            lock (_gate)
            {
                if (!_isCanceled)
                {
                    var added = new Callback { Source = this, Action = action, Older = _newest };
                    _newest?.Newer = added;
                    return new CancellationTokenRegistration(_newest = added);
                }
            }
            action();
            return default;
        }

        internal bool Remove(Callback callback)
        {
            lock (_gate)
            {
                if (callback.Action == null) return false;
                callback.Older?.Newer = callback.Newer;
                if (callback == _newest) _newest = callback.Older;
                else callback.Newer.Older = callback.Older;
                (callback.Action, callback.Older, callback.Newer) = (null, null, null);
                return true;
            }
        }

        internal void WaitFor(Callback callback)
        {
            while (_running == callback && _canceller != Thread.CurrentThread) Thread.Yield();
        }

        private CancellationTokenSource NotDisposed() =>
            _isDisposed ? throw new ObjectDisposedException(null, "The CancellationTokenSource has been disposed.")
                : this;

        private void Signal()
        {
            if (TryMark()) RunCallbacks(false);
        }

        private bool TryMark()
        {
            lock (_gate)
            {
                if (_isCanceled) return false;
                _isCanceled = true;
                _timer?.Dispose();
                _handle?.Set();
                return true;
            }
        }

        /// <summary>
        /// The newest runs first, so that inner operations end before the outer ones that started them.
        /// </summary>
        private void RunCallbacks(bool throwOnFirstException)
        {
            _canceller = Thread.CurrentThread;
            List<Exception> failures = null;
            while (TakeCallback() is Action action)
            {
                try { action(); }
                catch (Exception failure) when (!throwOnFirstException) { (failures ??= new List<Exception>()).Add(
                    failure); }
                finally { _running = null; }
            }
            if (failures != null) throw new AggregateException(failures);
        }

        private Action TakeCallback()
        {
            lock (_gate)
            {
                Action action = (_running = _newest)?.Action;
                if (action != null) Remove(_newest);
                return action;
            }
        }

        /// <summary>A link in the list of callbacks. It has no action once it has left the list.</summary>
        internal sealed class Callback
        {
            internal CancellationTokenSource Source;
            internal Action Action;
            internal Callback Older, Newer;
        }

        internal static class Shared
        {
            internal static readonly CancellationTokenSource Canceled = new CancellationTokenSource(0);
        }
    }
}
