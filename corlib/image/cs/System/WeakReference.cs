namespace System
{
    public class WeakReference
    {
        private IntPtr _handle;

        public WeakReference(object target) : this(target, false) { }

        public WeakReference(object target, bool trackResurrection)
        {
            _handle = Handles.New(target, trackResurrection ? GCHandleType.WeakTrackResurrection : GCHandleType.Weak);
            TrackResurrection = trackResurrection;
        }

        ~WeakReference() => Handles.Free(Interlocked.Exchange(ref _handle, 0));

        public virtual bool TrackResurrection { get; }
        public virtual bool IsAlive => Target != null;

        public virtual object Target
        {
            get
            {
                object target = Handles.Target(_handle);
                GC.KeepAlive(this);
                return target;
            }
            set
            {
                Handles.SetTarget(_handle, value);
                GC.KeepAlive(this);
            }
        }
    }

    public sealed class WeakReference<T> where T : class
    {
        private readonly WeakReference _reference;

        public WeakReference(T target) : this(target, false) { }

        public WeakReference(T target, bool trackResurrection)
        {
            _reference = new WeakReference(target, trackResurrection);
        }

        public void SetTarget(T target) => _reference.Target = target;
        public bool TryGetTarget(out T target) => (target = (T)_reference.Target) != null;
    }
}

namespace System.Runtime.CompilerServices
{
    /// <summary>
    /// Each entry is a dependent handle. Objects never move, so a key's hash stays good, and finds the handles that may
    /// be its.
    /// </summary>
    public sealed class ConditionalWeakTable<TKey, TValue> : IEnumerable<KeyValuePair<TKey, TValue>>
        where TKey : class where TValue : class
    {
        public delegate TValue CreateValueCallback(TKey key);

        private readonly Dictionary<int, List<IntPtr>> _handles = new Dictionary<int, List<IntPtr>>();
        private int _sweepAt = 16;

        ~ConditionalWeakTable() => Clear();

        public bool TryGetValue(TKey key, out TValue value)
        {
            Throw.IfNull(key);
            lock (_handles)
            {
                IntPtr handle = _handles.GetValueOrDefault(RuntimeHelpers.GetHashCode(key))?.Find(each =>
                    Handles.Target(each) == key) ?? 0;
                value = (TValue)Handles.Dependent(handle);
                return handle != 0;
            }
        }

        public bool TryAdd(TKey key, TValue value)
        {
            lock (_handles)
            {
                if (TryGetValue(key, out _)) return false;
                if (_handles.Count >= _sweepAt) _sweepAt = 16 + 2 * Sweep(target => target == null);
                (_handles.ValueOrAdded(RuntimeHelpers.GetHashCode(key),
                    out _) ??= new List<IntPtr>()).Add(Handles.NewDependent(key, value));
                return true;
            }
        }

        public void Add(TKey key, TValue value)
        {
            if (!TryAdd(key, value)) Throw.Argument("An item with the same key has already been added.");
        }

        public void AddOrUpdate(TKey key, TValue value)
        {
            lock (_handles)
            {
                Remove(key);
                Add(key, value);
            }
        }

        public bool Remove(TKey key) => Remove(key, out _);

        public bool Remove(TKey key, out TValue value)
        {
            lock (_handles)
                return TryGetValue(key, out value) && Release(_handles[RuntimeHelpers.GetHashCode(key)], target =>
                    target == key) > 0;
        }

        public void Clear() => Sweep(target => true);
        public TValue GetOrCreateValue(TKey key) => GetOrAdd(key, _ => Activator.CreateInstance<TValue>());

        public TValue GetValue(TKey key, CreateValueCallback createValueCallback) =>
            GetOrAdd(key, createValueCallback.Invoke);

        public TValue GetOrAdd(TKey key, Func<TKey, TValue> valueFactory) =>
            TryGetValue(key, out TValue value) ? value : GetOrAdd(key, valueFactory(key));

        public TValue GetOrAdd<TArg>(TKey key, Func<TKey, TArg, TValue> valueFactory, TArg factoryArgument)
            where TArg : allows ref struct =>
            TryGetValue(key, out TValue value) ? value : GetOrAdd(key, valueFactory(key, factoryArgument));

        public TValue GetOrAdd(TKey key, TValue value) =>
            TryAdd(key, value) || !TryGetValue(key, out TValue existing) ? value : existing;

        /// <summary>Returns how many hashes are still in use.</summary>
        private int Sweep(Predicate<object> isUnwanted)
        {
            lock (_handles)
            {
                foreach (KeyValuePair<int, List<IntPtr>> pair in _handles)
                {
                    Release(pair.Value, isUnwanted);
                    if (pair.Value.Count == 0) _handles.Remove(pair.Key);
                }
                return _handles.Count;
            }
        }

        private static int Release(List<IntPtr> handles, Predicate<object> isUnwanted) => handles.RemoveAll(handle =>
        {
            bool unwanted = isUnwanted(Handles.Target(handle));
            if (unwanted) Handles.Free(handle);
            return unwanted;
        });

        IEnumerator IEnumerable.GetEnumerator() => ((IEnumerable<KeyValuePair<TKey, TValue>>)this).GetEnumerator();

        IEnumerator<KeyValuePair<TKey, TValue>> IEnumerable<KeyValuePair<TKey, TValue>>.GetEnumerator()
        {
            var pairs = new List<KeyValuePair<TKey, TValue>>();
            lock (_handles)
            {
                foreach (List<IntPtr> handles in _handles.Values)
                    pairs.AddRange(handles.ConvertAll(each =>
                        KeyValuePair.Create((TKey)Handles.Target(each), (TValue)Handles.Dependent(each))));
            }
            return pairs.FindAll(pair => pair.Key != null).GetEnumerator();
        }
    }
}
