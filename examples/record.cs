var origin = new Point(0, 0);
Console.WriteLine(origin with { Y = 2 });

record Point(int X, int Y);
