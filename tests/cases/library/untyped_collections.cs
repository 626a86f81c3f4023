// The older collections, their wrappers, and the untyped interfaces of the generic ones.
using System.Collections;
using System.Collections.Concurrent;
using System.Collections.Frozen;
using System.Collections.Immutable;
using System.Collections.ObjectModel;
using System.Collections.Specialized;

var ages = new Dictionary<string, int> { ["ann"] = 31 };
object[] all =
[
    ages.AsReadOnly(), ages.ToImmutableDictionary(), ages.ToFrozenDictionary(),
    new ConcurrentDictionary<string, int>(ages),
    ImmutableArray.Create(1, 2), ImmutableSortedSet.Create(2, 1), new[] { 3, 1, 2 }.ToFrozenSet(),
];
foreach (object each in all)
    Console.WriteLine(each switch
    {
        IDictionary map => $"map {map["ann"]} {map.Contains("bo")} {map.IsReadOnly} {Text(map.Keys)}",
        IList list => $"list {list[1]} {list.IndexOf("x")} {list.IsFixedSize}",
        _ => $"bag {((ICollection)each).Count} {Text((IEnumerable)each)}",
    });

var letters = new ArrayList("a b c d e".Split());
ArrayList middle = letters.GetRange(1, 3);
middle.Reverse();
middle.Add("x");
middle.RemoveAt(0);
Console.WriteLine($"{Text(middle)} | {Text(letters)} {ArrayList.Synchronized(letters).IsSynchronized}");
Attempt(() => ArrayList.ReadOnly(letters)[0] = 1);
Attempt(() => ArrayList.FixedSize(letters).Remove("a"));
Attempt(() => new SortedList { { 1, 1 } }.Add(1, 2));
Attempt(() => new OrderedDictionary().AsReadOnly()["k"] = 1);

var query = new NameValueCollection { { "a", "1" }, { "B", null }, { "A", "2" } };
Console.WriteLine($"{Text(query.Keys)} {query["a"]} {new NameValueCollection(query).Get(0)} {query["b"] == null}");
Console.WriteLine(new StringDictionary { { "Key", "v" } }["KEY"]);

var watched = new ObservableCollection<int>();
INotifyCollectionChanged view = new ReadOnlyObservableCollection<int>(watched);
view.CollectionChanged += (_, change) => Console.WriteLine($"{change.Action} {change.NewItems?[0]}");
watched.CollectionChanged += (_, _) => watched.Clear();
Attempt(() => watched.Add(7));

var counts = ages.GetAlternateLookup<ReadOnlySpan<char>>();
counts["anna".AsSpan(0, 3)]++;
counts["bo".AsSpan()] = 2;
Console.WriteLine($"{Text(ages)} {ages.ToFrozenDictionary().GetAlternateLookup<ReadOnlySpan<char>>()["bo"]}");

BlockingCollection<int>[] queues = [[], [4]];
Console.WriteLine($"{BlockingCollection<int>.TakeFromAny(queues, out int taken)} {taken}");

static string Text(IEnumerable items) => string.Join(",", items.Cast<object>());

static void Attempt(Action action)
{
    try { action(); }
    catch (Exception e) { Console.WriteLine($"{e.GetType().Name}: {e.Message}"); }
}
