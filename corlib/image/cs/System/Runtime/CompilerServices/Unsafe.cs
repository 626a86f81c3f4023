namespace System.Runtime.CompilerServices;

/// <summary>The extern methods are intrinsics: the VM turns each into an instruction or two.</summary>
public static unsafe class Unsafe
{
    [MethodImpl(InternalCall)] public static extern T As<T>(object o) where T : class;

    [MethodImpl(InternalCall)]
    public static extern ref TTo As<TFrom, TTo>(ref TFrom source)
        where TFrom : allows ref struct where TTo : allows ref struct;

    [MethodImpl(InternalCall)] public static extern ref T AsRef<T>(void* source) where T : allows ref struct;

    [MethodImpl(InternalCall)]
    public static extern ref T AsRef<T>(scoped ref readonly T source) where T : allows ref struct;

    [MethodImpl(InternalCall)]
    public static extern void* AsPointer<T>(ref readonly T value) where T : allows ref struct;

    [MethodImpl(InternalCall)]
    public static extern ref T Add<T>(ref T source, int elementOffset) where T : allows ref struct;

    [MethodImpl(InternalCall)]
    public static extern ref T Add<T>(ref T source, nint elementOffset) where T : allows ref struct;

    [MethodImpl(InternalCall)]
    public static extern ref T Add<T>(ref T source, nuint elementOffset) where T : allows ref struct;

    [MethodImpl(InternalCall)]
    public static extern ref T Subtract<T>(ref T source, int elementOffset) where T : allows ref struct;

    [MethodImpl(InternalCall)]
    public static extern ref T Subtract<T>(ref T source, nint elementOffset) where T : allows ref struct;

    [MethodImpl(InternalCall)]
    public static extern ref T Subtract<T>(ref T source, nuint elementOffset) where T : allows ref struct;

    [MethodImpl(InternalCall)]
    public static extern ref T AddByteOffset<T>(ref T source, nint byteOffset) where T : allows ref struct;

    [MethodImpl(InternalCall)]
    public static extern ref T AddByteOffset<T>(ref T source, nuint byteOffset) where T : allows ref struct;

    [MethodImpl(InternalCall)]
    public static extern ref T SubtractByteOffset<T>(ref T source, nint byteOffset) where T : allows ref struct;

    [MethodImpl(InternalCall)]
    public static extern ref T SubtractByteOffset<T>(ref T source, nuint byteOffset) where T : allows ref struct;

    [MethodImpl(InternalCall)]
    public static extern nint ByteOffset<T>(ref readonly T origin, ref readonly T target) where T : allows ref struct;

    [MethodImpl(InternalCall)]
    public static extern bool AreSame<T>(ref readonly T left, ref readonly T right) where T : allows ref struct;

    [MethodImpl(InternalCall)]
    public static extern bool IsAddressLessThan<T>(ref readonly T left, ref readonly T right)
        where T : allows ref struct;

    [MethodImpl(InternalCall)]
    public static extern bool IsAddressGreaterThan<T>(ref readonly T left, ref readonly T right)
        where T : allows ref struct;

    [MethodImpl(InternalCall)]
    public static extern bool IsNullRef<T>(ref readonly T source) where T : allows ref struct;

    [MethodImpl(InternalCall)] public static extern ref T NullRef<T>() where T : allows ref struct;
    [MethodImpl(InternalCall)] public static extern int SizeOf<T>() where T : allows ref struct;
    [MethodImpl(InternalCall)] public static extern void SkipInit<T>(out T value) where T : allows ref struct;
    [MethodImpl(InternalCall)] public static extern ref T Unbox<T>(object box) where T : struct;
    [MethodImpl(InternalCall)] public static extern void CopyBlock(void* destination, void* source, uint byteCount);

    [MethodImpl(InternalCall)]
    public static extern void CopyBlock(ref byte destination, ref readonly byte source, uint byteCount);

    [MethodImpl(InternalCall)]
    public static extern void CopyBlockUnaligned(void* destination, void* source, uint byteCount);

    [MethodImpl(InternalCall)]
    public static extern void CopyBlockUnaligned(ref byte destination, ref readonly byte source, uint byteCount);

    [MethodImpl(InternalCall)] public static extern void InitBlock(void* startAddress, byte value, uint byteCount);
    [MethodImpl(InternalCall)] public static extern void InitBlock(ref byte startAddress, byte value, uint byteCount);

    [MethodImpl(InternalCall)]
    public static extern void InitBlockUnaligned(void* startAddress, byte value, uint byteCount);

    [MethodImpl(InternalCall)]
    public static extern void InitBlockUnaligned(ref byte startAddress, byte value, uint byteCount);

    /// <summary>The ranges may overlap.</summary>
    [MethodImpl(InternalCall)] internal static extern void CopyBlock(ref byte destination, ref byte source, nuint size);
    [MethodImpl(InternalCall)] internal static extern void InitBlock(ref byte start, byte value, nuint size);

    public static bool IsAddressLessThanOrEqualTo<T>(ref readonly T left, ref readonly T right)
        where T : allows ref struct => !IsAddressGreaterThan(in left, in right);

    public static bool IsAddressGreaterThanOrEqualTo<T>(ref readonly T left, ref readonly T right)
        where T : allows ref struct => !IsAddressLessThan(in left, in right);

    public static void* Add<T>(void* source, int elementOffset) where T : allows ref struct =>
        (byte*)source + (long)elementOffset * SizeOf<T>();

    public static void* Subtract<T>(void* source, int elementOffset) where T : allows ref struct =>
        (byte*)source - (long)elementOffset * SizeOf<T>();

    public static void Copy<T>(void* destination, ref readonly T source) where T : allows ref struct =>
        Write(destination, source);

    public static void Copy<T>(ref T destination, void* source) where T : allows ref struct =>
        destination = Read<T>(source);

    public static T Read<T>(void* source) where T : allows ref struct => AsRef<T>(source);

    public static void Write<T>(void* destination, T value) where T : allows ref struct =>
        AsRef<T>(destination) = value;

    // Both of rclr's processors load and store at any alignment.
    public static T ReadUnaligned<T>(void* source) where T : allows ref struct => Read<T>(source);

    public static T ReadUnaligned<T>(scoped ref readonly byte source) where T : allows ref struct =>
        As<byte, T>(ref AsRef(in source));

    public static void WriteUnaligned<T>(void* destination, T value) where T : allows ref struct =>
        Write(destination, value);

    public static void WriteUnaligned<T>(ref byte destination, T value) where T : allows ref struct =>
        As<byte, T>(ref destination) = value;

    public static TTo BitCast<TFrom, TTo>(TFrom source) where TFrom : allows ref struct where TTo : allows ref struct =>
        SizeOf<TFrom>() == SizeOf<TTo>() ? ReadUnaligned<TTo>(ref As<TFrom, byte>(ref source))
            : throw new NotSupportedException();
}
