// Each variable here is definitely assigned, by a different rule.
static bool Get(out int value) { value = 7; return true; }
var source = args.Length == 0 ? new Source() : null;

int a; if (source != null && Get(out a)) Console.WriteLine(a);
int b; if (!(source == null || !Get(out b))) Console.WriteLine(b);
if (source?.TryGet(out int c) == true) Console.WriteLine(c);
if (source?.TryGet(out int d) ?? false) Console.WriteLine(d);
if (source?.TryGet(out int e) is true) Console.WriteLine(e);
if (source?.TryGet(out int f) != null) Console.WriteLine(f);
int g; if (source != null ? Get(out g) : false) Console.WriteLine(g);
if ((object?)source is not Source h) return;
Console.WriteLine(h);

int i; while (true) { if (Get(out i)) break; }
int j; try { Console.Write(i); } finally { j = 1; }
int k; do { try { break; } finally { k = 2; } } while (true);
int l; switch (j > 0) { case true: l = 3; break; case false: l = 4; break; }
Console.WriteLine($" {j} {k} {l}");

int m;
goto assign;
use: Console.WriteLine(m); goto done;
assign: m = 5; goto use;
done:

int n;
Outer(2);
Console.WriteLine(n);
void Outer(int depth) { if (depth > 0) Outer(depth - 1); else Inner(); }
void Inner() => n = 6;

(int X, int Y) point;
if (n > 0) { point.X = 1; point.Y = 2; } else point = (3, 4);
Empty empty;
Console.WriteLine($"{point} {empty}");

var partial = new Partial(1) { Second = 9 };
partial = new Partial(2);
Console.WriteLine($"{partial.First} {partial.Second}");

class Source { public bool TryGet(out int value) { value = 8; return true; } }
struct Empty;
struct Partial { public int First, Second; public Partial(int first) => First = first + Second; }
