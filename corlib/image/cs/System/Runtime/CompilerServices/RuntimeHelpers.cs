namespace System.Runtime.CompilerServices;

public static class RuntimeHelpers
{
    // Intrinsics: the VM answers these while it analyses the caller.
    [MethodImpl(InternalCall)]
    public static extern bool IsReferenceOrContainsReferences<T>() where T : allows ref struct;

    [MethodImpl(InternalCall)] internal static extern bool IsBitwiseEquatable<T>();
    [MethodImpl(InternalCall)] internal static extern bool IsValueType<T>();
    [MethodImpl(InternalCall)] internal static extern bool IsEnum<T>();
    [MethodImpl(InternalCall)] internal static extern IntPtr TypeHandleOf(object value);
    [MethodImpl(InternalCall)] internal static extern IntPtr TypeHandleOf<T>();
    [MethodImpl(InternalCall)] internal static extern ref byte GetRawData(object value);
    [MethodImpl(InternalCall)] internal static extern T New<T>() where T : allows ref struct;

    [MethodImpl(InternalCall)] public static extern int GetHashCode(object o);
    [MethodImpl(InternalCall)] public static extern bool TryEnsureSufficientExecutionStack();
    [MethodImpl(InternalCall)] private static extern IntPtr FieldData(IntPtr field, out int size);
    [MethodImpl(InternalCall)] private static extern void InitializeType(IntPtr type);
    [MethodImpl(InternalCall)] internal static extern object Allocate(IntPtr type);
    [MethodImpl(InternalCall)] internal static extern object Box(IntPtr type, ref byte value);

    public static int OffsetToStringData => 12;

    public static new bool Equals(object o1, object o2) => o1 == o2 || (o1 is ValueType && o1.Equals(o2));

    public static object GetObjectValue(object obj) =>
        obj is ValueType && !obj.GetType().IsPrimitive ? obj.MemberwiseClone() : obj;

    public static object GetUninitializedObject(Type type) => Allocate(type.Handle);
    public static void RunClassConstructor(RuntimeTypeHandle type) => InitializeType(type.Value);

    public static int SizeOf(RuntimeTypeHandle type) => Type.GetTypeFromHandle(type).Size;
    public static object Box(ref byte target, RuntimeTypeHandle type) => Box(type.Value, ref target);

    // Hints, which rclr has no use for: it compiles a method when that is hot.
    public static void PrepareMethod(RuntimeMethodHandle method) { }
    public static void PrepareMethod(RuntimeMethodHandle method, RuntimeTypeHandle[] instantiation) { }
    public static void PrepareDelegate(Delegate d) { }
    public static void PrepareConstrainedRegions() { }

    public static void EnsureSufficientExecutionStack()
    {
        if (!TryEnsureSufficientExecutionStack()) throw new InsufficientExecutionStackException();
    }

    public static unsafe void InitializeArray(Array array, RuntimeFieldHandle fldHandle)
    {
        Throw.IfNull(array);
        byte* data = (byte*)FieldData(fldHandle.Value, out int size);
        Span<byte> elements = array.PrimitiveBytes();
        if (size < elements.Length) Throw.Argument("The field is too small to initialize the array.");
        new ReadOnlySpan<byte>(data, elements.Length).CopyTo(elements);
    }

    public static unsafe ReadOnlySpan<T> CreateSpan<T>(RuntimeFieldHandle fldHandle)
    {
        void* data = (void*)FieldData(fldHandle.Value, out int size);
        return new ReadOnlySpan<T>(ref Unsafe.AsRef<T>(data), size / Unsafe.SizeOf<T>());
    }

    public static T[] GetSubArray<T>(T[] array, Range range)
    {
        Throw.IfNull(array);
        ValueTuple<int, int> part = range.GetOffsetAndLength(array.Length);
        if (array.GetType() == typeof(T[])) return new ReadOnlySpan<T>(array, part.Item1, part.Item2).ToArray();
        Array sameKind = Array.CreateInstance(array.GetType().GetElementType(), part.Item2);
        Array.Copy(array, part.Item1, sameKind, 0, part.Item2);
        return (T[])sameKind;
    }
}

/// <summary>What the VM calls when it is simplest to say something in C#.</summary>
internal static class VmHelpers
{
    /// <summary>Set by AppDomain when a handler is added, so that other programs never load that class.</summary>
    internal static Action<object> UnhandledExceptionHook;
    internal static Action ExitHook;
    internal static Action<Exception> ThrowHook;

    internal static void OnThrow(Exception e) => ThrowHook(e);

    internal static void OnUnhandledException(object e)
    {
        UnhandledExceptionHook?.Invoke(e);
        StandardStreams.WriteError("Unhandled exception. " + e.ToString() + "\n");
    }

    internal static void OnExit()
    {
        Action hook = ExitHook;
        ExitHook = null;
        hook?.Invoke();
    }

    internal static object BoxNullable<T>(T? value) where T : struct =>
        value.HasValue ? (object)value.GetValueOrDefault() : null;

    /// <summary>Unlike plain unboxing, this takes no integer for an enum.</summary>
    internal static T? UnboxNullable<T>(object o) where T : struct =>
        o is T ? new T?((T)o) : o == null ? default(T?) : throw CannotCast(o, typeof(T?));

    private static Exception CannotCast(object o, Type type) =>
        new InvalidCastException("Unable to cast object of type '" + o.GetType() + "' to type '" + type + "'.");
}
