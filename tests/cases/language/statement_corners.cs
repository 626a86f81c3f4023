// Scopes, jumps and enumerators in their less usual forms.
using System.Collections;

foreach (var round in new[] { 0, 1, 2, 3 })
{
    switch ((object)round)
    {
        case 0:
            int shared = 10;
            Console.WriteLine(shared);
            goto case 2;
        case int n when n == 1:
            shared = n;
            Console.WriteLine(shared);
            goto default;
        case 2:
            Console.WriteLine(Twice(round));
            continue;
        default:
            int Twice(int value) => value * 2;
            Console.WriteLine("default");
            break;
    }
}

switch (new Code()) { case "x": Console.WriteLine("converted"); break; }
foreach (var (index, (letter, _)) in new[] { (1, ('a', 0)), (2, ('b', 0)) }) Console.WriteLine($"{index}{letter}");
foreach (long widened in 2..4) Console.WriteLine(widened);
foreach (int unboxed in new Untyped()) Console.WriteLine(unboxed);
Span<int> cells = [1, 2];
foreach (ref var cell in cells) cell *= 3;
Console.WriteLine(cells[1]);
using (Noisy? none = null, some = new Noisy("nullable")) { }
using (null) { }

int calls = 0;
var grid = new Grid { [calls++] = { 1, 2 }, Rows = { [1] = [.. "ab", 3] } };
Console.WriteLine($"{calls} {string.Join(',', grid.Rows.SelectMany(row => row))}");
(string text, long number) = (null, 1);
(var left, (_, number)) = (text ?? "none", (0, 5));
Console.WriteLine((left, number));
var point = new { X = 1, Y = 2 };
Console.WriteLine(point with { Y = 5 });
FormattableString formattable = $"{{{number,3:D2}}}{left}";
Console.WriteLine(formattable.Format);

struct Noisy(string name) : IDisposable
{
    void IDisposable.Dispose() => Console.WriteLine($"disposed {name}");
}

class Code
{
    public static implicit operator string(Code _) => "x";
}

class Grid
{
    public List<int>[] Rows = [[], []];
    public List<int> this[int row] => Rows[row];
}

class Untyped : IEnumerable
{
    IEnumerator IEnumerable.GetEnumerator()
    {
        try { yield return 7; } finally { Console.WriteLine("ended"); }
    }
}

static class Ranges
{
    public static IEnumerator<int> GetEnumerator(this Range range)
    {
        for (int i = range.Start.Value; i < range.End.Value; i++) yield return i;
    }
}
