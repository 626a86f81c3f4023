// Names that could mean several things: a property and its type, hidden members, base calls, extension members.
using System.Reflection;
using System.Runtime.CompilerServices;
using static Colors;

Console.WriteLine(new Pen().Describe() + " " + Pen.Static());
Console.WriteLine(new Point().BaseText());
Console.WriteLine(Through(new Both()) + " " + new Hider().Value + " " + new Hider().Value() + " " + Range(2));
Console.WriteLine(new Renamed()[1] + " " + typeof(Renamed).GetProperty("Cell")?.Name + " " + new Renamed().Count());
Console.WriteLine($"{"abc".Twice} {string.Blank} {List<int>.Of(1, 2).Second} {new[] { 1, 2 }.Head()} {int.Parse2("7")}");
var list = List<int>.Of(1, 2);
list.Second += 5;
int number = 1;
number.Grow();
number.Level = 10;
Func<int> head = list.Head;
Func<int, int, List<int>> make = List<int>.Of;
Console.WriteLine($"{list[1]} {number} {head()} {make(8, 9)[1]} {"abc".Shout("!")}");
var decorated = [Obsolete("old")] (int x, int y = 4, params int[] rest) => x + y + rest.Length;
Console.WriteLine($"{decorated(1)} {decorated(1, 2, 3, 4)} {decorated.Method.GetParameters()[1].DefaultValue} {decorated.Method.GetCustomAttribute<ObsoleteAttribute>().Message}");
Console.WriteLine(Caller( (number + 1) ) + " " + nameof(List<>.Count) + " " + nameof(Pen.Color.Red) + " " + typeof(Dictionary<,>.KeyCollection).Name);
Console.WriteLine(Order(c: Note(1), a: Note(2)) + Order(Note(3), c: Note(4), b: Note(5)));

static string Through<T>(T value) where T : Plain, IStart<T> => value.Start().GetType().Name;
static string Caller(int value, [CallerArgumentExpression(nameof(value))] string text = "", [CallerLineNumber] uint line = 0, [CallerMemberName] object member = null) => $"{text}@{line} in {member}";
static int Note(int value) { Console.Write(value); return value; }
static string Order(int a, int b = 0, params int[] c) => $" {a}{b}{c[0]}";

struct Color
{
    public static Color Red => new();
    public static string Mix(int amount) => "static";
    public string Mix(string other) => "instance";
}

class Pen
{
    public Color Color { get; } = Color.Red;
    public string Describe() => Color.Mix(1) + " " + Color.Mix("");
    public static string Static() => Color.Mix(1);
}

struct Point
{
    public override string ToString() => "own";
    public string BaseText() => base.ToString();
}

interface IStart<T> { T Start(); }
class Plain : IStart<Plain> { Plain IStart<Plain>.Start() => new(); }
class Both : Plain, IStart<Both> { public Both Start() => this; }
class Hidden { public int Value() => 1; }
class Hider : Hidden { public new string Value = "field"; }
static class Colors { public static int Range(int x) => x; }

abstract class Named
{
    [IndexerName("Cell")] public abstract int this[int i] { get; }
    public abstract int Count(params int[] values);
}

class Renamed : Named
{
    public override int this[int i] => i;
    public override int Count(int[] values = null) => values.Length;
}

static class Extensions
{
    extension(string text)
    {
        public string Twice => text + text;
        public Func<string, string> Shout => end => text.ToUpper() + end;
        public static string Blank => "_";
    }

    extension<T>(List<T> list)
    {
        public T Second { get => list[1]; set => list[1] = value; }
        public static List<T> Of(T a, T b) => [a, b];
    }

    extension<T>(IEnumerable<T> items) { public T Head() => items.First(); }
    extension(int) { public static int Parse2(string text) => int.Parse(text) * 2; }

    extension(ref int number)
    {
        public void Grow() => number++;
        public int Level { set => number += value; }
    }
}
