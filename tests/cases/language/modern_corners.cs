// Recent constructs in combinations that each need two parts of the binder to agree.
using System.Collections;
using System.Runtime.CompilerServices;

int? three = 3;
Index? last = ^three;
Range? tail = three..;
Console.WriteLine($"{last} {tail}");

var counter = new Counter();
counter += 2;
++counter;
var before = counter++;
Console.WriteLine($"{before.Value} {counter.Value}");
int[] numbers = [1, 2];
numbers *= 3;
Console.WriteLine(string.Join(',', -numbers));
Tally tally = default;
tally += 4;
Console.WriteLine(tally.Total);

Node node = new() { Next = new() { Tags = { "a", "b" } } };
node?.Next?.Value += 5;
node.Next.Next?.Value = Loud(1);
Console.WriteLine(node is { Next.Value: 5, Next.Tags: [_, ['b'] and var tag] } ? tag : "no");
Console.WriteLine("abc".AsSpan() switch { "abc" => 1, ['a', ..] => 2, _ => 3 });

var wide = (1, 2, 3, 4, 5, 6, 7, eighth: 8, ninth: "9");
Console.WriteLine(wide is { eighth: 8, Item1: 1 } and (_, _, _, _, _, _, _, _, "9"));
Console.WriteLine(wide == (1, 2, 3, 4, 5, 6, 7, 8L, "9"));
(numbers[0], numbers[1]) = (numbers[1], numbers[0]);
long a; double b;
Console.WriteLine((a, b) = (numbers[0], numbers[1]));
(int, int)? none = null, some = (1, 2);
Console.WriteLine($"{none == some} {none == none} {some == (1, 2)} {(Loud(1), (Loud(2), 3)) != (Loud(0), some)}");

ref int cell = ref numbers.Length > 1 ? ref numbers[1] : ref numbers[0];
(cell = ref numbers[0]) = 9;
(cell > 0 ? ref numbers[1] : ref cell)++;
Console.WriteLine(string.Join(',', numbers));

Bag bag = [1, .. numbers, .. (IEnumerable<byte>)[4]];
Console.WriteLine(string.Join(',', Make<List<int>>().Concat(bag)));
Func<int, int> twice = three is 3 ? x => x * 2 : null;
Node made = three switch { 3 => new() { Value = twice(4) }, _ => null };
long? wider = three > 5 ? null : 1;
object boxed = three switch { 3 => 1, _ => 2.5 };
Console.WriteLine($"{made.Value} {wider} {boxed.GetType()}");

const string Name = "n", Greeting = $"{Name}-{$"{Name}"}" + $"!";
Console.WriteLine("n-n!" switch { Greeting => "constant", _ => "?" });
Log(false, $"skipped {Loud(7)}");
Log(true, $"kept {Loud(8),3}" + $" {null} {(three > 0 ? 1 : "x")}");
Console.WriteLine(("ab"u8 + "c"u8).Length);
Span<int> stack = three > 0 ? stackalloc[] { 1, 2 } : new int[1];
Console.WriteLine(stack[^1]);

var query = from int x in new ArrayList { 1, 2, 3 }
            join y in numbers on x % 2 equals y % 2 into matches
            from m in matches
            let sum = x + m
            where int.TryParse($"{sum}", out var parsed) && parsed > 0
            orderby sum descending, x
            group x by m into g
            select (g.Key, Count: g.Count());
Console.WriteLine(string.Join(' ', query));

static int Loud(int value) { Console.Write($"<{value}>"); return value; }
static T Make<T>() where T : ICollection<int>, new() => [7, 8];
static void Log(bool enabled, [InterpolatedStringHandlerArgument("enabled")] Message message) => Console.WriteLine(message.Text);

class Counter
{
    public int Value;
    public void operator +=(int amount) => Value += amount;
    public void operator ++() => Value += 10;
    public static Counter operator ++(Counter old) => new() { Value = old.Value + 100 };
}

struct Tally { public int Total; }

static class Operators
{
    extension(int[] values)
    {
        public void operator *=(int factor) { for (int i = 0; i < values.Length; i++) values[i] *= factor; }
        public static int[] operator -(int[] operand) => [.. operand.Select(x => -x)];
    }

    extension(ref Tally tally)
    {
        public void operator +=(int amount) => tally.Total += amount;
    }
}

class Node
{
    public int Value { get; set; }
    public Node Next { get; init; }
    public List<string> Tags { get; } = [];
}

struct Bag() : IEnumerable<int>
{
    readonly List<int> items = [];
    public void Add(long item) => items.Add((int)item);
    public IEnumerator<int> GetEnumerator() => items.GetEnumerator();
    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();
}

[InterpolatedStringHandler]
struct Message
{
    public string Text;
    public Message(int literalLength, int holes, bool enabled, out bool proceed) => (Text, proceed) = ($"{literalLength}/{holes}:", enabled);
    public void AppendLiteral(string text) => Text += text;
    public void AppendFormatted(object value, int alignment = 0) => Text += $"[{value}|{alignment}]";
}
