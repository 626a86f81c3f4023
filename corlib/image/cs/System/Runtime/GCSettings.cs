namespace System.Runtime;

public enum GCLatencyMode { Batch, Interactive, LowLatency, SustainedLowLatency, NoGCRegion }

public enum GCLargeObjectHeapCompactionMode { Default = 1, CompactOnce }

/// <summary>The two modes are hints, on which a collector that never moves or runs concurrently cannot act.</summary>
public static class GCSettings
{
    public static bool IsServerGC => false;
    public static GCLatencyMode LatencyMode { get; set; } = GCLatencyMode.Interactive;

    public static GCLargeObjectHeapCompactionMode LargeObjectHeapCompactionMode { get; set; } =
        GCLargeObjectHeapCompactionMode.Default;
}
