// Every way out of a try whose handlers await, in async methods and async iterators.
using System.Runtime.CompilerServices;

for (int way = 0; way < 6; way++)
    try { Console.WriteLine(await Leave(way)); } catch (Exception e) { Console.WriteLine("!" + e.Message); }
for (int stop = 0; stop < 5; stop++)
{
    await foreach (int n in Stream()) { Console.Write(n + " "); if (n == stop) break; }
    Console.WriteLine();
}
await Stream().GetAsyncEnumerator().DisposeAsync();
using var first = new CancellationTokenSource();
using var second = new CancellationTokenSource();
await foreach (bool cancelled in Watch(first.Token).WithCancellation(second.Token)) { Console.WriteLine(cancelled); second.Cancel(); }
Console.WriteLine(await Catch<ArgumentException>(new ArgumentNullException("p")));

static async Task Note(string text) { await Task.Yield(); Console.Write(text + " "); }

static async Task<string> Leave(int way)
{
    for (int round = 0; round < 2; round++)
    {
        try
        {
            try
            {
                switch (way)
                {
                    case 0: return "returned";
                    case 1: continue;
                    case 2: goto done;
                    case 3: throw new FormatException("format");
                    case 4: throw new Exception("other");
                }
            }
            catch (FormatException e) when (e.Message is { Length: var length })
            {
                try { await Note("caught" + length); throw; }
                catch (FormatException) when (round == 0) { await Note("again"); continue; }
            }
            finally { await Note("inner"); }
            break;
        }
        finally { try { await Note("outer"); } finally { Console.Write("plain "); } }
    }
    return "fell";
done:
    return "jumped";
}

static async IAsyncEnumerable<int> Stream()
{
    yield return 0;
    try
    {
        yield return 1;
        await using var resource = new Resource();
        try { yield return 2; } finally { Console.Write("sync "); }
    }
    finally { await Note("async"); }
    yield return 3;
    await Note("end");
}

static async IAsyncEnumerable<bool> Watch([EnumeratorCancellation] CancellationToken token = default)
{
    yield return token.IsCancellationRequested;
    await Task.Yield();
    yield return token.IsCancellationRequested;
}

static async ValueTask<string> Catch<T>(Exception thrown) where T : Exception
{
    try { throw thrown; }
    catch (T e) { await Task.Yield(); Func<string> name = () => e.GetType().Name; return name(); }
    catch { await Task.Yield(); return "other"; }
}

class Resource : IAsyncDisposable { public async ValueTask DisposeAsync() { await Task.Yield(); Console.Write("disposed "); } }
