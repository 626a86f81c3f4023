// Immutable collections against their mutable twins under random edits, and the order in which hashed ones are listed.
using System.Collections.Frozen;
using System.Collections.Immutable;

var random = new Random(5);
var (list, twin) = (ImmutableList<int>.Empty, new List<int>());
var (sorted, map) = (ImmutableSortedSet<int>.Empty, ImmutableDictionary.Create<int, int>(new Coarse()));
bool agree = true;
for (int round = 0; round < 600; round++)
{
    int at = random.Next(twin.Count + 1), length = random.Next(Math.Min(9, twin.Count - at) + 1), key = random.Next(-20, 20);
    int[] more = [.. Enumerable.Range(round, random.Next(12))];
    switch (random.Next(5))
    {
        case 0: list = list.Insert(at, key); twin.Insert(at, key); break;
        case 1: list = list.InsertRange(at, more); twin.InsertRange(at, more); break;
        case 2: list = list.RemoveRange(at, length); twin.RemoveRange(at, length); break;
        case 3: list = list.Reverse(at, length).Remove(key); twin.Reverse(at, length); twin.Remove(key); break;
        default: agree &= list.GetRange(at, length).SequenceEqual(twin.GetRange(at, length)); break;
    }
    (sorted, map) = round % 3 == 0 ? (sorted.Remove(key), map.Remove(key)) : (sorted.Add(key), map.SetItem(key, round));
}
Console.WriteLine($"{agree} {list.SequenceEqual(twin)} {list.Count} {list.LastIndexOf(list[3])} {list.Sort().BinarySearch(10_000)}");
Show(sorted);
Show(map.Keys.Select(key => key % 4));
Show(map.OrderBy(pair => pair.Key));
Console.WriteLine($"{sorted.Min} {sorted.Max} {sorted.IndexOf(100)} {sorted[2]} {map.Add(map.First().Key, map.First().Value) == map}");

ImmutableHashSet<int> set = [5, -3, 900, 0];
Show(set.SymmetricExcept([5, 6, 6]).Union([1]));
Console.WriteLine($"{set.IsProperSubsetOf([5, -3, 900, 0, 1])} {set.SetEquals([0, 0, 5, -3, 900])} {set.Add(5) == set}");
ImmutableArray<string> array = ["b", "a"];
Show(array.Add("c").Sort().SetItem(0, "z").RemoveAt(1).AddRange(array)[1..]);
var builder = array.ToBuilder();
builder.Count = 3;
Console.WriteLine($"{builder.ToImmutable().Length} {array == array.RemoveAll(_ => false)} {default(ImmutableArray<int>).IsDefault} {array.Select(s => s + s).Last()}");
Show(ImmutableQueue.Create(1, 2).Dequeue(out int first).Enqueue(3).Enqueue(first));
Show(ImmutableStack.Create(1, 2).Push(3));
Show(new[] { "bb", "a" }.ToImmutableSortedDictionary(s => s, s => s.Length));
Console.WriteLine(new[] { "bb", "a" }.ToFrozenDictionary(s => s, s => s.Length, StringComparer.OrdinalIgnoreCase)["BB"]);
Fail(() => map.SetItem(1, 1).Add(1, 2));
Fail(() => _ = map[999]);
Fail(() => _ = list[-1]);
Fail(() => list.Replace(-999, 1));
Fail(() => ImmutableStack<int>.Empty.Pop());
Fail(() => ((IList<int>)list).Add(1));
Fail(() => ((IEnumerable<int>)default(ImmutableArray<int>)).GetEnumerator());
Fail(() => { var growing = list.ToBuilder(); foreach (int n in growing) growing.Add(n); });

static void Show<T>(IEnumerable<T> items) => Console.WriteLine(string.Join(" ", items));
static void Fail(Action action) { try { action(); } catch (Exception e) { Console.WriteLine($"{e.GetType().Name}: {e.Message}"); } }

class Coarse : IEqualityComparer<int>
{
    public bool Equals(int x, int y) => x == y;
    public int GetHashCode(int x) => x % 4;
}
