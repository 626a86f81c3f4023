// Each input of a switch is read at most once, whichever way the tests go, and guards run in order.
foreach (var (a, b) in new[] { (0, 0), (1, 2), (2, 1), (1, 1), (5, 9), (9, 9) })
{
    Console.WriteLine(new Probe(a, b) switch
    {
        { A: 1, B: 2 } => "one two",
        { B: 1, A: var x } when Guard(x > 1) => "guarded",
        { A: 0 } or { B: 9 } when Guard(a > 5) => "either",
        (1, _) => "deconstructed",
        { A: > 4 and not 6, B: >= 9 } => "large",
        (_, var y) => "rest " + y,
    });
}
string[] words = ["", "a", "b", "c", "ab", "ac", "bc", "bb", "abc", "abd", "zzz", "long", null];
Console.WriteLine(string.Concat(words.Select(word => word switch
{
    "" => 0, "a" => 1, "b" or "c" => 2, "ab" => 3, "ac" => 4, "bc" => 5, "abc" => 6, "abd" when word.Length > 9 => 7, null => 8, _ => 9,
})));
object[] things = [1, 2L, 'c', 2.5, double.NaN, 1m, "s", null, (1, "t"), new[] { 1, 2, 3 }, DayOfWeek.Friday, true, new List<int> { 4 }];
foreach (object thing in things)
    Console.Write(thing switch
    {
        1 or 2 or 3 => "small", 2L => "long", >= 'a' and <= 'z' => "letter", double.NaN => "nan", double and > 2 => "real", 1m => "decimal",
        string { Length: 1 } => "string", null => "null", (1, string s) => s, int[] and [1, .. var middle, 3] => "array" + middle[0],
        DayOfWeek.Friday => "friday", true => "true", IList<int> and [var only] => "list" + only, _ => "?",
    } + " ");
Console.WriteLine();
Console.WriteLine($"{Kind(1)} {Kind<int?>(null)} {Kind<int?>(2)} {Kind("s")} {Kind<object>(1)} {Kind<string>(null)}");
int changing = 1;
switch (changing) { case 1 when ++changing > 5: break; case 1: Console.WriteLine("still one"); break; case 2: Console.WriteLine("two"); break; }
Console.WriteLine((changing, words[1]) switch { (2, "b") => "no", (2, var w) whole => w + whole, _ => "none" });
try { _ = (changing, 1) switch { (0, _) => 0 }; } catch (System.Runtime.CompilerServices.SwitchExpressionException e) { Console.WriteLine(e.UnmatchedValue); }
Console.WriteLine(1 + (changing is 1 or 2 or 4 or 8 or 16 or 32 or 64 ? 10 : 20));
Console.WriteLine(new Probe(3, 4) is not ({ A: 1 } or { A: 2 }) and { B: var last } ? last : -1);
foreach (ulong big in new[] { 0UL, 1UL << 63, ulong.MaxValue }) Console.Write(big switch { 0 => "zero ", 1UL << 63 => "half ", ulong.MaxValue => "all ", _ => "? " });
Console.WriteLine("abc".AsSpan() switch { "x" => 1, "abc" => 2, _ => 3 });

static bool Guard(bool result) { Console.Write($"guard:{result} "); return result; }
static string Kind<T>(T value) => value switch { null => "null", 1 => "one", int n => "int" + n, { } other => "other" + other };

class Probe(int a, int b)
{
    public int A { get { Console.Write("A "); return a; } }
    public int B { get { Console.Write("B "); return b; } }
    public void Deconstruct(out int x, out int y) { Console.Write("D "); (x, y) = (a, b); }
}
