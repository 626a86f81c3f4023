namespace System.Runtime.CompilerServices;

/// <summary>
/// Names the .NET assembly that holds a type, so that our compiler's references to it bind on CoreCLR. The default is
/// System.Runtime.
/// </summary>
[AttributeUsage(AttributeTargets.All, Inherited = false)]
internal sealed class HomeAssemblyAttribute : Attribute
{
    public HomeAssemblyAttribute(string name) { }
}

/// <summary>Marks a method that the VM expands in place of calling it.</summary>
[AttributeUsage(AttributeTargets.All, Inherited = false)]
internal sealed class IntrinsicAttribute : Attribute { }

[Flags]
public enum MethodImplOptions
{
    Unmanaged = 4, NoInlining = 8, ForwardRef = 16, Synchronized = 32, NoOptimization = 64, PreserveSig = 128,
    AggressiveInlining = 256, AggressiveOptimization = 512, InternalCall = 4096,
}

public enum MethodCodeType { IL, Native, OPTIL, Runtime }

[AttributeUsage(AttributeTargets.Method | AttributeTargets.Constructor, Inherited = false)]
public sealed class MethodImplAttribute : Attribute
{
    public MethodCodeType MethodCodeType;

    public MethodImplAttribute() { }
    public MethodImplAttribute(short value) { Value = (MethodImplOptions)value; }
    public MethodImplAttribute(MethodImplOptions methodImplOptions) { Value = methodImplOptions; }

    public MethodImplOptions Value { get; }
}

[AttributeUsage(AttributeTargets.Property)]
public sealed class IndexerNameAttribute : Attribute
{
    public IndexerNameAttribute(string indexerName) { }
}

[AttributeUsage(AttributeTargets.Class | AttributeTargets.Struct | AttributeTargets.Interface, Inherited = false)]
public sealed class CollectionBuilderAttribute : Attribute
{
    public CollectionBuilderAttribute(Type builderType, string methodName)
    {
        BuilderType = builderType;
        MethodName = methodName;
    }

    public Type BuilderType { get; }
    public string MethodName { get; }
}

[AttributeUsage(AttributeTargets.Parameter, Inherited = false)]
public sealed class InterpolatedStringHandlerArgumentAttribute : Attribute
{
    public InterpolatedStringHandlerArgumentAttribute(string argument) { Arguments = new string[] { argument }; }
    public InterpolatedStringHandlerArgumentAttribute(params string[] arguments) { Arguments = arguments; }

    public string[] Arguments { get; }
}

[AttributeUsage(AttributeTargets.All, AllowMultiple = true, Inherited = false)]
public sealed class CompilerFeatureRequiredAttribute : Attribute
{
    public const string RefStructs = "RefStructs";
    public const string RequiredMembers = "RequiredMembers";

    public CompilerFeatureRequiredAttribute(string featureName) { FeatureName = featureName; }

    public string FeatureName { get; }
    public bool IsOptional { get; init; }
}

[AttributeUsage(AttributeTargets.All)]
public sealed class TupleElementNamesAttribute : Attribute
{
    public TupleElementNamesAttribute(string[] transformNames) { TransformNames = transformNames; }

    public IList<string> TransformNames { get; }
}

[AttributeUsage(AttributeTargets.Field, Inherited = false)]
public sealed class FixedBufferAttribute : Attribute
{
    public FixedBufferAttribute(Type elementType, int length)
    {
        ElementType = elementType;
        Length = length;
    }

    public Type ElementType { get; }
    public int Length { get; }
}

[AttributeUsage(AttributeTargets.Field | AttributeTargets.Parameter, Inherited = false)]
public sealed class DecimalConstantAttribute : Attribute
{
    public DecimalConstantAttribute(byte scale, byte sign, int hi, int mid, int low)
    {
        Value = new decimal(low, mid, hi, sign != 0, scale);
    }

    public DecimalConstantAttribute(byte scale, byte sign, uint hi, uint mid, uint low)
        : this(scale, sign, (int)hi, (int)mid, (int)low) { }

    public decimal Value { get; }
}

[AttributeUsage(AttributeTargets.Method, Inherited = false)]
public class StateMachineAttribute : Attribute
{
    public StateMachineAttribute(Type stateMachineType) { StateMachineType = stateMachineType; }

    public Type StateMachineType { get; }
}

[AttributeUsage(AttributeTargets.Method, Inherited = false)]
public sealed class IteratorStateMachineAttribute : StateMachineAttribute
{
    public IteratorStateMachineAttribute(Type stateMachineType) : base(stateMachineType) { }
}

[AttributeUsage(AttributeTargets.Method, Inherited = false)]
public sealed class AsyncStateMachineAttribute : StateMachineAttribute
{
    public AsyncStateMachineAttribute(Type stateMachineType) : base(stateMachineType) { }
}

[AttributeUsage(AttributeTargets.Method, Inherited = false)]
public sealed class AsyncIteratorStateMachineAttribute : StateMachineAttribute
{
    public AsyncIteratorStateMachineAttribute(Type stateMachineType) : base(stateMachineType) { }
}

[AttributeUsage(AttributeTargets.Assembly, Inherited = false)]
public sealed class RuntimeCompatibilityAttribute : Attribute
{
    public bool WrapNonExceptionThrows { get; set; }
}

[AttributeUsage(AttributeTargets.Assembly | AttributeTargets.Module | AttributeTargets.Class | AttributeTargets.Method)]
public class CompilationRelaxationsAttribute : Attribute
{
    public CompilationRelaxationsAttribute(int relaxations) { CompilationRelaxations = relaxations; }

    public int CompilationRelaxations { get; }
}

/// <summary>Compilers look here to learn what the runtime can do.</summary>
public static class RuntimeFeature
{
    public const string ByRefFields = "ByRefFields";
    public const string ByRefLikeGenerics = "ByRefLikeGenerics";
    public const string CovariantReturnsOfClasses = "CovariantReturnsOfClasses";
    public const string DefaultImplementationsOfInterfaces = "DefaultImplementationsOfInterfaces";
    public const string NumericIntPtr = "NumericIntPtr";
    public const string PortablePdb = "PortablePdb";
    public const string UnmanagedSignatureCallingConvention = "UnmanagedSignatureCallingConvention";
    public const string VirtualStaticsInInterfaces = "VirtualStaticsInInterfaces";

    public static bool IsDynamicCodeCompiled => false;
    public static bool IsDynamicCodeSupported => false;
}

public interface ITuple
{
    object this[int index] { get; }
    int Length { get; }
}

public interface IStrongBox
{
    object Value { get; set; }
}

public class StrongBox<T> : IStrongBox
{
    public T Value;

    public StrongBox() { }
    public StrongBox(T value) { Value = value; }

    object IStrongBox.Value { get => Value; set => Value = (T)value; }
}

public sealed class SwitchExpressionException : InvalidOperationException
{
    private const string DefaultMessage = "Non-exhaustive switch expression failed to match its input.";

    public SwitchExpressionException() : base(DefaultMessage) { }
    public SwitchExpressionException(Exception innerException) : base(DefaultMessage, innerException) { }
    public SwitchExpressionException(object unmatchedValue) : this() { UnmatchedValue = unmatchedValue; }
    public SwitchExpressionException(string message) : base(message) { }
    public SwitchExpressionException(string message, Exception innerException) : base(message, innerException) { }

    public object UnmatchedValue { get; }

    public override string Message =>
        UnmatchedValue == null ? base.Message : base.Message + "\nUnmatched value was " + UnmatchedValue + ".";
}

public sealed class RuntimeWrappedException : Exception
{
    public RuntimeWrappedException(object thrownObject)
        : base("An object that does not derive from System.Exception has been wrapped in a RuntimeWrappedException.")
    {
        WrappedException = thrownObject;
    }

    public object WrappedException { get; }
}
