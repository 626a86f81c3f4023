namespace System.Reflection;

internal enum MetadataTable { TypeDef = 0x02, Field = 0x04, Param = 0x08, CustomAttribute = 0x0C, Event = 0x14,
    Property = 0x17, AssemblyRef = 0x23 }

/// <summary>The part that a method plays in a property or an event (ECMA-335 II.23.1.12).</summary>
internal enum AccessorRole { Setter = 1, Getter = 2, Adder = 8, Remover = 0x10, Raiser = 0x20 }

/// <summary>The natives that read an assembly's tables by token.</summary>
internal static class Metadata
{
    [MethodImpl(InternalCall)] internal static extern string NameOf(IntPtr assembly, int token);
    [MethodImpl(InternalCall)] internal static extern int FlagsOf(IntPtr assembly, int token);
    [MethodImpl(InternalCall)] internal static extern object ConstantOf(IntPtr assembly, int token);
    [MethodImpl(InternalCall)] internal static extern int[] Children(IntPtr assembly, int parent, MetadataTable table);
    [MethodImpl(InternalCall)] internal static extern int SequenceOf(IntPtr assembly, int parameter);
    [MethodImpl(InternalCall)] internal static extern IntPtr AccessorOf(IntPtr type, int owner, AccessorRole role);
    [MethodImpl(InternalCall)] internal static extern IntPtr AttributeConstructor(IntPtr assembly, int attribute);
    [MethodImpl(InternalCall)] internal static extern int PackingOf(IntPtr assembly, int type);
    [MethodImpl(InternalCall)] internal static extern int DeclaredSizeOf(IntPtr assembly, int type);

    /// <summary>What <c>[MarshalAs]</c> says of a field: an <c>UnmanagedType</c>, and then its details.</summary>
    [MethodImpl(InternalCall)] internal static extern byte[] NativeTypeOf(IntPtr assembly, int field);

    /// <summary>The custom modifiers on a field, or on a method's result (-1) or parameter.</summary>
    [MethodImpl(InternalCall)]
    internal static extern IntPtr[] ModifiersOf(IntPtr assembly, int token, int position, bool required);

    /// <summary>The constructor's arguments, and then a name and a value for each named one.</summary>
    [MethodImpl(InternalCall)] internal static extern object[] AttributeArguments(IntPtr assembly, int attribute);
}

public interface ICustomAttributeProvider
{
    object[] GetCustomAttributes(bool inherit);
    object[] GetCustomAttributes(Type attributeType, bool inherit);
    bool IsDefined(Type attributeType, bool inherit);
}

public abstract class MemberInfo : ICustomAttributeProvider
{
    /// <summary>Set on a copy that stands for the member as a derived type inherits it.</summary>
    private Type _heir;

    protected MemberInfo() { }

    public virtual string Name => field ??= Metadata.NameOf(AssemblyHandle, MetadataToken);
    public abstract MemberTypes MemberType { get; }
    public abstract Type DeclaringType { get; }
    public abstract int MetadataToken { get; }
    public virtual Type ReflectedType => _heir ?? DeclaringType;
    public virtual bool IsCollectible => false;
    public virtual IEnumerable<CustomAttributeData> CustomAttributes => GetCustomAttributesData();
    public virtual Module Module => Assembly.Of(AssemblyHandle).ManifestModule;

    public virtual object[] GetCustomAttributes(bool inherit) => GetCustomAttributes(typeof(object), inherit);

    public virtual object[] GetCustomAttributes(Type attributeType, bool inherit) =>
        StoredAttributes.Of(this, attributeType, inherit && (this is Type || this is MethodBase));

    public virtual bool IsDefined(Type attributeType, bool inherit) =>
        GetCustomAttributes(attributeType, inherit).Length > 0;

    public virtual IList<CustomAttributeData> GetCustomAttributesData() =>
        StoredAttributes.DataOf(AssemblyHandle, MetadataToken);

    public virtual bool HasSameMetadataDefinitionAs(MemberInfo other) =>
        MetadataToken == other.MetadataToken && AssemblyHandle == other.AssemblyHandle;

    public static bool operator ==(MemberInfo left, MemberInfo right) => Equals(left, right);
    public static bool operator !=(MemberInfo left, MemberInfo right) => !Equals(left, right);
    public override bool Equals(object obj) => (object)this == obj;
    public override int GetHashCode() => base.GetHashCode();

    internal MemberInfo InheritedBy(Type heir)
    {
        var copy = (MemberInfo)MemberwiseClone();
        copy._heir = heir;
        return copy;
    }

    internal virtual IntPtr AssemblyHandle => DeclaringType.AssemblyHandle;
    internal int Flags => field != 0 ? field : field = Metadata.FlagsOf(AssemblyHandle, MetadataToken);
    internal virtual Type[] ParameterTypes => Type.EmptyTypes;

    /// <summary>Where inherited attributes come from.</summary>
    internal virtual MemberInfo Overridden => null;

    /// <summary>
    /// The member whose flags say whether this one is static and who may use it. Fields and methods number those alike.
    /// </summary>
    internal virtual MemberInfo AccessGiver => this;

    private MethodAttributes Access => (MethodAttributes)AccessGiver.Flags & MethodAttributes.MemberAccessMask;
    private bool IsStaticMember => ((MethodAttributes)AccessGiver.Flags & MethodAttributes.Static) != 0;

    internal virtual bool Matches(BindingFlags flags) =>
        flags.HasFlag(Access == MethodAttributes.Public ? BindingFlags.Public : BindingFlags.NonPublic)
        && flags.HasFlag(IsStaticMember ? BindingFlags.Static : BindingFlags.Instance);

    internal virtual bool IsInherited(BindingFlags flags) =>
        MemberType != MemberTypes.Constructor && Access != MethodAttributes.Private
            && (!IsStaticMember || flags.HasFlag(BindingFlags.FlattenHierarchy));

    /// <summary>Whether a member of a derived type takes this one's place in lists.</summary>
    internal virtual bool IsReplacedBy(MemberInfo derived) => false;
}

public abstract class TypeInfo : Type
{
    internal TypeInfo() { }

    public virtual IEnumerable<ConstructorInfo> DeclaredConstructors => GetConstructors(AllDeclared);
    public virtual IEnumerable<EventInfo> DeclaredEvents => GetEvents(AllDeclared);
    public virtual IEnumerable<FieldInfo> DeclaredFields => GetFields(AllDeclared);
    public virtual IEnumerable<MemberInfo> DeclaredMembers => GetMembers(AllDeclared);
    public virtual IEnumerable<MethodInfo> DeclaredMethods => GetMethods(AllDeclared);

    public virtual IEnumerable<TypeInfo> DeclaredNestedTypes =>
        Array.ConvertAll(GetNestedTypes(AllDeclared), each => (TypeInfo)each);

    public virtual IEnumerable<PropertyInfo> DeclaredProperties => GetProperties(AllDeclared);
    public virtual IEnumerable<Type> ImplementedInterfaces => GetInterfaces();
    public virtual Type[] GenericTypeParameters => IsGenericTypeDefinition ? GetGenericArguments() : EmptyTypes;

    public virtual Type AsType() => this;
    public virtual bool IsAssignableFrom(TypeInfo typeInfo) => base.IsAssignableFrom(typeInfo);
    public virtual EventInfo GetDeclaredEvent(string name) => GetEvent(name, AllDeclared);
    public virtual TypeInfo GetDeclaredNestedType(string name) => (TypeInfo)GetNestedType(name, AllDeclared);

    public virtual IEnumerable<MethodInfo> GetDeclaredMethods(string name) =>
        Array.FindAll(GetMethods(AllDeclared), each => each.Name == name);

    public virtual FieldInfo GetDeclaredField(string name) => GetField(name, AllDeclared);
    public virtual MethodInfo GetDeclaredMethod(string name) => GetMethod(name, AllDeclared);
    public virtual PropertyInfo GetDeclaredProperty(string name) => GetProperty(name, AllDeclared);
}

public static class IntrospectionExtensions
{
    public static TypeInfo GetTypeInfo(this Type type) => (TypeInfo)type;
}

public sealed class Missing
{
    public static readonly Missing Value = new Missing();

    private Missing() { }
}

/// <summary>Appears in signatures, where programs pass null. There is only the default binding.</summary>
public abstract class Binder
{
    internal Binder() { }
}

public readonly struct ParameterModifier(int parameterCount)
{
    private readonly bool[] _isByRef = new bool[parameterCount];

    public bool this[int index] { get => _isByRef[index]; set => _isByRef[index] = value; }
}

public sealed class TargetInvocationException : ApplicationException
{
    public TargetInvocationException(Exception inner)
        : this("Exception has been thrown by the target of an invocation.", inner) { }

    public TargetInvocationException(string message, Exception inner) : base(message, inner)
    {
        HResult = unchecked((int)0x80131604);
    }
}
