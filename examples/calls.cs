Console.WriteLine(Shapes.Area(3, 4));

static class Shapes
{
    public static int Area(int width, int height) => width * height;
}
