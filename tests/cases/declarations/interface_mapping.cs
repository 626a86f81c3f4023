// Each way in which a method comes to implement an interface's: inherited, explicit, re-implemented, by default.
IShape[] shapes = [new Square(), new Cube(), new Hiding(), new Relisted(), new Inheriting()];
foreach (var shape in shapes) Console.WriteLine($"{shape.Name} {shape.Describe()} {shape.Scale(2)}");

ICounted counted = new Counter { 1, 2, 3 };
Console.WriteLine(counted.Count);
Console.WriteLine(Sum([new Metres(1), new Metres(2)]));
Console.WriteLine(((IStore<string>)new Store()).Keep(5, "five"));

static T Sum<T>(T[] items) where T : IAddable<T> => items.Aggregate(T.Zero, (a, b) => a + b);

interface IShape
{
    string Name { get; }
    string Describe() => "a shape";
    int Scale(in int factor);
}

interface ISolid : IShape { string IShape.Describe() => "a solid"; }

class Square : IShape
{
    public string Name => "square";
    public int Scale(in int factor) => factor * factor;
}

class Cube : Square, ISolid { int IShape.Scale(in int factor) => factor * factor * factor; }
class Hiding : Square { public new string Name => "hidden"; }
class Relisted : Square, IShape { public new string Name => "relisted"; }

class Plain
{
    public string Name => "plain";
    public string Describe() => "never heard of IShape";
    public int Scale(in int factor) => -factor;
}

class Inheriting : Plain, IShape;

interface ICounted { int Count { get; } }
class Counter : List<int>, ICounted;

interface IAddable<T> where T : IAddable<T>
{
    static abstract T Zero { get; }
    static abstract T operator +(T a, T b);
}

record struct Metres(int Value) : IAddable<Metres>
{
    public static Metres Zero => new(0);
    static Metres IAddable<Metres>.operator +(Metres a, Metres b) => new(a.Value + b.Value);
}

interface IStore<TValue> { string Keep<TKey>(TKey? key, TValue value) where TKey : struct; string Keep(int key, TValue value) => Keep<int>(key, value); }
class Store : IStore<string> { string IStore<string>.Keep<TKey>(TKey? key, string value) => $"{key.Value}={value}"; }
