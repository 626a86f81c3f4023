// What a query prints as, and which delegates run when it knows a shorter way to an answer.
int[] array = [3, 1, 4, 1, 5];
List<int> list = [.. array];
object[] queries =
[
    array.Where(n => n > 1), list.Select(n => n / 2.0), list.Where(n => n > 1).Select(n => $"{n}"), array.Distinct(),
    array.OrderBy(n => -n), array.GroupBy(n => n % 2), array.GroupBy(n => n % 2).First(), list.Skip(1), array.Reverse(),
    Enumerable.Range(1, 3), Enumerable.Range(1, 3).Select(n => 'x'), array.Concat(list), "abc".Select(char.ToUpper),
];
foreach (object query in queries) Console.WriteLine($"{query} {query is IList<int>}");

Console.WriteLine(array.Select(Seen).Reverse().First());
Console.WriteLine(array.Where(n => Seen(n) < 5).Last());
Console.WriteLine(array.ToHashSet().Select(Seen).ElementAt(2));
Console.WriteLine(array.OrderBy(Seen).Contains(4));
Console.WriteLine(string.Join(",", array.Select(Seen).Take(^3..^1)));
Console.WriteLine(array.Select(Seen).Concat(list).Count());

var many = Enumerable.Range(0, 500).Select(n => (Key: n * 37 % 101, Id: n)).ToList();
Console.WriteLine(string.Join(" ", many.OrderByDescending(row => row.Key).Skip(3).Take(4)));
Console.WriteLine($"{many.OrderBy(row => row.Key).ElementAt(7)} {string.Join(",", array.OrderDescending())}");

static int Seen(int n)
{
    Console.Write($"<{n}>");
    return n;
}
