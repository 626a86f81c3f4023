// Closures, state machines and spreads in places that give them little room.
using System.Runtime.CompilerServices;

IProducer<object> producer = new Words();
Console.WriteLine(string.Join(",", producer.Lengths()) + " " + producer.Shout()());
Console.WriteLine(new Child(Numbers()).Total + " " + (1 + Count([.. Numbers()]) + Stack(2)));
Console.WriteLine(await new Counter { Value = 1 }.Bump() + " " + string.Join(",", "ab".Doubled));
var withDefault = (int x = 4, params int[] rest) => x + rest.Length;
Console.WriteLine($"{withDefault()} {withDefault(1, 2, 3)} {withDefault.Method.GetParameters()[0].DefaultValue}");
Console.WriteLine(typeof(Counter).GetMethod("Bump").IsDefined(typeof(AsyncStateMachineAttribute), false));
Console.WriteLine(typeof(Words).GetMethod("Items").GetCustomAttributes(false).OfType<IteratorStateMachineAttribute>().Single().StateMachineType.IsNested);
var gate = new object();
foreach (bool held in Locked()) Console.Write(held + " ");
Console.WriteLine(Monitor.IsEntered(gate));
(long wide, (object boxed, _), _) = (1, (2.5, "dropped"), Log(3));
(int?, string)? maybe = (null, "s");
(long?, object)? converted = maybe;
Console.WriteLine($"{wide} {boxed} {converted} {converted == (null, null)} {(1, 2, 3, 4, 5, 6, 7, 8, 9) is (_, _, _, _, _, _, _, 8, > 8)}");
Skipped(Log(4));

static int Log(int n) { Console.Write($"<{n}>"); return n; }
static int Count(List<int> items) => items.Count;
static int Stack(int n) => n + Sum(stackalloc int[] { n, n }) + (n > 1 ? Sum(stackalloc int[n]) : 0);
static int Sum(Span<int> items) => items.Length;
static IEnumerable<int> Numbers() { try { yield return 1; yield return 2; } finally { Console.Write("done "); } }
IEnumerable<bool> Locked() { lock (gate) { yield return Monitor.IsEntered(gate); } }
[System.Diagnostics.Conditional("NEVER")] static void Skipped(int n) => Console.WriteLine(n);

interface IProducer<out T>
{
    IEnumerable<T> Items();
    IEnumerable<int> Lengths() { foreach (T item in Items()) yield return item.ToString().Length; }
    Func<string> Shout() { string mark = "!"; return () => string.Concat(Items().Select(item => item + mark)); }
}
class Words : IProducer<string> { public IEnumerable<string> Items() { yield return "a"; yield return "bc"; } }
class Parent(int[] items) { public int Total = items.Sum(); }
class Child(IEnumerable<int> more) : Parent([10, .. more]);
struct Counter { public int Value; public async Task<int> Bump() { Value++; await Task.Yield(); return ++Value; } }
static class Extensions
{
    extension<T>(IEnumerable<T> items)
    {
        public IEnumerable<T> Doubled { get { foreach (T item in items) { Func<T> same = () => item; yield return same(); yield return item; } } }
    }
}
