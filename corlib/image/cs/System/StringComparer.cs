namespace System;

public abstract class StringComparer : IComparer<string>, IEqualityComparer<string>, IComparer, IEqualityComparer
{
    protected StringComparer() { }

    public static StringComparer Ordinal { get; } = new WithOptions(CompareOptions.Ordinal);
    public static StringComparer OrdinalIgnoreCase { get; } = new WithOptions(CompareOptions.OrdinalIgnoreCase);
    public static StringComparer InvariantCulture { get; } = new WithOptions(CompareOptions.None);
    public static StringComparer InvariantCultureIgnoreCase { get; } = new WithOptions(CompareOptions.IgnoreCase);
    public static StringComparer CurrentCulture => InvariantCulture;
    public static StringComparer CurrentCultureIgnoreCase => InvariantCultureIgnoreCase;

    public static StringComparer Create(CultureInfo culture, bool ignoreCase) => ignoreCase ? InvariantCultureIgnoreCase : InvariantCulture;
    public static StringComparer Create(CultureInfo culture, CompareOptions options) => new WithOptions(options);

    public static StringComparer FromComparison(StringComparison comparisonType)
    {
        bool ignoreCase = Chars.IgnoresCase(comparisonType);
        return comparisonType < StringComparison.Ordinal ? Create(null, ignoreCase) : ignoreCase ? OrdinalIgnoreCase : Ordinal;
    }

    public abstract int Compare(string x, string y);
    public abstract bool Equals(string x, string y);
    public abstract int GetHashCode(string obj);

    public int Compare(object x, object y) => x is string && y is string ? Compare((string)x, (string)y) : Comparer.Default.Compare(x, y);
    public new bool Equals(object x, object y) => x is string && y is string ? Equals((string)x, (string)y) : object.Equals(x, y);
    public int GetHashCode(object obj) => obj is string || obj == null ? GetHashCode((string)obj) : obj.GetHashCode();

    private sealed class WithOptions : StringComparer
    {
        private readonly CompareOptions _options;

        internal WithOptions(CompareOptions options) { _options = options; }

        public override int Compare(string x, string y) => CompareInfo.Order(x, y, _options);
        public override bool Equals(string x, string y) => _options == CompareOptions.Ordinal ? x == y : Compare(x, y) == 0;

        public override int GetHashCode(string obj)
        {
            Throw.IfNull(obj);
            return CompareInfo.Hash(obj, _options);
        }
    }
}
