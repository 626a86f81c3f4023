enum Color { Red, Green }
record Point(int X, int Y);
class Box { public int Size; public static int Shared; public Point2 Corner { get; set; } }
struct Point2 { public int X; }
static class P
{
    static void Operators<T>(int n, ulong big, byte small, string text, Color color, object any, T t, int? maybe)
    {
        _ = big + n;
        _ = -big;
        _ = !n;
        _ = text - text;
        _ = color + color;
        _ = color * 2;
        _ = any == n;
        _ = text == new Box();
        _ = t == t;
        _ = n && true;
        _ = n ?? 1;
        _ = maybe ?? "a";
        _ = 1 / 0;
        _ = n / 0;
        _ = 1m % 0;
        _ = int.MaxValue + 1;
        _ = decimal.MaxValue * 2;
        _ = default + 1;
        _ = default == default;
        _ = null;
        _ = (1, 2) == (1, 2, 3);
        _ = (byte)300;
        small += 1000;
        small += n;
        n += 1.5;
        n += "a";
        text++;
        5++;
        n ??= 1;
        var arm = n > 0 ? 1 : "a";
    }
    static void Patterns(int n, string text, object any, int? maybe, (int, int) pair, Color color, bool flag)
    {
        _ = text is int number;
        _ = n is null;
        _ = n is > 5 and < 3;
        _ = text is > "a";
        _ = any is int a or long;
        _ = pair is (1, 2, 3);
        _ = pair is (x: 1, _);
        _ = text is { Size: 1 };
        _ = text is [.., 'a', ..];
        _ = any as int;
        _ = text as Box;
        _ = flag switch { true => 1, false => 2, _ => 3 };
        _ = any switch { object => 1, string => 2, _ => 3 };
        _ = pair switch { (_, > 0) => 1, (1, 1) => 2, _ => 3 };
        _ = text switch { [] => 1, [_, ..] => 2, { Length: 3 } => 3, _ => 4 };
        _ = n switch { 1 => 1, _ => "a" };
    }
    static void Creation(int n, Point point)
    {
        _ = new Box { Missing = 1 };
        _ = new Box { Size = 1, Size = 2 };
        _ = new Box { Shared = 1 };
        _ = new Box { Corner = { X = 1 } };
        _ = new Box { 1, 2 };
        _ = new IDisposable();
        _ = new Action();
        _ = new { n + 1 };
        _ = new { A = 1, A = 2 };
        _ = new { A = null };
        _ = new Box() with { };
        var list = [1, 2];
        int count = [1, 2];
        int[] spread = [..n];
        int[] made = new();
        _ = (a: 1, a: 2);
        _ = $"{n,n}";
        _ = from item in n select item;
        _ = from n in "abc" select 1;
        _ = from c in "abc" let d = null select c;
    }
    static void Main() { }
}
