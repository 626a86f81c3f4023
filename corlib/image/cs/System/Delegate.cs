namespace System;

/// <summary>
/// Invoking a delegate calls <c>_code(_target, arguments)</c>. In one that has several methods, the target is their
/// list
/// and the code is a stub of the VM's that invokes each in turn.
/// </summary>
public abstract class Delegate : ICloneable
{
    private object _target;
    private IntPtr _code;
    private Delegate[] _invocationList;

    internal Delegate() { }

    public object Target => _invocationList == null ? _target : Last._target;
    public MethodInfo Method => GetMethodImpl();
    public bool HasSingleTarget => _invocationList == null;

    private Delegate Last => _invocationList == null ? this : _invocationList[_invocationList.Length - 1];
    private Delegate[] Parts => _invocationList ?? new Delegate[] { this };

    protected virtual MethodInfo GetMethodImpl() => (MethodInfo)MethodBase.Of(MethodOf(Last._code));
    public virtual object Clone() => MemberwiseClone();
    public virtual Delegate[] GetInvocationList() => (Delegate[])Parts.Clone();
    public object DynamicInvoke(params object[] args) => GetType().GetMethod("Invoke").Invoke(this, args);

    public override int GetHashCode() =>
        _invocationList == null ? HashCode.Mix(_code.GetHashCode(), RuntimeHelpers.GetHashCode(_target))
            : Last.GetHashCode();

    public override bool Equals(object obj)
    {
        if (obj == null || obj.GetType() != GetType()) return false;
        var other = (Delegate)obj;
        if (_invocationList == null) return _target == other._target && _code == other._code;
        return other._invocationList?.Length == _invocationList.Length && OccursAt(0, other._invocationList);
    }

    public static bool operator ==(Delegate d1, Delegate d2) => Equals(d1, d2);
    public static bool operator !=(Delegate d1, Delegate d2) => !Equals(d1, d2);

    public static Delegate Combine(Delegate a, Delegate b)
    {
        if ((object)a == null || (object)b == null) return a ?? b;
        CheckSameType(a, b);
        return a.Over(a.Parts, b.Parts);
    }

    public static Delegate Combine(params Delegate[] delegates) => Combine(new ReadOnlySpan<Delegate>(delegates));

    public static Delegate Combine(params ReadOnlySpan<Delegate> delegates)
    {
        Delegate combined = null;
        foreach (Delegate each in delegates) combined = Combine(combined, each);
        return combined;
    }

    /// <summary>Removes the last run of methods that equals <c>value</c>'s list.</summary>
    public static Delegate Remove(Delegate source, Delegate value)
    {
        if ((object)source == null || (object)value == null) return source;
        CheckSameType(source, value);
        ReadOnlySpan<Delegate> all = source.Parts;
        Delegate[] removed = value.Parts;
        for (int start = all.Length - removed.Length; start >= 0; start--)
        {
            if (source.OccursAt(start, removed))
                return source.Over(all.Slice(0, start), all.Slice(start + removed.Length));
        }
        return source;
    }

    public static InvocationListEnumerator<TDelegate> EnumerateInvocationList<TDelegate>(TDelegate d)
        where TDelegate : Delegate =>
        new InvocationListEnumerator<TDelegate>(d?.Parts ?? Array.Empty<Delegate>());

    public struct InvocationListEnumerator<TDelegate> where TDelegate : Delegate
    {
        private readonly Delegate[] _parts;
        private int _count;

        internal InvocationListEnumerator(Delegate[] parts) { _parts = parts; }

        public TDelegate Current => (TDelegate)_parts[_count - 1];
        public bool MoveNext() => ++_count <= _parts.Length;
        public InvocationListEnumerator<TDelegate> GetEnumerator() => this;
    }

    public static Delegate RemoveAll(Delegate source, Delegate value)
    {
        Delegate rest = Remove(source, value);
        return (object)rest == (object)source ? rest : RemoveAll(rest, value);
    }

    public static Delegate CreateDelegate(Type type, MethodInfo method) => CreateDelegate(type, null, method, true);

    public static Delegate CreateDelegate(Type type, MethodInfo method, bool throwOnBindFailure) =>
        CreateDelegate(type, null, method, throwOnBindFailure);

    public static Delegate CreateDelegate(Type type, object firstArgument, MethodInfo method) =>
        CreateDelegate(type, firstArgument, method, true);

    public static Delegate CreateDelegate(Type type, object target, string method) =>
        CreateDelegate(type, target, method, false, true);

    public static Delegate CreateDelegate(Type type, object target, string method, bool ignoreCase) =>
        CreateDelegate(type, target, method, ignoreCase, true);

    public static Delegate CreateDelegate(Type type, Type target, string method) =>
        CreateDelegate(type, target, method, false, true);

    public static Delegate CreateDelegate(Type type, Type target, string method, bool ignoreCase) =>
        CreateDelegate(type, target, method, ignoreCase, true);

    public static Delegate CreateDelegate(Type type, object target, string method, bool ignoreCase,
        bool throwOnBindFailure) =>
        TryBind(type, target, Find(type, target.GetType(), method, BindingFlags.Instance, ignoreCase),
            throwOnBindFailure);

    public static Delegate CreateDelegate(Type type, Type target, string method, bool ignoreCase,
        bool throwOnBindFailure) =>
        TryBind(type, null, Find(type, target, method, BindingFlags.Static, ignoreCase), throwOnBindFailure);

    public static Delegate CreateDelegate(Type type, object firstArgument, MethodInfo method,
        bool throwOnBindFailure) =>
        TryBind(type, firstArgument, method ?? throw new ArgumentNullException("method"), throwOnBindFailure);

    private static Delegate TryBind(Type type, object firstArgument, MethodInfo method, bool throwOnFailure)
    {
        Throw.IfNull(type);
        if (type.BaseType != typeof(MulticastDelegate)) Throw.Argument("Type must derive from Delegate.", "type");
        if (method != null && RuntimeMethodInfo.FitsDelegate(method, type.GetMethod("Invoke"), firstArgument))
            return Bind(type.Handle, firstArgument, method.MethodHandle.Value);
        return throwOnFailure ? throw CannotBind() : null;
    }

    private static MethodInfo Find(Type type, Type owner, string name, BindingFlags kind, bool ignoreCase) =>
        owner.GetMethod(name, BindingFlags.Public | BindingFlags.NonPublic | kind
            | (ignoreCase ? BindingFlags.IgnoreCase : 0), type.GetMethod("Invoke").ParameterTypes);

    private static Exception CannotBind() =>
        new ArgumentException(
            "Cannot bind to the target method because its signature is not compatible with that of the delegate type.");

    private static void CheckSameType(Delegate a, Delegate b)
    {
        if (a.GetType() != b.GetType()) Throw.Argument("Delegates must be of the same type.");
    }

    private bool OccursAt(int start, Delegate[] run)
    {
        Delegate[] all = Parts;
        for (int i = 0; i < run.Length; i++)
        {
            if (!all[start + i].Equals(run[i])) return false;
        }
        return true;
    }

    /// <summary>A delegate of this one's type that invokes both lists.</summary>
    private Delegate Over(ReadOnlySpan<Delegate> first, ReadOnlySpan<Delegate> second)
    {
        var list = new Delegate[first.Length + second.Length];
        first.CopyTo(list);
        second.CopyTo(new Span<Delegate>(list).Slice(first.Length));
        if (list.Length <= 1) return list.Length == 0 ? null : list[0];
        var multicast = (Delegate)MemberwiseClone();
        multicast._target = multicast._invocationList = list;
        multicast._code = MulticastStub(RuntimeHelpers.TypeHandleOf(this));
        return multicast;
    }

    [MethodImpl(InternalCall)] private static extern IntPtr MulticastStub(IntPtr type);
    [MethodImpl(InternalCall)] private static extern IntPtr MethodOf(IntPtr code);
    [MethodImpl(InternalCall)] private static extern Delegate Bind(IntPtr type, object target, IntPtr method);
}

public abstract class MulticastDelegate : Delegate
{
    internal MulticastDelegate() { }

    public sealed override bool Equals(object obj) => base.Equals(obj);
    public sealed override int GetHashCode() => base.GetHashCode();
    public sealed override Delegate[] GetInvocationList() => base.GetInvocationList();

    public static bool operator ==(MulticastDelegate d1, MulticastDelegate d2) => Equals(d1, d2);
    public static bool operator !=(MulticastDelegate d1, MulticastDelegate d2) => !Equals(d1, d2);
}
