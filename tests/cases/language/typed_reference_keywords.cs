// __makeref, __refvalue and __reftype.
int number = 5;
TypedReference reference = __makeref(number);
__refvalue(reference, int) += 2;
__refvalue(reference, int)++;
Console.WriteLine($"{number} {__refvalue(reference, int)} {__reftype(reference)} {TypedReference.ToObject(reference)}");
try { Console.WriteLine(__refvalue(reference, uint)); }
catch (InvalidCastException) { Console.WriteLine("not a uint"); }

var points = new Point[2];
int index = 0;
__refvalue(__makeref(points[index++]), Point).Move();
__refvalue(__makeref(points[index++].X), int) -= 4;
ref Point last = ref __refvalue(__makeref(points[1]), Point);
last.Move();
Console.WriteLine($"{points[0].X} {points[1].X} {index}");

string text = null;
Action captures = () => __refvalue(__makeref(text), string) ??= "set";
captures();
Clear(ref number);
Console.WriteLine($"{text} {number} {Describe(__makeref(Point.Origin))}");

object[] objects = new string[1];
try { Console.WriteLine(Describe(__makeref(objects[0]))); }
catch (ArrayTypeMismatchException) { Console.WriteLine("not an object[]"); }

static void Clear<T>(ref T value) => __refvalue(__makeref(value), T) = default;
static string Describe(TypedReference reference) => __reftype(reference).Name;

struct Point
{
    public static Point Origin;
    public int X;
    public void Move() => X += 10;
}
