namespace System.Globalization;

[Flags]
public enum CultureTypes
{
    NeutralCultures = 1, SpecificCultures = 2, InstalledWin32Cultures = 4, AllCultures = 7, UserCustomCulture = 8,
    ReplacementCultures = 16, WindowsOnlyCultures = 32, FrameworkCultures = 64,
}

public class CultureInfo : IFormatProvider, ICloneable
{
    /// <summary>Where things are in <see cref="_fields"/>.</summary>
    private const int ParentAt = 0, EnglishNameAt = 1, NativeNameAt = 2, IsoNameAt = 3, LcidAt = 4, ListSeparatorAt = 5,
        SpecificNameAt = 6, NumbersAt = 7, DatesAt = 30, MoreNumbersAt = 57, CalendarsAt = 60, WindowsNameAt = 61,
        DirectionAt = 62, CodePagesAt = 63, CurrencyAt = NumbersAt + 8;

    private const int UnknownLcid = 4096;

    /// <summary>Null where the locale is <c>C</c> or unset. Formatting then need not touch any culture.</summary>
    private static readonly CultureInfo OfLocale = LocaleName() is string name ? GetCultureInfo(name) : null;

    /// <summary>These are null until a program sets a culture.</summary>
    private static AsyncLocal<CultureInfo> _current, _currentForUI;
    private static CultureInfo _invariant;

    /// <summary>The cultures that have been looked up, as a list that only ever grows at its head.</summary>
    private static CultureInfo _known;

    private readonly string _name;
    private CultureInfo _nextKnown;
    private Calendar _calendar;
    private string[] _fields;
    private NumberFormatInfo _numberFormat;
    private DateTimeFormatInfo _dateTimeFormat;
    private CompareInfo _compareInfo;
    private TextInfo _textInfo;

    public CultureInfo(string name) : this(name, true) { }
    public CultureInfo(int culture) : this(NameOf(culture)) { }
    public CultureInfo(int culture, bool useUserOverride) : this(NameOf(culture), useUserOverride) { }

    public CultureInfo(string name, bool useUserOverride)
    {
        _name = Canonical(name ?? throw new ArgumentNullException("name"));
        UseUserOverride = useUserOverride && name != "";
    }

    public static CultureInfo InvariantCulture => _invariant ??= Known("");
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
    public virtual int LCID => int.Parse(Fields[LcidAt], InvariantCulture);
    public virtual CultureInfo Parent => GetCultureInfo(Fields[ParentAt]);
    public virtual int KeyboardLayoutId => LCID;
    public virtual string ThreeLetterWindowsLanguageName => Fields[WindowsNameAt];
    public virtual Calendar Calendar => _calendar ??= IsReadOnly ? Calendar.ReadOnly(NewCalendar()) : NewCalendar();
    public virtual Calendar[] OptionalCalendars => Array.ConvertAll(CalendarNames, NewCalendar);
    public bool IsReadOnly { get; private set; }
    public bool UseUserOverride { get; private init; }

    public CultureTypes CultureTypes =>
        IsNeutralCulture ? CultureTypes.NeutralCultures : CultureTypes.SpecificCultures;

    /// <summary>A neutral culture names a language and perhaps a script, but no region.</summary>
    public virtual bool IsNeutralCulture => _name.Length > 0 && _name.Split('-') is [_] or [_, { Length: 4 }];

    public virtual CompareInfo CompareInfo => _compareInfo ??= new CompareInfo(this);
    public virtual TextInfo TextInfo => _textInfo ??= new TextInfo(this);

    public virtual NumberFormatInfo NumberFormat
    {
        get => _numberFormat ??= new NumberFormatInfo(this, IsReadOnly);
        set => _numberFormat = Replacement(value);
    }

    public virtual DateTimeFormatInfo DateTimeFormat
    {
        get => _dateTimeFormat ??= new DateTimeFormatInfo(this, IsReadOnly);
        set => _dateTimeFormat = Replacement(value);
    }

    public static CultureInfo GetCultureInfo(string name) =>
        Known(Canonical(name ?? throw new ArgumentNullException("name")));

    public void ClearCachedData() => TimeZoneInfo.ClearCachedData();

    public static CultureInfo GetCultureInfo(string name, string altName) => GetCultureInfo(name);
    public static CultureInfo GetCultureInfo(int culture) => GetCultureInfo(NameOf(culture));
    public static CultureInfo GetCultureInfoByIetfLanguageTag(string name) => GetCultureInfo(name);

    public static CultureInfo ReadOnly(CultureInfo ci) =>
        (ci ?? throw new ArgumentNullException("ci")).IsReadOnly ? ci
            : ci.Copy(NumberFormatInfo.ReadOnly(ci.NumberFormat), DateTimeFormatInfo.ReadOnly(ci.DateTimeFormat), true);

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

    private string[] Fields => _fields ??= Known(_name)._fields ??= Describe(_name) ?? Improvise();

    internal string[] CalendarNames => Fields[CalendarsAt].Split(';');
    internal string ListSeparator => Fields[ListSeparatorAt];
    internal bool IsRightToLeft => Fields[DirectionAt] == "True";
    internal int CodePage(int kind) => int.Parse(Fields[CodePagesAt].Split(';')[kind], InvariantCulture);

    internal string[] NumberFields()
    {
        var fields = new string[DatesAt - NumbersAt + CalendarsAt - MoreNumbersAt];
        Array.Copy(Fields, NumbersAt, fields, 0, DatesAt - NumbersAt);
        Array.Copy(Fields, MoreNumbersAt, fields, DatesAt - NumbersAt, CalendarsAt - MoreNumbersAt);
        return fields;
    }

    internal string[] DateFields(string calendarName)
    {
        if (calendarName == null || calendarName == CalendarNames[0]) return Fields[DatesAt..];
        return Describe(_name + "/" + calendarName)?[DatesAt..] ?? Parent.DateFields(calendarName);
    }

    internal Calendar NewCalendar() => NewCalendar(CalendarNames[0]);

    private static Calendar NewCalendar(string name) => name switch
    {
        "ThaiBuddhistCalendar" => new ThaiBuddhistCalendar(),
        "PersianCalendar" => new PersianCalendar(),
        "HijriCalendar" => new HijriCalendar(),
        "KoreanCalendar" => new KoreanCalendar(),
        "TaiwanCalendar" => new TaiwanCalendar(),
        _ => new GregorianCalendar(),
    };

    /// <summary>The one read-only culture of that name. It also keeps the fields for all the others.</summary>
    private static CultureInfo Known(string name)
    {
        while (true)
        {
            CultureInfo head = _known;
            for (CultureInfo each = head; each != null; each = each._nextKnown)
                if (each._name == name) return each;
            var added = new CultureInfo(name, false) { IsReadOnly = true, _nextKnown = head };
            if (Interlocked.CompareExchange(ref _known, added, head) == head) return added;
        }
    }

    private static string[] Names() => Array.FindAll(Recorded.Keys(Table.Cultures), name => !name.Contains('/'));
    internal static Exception Unchangeable() => new InvalidOperationException("Instance is read-only.");

    /// <summary>
    /// Any well-formed name is a culture. One that is not in the table writes as its parent does, with its country's
    /// currency.
    /// </summary>
    private string[] Improvise()
    {
        int lastPart = _name.LastIndexOf('-');
        string parent = _name[..Math.Max(lastPart, 0)], last = _name[(lastPart + 1)..];
        string[] fields = parent == "" ? Describe("/unknown") : Known(parent).Fields[..];
        string[] country = parent == "" ? null : Recorded.Row(Table.Regions, last);
        (fields[ParentAt], fields[LcidAt]) = (parent, UnknownLcid.ToString());
        if (parent == "") fields[EnglishNameAt] = fields[NativeNameAt] = fields[IsoNameAt] = _name;
        else
        {
            fields[EnglishNameAt] += " (" + (country?[3] ?? last) + ")";
            fields[NativeNameAt] += " (" + (country?[0] ?? last) + ")";
        }
        if (country != null) fields[CurrencyAt] = country[1];
        return fields;
    }

    private CultureInfo Copy(NumberFormatInfo numbers, DateTimeFormatInfo dates, bool isReadOnly)
    {
        var copy = (CultureInfo)MemberwiseClone();
        (copy._numberFormat, copy._dateTimeFormat, copy.IsReadOnly) = (numbers, dates, isReadOnly);
        (copy._textInfo, copy._calendar) = (_textInfo?.Copy(isReadOnly), null);
        return copy;
    }

    private T Replacement<T>(T value) =>
        IsReadOnly ? throw Unchangeable() : value ?? throw new ArgumentNullException("value");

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
        if (name is "" or "und" or "C" or "c") return "";
        string[] parts = name.ToLowerInvariant().Split('-', '_');
        for (int i = 0; i < parts.Length; i++)
        {
            string part = parts[i];
            if (name.Length == 1 || part.Length is 0 or > 11
                || !Spans.TrueForAll<char>(part, char.IsAsciiLetterOrDigit))
                throw new CultureNotFoundException("name", name, CultureNotFoundException.Unsupported);
            // A lone letter begins an extension, which is no part of the name.
            if (i > 0 && part.Length == 1) return string.Join('-', parts, 0, i);
            if (i > 0)
                parts[i] = part.Length == 4 ? char.ToUpperInvariant(part[0]) + part[1..] : part.ToUpperInvariant();
        }
        return string.Join('-', parts);
    }

    private static string NameOf(int culture)
    {
        Throw.IfNotPositive(culture);
        return Array.Find(Names(), name => culture != UnknownLcid && Describe(name)[LcidAt] == culture.ToString())
            ?? throw new CultureNotFoundException("culture", culture, CultureNotFoundException.Unsupported);
    }

    [MethodImpl(InternalCall)] private static extern string[] Describe(string name);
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
