namespace System.Collections;

public sealed class Comparer : IComparer
{
    public static readonly Comparer Default = new Comparer();
    public static readonly Comparer DefaultInvariant = new Comparer { _isInvariant = true };

    /// <summary>Null where none was given, so that comparing numbers makes no culture.</summary>
    private readonly CultureInfo _culture;
    private bool _isInvariant;

    private Comparer() { }
    public Comparer(CultureInfo culture) { _culture = culture ?? throw new ArgumentNullException("culture"); }

    public int Compare(object a, object b)
    {
        if (a == b) return 0;
        if (a == null || b == null) return a == null ? -1 : 1;
        if (a is string left && b is string right && (_isInvariant || _culture != null))
            return (_culture ?? CultureInfo.InvariantCulture).CompareInfo.Compare(left, right);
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
