// The interpreter delays loads and inlines small methods. Each value must still be the one that was read first.
long total = 0;
for (int round = 0; round < 2000; round++)
{
    string line = Round(round % 3);
    total += line.Length;
    if (round is 0 or 1 or 1998 or 1999) Console.WriteLine(line);
}
Console.WriteLine(total);

static string Round(int seed)
{
    int x = seed;
    int a = x + (x = 10) + x++ + Bump(ref x) + x;
    int b = Subtract(x, Bump(ref x)) + Reassign(x, x) + Choose(seed, x, Bump(ref x));

    var point = new Point(seed, 2);
    point = new Point(point.Y, point.X);
    int c = point.X * 10 + point.Y + Sum(point, point.Shift()) + point.X;
    point = Swap(point);
    var nested = new Nested { Flag = true, Small = -3, Inner = point };
    nested.Inner = new Point(nested.Inner.Y + nested.Small, nested.Inner.X);
    int d = Make(nested).Inner.Y + Make(nested).Small + Mutate(nested) + nested.Inner.X;

    byte small = 250;
    Overflow(ref small);
    int[] items = [1, 2, 3];
    int index = 0;
    items[index] = items[++index] + items[index++] * index;
    int[,] grid = { { 1, 2 }, { 3, 4 } };
    grid[index - 1, index = 0] += index + 5;
    return $"{a} {b} {c} {d} {small} {items[0]} {grid[1, 0]} {Fail(seed)}";
}

static int Bump(ref int value) => ++value;
static int Subtract(int left, int right) => left - right;
static int Reassign(int first, int second) { first *= 2; return first + second; }
static int Choose(int which, int left, int right) { if (which == 0) return left; return which == 1 ? right : -1; }
static int Sum(Point before, int shifted) => before.X + shifted;
static Point Swap(Point point) => new(point.Y, point.X);
static Nested Make(Nested nested) => nested;
static int Mutate(Nested copy) => copy.Inner.Shift();
static void Overflow(ref byte value) => value += 10;

static string Fail(int seed)
{
    var holder = seed == 0 ? null : new Holder();
    try { return holder.Value + holder.Divide(seed - 1).ToString(); }
    catch (Exception e) { return e.GetType().Name + (e.StackTrace.Contains("Holder") ? " inside" : " at the call"); }
}

struct Point(int x, int y)
{
    public int X = x, Y = y;
    public int Shift() => X += 100;
}

struct Nested
{
    public bool Flag;
    public sbyte Small;
    public Point Inner;
}

class Holder
{
    public int Value { get; } = 7;

    [System.Runtime.CompilerServices.MethodImpl(System.Runtime.CompilerServices.MethodImplOptions.NoInlining)]
    public int Divide(int by) => Value / by;
}
