using System.Numerics;

unsafe class Operations
{
    struct Small { public byte A; public double B; public object C; }
    struct Large { public Small A, B, C; }

    static volatile float flag;
    [ThreadStatic] static int local;
    volatile short level;
    Large large;

    static void Main() { }

    static long Integers(int a, long b, uint c, ulong d) =>
        checked(a * a + b * b - (long)(c * c) - (long)(d * d + d - c)) / a % b + a / 7 + b % 10 + c / 7 + (long)(d / 7) + (a >> a) + (b << 3);

    static double Floats(float a, double b, ulong c) =>
        !(a < b) && !(b >= 1) && a != b ? a % a + b % b + c : (long)b + (long)(ulong)a + (uint)b + (short)a + Math.Sqrt(Math.Round(Math.Floor(b))) + Math.FusedMultiplyAdd(a, b, b);

    static int Bits(ulong a, float b) =>
        BitOperations.PopCount(a) + BitOperations.LeadingZeroCount(a) + BitOperations.TrailingZeroCount(a) + BitConverter.SingleToInt32Bits(b);

    object Atomics(ref object a, ref long b, ref double c)
    {
        flag += level++ + local;
        Interlocked.MemoryBarrier();
        Interlocked.Exchange(ref c, Interlocked.Add(ref b, 2));
        return Interlocked.CompareExchange(ref a, this, null);
    }

    Large Structs(Large value, Small[] array, ref Small target, Func<Small, Small> map)
    {
        large = value;
        target = array[0] = map(value.B);
        return large;
    }

    static (int, long, object, byte, int, long, object, byte) MostResults(Func<(int, long, object, byte, int, long, object, byte)> make) => make();

    static object Objects(object value, object[] array, IComparable[,] grid)
    {
        array[0] = value is Exception ? value.GetType().Name : new int[3];
        return value is IComparable comparable ? comparable.CompareTo(grid[1, (int)value]) : (string)value;
    }

    static int Handlers(int n)
    {
        int* memory = stackalloc int[n];
        try
        {
            while (flag > 0)
                switch (n) { case 0: n = *memory; break; case 1: n += 7; break; case 2: throw new Exception(); }
        }
        catch when (n > 3) { throw; }
        finally { flag = n; }
        return n;
    }
}
