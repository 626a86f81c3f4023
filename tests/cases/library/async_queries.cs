// The operators of AsyncEnumerable: laziness, both forms of delegate, failures and cancellation.
using System.Runtime.CompilerServices;

await Show(Numbers(3, 1, 4, 1, 5).Where(n => n > 1).Select((n, i) => n * 10 + i));
await Show(Numbers(3, 1, 4).Select((n, _, token) => new ValueTask<int>(Task.Run(() => -n, token))).Take(2));
await Show(Numbers(3, 1, 4, 1, 5).OrderBy(n => n % 2).ThenByDescending(n => n).Distinct());
await Show(Numbers(3, 1, 4, 1, 5).GroupBy(n => n % 2, (key, all) => $"{key}:{all.Sum()}"));
await Show(Numbers(1, 2, 3).Zip(AsyncEnumerable.Range(7, 9)).Skip(1));
await Show(Numbers(1, 2, 3, 4, 5).Chunk(2).Select(part => string.Join("+", part)));
await Show(Numbers(1, 2).SelectMany(n => new[] { n, n }).Append(9).Prepend(0).TakeLast(4));
await Show(Numbers(1, 2, 3).LeftJoin(new[] { "a", "bb" }.ToAsyncEnumerable(), n => n, s => s.Length, (n, s) => n + s));
await Show(Numbers(3, 1, 3).CountBy(n => n));
Console.WriteLine($"{await Numbers(1, 2, 4).AverageAsync():F2} {await Numbers(1, 5, 2).MaxByAsync(n => n % 5)}");
Console.WriteLine($"{await Numbers(1, 2, 3).FirstAsync(n => n > 1)} {await Numbers(1, 2, 3).ElementAtAsync(^1)}");
try { await Numbers(1, 2).SingleAsync(); }
catch (InvalidOperationException e) { Console.WriteLine(e.Message); }
try { await Numbers(1).Select(n => n).ToListAsync(new CancellationToken(true)); }
catch (OperationCanceledException) { Console.WriteLine("the token reached the source"); }

static async Task Show<T>(IAsyncEnumerable<T> items) => Console.WriteLine(string.Join(" ", await items.ToListAsync()));

static IAsyncEnumerable<int> Numbers(params int[] values) => Stream(values);

static async IAsyncEnumerable<int> Stream(int[] values, [EnumeratorCancellation] CancellationToken token = default)
{
    foreach (int value in values)
    {
        token.ThrowIfCancellationRequested();
        await Task.Yield();
        Console.Write(".");
        yield return value;
    }
}
