// The VM supplies the body of an extern method marked [UnsafeAccessor].

using System.Runtime.CompilerServices;
using static System.Runtime.CompilerServices.UnsafeAccessorKind;

Safe safe = Keys.Make("gold");
Keys.Content(safe) += " coins";
Keys.Opened(null!) = 41;
Console.WriteLine($"{Keys.Describe(safe, 2)} {Keys.Describe(safe, 3)} {Keys.Wrap(null!, 2.5)}");
var dial = new Dial();
Keys.Turn(ref dial);
Console.WriteLine($"{Keys._position(ref dial)} {Keys<string>.Item(new Drawer<string>("key"))}");
try { Keys.Absent(safe) = 1; }
catch (MissingFieldException e) { Console.WriteLine(e.Message); }
try { Keys.Content(null!) = ""; }
catch (NullReferenceException) { Console.WriteLine("null"); }

static class Keys
{
    [UnsafeAccessor(Constructor)] public static extern Safe Make(string content);
    [UnsafeAccessor(Field, Name = "_content")] public static extern ref string Content(Safe safe);
    [UnsafeAccessor(StaticField, Name = "s_opened")] public static extern ref int Opened(Safe safe);
    [UnsafeAccessor(Method)] public static extern string Describe(Safe safe, int count);
    [UnsafeAccessor(StaticMethod)] public static extern T[] Wrap<T>(Safe safe, T item);
    [UnsafeAccessor(Method)] public static extern void Turn(ref Dial dial);
    [UnsafeAccessor(Field)] public static extern ref int _position(ref Dial dial);
    [UnsafeAccessor(Field)] public static extern ref int Absent(Safe safe);
}

static class Keys<T>
{
    [UnsafeAccessor(Field, Name = "_item")] public static extern ref T Item(Drawer<T> drawer);
}

class Safe
{
    static int s_opened;
    readonly string _content;

    Safe(string content) => _content = content;

    string Describe(int count) => $"{count} {_content} ({++s_opened})";
    static T[] Wrap<T>(T item) => [item];
}

struct Dial
{
    int _position;

    void Turn() => _position += 5;
}

class Drawer<T>(T item)
{
    readonly T _item = item;
}
