using System.Runtime.ExceptionServices;

namespace System
{
    public class Lazy<T, TMetadata> : Lazy<T>
    {
        public Lazy(TMetadata metadata) { Metadata = metadata; }
        public Lazy(TMetadata metadata, bool isThreadSafe) : base(isThreadSafe) { Metadata = metadata; }
        public Lazy(TMetadata metadata, LazyThreadSafetyMode mode) : base(mode) { Metadata = metadata; }
        public Lazy(Func<T> valueFactory, TMetadata metadata) : base(valueFactory) { Metadata = metadata; }

        public Lazy(Func<T> valueFactory, TMetadata metadata, bool isThreadSafe)
            : base(valueFactory, isThreadSafe) { Metadata = metadata; }

        public Lazy(Func<T> valueFactory, TMetadata metadata, LazyThreadSafetyMode mode)
            : base(valueFactory, mode) { Metadata = metadata; }

        public TMetadata Metadata { get; }
    }

    public class Lazy<T>
    {
        private readonly LazyThreadSafetyMode _mode;
        private Func<T> _factory;
        private ExceptionDispatchInfo _failure;
        private bool _isCreating;
        private volatile bool _isCreated;
        private T _value;

        public Lazy() : this(true) { }
        public Lazy(bool isThreadSafe) : this(ModeFor(isThreadSafe)) { }
        public Lazy(LazyThreadSafetyMode mode) { _mode = mode; }
        public Lazy(Func<T> valueFactory) : this(valueFactory, true) { }
        public Lazy(Func<T> valueFactory, bool isThreadSafe) : this(valueFactory, ModeFor(isThreadSafe)) { }

        public Lazy(Func<T> valueFactory, LazyThreadSafetyMode mode) : this(mode)
        {
            Throw.IfNull(valueFactory);
            _factory = valueFactory;
        }

        public Lazy(T value) { Publish(value); }

        public bool IsValueCreated => _isCreated;
        public T Value => _isCreated ? _value : Create();

        private object Gate => field ?? Interlocked.CompareExchange(ref field, new object(), null) ?? field;

        public override string ToString() => _isCreated ? _value.ToString() : "Value is not created.";

        private static LazyThreadSafetyMode ModeFor(bool isThreadSafe) =>
            isThreadSafe ? LazyThreadSafetyMode.ExecutionAndPublication : LazyThreadSafetyMode.None;

        private T Create()
        {
            Func<T> factory = _factory;
            if (_mode == LazyThreadSafetyMode.PublicationOnly)
            {
                T candidate = factory != null ? factory() : Activator.CreateInstance<T>();
                lock (Gate) return _isCreated ? _value : Publish(candidate);
            }
            lock (Gate)
            {
                if (_isCreated) return _value;
                return factory != null ? RunOnce(factory) : Publish(Activator.CreateInstance<T>());
            }
        }

        /// <summary>If the factory fails, every later reader gets the same exception.</summary>
        private T RunOnce(Func<T> factory)
        {
            _failure?.Throw();
            if (_isCreating)
                Throw.InvalidOperation("ValueFactory attempted to access the Value property of this instance.");
            _isCreating = true;
            try
            {
                T value = factory();
                _factory = null;
                return Publish(value);
            }
            catch (Exception failure)
            {
                _failure = ExceptionDispatchInfo.Capture(failure);
                throw;
            }
        }

        private T Publish(T value)
        {
            _value = value;
            _isCreated = true;
            return value;
        }
    }
}

namespace System.Threading
{
    public enum LazyThreadSafetyMode { None, PublicationOnly, ExecutionAndPublication }

    [HomeAssembly("System.Threading")]
    public static class LazyInitializer
    {
        public static T EnsureInitialized<T>(ref T target) where T : class =>
            EnsureInitialized(ref target, Activator.CreateInstance<T>);

        public static T EnsureInitialized<T>(ref T target, Func<T> valueFactory) where T : class
        {
            if (Volatile.Read(ref target) is T known) return known;
            T made = valueFactory() ?? throw new InvalidOperationException("ValueFactory returned null.");
            return Interlocked.CompareExchange(ref target, made, null) ?? made;
        }

        public static T EnsureInitialized<T>(ref T target, ref object syncLock, Func<T> valueFactory) where T : class
        {
            lock (EnsureInitialized(ref syncLock)) return EnsureInitialized(ref target, valueFactory);
        }

        public static T EnsureInitialized<T>(ref T target, ref bool initialized, ref object syncLock) =>
            EnsureInitialized(ref target, ref initialized, ref syncLock, Activator.CreateInstance<T>);

        public static T EnsureInitialized<T>(ref T target, ref bool initialized, ref object syncLock,
            Func<T> valueFactory)
        {
            lock (EnsureInitialized(ref syncLock))
            {
                if (!initialized) target = valueFactory();
                initialized = true;
                return target;
            }
        }
    }
}
