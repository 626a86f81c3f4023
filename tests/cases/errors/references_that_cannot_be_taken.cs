struct Point { public int X; }
class Program
{
    readonly int count;
    static readonly int Total;
    readonly Point origin;
    ref int Count() => ref count;
    ref int All() => ref Total;
    ref int Left() => ref origin.X;
    ref int Same(in int value) => ref value;
    ref int Part(in Point point) => ref point.X;
    ref Program Self() => ref this;
    static void Main() { }
}
