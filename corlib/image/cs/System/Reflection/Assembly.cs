using System.IO;

namespace System.Reflection;

public abstract class Assembly : ICustomAttributeProvider
{
    private const int OwnToken = 0x20000001;
    private static readonly List<Assembly> Known = [];

    internal IntPtr Handle;

    protected Assembly() { }

    internal static Assembly Of(IntPtr handle)
    {
        lock (Known)
        {
            if (!Known.Exists(each => each.Handle == handle)) Known.Add(new RuntimeAssembly { Handle = handle });
            return Known.Find(each => each.Handle == handle);
        }
    }

    public static Assembly GetEntryAssembly() => Of(Entry());
    public static Assembly GetAssembly(Type type) => type.Assembly;
    public static string CreateQualifiedName(string assemblyName, string typeName) => typeName + ", " + assemblyName;

    [MethodImpl(NoInlining)]
    public static Assembly GetExecutingAssembly() => MethodBase.Of(MethodBase.CallerAt(1)).DeclaringType.Assembly;

    [MethodImpl(NoInlining)]
    public static Assembly GetCallingAssembly() =>
        MethodBase.Of(MethodBase.CallerAt(2))?.DeclaringType.Assembly ?? GetEntryAssembly();

    public static Assembly Load(string assemblyString) => Load(new AssemblyName(assemblyString));

    public static Assembly Load(byte[] rawAssembly) =>
        Of(LoadImage(rawAssembly ?? throw new ArgumentNullException("rawAssembly")));

    public static Assembly Load(byte[] rawAssembly, byte[] rawSymbolStore) => Load(rawAssembly);

    public static Assembly Load(AssemblyName assemblyRef) =>
        Named(assemblyRef.Name) is not 0 and var handle ? Of(handle)
        : throw new FileNotFoundException(
        $"Could not load file or assembly '{assemblyRef}, Culture=neutral, PublicKeyToken=null'. The system cannot "
            + "find the file specified.\n");

    public virtual string FullName => GetName().FullName;
    public virtual string Location => LocationOf(Handle);
    public virtual string ImageRuntimeVersion => "v4.0.30319";
    public virtual bool IsDynamic => false;
    public virtual bool IsCollectible => false;
    public virtual bool ReflectionOnly => false;
    public bool IsFullyTrusted => true;
    public virtual MethodInfo EntryPoint => (MethodInfo)MethodBase.Of(EntryPointOf(Handle));
    public virtual Module ManifestModule => field ??= new RuntimeModule { Owner = this };
    public virtual IEnumerable<Module> Modules => GetModules();
    public virtual IEnumerable<TypeInfo> DefinedTypes => Array.ConvertAll(GetTypes(), each => (TypeInfo)each);
    public virtual IEnumerable<Type> ExportedTypes => GetExportedTypes();
    public virtual IEnumerable<CustomAttributeData> CustomAttributes => GetCustomAttributesData();

    public virtual AssemblyName GetName() => NameAt(OwnToken);
    public virtual AssemblyName GetName(bool copiedName) => GetName();

    public virtual AssemblyName[] GetReferencedAssemblies() =>
        Array.ConvertAll(Metadata.Children(Handle, 0, MetadataTable.AssemblyRef), NameAt);

    public virtual Type[] GetTypes() => Type.Of(TypesOf(Handle));
    public virtual Type[] GetExportedTypes() => Array.FindAll(GetTypes(), each => each.IsVisible);
    public Module[] GetModules() => [ManifestModule];
    public virtual Module[] GetModules(bool getResourceModules) => GetModules();
    public virtual Module GetModule(string name) => name == ManifestModule.ScopeName ? ManifestModule : null;
    public virtual Type GetType(string name) => GetType(name, false);
    public virtual Type GetType(string name, bool throwOnError) => GetType(name, throwOnError, false);

    public virtual Type GetType(string name, bool throwOnError, bool ignoreCase) =>
        Checked(FindType(name, ignoreCase) is { } type && type.Assembly == this ? type : null, name, throwOnError);

    public object CreateInstance(string typeName) => CreateInstance(typeName, false);

    public object CreateInstance(string typeName, bool ignoreCase) =>
        CreateInstance(typeName, ignoreCase, BindingFlags.Public, null, null, null, null);

    public virtual object CreateInstance(string typeName, bool ignoreCase, BindingFlags bindingAttr, Binder binder,
        object[] args, CultureInfo culture, object[] activationAttributes) =>
        GetType(typeName, false, ignoreCase) is Type type
            ? Activator.CreateInstance(type, bindingAttr, binder, args, culture) : null;

    public virtual object[] GetCustomAttributes(bool inherit) => GetCustomAttributes(typeof(object), inherit);

    public virtual object[] GetCustomAttributes(Type attributeType, bool inherit) =>
        StoredAttributes.Of(Handle, OwnToken, attributeType);

    public virtual IList<CustomAttributeData> GetCustomAttributesData() => StoredAttributes.DataOf(Handle, OwnToken);

    public virtual bool IsDefined(Type attributeType, bool inherit) =>
        GetCustomAttributes(attributeType, inherit).Length > 0;

    public override string ToString() => FullName;

    private AssemblyName NameAt(int token) =>
        new(Metadata.NameOf(Handle, token)) { Version = Version.Parse(VersionOf(Handle, token)), CultureName = "" };

    /// <summary>A name that gives no assembly is sought here, and then in the class library.</summary>
    internal Type FindType(string typeName, bool ignoreCase)
    {
        Throw.IfNull(typeName);
        bool Matches(Type type) => string.Equals(type.FullName, typeName, StringComparison.OrdinalIgnoreCase);
        return Type.Of(Find(Handle, typeName))
            ?? (ignoreCase ? Array.Find(GetTypes(), Matches) ?? Array.Find(typeof(object).Assembly.GetTypes(), Matches)
            : null);
    }

    internal Type Checked(Type found, string typeName, bool throwOnError) =>
        found ?? (throwOnError
            ? throw new TypeLoadException($"Could not resolve type '{typeName}' in assembly '{this}'.") : null);

    public static bool operator ==(Assembly left, Assembly right) => (object)left == right;
    public static bool operator !=(Assembly left, Assembly right) => (object)left != right;

    [MethodImpl(InternalCall)] private static extern IntPtr Entry();
    [MethodImpl(InternalCall)] private static extern IntPtr Named(string name);
    [MethodImpl(InternalCall)] private static extern IntPtr LoadImage(byte[] image);
    [MethodImpl(InternalCall)] private static extern IntPtr EntryPointOf(IntPtr assembly);
    [MethodImpl(InternalCall)] private static extern string LocationOf(IntPtr assembly);
    [MethodImpl(InternalCall)] private static extern string VersionOf(IntPtr assembly, int token);
    [MethodImpl(InternalCall)] private static extern IntPtr[] TypesOf(IntPtr assembly);
    [MethodImpl(InternalCall)] private static extern IntPtr Find(IntPtr assembly, string typeName);
}

internal sealed class RuntimeAssembly : Assembly { }

public sealed class AssemblyName : ICloneable
{
    private const string CoreLibraryKey = "7cec85d7bea7798e";

    public AssemblyName() { }

    public AssemblyName(string assemblyName)
    {
        ArgumentException.ThrowIfNullOrEmpty(assemblyName);
        string[] parts = assemblyName.Split(',', StringSplitOptions.TrimEntries);
        string Setting(string key) =>
            Array.Find(parts, each =>
                each.StartsWith(key + "=", StringComparison.OrdinalIgnoreCase))?[(key.Length + 1)..];
        Name = parts[0];
        Version = Setting("Version") is string version ? Version.Parse(version) : null;
        CultureName = Setting("Culture")?.Replace("neutral", "");
    }

    public string Name { get; set; }
    public Version Version { get; set; }
    public string CultureName { get; set; }

    public string FullName => Name + (Version == null ? "" : ", Version=" + Version) + (CultureName == null ? ""
        : $", Culture={(CultureName == "" ? "neutral" : CultureName)}"
            + $", PublicKeyToken={(Name == "System.Private.CoreLib" ? CoreLibraryKey : "null")}");

    public object Clone() => MemberwiseClone();
    public override string ToString() => FullName;
}

public abstract class Module : ICustomAttributeProvider
{
    private const int OwnToken = 1;

    protected Module() { }

    internal Assembly Owner;

    public virtual Assembly Assembly => Owner;
    public virtual string Name => ScopeName;
    public virtual string ScopeName => Metadata.NameOf(Assembly.Handle, OwnToken);
    public virtual string FullyQualifiedName => Assembly.Location;
    public virtual int MetadataToken => OwnToken;
    public virtual IEnumerable<CustomAttributeData> CustomAttributes => GetCustomAttributesData();

    public virtual Type[] GetTypes() => Assembly.GetTypes();
    public virtual Type GetType(string className) => Assembly.GetType(className);
    public virtual Type GetType(string className, bool ignoreCase) => Assembly.GetType(className, false, ignoreCase);

    public virtual Type GetType(string className, bool throwOnError, bool ignoreCase) =>
        Assembly.GetType(className, throwOnError, ignoreCase);

    public virtual Type[] FindTypes(TypeFilter filter, object filterCriteria) =>
        Array.FindAll(GetTypes(), each => filter?.Invoke(each, filterCriteria) ?? true);

    public virtual object[] GetCustomAttributes(bool inherit) => GetCustomAttributes(typeof(object), inherit);

    public virtual object[] GetCustomAttributes(Type attributeType, bool inherit) =>
        StoredAttributes.Of(Assembly.Handle, OwnToken, attributeType);

    public virtual IList<CustomAttributeData> GetCustomAttributesData() =>
        StoredAttributes.DataOf(Assembly.Handle, OwnToken);

    public virtual bool IsDefined(Type attributeType, bool inherit) =>
        GetCustomAttributes(attributeType, inherit).Length > 0;

    public override string ToString() => ScopeName;

    public static bool operator ==(Module left, Module right) => (object)left == right;
    public static bool operator !=(Module left, Module right) => (object)left != right;
}

internal sealed class RuntimeModule : Module { }
