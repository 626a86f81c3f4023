namespace System.Runtime.InteropServices;

public enum LayoutKind { Sequential = 0, Explicit = 2, Auto = 3 }

public enum CharSet { None = 1, Ansi, Unicode, Auto }

[HomeAssembly("System.Runtime.InteropServices")]
public enum CallingConvention { Winapi = 1, Cdecl, StdCall, ThisCall, FastCall }

public enum UnmanagedType
{
    Bool = 2, I1, U1, I2, U2, I4, U4, I8, U8, R4, R8, Currency = 15, BStr = 19, LPStr, LPWStr, LPTStr, ByValTStr,
        IUnknown = 25,
    IDispatch, Struct, Interface, SafeArray, ByValArray, SysInt, SysUInt, VBByRefStr = 34, AnsiBStr, TBStr, VariantBool,
    FunctionPtr, AsAny = 40, LPArray = 42, LPStruct, CustomMarshaler, Error, IInspectable, HString, LPUTF8Str,
}

[AttributeUsage(AttributeTargets.Class | AttributeTargets.Struct, Inherited = false)]
public sealed class StructLayoutAttribute : Attribute
{
    public CharSet CharSet;
    public int Pack;
    public int Size;

    public StructLayoutAttribute(LayoutKind layoutKind) { Value = layoutKind; }
    public StructLayoutAttribute(short layoutKind) { Value = (LayoutKind)layoutKind; }

    public LayoutKind Value { get; }
}

[HomeAssembly("System.Runtime.InteropServices")]
[AttributeUsage(AttributeTargets.Method, Inherited = false)]
public sealed class DllImportAttribute : Attribute
{
    public bool BestFitMapping, ExactSpelling, PreserveSig, SetLastError, ThrowOnUnmappableChar;
    public CallingConvention CallingConvention;
    public CharSet CharSet;
    public string EntryPoint;

    public DllImportAttribute(string dllName) { Value = dllName; }

    public string Value { get; }
}

[HomeAssembly("System.Runtime.InteropServices")]
[AttributeUsage(AttributeTargets.Field | AttributeTargets.Parameter | AttributeTargets.ReturnValue, Inherited = false)]
public sealed class MarshalAsAttribute : Attribute
{
    public UnmanagedType ArraySubType;
    public int SizeConst;
    public short SizeParamIndex;
    public int IidParameterIndex;
    public string MarshalCookie, MarshalType;
    public Type MarshalTypeRef, SafeArrayUserDefinedSubType;

    public MarshalAsAttribute(UnmanagedType unmanagedType) { Value = unmanagedType; }
    public MarshalAsAttribute(short unmanagedType) { Value = (UnmanagedType)unmanagedType; }

    public UnmanagedType Value { get; }
}
