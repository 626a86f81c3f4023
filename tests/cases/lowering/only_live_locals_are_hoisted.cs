// Spans and ref locals may be used between suspensions, while other locals keep their values across them.
Console.WriteLine(string.Join(" ", Chunks("ab,cd,e")));
Console.WriteLine(await Count([1, 2, 3]));
Console.WriteLine(string.Join(" ", Jumps()));
var reused = Defaults(2);
Console.WriteLine(string.Join(" ", reused.Concat(reused).Zip(reused.Concat(reused))));

static IEnumerable<string> Chunks(string text)
{
    for (int start = 0; start < text.Length;)
    {
        ReadOnlySpan<char> rest = text.AsSpan(start);
        int length = rest.IndexOf(',') is >= 0 and var comma ? comma : rest.Length;
        start += length + 1;
        yield return $"{rest[..length]}!";
    }
}

static async Task<int> Count(int[] numbers)
{
    int total = 0, seen;
    foreach (int n in numbers)
    {
        Span<int> scratch = [n, n];
        ref int last = ref scratch[^1];
        last++;
        foreach (int each in scratch) total += each;
        try { seen = n; await Task.Yield(); if (n == 2) throw new Exception(); }
        catch { total += 100 * n; }
        finally { total += n; }
        if (numbers is [_, .. var tail]) { var view = tail.AsSpan(); total += view[0]; }
    }
    return total;
}

static IEnumerable<int> Jumps()
{
    int x, rounds = 0;
    goto assign;
use:
    yield return 0;
    yield return x;
    if (++rounds == 2) yield break;
assign:
    x = rounds + 7;
    goto use;
}

static IEnumerable<int> Defaults(int count)
{
    (int a, int b) pair;
    pair.a = count;
    yield return count--;
    pair.b = count;
    yield return pair.a * 10 + pair.b;
}
