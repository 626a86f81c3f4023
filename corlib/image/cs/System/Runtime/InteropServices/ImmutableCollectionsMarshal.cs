using System.Collections.Immutable;

namespace System.Runtime.InteropServices;

/// <summary>
/// Moves between an immutable array and the array inside it without a copy, as Roslyn's collection expressions do.
/// </summary>
[HomeAssembly("System.Collections.Immutable")]
public static class ImmutableCollectionsMarshal
{
    public static ImmutableArray<T> AsImmutableArray<T>(T[] array) => new(array);
    public static T[] AsArray<T>(ImmutableArray<T> array) => array.Inner;
}
