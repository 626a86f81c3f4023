// Spilling keeps the order of evaluation, and keeps variables as variables.
int x = 1;
Console.WriteLine(x + await Change(() => x = 10, 2) + x);
var cells = new Cell[2];
cells[Log(1)].Value += await Later(5);
cells[1].Add(await Later(2));
var original = cells;
cells[1].Value = await Change(() => cells = null, cells[1].Value + 1);
Console.WriteLine(original[1].Value);
var box = new Box();
box.Cell.Add(await Change(() => box.Cell.Value = 100, 1));
Bump(ref box.Cell.Value, await Later(3));
Console.WriteLine(box.Cell.Value);
try { Bump(ref original[9].Value, await Change(() => Console.WriteLine("too late"), 0)); }
catch (IndexOutOfRangeException) { Console.WriteLine("checked first"); }
Console.WriteLine(Pair(b: await Later(Log(2)), a: Log(3)));
int[] spread = [Log(4), .. await Later(new[] { 5, 6 }), await Later(7)];
List<int> list = [await Later(1), .. spread.Where(n => n > 5), Log(8)];
List<int> sized = [await Later(1), .. spread];
Console.WriteLine(string.Join(",", list) + " " + string.Join(",", sized) + $" {await Later(1),3:D2}|{{{x}}}");
Console.WriteLine(Sum(1, await Later(2), 3));
Console.WriteLine((await Later<string>(null))?.Insert(await Later(0), "x") ?? await Later("none"));
Console.WriteLine(await Later(3) switch { < 2 => "small", var n when await Later(n == 3) => await Later("three"), _ => "big" });
(x, original[0].Value) = (await Later(20), x);
int? maybe = null;
maybe ??= await Later(4);
Console.WriteLine($"{x} {original[0].Value} {maybe + await Later(1)}");
for (int i = await Later(0); await Later(i < 3); i += await Later(1)) { if (await Later(i == 1)) continue; Console.Write(i); }
do Console.Write("d"); while (await Later(false) || await Later(x++ == 20));
Console.WriteLine(new Box { Cell = { Value = await Later(9) }, [await Later(1)] = await Later(2) }.Cell.Value);
var buffer = new Four();
buffer[1] = await Later(11);
buffer[Log(2)] += 12;
foreach (int n in buffer) Console.Write(await Later(n) + " ");
Console.WriteLine(spread[^await Later(1)] + " " + "hello"[await Later(1)..^await Later(1)]);

static int Log(int n) { Console.Write($"<{n}>"); return n; }
static void Bump(ref int target, int by) => target += by;
static string Pair(int a, int b) => $"{a},{b}";
static int Sum(params ReadOnlySpan<int> all) { int sum = 0; foreach (int n in all) sum += n; return sum; }
static async Task<T> Later<T>(T value) { await Task.Yield(); return value; }
static async Task<int> Change(Action change, int value) { await Task.Yield(); change(); return value; }

struct Cell { public int Value; public void Add(int n) => Value += n; }
class Box { public Cell Cell; public int this[int i] { set => Cell.Value += i * value; } }
[System.Runtime.CompilerServices.InlineArray(4)] struct Four { int first; }
