int limit = args.Length > 0 ? int.Parse(args[0]) : 300_000;
int longest = 0;
for (int start = 1; start < limit; start++)
    longest = Math.Max(longest, Collatz.Steps(start));
Console.WriteLine(longest);

static class Collatz
{
    public static int Steps(long n)
    {
        int steps = 0;
        for (; n != 1; steps++)
            n = n % 2 == 0 ? n / 2 : 3 * n + 1;
        return steps;
    }
}
