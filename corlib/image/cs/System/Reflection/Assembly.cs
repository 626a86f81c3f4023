namespace System.Reflection;

public abstract class Assembly : ICustomAttributeProvider
{
    private const int OwnToken = 0x20000001;
    private static readonly List<Assembly> Known = new List<Assembly>();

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

    [MethodImpl(NoInlining)]
    public static Assembly GetExecutingAssembly() => MethodBase.Of(MethodBase.CallerAt(1)).DeclaringType.Assembly;

    public virtual string FullName => GetName().FullName;
    public virtual string Location => "";
    public virtual Module ManifestModule => new Module(this);

    public virtual AssemblyName GetName() => new AssemblyName(Metadata.NameOf(Handle, OwnToken)) { Version = Version.Parse(VersionOf(Handle)) };
    public virtual Type[] GetTypes() => Type.Of(TypesOf(Handle));
    public virtual Type[] GetExportedTypes() => Array.FindAll(GetTypes(), each => each.IsVisible);
    public Module[] GetModules() => new[] { ManifestModule };
    public virtual Type GetType(string name) => GetType(name, false);
    public virtual Type GetType(string name, bool throwOnError) => FindType(name, throwOnError);
    public object CreateInstance(string typeName) => GetType(typeName) is Type type ? Activator.CreateInstance(type) : null;
    public virtual object[] GetCustomAttributes(bool inherit) => GetCustomAttributes(typeof(object), inherit);
    public virtual object[] GetCustomAttributes(Type attributeType, bool inherit) => CustomAttributes.Of(Handle, OwnToken, attributeType);
    public virtual bool IsDefined(Type attributeType, bool inherit) => GetCustomAttributes(attributeType, inherit).Length > 0;
    public override string ToString() => FullName;

    internal Type FindType(string typeName, bool throwOnError)
    {
        Throw.IfNull(typeName);
        return Type.Of(Find(Handle, typeName)) ?? (throwOnError ? throw new TypeLoadException("Could not resolve type '" + typeName + "' in assembly '" + this + "'.") : null);
    }

    public static bool operator ==(Assembly left, Assembly right) => (object)left == right;
    public static bool operator !=(Assembly left, Assembly right) => (object)left != right;

    [MethodImpl(InternalCall)] private static extern IntPtr Entry();
    [MethodImpl(InternalCall)] private static extern string VersionOf(IntPtr assembly);
    [MethodImpl(InternalCall)] private static extern IntPtr[] TypesOf(IntPtr assembly);
    [MethodImpl(InternalCall)] private static extern IntPtr Find(IntPtr assembly, string typeName);
}

internal sealed class RuntimeAssembly : Assembly { }

public sealed class AssemblyName
{
    public AssemblyName() { }
    public AssemblyName(string assemblyName) { Name = assemblyName.Split(',')[0].Trim(); }

    public string Name { get; set; }
    public Version Version { get; set; }

    public string FullName => Version == null ? Name
        : Name + ", Version=" + Version + ", Culture=neutral, PublicKeyToken=" + (Name == "System.Private.CoreLib" ? "7cec85d7bea7798e" : "null");

    public override string ToString() => FullName;
}

public class Module : ICustomAttributeProvider
{
    private const int OwnToken = 1;

    internal Module(Assembly assembly) { Assembly = assembly; }

    public virtual Assembly Assembly { get; }
    public virtual string Name => Metadata.NameOf(Assembly.Handle, OwnToken);

    public virtual Type[] GetTypes() => Assembly.GetTypes();
    public virtual object[] GetCustomAttributes(bool inherit) => GetCustomAttributes(typeof(object), inherit);
    public virtual object[] GetCustomAttributes(Type attributeType, bool inherit) => CustomAttributes.Of(Assembly.Handle, OwnToken, attributeType);
    public virtual bool IsDefined(Type attributeType, bool inherit) => GetCustomAttributes(attributeType, inherit).Length > 0;
    public override bool Equals(object o) => o is Module other && other.Assembly == Assembly;
    public override int GetHashCode() => Assembly.GetHashCode();
    public override string ToString() => Name;
}
