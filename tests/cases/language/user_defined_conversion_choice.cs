// Which operator a conversion picks, and the standard conversions around it.
Wide a = (byte)1, b = 1u, c = 1f, d = 1;
Wide? e = (int?)1, f = (int?)null, g = 2L, h = null;
Console.WriteLine($"{a.From} {b.From} {c.From} {d.From} {e?.From} {f.HasValue} {g?.From} {h.HasValue}");
Console.WriteLine($"{((Wide)1m).From} {((Wide)(short?)3).From}");
Console.WriteLine($"{(byte)a} {(long)a} {(double)a} {(int?)e} {(long?)f is null} {(short)e}");
Text text = null, fromString = "s", fromPair = (1, null);
Text fromNull = (int?)null;
Console.WriteLine($"{text is null} {fromString.From} {fromPair.From} {fromNull is null}");
Animal animal = new Kennel();
Console.WriteLine($"{animal} {(Puppy)new Kennel()} {(Dog)new BigKennel()}");
Console.WriteLine($"{checked((Narrow)1000).From} {unchecked((Narrow)1000).From}");
(Wide, long) pair = (1, 2);
(int, int) source = (3, 4);
(Wide first, Wide? second)? converted = source;
Console.WriteLine($"{pair.Item1.From} {converted?.second?.From}");
Console.WriteLine(((Callback)Console.WriteLine).GetType());
Console.WriteLine(Generic<Meters>(5));
Console.WriteLine((nint)null);
static int Generic<T>(int value) where T : IConvertibleFrom<T> { T made = value; return (int)made; }

struct Wide(string from)
{
    public string From = from;
    public static implicit operator Wide(int x) => new("int");
    public static implicit operator Wide(long x) => new("long");
    public static implicit operator Wide(double x) => new("double");
    public static explicit operator Wide(decimal x) => new("decimal");
    public static explicit operator int(Wide x) => 32;
    public static explicit operator long(Wide x) => 64;
}

class Text(string from)
{
    public string From = from;
    public static implicit operator Text(string x) => new("string");
    public static implicit operator Text(int x) => new("int");
    public static implicit operator Text((long, string) x) => new("pair");
}

class Animal;
class Dog : Animal;
class Puppy : Dog;
class Kennel { public static implicit operator Dog(Kennel x) => new Puppy(); }
class BigKennel : Kennel;
class Callback { public static implicit operator Callback(Action x) => new(); }

struct Narrow(string from)
{
    public string From = from;
    public static explicit operator Narrow(int x) => new("unchecked");
    public static explicit operator checked Narrow(int x) => new("checked");
}

interface IConvertibleFrom<T> where T : IConvertibleFrom<T>
{
    static abstract implicit operator T(int x);
    static abstract explicit operator int(T x);
}

record Meters(int Value) : IConvertibleFrom<Meters>
{
    public static implicit operator Meters(int x) => new(x * 100);
    public static explicit operator int(Meters x) => x.Value;
}
