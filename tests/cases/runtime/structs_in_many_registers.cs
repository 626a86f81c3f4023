// A struct of up to eight fields is passed and returned field by field, which is more than some CPUs have registers for.
using System.Runtime.CompilerServices;

var wide = new Wide(1, 2, 3, 4, "five", 6, 7, "eight");
Func<Wide, Wide> step = Steps.Next;
IStep stepper = new Steps();
for (int i = 0; i < 3000; i++)
    wide = stepper.Twice(step(Steps.Pick(i, wide, wide with { A = (byte)i })));
Console.WriteLine(wide);
try { Console.WriteLine(Steps.Next(wide with { E = null })); }
catch (NullReferenceException) { Console.WriteLine("no result"); }

record struct Wide(byte A, short B, int C, long D, string E, sbyte F, long G, object H);

interface IStep { Wide Twice(Wide value); }

class Steps : IStep
{
    [MethodImpl(MethodImplOptions.NoInlining)]
    public static Wide Next(Wide w) =>
        new((byte)(w.A + 1), (short)(w.B - 3), w.C * 3 + w.E.Length, w.D + w.G, (string)w.H, (sbyte)(w.F - 1), w.G + w.A, w.E);

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static Wide Pick(int turn, Wide even, Wide odd) => turn % 2 == 0 ? even : odd;

    [MethodImpl(MethodImplOptions.NoInlining)]
    public Wide Twice(Wide value) => Next(Next(value));
}
