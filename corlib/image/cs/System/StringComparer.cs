namespace System;

public abstract class StringComparer : IComparer<string>, IEqualityComparer<string>, IComparer, IEqualityComparer
{
    protected StringComparer() { }

    public static StringComparer Ordinal { get; } = new Fixed(StringComparison.Ordinal);
    public static StringComparer OrdinalIgnoreCase { get; } = new Fixed(StringComparison.OrdinalIgnoreCase);
    public static StringComparer InvariantCulture { get; } = new Fixed(StringComparison.InvariantCulture);

    public static StringComparer InvariantCultureIgnoreCase { get; } =
        new Fixed(StringComparison.InvariantCultureIgnoreCase);

    public static StringComparer CurrentCulture => Create(CultureInfo.CurrentCulture, false);
    public static StringComparer CurrentCultureIgnoreCase => Create(CultureInfo.CurrentCulture, true);

    public static StringComparer Create(CultureInfo culture, bool ignoreCase) =>
        Create(culture, CompareInfo.OptionsOf(ignoreCase));

    public static StringComparer Create(CultureInfo culture, CompareOptions options) =>
        new OfCulture((culture ?? throw new ArgumentNullException("culture")).CompareInfo, options);

    public static StringComparer FromComparison(StringComparison comparisonType)
    {
        bool ignoreCase = Chars.IgnoresCase(comparisonType);
        if (comparisonType < StringComparison.InvariantCulture) return Create(CultureInfo.CurrentCulture, ignoreCase);
        return comparisonType < StringComparison.Ordinal ? (ignoreCase ? InvariantCultureIgnoreCase : InvariantCulture)
            : ignoreCase ? OrdinalIgnoreCase : Ordinal;
    }

    public abstract int Compare(string x, string y);
    public abstract bool Equals(string x, string y);
    public abstract int GetHashCode(string obj);

    public int Compare(object x, object y) =>
        x is string && y is string ? Compare((string)x, (string)y) : Comparer.Default.Compare(x, y);

    public new bool Equals(object x, object y) =>
        x is string && y is string ? Equals((string)x, (string)y) : object.Equals(x, y);

    public int GetHashCode(object obj) => obj is string || obj == null ? GetHashCode((string)obj) : obj.GetHashCode();

    private sealed class Fixed(StringComparison how) : StringComparer
    {
        public override int Compare(string x, string y) => string.Compare(x, y, how);

        public override bool Equals(string x, string y) =>
            how == StringComparison.Ordinal ? x == y : Compare(x, y) == 0;

        public override int GetHashCode(string obj) =>
            CompareInfo.Hash(obj ?? throw new ArgumentNullException("obj"), how);
    }

    private sealed class OfCulture(CompareInfo order, CompareOptions options) : StringComparer
    {
        public override int Compare(string x, string y) => order.Compare(x, y, options);
        public override bool Equals(string x, string y) => Compare(x, y) == 0;

        public override int GetHashCode(string obj) =>
            order.GetHashCode(obj ?? throw new ArgumentNullException("obj"), options);
    }
}
