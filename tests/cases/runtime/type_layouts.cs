// Sizes and overlaps that a program can see, and references that the collector must find inside odd layouts.
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

Console.WriteLine(string.Join(" ", Size<Empty>(), Size<Padded>(), Size<Packed>(), Size<Auto>(), Size<Mixed>(), Size<Sized>()));
Console.WriteLine(string.Join(" ", Size<byte?>(), Size<long?>(), Size<Packed?>(), Size<(byte, long, byte)>(), Size<Union>()));
Console.WriteLine(string.Join(" ", Size<Three<Mixed>>(), Size<Three<Packed>>(), Size<decimal>(), Size<Guid>(), Size<Wide>(), Size<Int128?>()));

var union = new Union { Whole = 0x0102030405060708 };
Console.WriteLine($"{union.Low:x} {union.Odd:x}");

var holder = new Holder();
for (int i = 0; i < 3; i++) holder.Items[i] = new Mixed { Text = new string('a', i + 1), First = (byte)i };
holder.Maybe = new Mixed { Text = new string('m', 2) };
object boxed = holder.Items;
for (int i = 0; i < 200_000; i++) GC.KeepAlive(new string('x', 3));
GC.Collect();
Console.WriteLine($"{holder.Items[2].Text} {holder.Maybe.Value.Text} {((Three<Mixed>)boxed)[1].Text}");

try { UseOverlap(); }
catch (TypeLoadException) { Console.WriteLine("a reference may not overlap a number"); }

static int Size<T>() => Unsafe.SizeOf<T>();

[MethodImpl(MethodImplOptions.NoInlining)]
static void UseOverlap() => Console.WriteLine(new Overlap().Number);

struct Empty;
struct Padded { public byte A; public int B; public byte C; }
[StructLayout(LayoutKind.Sequential, Pack = 1)] struct Packed { public byte A; public int B; public short C; }
[StructLayout(LayoutKind.Auto)] struct Auto { public byte A; public int B; public byte C; }
[StructLayout(LayoutKind.Sequential, Size = 13)] struct Sized { public int A; }
struct Mixed { public byte First; public string Text; public byte Last; }
struct Wide { public byte A; public Int128 B; }
[InlineArray(3)] struct Three<T> { private T first; }
class Holder { public byte Before; public Three<Mixed> Items; public Mixed? Maybe; }

[StructLayout(LayoutKind.Explicit)]
struct Union
{
    [FieldOffset(0)] public long Whole;
    [FieldOffset(0)] public int Low;
    [FieldOffset(3)] public short Odd;
}

[StructLayout(LayoutKind.Explicit)]
struct Overlap
{
    [FieldOffset(0)] public object Reference;
    [FieldOffset(0)] public long Number;
}
