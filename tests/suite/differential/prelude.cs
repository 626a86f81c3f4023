// What every generated program may use.
#pragma warning disable

struct Pair { public int A; public byte B; public double C; }
struct Nest { public short A; public Pair P; public long B; public int[] Items; }
struct Large { public Nest First, Second; }
struct Cell<T> { public T Value; public Cell(T value) { Value = value; } public readonly T Get() => Value; }

interface IStep { long Step(long x); }
struct Twice : IStep { public int Calls; public long Step(long x) => x * 2 + Calls++; }
class Node : IStep { public uint A; public float B; public Pair P; public virtual long Step(long x) => x + A++; }
sealed class Leaf : Node { public override long Step(long x) => base.Step(x) ^ P.A; }

static class Kit
{
    public static ulong Hash;

    public static void Mix(long value) => Hash = (Hash ^ (ulong)value) * 1099511628211 + 1;
    // Which NaN an operation gives is not specified.
    public static void Mix(double value) => Mix(double.IsNaN(value) ? -1 : BitConverter.DoubleToInt64Bits(value));
    public static void Mix(Exception failure) => Mix(failure.GetType().Name.Length);

    // Keeps the compiler from folding a constant, which would make an overflow an error.
    public static T Id<T>(T value) => value;
    public static void Swap<T>(ref T a, ref T b) { T held = a; a = b; b = held; }
    public static long Apply<T>(ref T step, long x) where T : IStep => step.Step(x);
    public static Pair Bump(Pair pair, int by) { pair.A += by; pair.B++; return pair; }
    public static Large Turn(Large large) { Swap(ref large.First, ref large.Second); large.Second.B++; return large; }
    public static long ThroughClosure(int x, long y) { Func<int, long> add = by => y += by; return add(x) ^ add(1); }
    public static long Classify(IStep step) => step is Leaf ? 1 : step as Node != null ? 2 : ((Twice)step).Calls;

    public static long SumOfList(int x, int[] ints)
    {
        long sum = 0;
        foreach (int item in new List<int> { x, ints.Length, 3 }) sum = sum * 3 + item;
        return sum;
    }

    public static void Run(int seed, Action<int> program)
    {
        Hash = 0;
        for (int round = 0; round < 12; round++)
        {
            try { program(round); }
            catch (Exception failure) { Mix(failure); }
        }
        Console.WriteLine($"P{seed} {Hash}");
    }
}
