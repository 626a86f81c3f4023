// A frame far larger than the margin at the end of the stack still ends in a report, and not in a segmentation fault.

using System.Runtime.CompilerServices;

Console.WriteLine("before");
Console.WriteLine(Descend(0));

static long Descend(int depth)
{
    Huge huge = default;
    huge[depth % 7] = depth;
    return Descend(depth + 1) + huge[depth % 5];
}

[InlineArray(3_000_000)]
struct Huge { long _element; }
