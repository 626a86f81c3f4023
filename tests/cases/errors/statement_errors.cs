using System.Collections;
class Plain { }
class Two : IEnumerable<int>, IEnumerable<long>
{
    IEnumerator<int> IEnumerable<int>.GetEnumerator() => null;
    IEnumerator<long> IEnumerable<long>.GetEnumerator() => null;
    IEnumerator IEnumerable.GetEnumerator() => null;
}
static class P
{
    static void Nothing() { }
    static void Declarations(int n)
    {
        var a = null;
        var b = Nothing();
        var c = { 1, 2 };
        var d;
        var e = 1, f = 2;
        const int g = n;
        const object h = 1;
        const DateTime i = default;
        ref int j = n;
        int k = ref n;
        ref long l = ref n;
        int m = { 1 };
        P p;
        int[] q = new int[2] { 1, 2, 3 };
        int[,] r = { 1, 2 };
        var s = new[] { 1, "a" };
        var t = new int[-1];
        var u = new int[n] { 1 };
        var v = (1, null);
    }
    static void Loops(int[] numbers, IAsyncEnumerable<int> stream)
    {
        foreach (var x in 5) { }
        foreach (var x in null) { }
        foreach (var x in Nothing) { }
        foreach (var x in new Two()) { }
        foreach (var x in stream) { }
        foreach (string x in numbers) { }
        foreach (ref int x in numbers) { }
        using (var w = new Plain()) { }
        lock (5) { }
    }
    static void Jumps(int n)
    {
        if (n == 1) continue;
        if (n == 2) goto missing;
        if (n == 3) goto case 1;
        if (n == 4) throw;
        if (n == 5) throw 5;
        try { } catch (string) { }
        try { } catch (Exception) { } catch (ArgumentException) { }
        try { } finally { if (n == 6) return; }
        while (n > 0) try { } finally { if (n == 7) break; }
        switch (n) { case 1: if (n > 0) goto case 2; break; default: break; }
        switch (n) { case 1: break; case 1: break; }
        switch (n) { case n: break; }
        switch (n) { case "a": break; }
        switch (n) { case > 0: break; case 5: break; }
        try { } catch { try { } finally { throw; } }
    }
    static int NeedsValue() { return; }
    static async Task NoValue() { await Task.Yield(); return 1; }
    static async Task<int> Wrapped() { await Task.Yield(); return Task.FromResult(1); }
    static int NotAnIterator() { yield return 1; }
    static IEnumerable<int> Iterator(ref int n)
    {
        try { yield return 1; } catch { yield return 2; } finally { yield return 3; }
        return null;
    }
    static void Main() { }
}
