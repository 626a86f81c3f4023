namespace System.Collections;

public sealed class Comparer : IComparer
{
    public static readonly Comparer Default = new Comparer(null);
    public static readonly Comparer DefaultInvariant = Default;

    public Comparer(CultureInfo culture) { }

    public int Compare(object a, object b)
    {
        if (a == b) return 0;
        if (a == null || b == null) return a == null ? -1 : 1;
        if (a is IComparable comparable) return comparable.CompareTo(b);
        return b is IComparable other ? -other.CompareTo(a)
            : throw new ArgumentException("At least one object must implement IComparable.");
    }
}

[HomeAssembly("System.Collections")]
public static class StructuralComparisons
{
    public static IComparer StructuralComparer => Structural.Instance;
    public static IEqualityComparer StructuralEqualityComparer => Structural.Instance;

    private sealed class Structural : IComparer, IEqualityComparer
    {
        internal static readonly Structural Instance = new Structural();

        public int Compare(object x, object y) =>
            x is IStructuralComparable parts ? parts.CompareTo(y, this) : Comparer.Default.Compare(x, y);

        public new bool Equals(object x, object y) =>
            x is IStructuralEquatable parts ? parts.Equals(y, this) : object.Equals(x, y);

        public int GetHashCode(object obj) =>
            obj is IStructuralEquatable parts ? parts.GetHashCode(this) : HashCode.Of(obj);
    }
}
