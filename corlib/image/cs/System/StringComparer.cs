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

    public static bool IsWellKnownOrdinalComparer(IEqualityComparer<string> comparer, out bool ignoreCase)
    {
        ignoreCase = comparer == OrdinalIgnoreCase;
        return ignoreCase || comparer == Ordinal || comparer == EqualityComparer<string>.Default;
    }

    public static bool IsWellKnownCultureAwareComparer(IEqualityComparer<string> comparer, out CompareInfo compareInfo,
        out CompareOptions compareOptions)
    {
        (compareInfo, compareOptions) = (comparer as StringComparer)?.Rules ?? default;
        return compareInfo != null;
    }

    /// <summary>For those of the library's comparers that follow a culture.</summary>
    private protected virtual (CompareInfo Order, CompareOptions Options)? Rules => null;

    public abstract int Compare(string x, string y);
    public abstract bool Equals(string x, string y);
    public abstract int GetHashCode(string obj);

    public int Compare(object x, object y) =>
        x is string && y is string ? Compare((string)x, (string)y) : Comparer.Default.Compare(x, y);

    public new bool Equals(object x, object y) =>
        x is string && y is string ? Equals((string)x, (string)y) : object.Equals(x, y);

    public int GetHashCode(object obj) => obj is string || obj == null ? GetHashCode((string)obj) : obj.GetHashCode();

    private abstract class OfLibrary : StringComparer, IAlternateEqualityComparer<ReadOnlySpan<char>, string>
    {
        public abstract bool Equals(ReadOnlySpan<char> alternate, string other);
        public abstract int GetHashCode(ReadOnlySpan<char> alternate);
        public string Create(ReadOnlySpan<char> alternate) => alternate.ToString();

        public sealed override int GetHashCode(string obj) =>
            GetHashCode((obj ?? throw new ArgumentNullException("obj")).AsSpan());

        public override bool Equals(object obj) =>
            obj == this || (obj is OfLibrary other && Rules != null && Rules.Equals(other.Rules));

        public override int GetHashCode() => Rules.GetHashCode();
    }

    private sealed class Fixed(StringComparison how) : OfLibrary
    {
        private protected override (CompareInfo Order, CompareOptions Options)? Rules =>
            how >= StringComparison.Ordinal ? null
                : (CultureInfo.InvariantCulture.CompareInfo, CompareInfo.OptionsOf(Chars.IgnoresCase(how)));

        public override int Compare(string x, string y) => string.Compare(x, y, how);
        public override bool Equals(string x, string y) => string.Equals(x, y, how);
        public override int GetHashCode(ReadOnlySpan<char> alternate) => CompareInfo.Hash(alternate, how);

        public override bool Equals(ReadOnlySpan<char> alternate, string other) =>
            other != null && alternate.Equals(other, how);
    }

    private sealed class OfCulture(CompareInfo order, CompareOptions options) : OfLibrary
    {
        private protected override (CompareInfo Order, CompareOptions Options)? Rules => (order, options);

        public override int Compare(string x, string y) => order.Compare(x, y, options);
        public override bool Equals(string x, string y) => Compare(x, y) == 0;
        public override int GetHashCode(ReadOnlySpan<char> alternate) => order.GetHashCode(alternate, options);

        public override bool Equals(ReadOnlySpan<char> alternate, string other) =>
            other != null && order.Compare(alternate, other, options) == 0;
    }
}
