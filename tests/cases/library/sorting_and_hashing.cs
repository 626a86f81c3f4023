using System.Collections;

void Try(Action action)
{
    try { action(); }
    catch (Exception e) { Console.WriteLine(e.GetType().Name + ": " + e.Message); }
}

var random = new Random(42);
Console.WriteLine($"{random.Next()} {random.Next(10)} {random.Next(-5, 5)} {random.NextDouble()} {random.Next(int.MinValue, int.MaxValue)} {random.NextInt64(1000)} {random.NextSingle()}");

// Where ties land shows which sort was used.
foreach (int length in new[] { 2, 3, 10, 17, 60 })
{
    int[] keys = new int[length], places = new int[length];
    for (int i = 0; i < length; i++) (keys[i], places[i]) = (random.Next(4), i);
    var list = new List<int>(places);
    list.Sort((a, b) => keys[a] - keys[b]);
    Array.Sort(keys, places);
    Console.WriteLine(string.Join(" ", places) + " / " + string.Join(" ", list));
}
int[] deck = [1, 2, 3, 4, 5, 6];
random.Shuffle(deck);
Console.WriteLine(string.Join(" ", deck) + " " + string.Join(" ", random.GetItems(deck, 4)));

var dictionary = new Dictionary<string, int> { ["a"] = 1, ["b"] = 2, ["c"] = 3, ["d"] = 4 };
dictionary.Remove("a");
dictionary.Remove("c");
dictionary["e"] = 5;
dictionary["f"] = 6;
Console.WriteLine(string.Join(" ", dictionary));
var set = new HashSet<int> { 1, 2, 3, 4 };
set.SymmetricExceptWith([4, 5, 1, 6]);
set.Add(7);
Console.WriteLine(string.Join(" ", set) + " " + set.IsProperSupersetOf([2, 2, 3]));

Try(() => dictionary.Add("e", 0));
Try(() => _ = dictionary["zz"]);
Try(() => dictionary[null] = 0);
Try(() => { foreach (string key in dictionary.Keys) dictionary[key + key] = 0; });
Try(() => new List<int>().RemoveAt(0));
Try(() => new List<int>().Insert(1, 0));
Try(() => new List<int> { 1 }.GetRange(1, 1));
Try(() => new List<int>(-1));
Try(() => ((IList)new List<int>()).Add("x"));
Try(() => new List<object> { new(), new() }.Sort());
Try(() => Array.Copy(deck, new int[2], 3));
Try(() => Array.Copy(deck, -1, deck, 0, 1));
Try(() => Array.Copy(deck, new string[9], 3));
Try(() => Array.Clear(deck, 5, 5));
Try(() => deck.GetLength(1));
Try(() => ((IList<int>)deck).Add(1));
Try(() => deck.AsSpan(7));
Try(() => deck.AsSpan().CopyTo(new int[1]));
Try(() => _ = deck[4..2]);
Try(() => ArgumentOutOfRangeException.ThrowIfGreaterThan(deck.Length, 3));
Try(() => Math.Clamp(1, 5, 2));
Try(() => Enum.Parse<DayOfWeek>("Caturday"));
Console.WriteLine($"{AttributeTargets.Class | AttributeTargets.Method} {(AttributeTargets)65536} {DayOfWeek.Friday:X} {Enum.Parse<AttributeTargets>("class, enum", true):D}");
Console.WriteLine($"{(1, "a", 2.5, 4, 5, 6, 7, 8, 9)} {Tuple.Create(1, (string)null)} {(1, 2).CompareTo((1, 3))} {Array.BinarySearch([1, 3, 5], 4)}");
