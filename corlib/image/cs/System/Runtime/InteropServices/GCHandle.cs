namespace System.Runtime.InteropServices;

public enum GCHandleType { Weak, WeakTrackResurrection, Normal, Pinned }

/// <summary>The collector's table of references from outside its heap. Handle 0 has no target.</summary>
internal static class Handles
{
    [MethodImpl(InternalCall)] internal static extern IntPtr New(object target, GCHandleType type);

    /// <summary>A weak handle that keeps <c>value</c> alive for as long as <c>key</c> is.</summary>
    [MethodImpl(InternalCall)] internal static extern IntPtr NewDependent(object key, object value);

    [MethodImpl(InternalCall)] internal static extern object Target(IntPtr handle);
    [MethodImpl(InternalCall)] internal static extern object Dependent(IntPtr handle);
    [MethodImpl(InternalCall)] internal static extern void SetTarget(IntPtr handle, object target);
    [MethodImpl(InternalCall)] internal static extern bool HoldsReferences(object target);
    [MethodImpl(InternalCall)] internal static extern void Free(IntPtr handle);
}

public struct GCHandle : IEquatable<GCHandle>
{
    /// <summary>The collector's handle, doubled; and one more if it is pinned.</summary>
    private IntPtr _handle;

    public static GCHandle Alloc(object value) => Alloc(value, GCHandleType.Normal);

    public static GCHandle Alloc(object value, GCHandleType type)
    {
        if ((uint)type > (uint)GCHandleType.Pinned)
            throw new ArgumentOutOfRangeException(nameof(type), "Enum value was out of legal range.");
        bool isPinned = type == GCHandleType.Pinned;
        return FromIntPtr(Handles.New(isPinned ? Pinnable(value) : value, type) * 2 + (isPinned ? 1 : 0));
    }

    private static object Pinnable(object value) => value == null || !Handles.HoldsReferences(value) ? value
        : throw new ArgumentException("Object contains references.", nameof(value));

    public static GCHandle FromIntPtr(IntPtr value) =>
        value != 0 ? new GCHandle { _handle = value } : throw NotInitialized();

    public static IntPtr ToIntPtr(GCHandle value) => value._handle;
    public static explicit operator GCHandle(IntPtr value) => FromIntPtr(value);
    public static explicit operator IntPtr(GCHandle value) => value._handle;

    public readonly bool IsAllocated => _handle != 0;

    public object Target
    {
        readonly get => Handles.Target(Allocated);
        set => Handles.SetTarget(Allocated, IsPinned ? Pinnable(value) : value);
    }

    private readonly bool IsPinned => _handle % 2 != 0;
    private readonly IntPtr Allocated => IsAllocated ? _handle / 2 : throw NotInitialized();

    private static Exception NotInitialized() => new InvalidOperationException("Handle is not initialized.");

    public void Free()
    {
        Handles.Free(Allocated);
        _handle = 0;
    }

    public readonly unsafe IntPtr AddrOfPinnedObject() => Target switch
    {
        _ when !IsPinned => throw new InvalidOperationException("Handle is not pinned."),
        null => 0,
        Array array => array.Data(),
        string text => (IntPtr)Unsafe.AsPointer(in text.GetPinnableReference()),
        object other => (IntPtr)Unsafe.AsPointer(ref RuntimeHelpers.GetRawData(other)),
    };

    public readonly bool Equals(GCHandle other) => _handle == other._handle;
    public override readonly bool Equals(object o) => o is GCHandle other && Equals(other);
    public override readonly int GetHashCode() => _handle.GetHashCode();
    public static bool operator ==(GCHandle a, GCHandle b) => a.Equals(b);
    public static bool operator !=(GCHandle a, GCHandle b) => !a.Equals(b);
}
