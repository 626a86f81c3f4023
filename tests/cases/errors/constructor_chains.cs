class Circle
{
    Circle() : this(1) { }
    Circle(int radius) : this() { }
}
record Shape(int Sides);
record Square(int Sides) : Shape(Sides)
{
    protected Square(Square other) : base(4) { }
}
struct Label(int size)
{
    public Label(string text) : this() { }
    public int Size => size;
}
class Words : List<int>
{
    public Words(params Words rest) { }
    static Words Make() => new Words(1);
}
class Program { static void Main() { } }
