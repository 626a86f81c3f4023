namespace System.Collections.Generic;

[HomeAssembly("System.Collections")]
public abstract class EqualityComparer<T> : IEqualityComparer<T>, IEqualityComparer
{
    protected EqualityComparer() { }

    public static EqualityComparer<T> Default { get; } = (EqualityComparer<T>)DefaultComparers.Choose(
        typeof(T), typeof(IEquatable<>), typeof(GenericEqualityComparer<>), typeof(NullableEqualityComparer<>),
            typeof(ObjectEqualityComparer<>));

    public abstract bool Equals(T x, T y);
    public abstract int GetHashCode(T obj);

    public static EqualityComparer<T> Create(Func<T, T, bool> equals, Func<T, int> getHashCode = null)
    {
        Throw.IfNull(equals);
        return new DelegateEqualityComparer<T> { Test = equals, Hash = getHashCode };
    }

    bool IEqualityComparer.Equals(object x, object y) =>
        x == y || (x != null && y != null && Equals(DefaultComparers.Cast<T>(x), DefaultComparers.Cast<T>(y)));

    int IEqualityComparer.GetHashCode(object obj) => obj == null ? 0 : GetHashCode(DefaultComparers.Cast<T>(obj));

    /// <summary>What <see cref="Default"/> says, with no call at all for the commonest types.</summary>
    [MethodImpl(AggressiveInlining)]
    internal static bool AreEqual(T x, T y)
    {
        if (typeof(T) == typeof(int)) return (int)(object)x == (int)(object)y;
        if (typeof(T) == typeof(long)) return (long)(object)x == (long)(object)y;
        if (typeof(T) == typeof(char)) return (char)(object)x == (char)(object)y;
        if (typeof(T) == typeof(string)) return (string)(object)x == (string)(object)y;
        return Default.Equals(x, y);
    }

    [MethodImpl(AggressiveInlining)]
    internal static bool AreEqual(T x, T y, IEqualityComparer<T> comparer) =>
        comparer == null ? AreEqual(x, y) : comparer.Equals(x, y);
}

[HomeAssembly("System.Collections")]
public abstract class Comparer<T> : IComparer<T>, IComparer
{
    protected Comparer() { }

    public static Comparer<T> Default { get; } = (Comparer<T>)DefaultComparers.Choose(
        typeof(T), typeof(IComparable<>), typeof(GenericComparer<>), typeof(NullableComparer<>),
            typeof(ObjectComparer<>));

    public abstract int Compare(T x, T y);

    public static Comparer<T> Create(Comparison<T> comparison)
    {
        Throw.IfNull(comparison);
        return new ComparisonComparer<T> { Comparison = comparison };
    }

    int IComparer.Compare(object x, object y) =>
        x == null ? (y == null ? 0 : -1) : y == null ? 1
            : Compare(DefaultComparers.Cast<T>(x), DefaultComparers.Cast<T>(y));

    /// <summary>What <see cref="Default"/> says, with no virtual call for the commonest types.</summary>
    [MethodImpl(AggressiveInlining)]
    internal static int Order(T x, T y)
    {
        if (typeof(T) == typeof(int)) return ((int)(object)x).CompareTo((int)(object)y);
        if (typeof(T) == typeof(long)) return ((long)(object)x).CompareTo((long)(object)y);
        if (typeof(T) == typeof(double)) return ((double)(object)x).CompareTo((double)(object)y);
        return Default.Compare(x, y);
    }

    [MethodImpl(AggressiveInlining)]
    internal static int Order(T x, T y, IComparer<T> comparer) =>
        comparer == null ? Order(x, y) : comparer.Compare(x, y);
}

/// <summary>
/// C# cannot name <c>GenericEqualityComparer&lt;T&gt;</c> for an unconstrained <c>T</c>, so the VM makes it.
/// </summary>
internal static class DefaultComparers
{
    /// <summary>
    /// Takes generic definitions: the interface that suits, and the comparers for a type that has it, for a nullable,
    /// and for any other.
    /// </summary>
    internal static object Choose(Type type, Type ability, Type withAbility, Type forNullable, Type otherwise) =>
        Create(type.Handle, ability.Handle, withAbility.Handle, forNullable.Handle, otherwise.Handle);

    internal static T Cast<T>(object value) =>
        value is T ? (T)value
            : throw new ArgumentException("Type of argument is not compatible with the generic comparer.");

    [MethodImpl(InternalCall)]
    private static extern object Create(IntPtr type, IntPtr ability, IntPtr withAbility, IntPtr forNullable,
        IntPtr otherwise);
}

internal sealed class GenericEqualityComparer<T> : EqualityComparer<T> where T : IEquatable<T>
{
    public override bool Equals(T x, T y) => x == null ? y == null : y != null && x.Equals(y);
    public override int GetHashCode(T obj) => HashCode.Of(obj);
}

internal sealed class NullableEqualityComparer<T> : EqualityComparer<T?> where T : struct
{
    public override bool Equals(T? x, T? y) => Nullable.Equals(x, y);
    public override int GetHashCode(T? obj) => obj.GetHashCode();
}

internal sealed class ObjectEqualityComparer<T> : EqualityComparer<T>
{
    public override bool Equals(T x, T y) =>
        RuntimeHelpers.IsEnum<T>() ? Enum.BitsOf(x) == Enum.BitsOf(y) : x == null ? y == null
            : y != null && x.Equals(y);

    public override int GetHashCode(T obj) => HashCode.Of(obj);
}

internal sealed class DelegateEqualityComparer<T> : EqualityComparer<T>
{
    internal Func<T, T, bool> Test;
    internal Func<T, int> Hash;

    public override bool Equals(T x, T y) => Test(x, y);
    public override int GetHashCode(T obj) => Hash == null ? throw new NotSupportedException() : Hash(obj);
}

internal sealed class GenericComparer<T> : Comparer<T> where T : IComparable<T>
{
    public override int Compare(T x, T y) => x == null ? (y == null ? 0 : -1) : y == null ? 1 : x.CompareTo(y);
}

internal sealed class NullableComparer<T> : Comparer<T?> where T : struct
{
    public override int Compare(T? x, T? y) => Nullable.Compare(x, y);
}

internal sealed class ObjectComparer<T> : Comparer<T>
{
    public override int Compare(T x, T y) => Comparer.Default.Compare(x, y);
}

internal sealed class ComparisonComparer<T> : Comparer<T>
{
    internal Comparison<T> Comparison;

    public override int Compare(T x, T y) => Comparison(x, y);
}

[HomeAssembly("System.Collections")]
public sealed class ReferenceEqualityComparer : IEqualityComparer<object>, IEqualityComparer
{
    private ReferenceEqualityComparer() { }

    public static ReferenceEqualityComparer Instance { get; } = new ReferenceEqualityComparer();

    public new bool Equals(object x, object y) => x == y;
    public int GetHashCode(object obj) => RuntimeHelpers.GetHashCode(obj);
}
