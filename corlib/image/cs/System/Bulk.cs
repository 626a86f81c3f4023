namespace System;

/// <summary>The natives that work on many integers at once. Their spans must suit them, and not be empty.</summary>
internal static unsafe class Bulk
{
    /// <summary>Fewer items than this do not pay for a call.</summary>
    internal const int Few = 32;

    /// <summary>Whether the items are aligned integers.</summary>
    internal static bool Suits<T>(ReadOnlySpan<T> items) =>
        RuntimeHelpers.IsBitwiseEquatable<T>() && (nuint)Start(items) % (nuint)Size<T>() == 0;

    internal static int IndexOf<T>(ReadOnlySpan<T> items, T value) =>
        First(Start(items), items.Length, Size<T>(), Bits(value));

    internal static int LastIndexOf<T>(ReadOnlySpan<T> items, T value) =>
        Last(Start(items), items.Length, Size<T>(), Bits(value));

    internal static void Reverse<T>(Span<T> items) => Flip(Start<T>(items), items.Length, Size<T>());
    internal static void Fill<T>(Span<T> items, T value) => Set(Start<T>(items), items.Length, Size<T>(), Bits(value));

    internal static void Replace<T>(Span<T> items, T oldValue, T newValue) =>
        Swap(Start<T>(items), items.Length, Size<T>(), Bits(oldValue), Bits(newValue));

    [MethodImpl(InternalCall)] internal static extern int Min(ReadOnlySpan<int> items);
    [MethodImpl(InternalCall)] internal static extern long Min(ReadOnlySpan<long> items);
    [MethodImpl(InternalCall)] internal static extern int Max(ReadOnlySpan<int> items);
    [MethodImpl(InternalCall)] internal static extern long Max(ReadOnlySpan<long> items);

    /// <summary>Gives up wherever adding the items one by one might overflow.</summary>
    [MethodImpl(InternalCall)] internal static extern bool TrySum(ReadOnlySpan<int> items, out int sum);
    [MethodImpl(InternalCall)] internal static extern bool TrySum(ReadOnlySpan<long> items, out long sum);

    private static void* Start<T>(ReadOnlySpan<T> items) => Unsafe.AsPointer(ref items._reference);
    private static int Size<T>() => Unsafe.SizeOf<T>();

    private static ulong Bits<T>(T value) =>
        Size<T>() == 1 ? Unsafe.As<T, byte>(ref value) : Size<T>() == 2 ? Unsafe.As<T, ushort>(ref value)
        : Size<T>() == 4 ? Unsafe.As<T, uint>(ref value) : Unsafe.As<T, ulong>(ref value);

    [MethodImpl(InternalCall)] private static extern int First(void* items, int count, int size, ulong value);
    [MethodImpl(InternalCall)] private static extern int Last(void* items, int count, int size, ulong value);
    [MethodImpl(InternalCall)] private static extern void Flip(void* items, int count, int size);
    [MethodImpl(InternalCall)] private static extern void Set(void* items, int count, int size, ulong value);
    [MethodImpl(InternalCall)] private static extern void Swap(void* items, int count, int size, ulong old, ulong now);
}
