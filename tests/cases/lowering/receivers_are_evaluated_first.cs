// A receiver is chosen before the arguments run: as an object if it is one, and as a variable if it is a struct.
Run(new ByRef { Name = "first" }, new ByRef { Name = "second" });
Run(new ByValue { Name = "first" }, new ByValue { Name = "second" });
await RunAsync(new ByRef { Name = "first" }, new ByRef { Name = "second" });
await RunAsync(new ByValue { Name = "first" }, new ByValue { Name = "second" });

int a = 1, b = 2;
ref int r = ref a;
r += (r = ref b);
Console.WriteLine($"{a} {b}");
var holder = new Holder();
var before = holder;
holder.Count += (holder = new Holder()).Count + 1;
Console.WriteLine($"{before.Count} {holder.Count}");
int i = 0;
int[] numbers = [0, 0, 0];
numbers[i++] += i++ + i;
object[] covariant = new string[] { "x" };
covariant[0] += "y";
Console.WriteLine(string.Join(",", numbers) + covariant[0]);
byte small = 250;
small += 10; small--; small <<= 33;
char letter = 'a'; letter++;
DayOfWeek? day = DayOfWeek.Monday; day++; day += 2;
decimal? money = 1.50m; money++; money *= 2;
Console.WriteLine($"{small} {letter} {day} {money} {day - DayOfWeek.Sunday} {~day} {-money} {money > null} {day == null}");
bool?[] truths = [true, false, null];
Console.WriteLine(string.Join(",", from p in truths from q in truths select $"{p & q}/{p | q}/{p ^ q}/{p == q}/{p != q}"));
Console.WriteLine(new Counter<ByValue>().Twice() + " " + Show(in i, i++));

static string Show(in int seen, int other) => $"{seen}{other}";

static void Run<T>(T target, T other) where T : INamed
{
    T saved = target;
    target.Say(Swap(ref target, other), 0);
    target = saved;
    target.Say(b: Swap(ref target, other), a: Swap(ref target, other));
    target = saved;
    target.Number += Swap(ref target, other);
    target = saved;
    target[Swap(ref target, other)]++;
    target = saved;
    target?.Say(Swap(ref target, other), 0);
    Console.WriteLine();
}

static async Task RunAsync<T>(T target, T other) where T : INamed
{
    T saved = target;
    target.Say(Swap(ref target, other), await Task.FromResult(0));
    target = saved;
    target.Number += await Task.FromResult(Swap(ref target, other));
    Console.WriteLine();
}

static int Swap<T>(ref T target, T other) { target = other; return 1; }

interface INamed { void Say(int a, int b); int Number { get; set; } int this[int i] { get; set; } }
class ByRef : INamed
{
    public string Name;
    public void Say(int a, int b) => Console.Write(Name + " ");
    public int Number { get => 0; set => Say(0, 0); }
    public int this[int i] { get => 0; set => Say(0, 0); }
}
struct ByValue : INamed
{
    public string Name;
    public int Calls;
    public void Say(int a, int b) => Console.Write(Name + Calls++ + " ");
    public int Number { get => Calls; set => Say(0, 0); }
    public int this[int i] { get => 0; set => Say(0, 0); }
}
class Holder { public int Count; }
class Counter<T> where T : INamed
{
    readonly T fixedOne = default;
    T changing = default;
    public string Twice() { fixedOne?.Say(0, 0); changing?.Say(0, 0); changing?.Say(0, 0); return $"{fixedOne.Number}{changing.Number}"; }
}
