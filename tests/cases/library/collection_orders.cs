using System.Collections;
using System.Collections.ObjectModel;
using System.Collections.Specialized;

void Show(IEnumerable items)
{
    foreach (object item in items) Console.Write(item + " ");
    Console.WriteLine();
}

void Try(Action action)
{
    try { action(); }
    catch (Exception e) { Console.WriteLine(e.GetType().Name + ": " + e.Message); }
}

// A sorted set is checked against a plain array of flags through many changes.
var random = new Random(7);
var sorted = new SortedSet<int>();
var present = new bool[300];
for (int step = 0; step < 2000; step++)
{
    int key = random.Next(present.Length);
    bool adding = random.Next(3) > 0;
    if ((adding ? sorted.Add(key) : sorted.Remove(key)) != (present[key] != adding)) Console.WriteLine("wrong at step " + step);
    present[key] = adding;
}
Console.WriteLine($"{sorted.Count} {sorted.Min} {sorted.Max} {sorted.GetViewBetween(100, 120).Count}");
Show(sorted.GetViewBetween(40, 60).Reverse());

var heap = new PriorityQueue<int, int>([(0, 2), (1, 1), (2, 2), (3, 1), (4, 0), (5, 1), (6, 2)]);
for (int i = 7; i < 30; i++) heap.Enqueue(i, random.Next(3));
heap.Remove(9, out _, out _);
Console.Write(heap.EnqueueDequeue(99, 0) + " " + heap.DequeueEnqueue(98, 1) + ": ");
while (heap.TryDequeue(out int element, out _)) Console.Write(element + " ");
Console.WriteLine();

var table = new Hashtable();
for (int i = 0; i < 25; i++) table[i * i] = i;
table.Remove(16);
Show(table.Keys);
Show(new SortedList { ["b"] = 2, ["A"] = 1 });
Show(new Stack(new ArrayList { 1, "two", 3.0 }));
Show(new OrderedDictionary { ["z"] = 1, ["a"] = 2 });
Show(new BitArray([true, false, true]).Not().LeftShift(1));

var queue = new Queue<int>([1, 2, 3]);
queue.Enqueue(queue.Dequeue());
queue.Enqueue(4);
Show(queue);
var ordered = new OrderedDictionary<string, int> { ["x"] = 1, ["y"] = 2, ["z"] = 3 };
ordered.Remove("x");
ordered.Insert(1, "w", 0);
Console.WriteLine(string.Join(" ", ordered) + " " + ordered.IndexOf("z"));
var linked = new LinkedList<int>([1, 2, 3]);
linked.AddBefore(linked.Find(2), 9);
linked.RemoveLast();
Show(linked);

var observed = new ObservableCollection<string> { "a", "b" };
observed.CollectionChanged += (_, e) => Console.WriteLine($"{e.Action} {e.NewStartingIndex} {e.OldStartingIndex} {e.NewItems?[0]} {e.OldItems?[0]}");
observed.Move(0, 1);
observed[0] = "c";
observed.Remove("a");

Try(() => new Stack<int>().Pop());
Try(() => new Queue<int>().Peek());
Try(() => new Queue<int>(-1));
Try(() => heap.Dequeue());
Try(() => new LinkedList<int>().RemoveFirst());
Try(() => linked.AddLast(linked.First));
Try(() => { foreach (int item in queue) queue.Enqueue(item); });
Try(() => { foreach (int item in linked) linked.AddLast(item); });
Try(() => { foreach (int item in sorted) sorted.Remove(item); });
Try(() => { var stack = new Stack<int>([1]); foreach (int item in stack) stack.Push(item); });
Try(() => new SortedDictionary<int, int> { { 1, 1 }, { 1, 2 } });
Try(() => new SortedList<int, int> { { 1, 1 }, { 1, 2 } });
Try(() => table.Add(1, 1));
Try(() => sorted.GetViewBetween(5, 1));
Try(() => sorted.GetViewBetween(1, 5).Add(9));
Try(() => new BitArray(3)[3] = true);

// A copy of a set keeps its gaps, and a sorted list's enumerator minds a new value.
HashSet<int> gapped = [3, 1, 4, 5, 9];
gapped.ExceptWith([1, 4]);
Show(new HashSet<int>(gapped) { 7, 8 });
var prices = new SortedList<int, int> { { 1, 1 }, { 2, 2 } };
Try(() => { foreach (var price in prices) prices[price.Key] = 0; });
