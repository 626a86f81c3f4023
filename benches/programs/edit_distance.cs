// Stresses dynamic programming over rectangular and jagged arrays: edit distance, common subsequence and a knapsack.
using System;

static class Program
{
    static uint seed = 1;

    static int Next(int limit)
    {
        seed = seed * 1664525 + 1013904223;
        return (int)(seed >> 8) % limit;
    }

    static string Strand(int length)
    {
        var letters = new char[length];
        for (int i = 0; i < length; i++)
            letters[i] = "ACGT"[Next(4)];
        return new string(letters);
    }

    static int Distance(string a, string b)
    {
        var cost = new int[a.Length + 1, b.Length + 1];
        for (int i = 0; i <= a.Length; i++)
            cost[i, 0] = i;
        for (int j = 0; j <= b.Length; j++)
            cost[0, j] = j;
        for (int i = 1; i <= a.Length; i++)
        {
            for (int j = 1; j <= b.Length; j++)
            {
                int changed = cost[i - 1, j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1);
                cost[i, j] = Math.Min(changed, Math.Min(cost[i - 1, j], cost[i, j - 1]) + 1);
            }
        }
        return cost[a.Length, b.Length];
    }

    static int CommonLength(string a, string b)
    {
        var best = new int[a.Length + 1][];
        for (int i = 0; i < best.Length; i++)
            best[i] = new int[b.Length + 1];
        for (int i = 1; i <= a.Length; i++)
        {
            for (int j = 1; j <= b.Length; j++)
                best[i][j] = a[i - 1] == b[j - 1] ? best[i - 1][j - 1] + 1 : Math.Max(best[i - 1][j], best[i][j - 1]);
        }
        return best[a.Length][b.Length];
    }

    static long Knapsack(int items, int capacity)
    {
        var best = new long[capacity + 1];
        for (int item = 0; item < items; item++)
        {
            int weight = 1 + Next(100), worth = Next(1000);
            for (int room = capacity; room >= weight; room--)
            {
                if (best[room - weight] + worth > best[room])
                    best[room] = best[room - weight] + worth;
            }
        }
        return best[capacity];
    }

    static void Main(string[] args)
    {
        long total = 0;
        for (int round = int.Parse(args[0]); round > 0; round--)
        {
            string a = Strand(800), b = Strand(800);
            total += Distance(a, b) + CommonLength(a, b) + Knapsack(200, 5000);
        }
        Console.WriteLine(total);
    }
}
