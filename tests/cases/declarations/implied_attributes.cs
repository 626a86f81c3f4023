// What the compiler records for other compilers and for the runtime, though the source does not write it.
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

var assembly = typeof(Path2D).Assembly;
Console.WriteLine(assembly.GetCustomAttribute<RuntimeCompatibilityAttribute>().WrapNonExceptionThrows);
Console.WriteLine(assembly.IsDefined(typeof(ExtensionAttribute)));
Console.WriteLine(string.Join(" ", typeof(Path2D).GetCustomAttribute<TupleElementNamesAttribute>().TransformNames));
Console.WriteLine(typeof(Path2D).GetField("Closed").Attributes);

class Path2D : List<(int X, int Y)>
{
    [MarshalAs(UnmanagedType.U1)] public bool Closed = true;
}

static class Paths
{
    public static int Corners(this Path2D path) => path.Count;
}
