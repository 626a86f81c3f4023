// Code that took over a loop gives the frame back to the interpreter at whatever has not run yet.
// Every variable that is still needed must come back with it.
class Program
{
    struct Wide { public long A, B, C, D, E, F, G, H, I, J; public string Name; }

    const int Turns = 20000;

    static void Main()
    {
        Console.WriteLine(OneJobAfterAnother(3));
        Console.WriteLine(OneJobAfterAnother(4));
        Console.WriteLine(RareInnerLoops());
        Console.WriteLine(ReadOnlyByHandlers());
        Console.WriteLine(LargeResult().J);
        Console.WriteLine(WithStackMemory());
    }

    static string OneJobAfterAnother(int argument)
    {
        byte small = 0;
        float ratio = 1;
        var wide = new Wide { Name = "" };
        int aliased = 0;
        ref int alias = ref aliased;
        for (int i = 0; i < Turns; i++)
        {
            small += 7;
            ratio = ratio / 2 + i;
            wide.J += i;
            wide.Name = i % 1000 == 0 ? wide.Name + "x" : wide.Name;
            argument ^= i * 3;
            alias++;
        }
        var list = new List<int>();
        for (int i = 0; i < Turns; i++) list.Add(i + small);
        long sum = 0;
        foreach (int item in list) sum += item + aliased;
        return $"{small} {ratio} {wide.J} {wide.Name} {argument} {sum}";
    }

    static long RareInnerLoops()
    {
        long total = 0;
        for (int i = 1; i <= 5 * Turns; i++)
        {
            int carried = i % 11;
            if (i > Turns && i % 500 == 0)
                for (int j = 0; j < 3; j++) total += carried * j;
            if (i > 3 * Turns && i % 700 == 0)
                do total ^= carried; while (--carried > 0);
            total += carried;
        }
        return total;
    }

    static string ReadOnlyByHandlers()
    {
        int forCatch = 0, forFinally = 0, forAfterwards = 0;
        string log = "";
        int[] few = new int[3];
        try
        {
            try
            {
                for (int i = 0; i < Turns; i++) (forCatch, forFinally, forAfterwards) = (i, 2 * i, 3 * i);
                for (int i = 3; i < 5; i++) forCatch = forFinally = forAfterwards = few[i];
            }
            finally { log += forFinally; }
        }
        catch (IndexOutOfRangeException) { log += " " + forCatch; }
        return log + " " + forAfterwards;
    }

    static Wide LargeResult()
    {
        long sum = 0;
        for (int i = 0; i < Turns; i++) sum += i;
        return new Wide { A = 1, B = 2, C = 3, D = 4, J = sum };
    }

    static int WithStackMemory()
    {
        int sum = 0;
        for (int i = 0; i < Turns; i++) sum += i;
        Span<int> first = stackalloc int[4], second = stackalloc int[4];
        for (int i = 0; i < Turns; i++) first[i % 4] += second[i % 3]++;
        return sum + first[1] + second[2];
    }
}
