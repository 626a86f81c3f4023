namespace System;

public static class Buffer
{
    public static int ByteLength(Array array) => Bytes(array, "array").Length;
    public static byte GetByte(Array array, int index) => Bytes(array, "array").Slice(index, 1)[0];
    public static void SetByte(Array array, int index, byte value) => Bytes(array, "array").Slice(index, 1)[0] = value;

    public static void BlockCopy(Array src, int srcOffset, Array dst, int dstOffset, int count)
    {
        Span<byte> from = Bytes(src, "src"), to = Bytes(dst, "dst");
        Throw.IfNotWithin(from.Length, srcOffset, count);
        Throw.IfNotWithin(to.Length, dstOffset, count);
        from.Slice(srcOffset, count).CopyTo(to.Slice(dstOffset));
    }

    public static unsafe void MemoryCopy(void* source, void* destination, long destinationSizeInBytes,
        long sourceBytesToCopy) =>
        MemoryCopy(source, destination, checked((ulong)destinationSizeInBytes), checked((ulong)sourceBytesToCopy));

    public static unsafe void MemoryCopy(void* source, void* destination, ulong destinationSizeInBytes,
        ulong sourceBytesToCopy)
    {
        if (sourceBytesToCopy > destinationSizeInBytes) Throw.OutOfRange("sourceBytesToCopy");
        Unsafe.CopyBlock(ref *(byte*)destination, ref *(byte*)source, (nuint)sourceBytesToCopy);
    }

    /// <summary>Copies elements, which may overlap.</summary>
    internal static void Move<T>(ref T destination, ref T source, int count)
    {
        nuint bytes = (nuint)(uint)count * (nuint)Unsafe.SizeOf<T>();
        if (RuntimeHelpers.IsReferenceOrContainsReferences<T>())
            MoveReferences(ref Unsafe.As<T, byte>(ref destination), ref Unsafe.As<T, byte>(ref source), bytes);
        else Unsafe.CopyBlock(ref Unsafe.As<T, byte>(ref destination), ref Unsafe.As<T, byte>(ref source), bytes);
    }

    private static Span<byte> Bytes(Array array, string name)
    {
        Throw.IfNull(array, name);
        if (!Array.HoldsPrimitives(array)) Throw.Argument("Object must be an array of primitives.", name);
        return array.PrimitiveBytes();
    }

    /// <summary>Moves whole words, and tells the collector.</summary>
    [MethodImpl(InternalCall)]
    private static extern void MoveReferences(ref byte destination, ref byte source, nuint bytes);

    internal static void Zero(ref byte start, nuint bytes) => Unsafe.InitBlock(ref start, 0, bytes);

    [MethodImpl(InternalCall)] internal static extern bool AreEqual(ref byte left, ref byte right, nuint bytes);
}
