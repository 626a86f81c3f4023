namespace System.Globalization;

[Flags]
public enum CultureTypes
{
    NeutralCultures = 1, SpecificCultures = 2, InstalledWin32Cultures = 4, AllCultures = 7, UserCustomCulture = 8,
        ReplacementCultures = 16,
    WindowsOnlyCultures = 32, FrameworkCultures = 64,
}

public class CultureInfo : IFormatProvider, ICloneable
{
    /// <summary>Where things are in <see cref="_fields"/>.</summary>
    private const int ParentAt = 0, EnglishNameAt = 1, NativeNameAt = 2, IsoNameAt = 3, LcidAt = 4, ListSeparatorAt = 5,
        SpecificNameAt = 6, NumbersAt = 7, DatesAt = 30;

    private const int UnknownLcid = 4096;

    /// <summary>Null where the locale is <c>C</c> or unset. Formatting then need not touch any culture.</summary>
    private static readonly CultureInfo OfLocale = LocaleName() is string name ? GetCultureInfo(name) : null;

    /// <summary>These are null until a program sets a culture.</summary>
    private static AsyncLocal<CultureInfo> _current, _currentForUI;
    private static CultureInfo _invariant;

    private readonly string _name;
    private string[] _fields;
    private NumberFormatInfo _numberFormat;
    private DateTimeFormatInfo _dateTimeFormat;
    private CompareInfo _compareInfo;
    private TextInfo _textInfo;

    public CultureInfo(string name) { _name = Canonical(name ?? throw new ArgumentNullException("name")); }
    public CultureInfo(string name, bool useUserOverride) : this(name) { }
    public CultureInfo(int culture) : this(NameOf(culture)) { }
    public CultureInfo(int culture, bool useUserOverride) : this(culture) { }

    public static CultureInfo InvariantCulture => _invariant ??= new CultureInfo("") { IsReadOnly = true };
    public static CultureInfo InstalledUICulture => OfLocale ?? InvariantCulture;
    public static CultureInfo DefaultThreadCurrentCulture { get; set; }
    public static CultureInfo DefaultThreadCurrentUICulture { get; set; }
    public static CultureInfo CurrentCulture { get => Chosen ?? InvariantCulture; set => Choose(ref _current, value); }

    public static CultureInfo CurrentUICulture
    {
        get => _currentForUI?.Value ?? DefaultThreadCurrentUICulture ?? InstalledUICulture;
        set => Choose(ref _currentForUI, value);
    }

    /// <summary>The current culture, or null for the invariant one.</summary>
    internal static CultureInfo Chosen => _current?.Value ?? DefaultThreadCurrentCulture ?? OfLocale;

    public virtual string Name => _name;
    public string IetfLanguageTag => Name;
    public virtual string EnglishName => Fields[EnglishNameAt];
    public virtual string NativeName => Fields[NativeNameAt];

    public virtual string DisplayName =>
        CurrentUICulture.TwoLetterISOLanguageName == TwoLetterISOLanguageName ? NativeName : EnglishName;

    public virtual string TwoLetterISOLanguageName => _name.Length == 0 ? "iv" : _name.Split('-')[0];
    public virtual string ThreeLetterISOLanguageName => Fields[IsoNameAt];
    public virtual int LCID => int.Parse(Fields[LcidAt]);
    public virtual CultureInfo Parent => GetCultureInfo(Fields[ParentAt]);
    public virtual Calendar Calendar => DateTimeFormat.Calendar;
    public bool IsReadOnly { get; private set; }
    public bool UseUserOverride => false;

    /// <summary>A neutral culture names a language and perhaps a script, but no region.</summary>
    public virtual bool IsNeutralCulture => _name.Length > 0 && _name.Split('-') is [_] or [_, { Length: 4 }];

    public virtual CompareInfo CompareInfo => _compareInfo ??= new CompareInfo(this);
    public virtual TextInfo TextInfo => _textInfo ??= new TextInfo(this, Fields[ListSeparatorAt]);

    public virtual NumberFormatInfo NumberFormat
    {
        get => _numberFormat ??= new NumberFormatInfo(Fields[NumbersAt..DatesAt], IsReadOnly);
        set => _numberFormat = Replacement(value);
    }

    public virtual DateTimeFormatInfo DateTimeFormat
    {
        get => _dateTimeFormat ??= DateTimeFormatInfo.FromTable(Fields.AsSpan(DatesAt), IsReadOnly);
        set => _dateTimeFormat = Replacement(value);
    }

    public static CultureInfo GetCultureInfo(string name) =>
        name == "" ? InvariantCulture : new CultureInfo(name) { IsReadOnly = true };

    public static CultureInfo GetCultureInfo(string name, string altName) => GetCultureInfo(name);
    public static CultureInfo GetCultureInfo(int culture) => GetCultureInfo(NameOf(culture));
    public static CultureInfo GetCultureInfoByIetfLanguageTag(string name) => GetCultureInfo(name);

    public static CultureInfo ReadOnly(CultureInfo ci) =>
        ci.IsReadOnly ? ci : ci.Copy(NumberFormatInfo.ReadOnly(ci.NumberFormat),
            DateTimeFormatInfo.ReadOnly(ci.DateTimeFormat), true);

    public static CultureInfo GetCultureInfo(string name, bool predefinedOnly) =>
        predefinedOnly && Describe(Canonical(name)) == null
        ? throw new CultureNotFoundException("name", name, "Culture name '" + name + "' is not a predefined culture.")
        : GetCultureInfo(name);

    public static CultureInfo CreateSpecificCulture(string name)
    {
        var culture = new CultureInfo(name);
        return culture.IsNeutralCulture ? new CultureInfo(culture.Fields[SpecificNameAt]) : culture;
    }

    public static CultureInfo[] GetCultures(CultureTypes types) =>
        Array.FindAll(Array.ConvertAll(Names(), name => new CultureInfo(name)),
        culture => (types & (culture.IsNeutralCulture || culture._name == "" ? CultureTypes.NeutralCultures
            : CultureTypes.SpecificCultures)) != 0);

    public virtual object GetFormat(Type formatType) =>
        formatType == typeof(NumberFormatInfo) ? NumberFormat
            : formatType == typeof(DateTimeFormatInfo) ? DateTimeFormat : null;

    public virtual object Clone() =>
        Copy((NumberFormatInfo)NumberFormat.Clone(), (DateTimeFormatInfo)DateTimeFormat.Clone(), false);

    public override bool Equals(object value) => value is CultureInfo other && other.Name == Name;
    public override int GetHashCode() => Name.GetHashCode();
    public override string ToString() => _name;

    private string[] Fields => _fields ??= Describe(_name) ?? Improvise();

    /// <summary>Any well-formed name is a culture. One that is not in the table behaves as its parent does.</summary>
    private string[] Improvise()
    {
        int lastPart = _name.LastIndexOf('-');
        string[] fields = new CultureInfo(_name[..Math.Max(lastPart, 0)]).Fields;
        fields[ParentAt] = _name[..Math.Max(lastPart, 0)];
        fields[LcidAt] = UnknownLcid.ToString();
        foreach (int at in new[] { EnglishNameAt, NativeNameAt })
            fields[at] = lastPart < 0 ? _name : fields[at] + " (" + _name[(lastPart + 1)..] + ")";
        return fields;
    }

    private CultureInfo Copy(NumberFormatInfo numbers, DateTimeFormatInfo dates, bool isReadOnly)
    {
        var copy = (CultureInfo)MemberwiseClone();
        (copy._numberFormat, copy._dateTimeFormat, copy._textInfo, copy.IsReadOnly) =
            (numbers, dates, null, isReadOnly);
        return copy;
    }

    private T Replacement<T>(T value) =>
        IsReadOnly ? throw new InvalidOperationException("Instance is read-only.")
            : value ?? throw new ArgumentNullException("value");

    private static void Choose(ref AsyncLocal<CultureInfo> current, CultureInfo value)
    {
        Throw.IfNull(value);
        Interlocked.CompareExchange(ref current, new AsyncLocal<CultureInfo>(), null);
        current.Value = value;
    }

    /// <summary>
    /// The language is in lower case, a script capitalized, and a region in upper case: <c>zh-Hant-TW</c>.
    /// </summary>
    private static string Canonical(string name)
    {
        if (name.Length == 0) return name;
        string[] parts = name.ToLowerInvariant().Split('-', '_');
        for (int i = 0; i < parts.Length; i++)
        {
            string part = parts[i];
            if (part.Length == 0 || !Array.TrueForAll(part.ToCharArray(), char.IsAsciiLetterOrDigit))
                throw new CultureNotFoundException("name", name, CultureNotFoundException.Unsupported);
            if (i > 0)
                parts[i] = part.Length == 4 ? char.ToUpperInvariant(part[0]) + part[1..] : part.ToUpperInvariant();
        }
        return string.Join('-', parts);
    }

    private static string NameOf(int culture)
    {
        Throw.IfNotPositive(culture);
        return Array.Find(Names(), name => culture != UnknownLcid && new CultureInfo(name).LCID == culture)
            ?? throw new CultureNotFoundException("culture", culture, CultureNotFoundException.Unsupported);
    }

    [MethodImpl(InternalCall)] private static extern string[] Describe(string name);
    [MethodImpl(InternalCall)] private static extern string[] Names();
    [MethodImpl(InternalCall)] private static extern string LocaleName();
}

public class CultureNotFoundException : ArgumentException
{
    internal const string Unsupported = "Culture is not supported.";

    public CultureNotFoundException() : base(Unsupported) { }
    public CultureNotFoundException(string message) : base(message) { }
    public CultureNotFoundException(string paramName, string message) : base(message, paramName) { }
    public CultureNotFoundException(string message, Exception innerException) : base(message, innerException) { }

    public CultureNotFoundException(string paramName, string invalidCultureName, string message)
        : base(message, paramName)
    {
        InvalidCultureName = invalidCultureName;
    }

    public CultureNotFoundException(string paramName, int invalidCultureId, string message) : base(message, paramName)
    {
        InvalidCultureId = invalidCultureId;
    }

    public CultureNotFoundException(string message, string invalidCultureName, Exception innerException)
        : base(message, innerException)
    {
        InvalidCultureName = invalidCultureName;
    }

    public CultureNotFoundException(string message, int invalidCultureId, Exception innerException)
        : base(message, innerException)
    {
        InvalidCultureId = invalidCultureId;
    }

    public virtual string InvalidCultureName { get; }
    public virtual int? InvalidCultureId { get; }

    public override string Message =>
        (InvalidCultureId is int id ? id + " (0x" + id.ToString("x4") + ")" : InvalidCultureName) is string culture
        ? base.Message + Environment.NewLine + culture + " is an invalid culture identifier."
        : base.Message;
}
