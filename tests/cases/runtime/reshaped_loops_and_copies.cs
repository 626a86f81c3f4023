// What unrolling, rotation, split copies and allocation in line must leave as it was.
unsafe class Program
{
    struct Wide { public int A, B, C, D, E, F, G, H; public byte I; public double J; public string K; }

    static Wide shared;
    [ThreadStatic] static int perThread;

    static void Main()
    {
        for (int round = 0; round < 30; round++)
        {
            string[] results = [Unrolled(round), Rotated(0x80000001u + (uint)round), Copied(round), Bounds(), Fresh()];
            if (round is 0 or 29) Console.WriteLine(string.Join("\n", results));
        }
        var thread = new Thread(() => Console.WriteLine(Counted()));
        thread.Start();
        thread.Join();
        Console.WriteLine(Counted());
    }

    static string Unrolled(int seed)
    {
        int[] few = [1, 2, 3];
        int sum = 0, i = 0, wrapped = 0;
        for (int y = -1; y <= 1; y++)
            for (int x = 4; x > 0; x -= 2)
                if (x + y != seed % 5) sum = sum * 3 + x - y;
        for (int n = int.MaxValue - 2; n > 0; n++) wrapped++;
        try { for (i = 0; i < 5; i++) sum += few[i]; }
        catch (IndexOutOfRangeException) { sum = -sum; }
        int found = 0;
        while (found < 4 && few[found % 3] != seed) found++;
        return $"{sum} {i} {wrapped} {found}";
    }

    static string Rotated(uint word)
    {
        ulong wide = word * 0x1234567891UL, mixed = 0;
        for (int n = -1; n < 66; n++)
        {
            mixed = mixed * 31 + (word << n | word >> 32 - n) + (word >> n | word << 32 - n);
            mixed += (wide << n | wide >> 64 - n) ^ (wide << n | wide >> 32 - n);
        }
        return $"{mixed} {word << 5 | word >> 27} {word << 5 | word >> 26} {(int)word << 5 | (int)word >> 27}";
    }

    static Wide Changed(Wide value)
    {
        shared.A = -1;
        value.B += value.A;
        return value;
    }

    static string Copied(int seed)
    {
        shared = new Wide { A = seed, I = 200, J = 0.5, K = "k" + seed };
        var all = new Wide[2];
        Wide before = shared;
        all[0] = Changed(shared);
        all[1] = all[0];
        all[0] = default;
        (all[0], before) = (before, all[1]);
        GC.Collect(0);
        return $"{shared.A} {all[0].A} {all[0].B} {before.B} {before.I} {before.J} {all[1].K} {Changed(before).B}";
    }

    static string Bounds()
    {
        var grid = (int[,])Array.CreateInstance(typeof(int), [2, 3], [-5, 7]);
        string text = $"{grid.GetLength(0)} {grid.GetLength(1)} {grid.GetLowerBound(0)} {grid.GetUpperBound(1)}";
        try { text += grid.GetLength(2); } catch (IndexOutOfRangeException) { text += " no third"; }
        grid = null;
        try { text += grid.GetUpperBound(0); } catch (NullReferenceException) { text += " null"; }
        return text;
    }

    static string Fresh()
    {
        int dirty = 0;
        byte* earlier = null;
        for (int i = 0; i < 3; i++)
        {
            byte* memory = stackalloc byte[16];
            dirty += memory[15]++ + (memory == earlier ? 100 : 0);
            earlier = memory;
        }
        foreach (int length in (int[])[0, 1, 13, 14, 15, 2044, 2045, 2046, 2047, 5000])
        {
            long[] first = new long[length], second = new long[length];
            Array.Fill(first, -1);
            dirty += second.Length - length + second.Count(item => item != 0);
        }
        try { dirty += new long[dirty - 1].Length; } catch (OverflowException) { return dirty + " negative"; }
        return "allocated";
    }

    static int Counted()
    {
        for (int i = 0; i < 5000; i++) perThread += 2;
        return perThread;
    }
}
