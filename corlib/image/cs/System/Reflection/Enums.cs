namespace System.Reflection;

[Flags]
public enum BindingFlags
{
    Default = 0, IgnoreCase = 1, DeclaredOnly = 2, Instance = 4, Static = 8, Public = 0x10, NonPublic = 0x20,
        FlattenHierarchy = 0x40,
    InvokeMethod = 0x100, CreateInstance = 0x200, GetField = 0x400, SetField = 0x800, GetProperty = 0x1000,
        SetProperty = 0x2000,
    PutDispProperty = 0x4000, PutRefDispProperty = 0x8000, ExactBinding = 0x10000, SuppressChangeType = 0x20000,
    OptionalParamBinding = 0x40000, IgnoreReturn = 0x1000000, DoNotWrapExceptions = 0x2000000,
}

[Flags]
public enum CallingConventions { Standard = 1, VarArgs = 2, Any = 3, HasThis = 0x20, ExplicitThis = 0x40 }

[Flags]
public enum MemberTypes { Constructor = 1, Event = 2, Field = 4, Method = 8, Property = 0x10, TypeInfo = 0x20,
    Custom = 0x40, NestedType = 0x80, All = 0xBF }

[Flags]
public enum TypeAttributes
{
    AutoLayout = 0, AnsiClass = 0, Class = 0, NotPublic = 0, Public = 1, NestedPublic = 2, NestedPrivate = 3,
        NestedFamily = 4, NestedAssembly = 5,
    NestedFamANDAssem = 6, NestedFamORAssem = 7, VisibilityMask = 7, SequentialLayout = 8, ExplicitLayout = 0x10,
        LayoutMask = 0x18,
    Interface = 0x20, ClassSemanticsMask = 0x20, Abstract = 0x80, Sealed = 0x100, SpecialName = 0x400,
        RTSpecialName = 0x800, Import = 0x1000,
    Serializable = 0x2000, WindowsRuntime = 0x4000, UnicodeClass = 0x10000, AutoClass = 0x20000,
        StringFormatMask = 0x30000,
    CustomFormatClass = 0x30000, HasSecurity = 0x40000, ReservedMask = 0x40800, BeforeFieldInit = 0x100000,
        CustomFormatMask = 0xC00000,
}

[Flags]
public enum MethodAttributes
{
    PrivateScope = 0, ReuseSlot = 0, Private = 1, FamANDAssem = 2, Assembly = 3, Family = 4, FamORAssem = 5, Public = 6,
        MemberAccessMask = 7,
    UnmanagedExport = 8, Static = 0x10, Final = 0x20, Virtual = 0x40, HideBySig = 0x80, NewSlot = 0x100,
        VtableLayoutMask = 0x100,
    CheckAccessOnOverride = 0x200, Abstract = 0x400, SpecialName = 0x800, RTSpecialName = 0x1000, PinvokeImpl = 0x2000,
        HasSecurity = 0x4000,
    RequireSecObject = 0x8000, ReservedMask = 0xD000,
}

public enum MethodImplAttributes
{
    IL = 0, Managed = 0, Native = 1, OPTIL = 2, Runtime = 3, CodeTypeMask = 3, Unmanaged = 4, ManagedMask = 4,
        NoInlining = 8, ForwardRef = 0x10,
    Synchronized = 0x20, NoOptimization = 0x40, PreserveSig = 0x80, AggressiveInlining = 0x100,
        AggressiveOptimization = 0x200,
    InternalCall = 0x1000, MaxMethodImplVal = 0xFFFF,
}

[Flags]
public enum FieldAttributes
{
    PrivateScope = 0, Private = 1, FamANDAssem = 2, Assembly = 3, Family = 4, FamORAssem = 5, Public = 6,
        FieldAccessMask = 7, Static = 0x10,
    InitOnly = 0x20, Literal = 0x40, NotSerialized = 0x80, HasFieldRVA = 0x100, SpecialName = 0x200,
        RTSpecialName = 0x400,
    HasFieldMarshal = 0x1000, PinvokeImpl = 0x2000, HasDefault = 0x8000, ReservedMask = 0x9500,
}

[Flags]
public enum ParameterAttributes { None = 0, In = 1, Out = 2, Lcid = 4, Retval = 8, Optional = 0x10, HasDefault = 0x1000,
    HasFieldMarshal = 0x2000 }

[Flags]
public enum PropertyAttributes { None = 0, SpecialName = 0x200, RTSpecialName = 0x400, HasDefault = 0x1000 }

[Flags]
public enum EventAttributes { None = 0, SpecialName = 0x200, RTSpecialName = 0x400 }

[Flags]
public enum GenericParameterAttributes
{
    None = 0, Covariant = 1, Contravariant = 2, VarianceMask = 3, ReferenceTypeConstraint = 4,
        NotNullableValueTypeConstraint = 8,
    DefaultConstructorConstraint = 0x10, SpecialConstraintMask = 0x1C, AllowByRefLike = 0x20,
}
