namespace System;

public enum GCCollectionMode { Default, Forced, Optimized, Aggressive }

/// <summary>rclr's collector has two generations. They appear as 0 and 2, and collecting 1 collects both.</summary>
public static class GC
{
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
    public static int CollectionCount(int generation) => Collections(generation >= MaxGeneration);
    public static int GetGeneration(object obj) => IsOld(obj) ? MaxGeneration : 0;
    public static int GetGeneration(WeakReference wo) => GetGeneration(wo.Target);
    public static T[] AllocateArray<T>(int length, bool pinned = false) => new T[length];
    public static T[] AllocateUninitializedArray<T>(int length, bool pinned = false) => new T[length];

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
