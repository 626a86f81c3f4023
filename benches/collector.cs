// Builds a live heap of the given number of megabytes, replaces it twice over, and times a full collection.
// Run it with --stats to see all the pauses. The figures are in docs/collector.md.
using System.Diagnostics;

// Each entry takes about 100 bytes, and its link leads anywhere in the heap.
var entries = new Entry[int.Parse(args[0]) * 10_000];
var random = new Random(1);
for (int i = 0; i < 3 * entries.Length; i++)
{
    int[] shared = entries[random.Next(entries.Length)]?.Numbers;
    entries[i % entries.Length] = new Entry(new int[2], i.ToString("D8"), shared);
}

double quickest = Enumerable.Range(0, 3).Min(_ =>
{
    var clock = Stopwatch.StartNew();
    GC.Collect();
    return clock.Elapsed.TotalMilliseconds;
});
Console.WriteLine($"A full collection of {entries.Length} entries takes {quickest:F1} ms.");

record Entry(int[] Numbers, string Name, int[] Link);
