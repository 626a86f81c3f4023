namespace System;

public enum GCCollectionMode { Default, Forced, Optimized, Aggressive }

/// <summary>rclr's collector has two generations. Collecting 1 or 2 collects both.</summary>
public static class GC
{
    private const int LargeSize = 85_000;

    public static int MaxGeneration => 2;

    public static void Collect() => CollectNow(true);
    public static void Collect(int generation, GCCollectionMode mode) => Collect(generation);
    public static void Collect(int generation, GCCollectionMode mode, bool blocking) => Collect(generation);

    public static void Collect(int generation, GCCollectionMode mode, bool blocking, bool compacting) =>
        Collect(generation);

    public static void Collect(int generation)
    {
        Throw.IfNegative(generation);
        CollectNow(generation > 0);
    }

    public static long GetTotalMemory(bool forceFullCollection)
    {
        if (forceFullCollection)
        {
            Collect();
            WaitForPendingFinalizers();
            Collect();
        }
        return BytesInUse();
    }

    public static long GetTotalAllocatedBytes(bool precise = false) => BytesAllocated();
    public static TimeSpan GetTotalPauseDuration() => new TimeSpan(NanosecondsPaused() / 100);
    public static T[] AllocateArray<T>(int length, bool pinned = false) => new T[length];
    public static T[] AllocateUninitializedArray<T>(int length, bool pinned = false) => new T[length];

    public static int CollectionCount(int generation)
    {
        Throw.IfNegative(generation);
        return generation > MaxGeneration ? 0 : Collections(onlyFull: generation > 0);
    }

    /// <summary>
    /// The heap keeps no ages. An old object counts as 1 until there have been two collections, one of them full, since
    /// it was last seen here while young, or else since the start.
    /// </summary>
    public static int GetGeneration(object obj)
    {
        Throw.IfNull(obj);
        if (IsLarge(obj)) return MaxGeneration;
        var now = new Sighting(Collections(onlyFull: false), Collections(onlyFull: true));
        if (!IsOld(obj))
        {
            Sighting.WhileYoung.AddOrUpdate(obj, now);
            return 0;
        }
        if (!Sighting.WhileYoung.TryGetValue(obj, out Sighting then)) then = new Sighting(0, 0);
        return now.All - then.All >= 2 && now.Full > then.Full ? MaxGeneration : 1;
    }

    public static int GetGeneration(WeakReference wo) =>
        GetGeneration(wo.Target ?? throw new ArgumentNullException("wo"));

    /// <summary>By the sizes that arrays and strings have on .NET.</summary>
    private static bool IsLarge(object obj) =>
        obj is Array array ? 24 + array.LongLength * array.ElementSize() >= LargeSize
            : obj is string text && 22 + 2L * text.Length >= LargeSize;

    private sealed class Sighting(int all, int full)
    {
        internal static readonly ConditionalWeakTable<object, Sighting> WhileYoung = new();
        internal readonly int All = all, Full = full;
    }

    public static void SuppressFinalize(object obj) =>
        SetFinalization(obj ?? throw new ArgumentNullException("obj"), false);

    public static void ReRegisterForFinalize(object obj) =>
        SetFinalization(obj ?? throw new ArgumentNullException("obj"), true);

    public static void AddMemoryPressure(long bytesAllocated) => Throw.IfNotPositive(bytesAllocated);
    public static void RemoveMemoryPressure(long bytesAllocated) => Throw.IfNotPositive(bytesAllocated);

    [MethodImpl(InternalCall)] public static extern long GetAllocatedBytesForCurrentThread();
    [MethodImpl(InternalCall)] public static extern void KeepAlive(object obj);
    [MethodImpl(InternalCall)] public static extern void WaitForPendingFinalizers();
    [MethodImpl(InternalCall)] private static extern void CollectNow(bool full);
    [MethodImpl(InternalCall)] private static extern long BytesInUse();
    [MethodImpl(InternalCall)] private static extern long BytesAllocated();
    [MethodImpl(InternalCall)] private static extern long NanosecondsPaused();
    [MethodImpl(InternalCall)] private static extern int Collections(bool onlyFull);
    [MethodImpl(InternalCall)] private static extern bool IsOld(object obj);
    [MethodImpl(InternalCall)] private static extern void SetFinalization(object obj, bool wanted);
}
