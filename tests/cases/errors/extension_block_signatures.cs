class Hidden;
public static class Extensions
{
    extension<T>(T T) { }
    extension<T>(T item) { public void Again<T>() { } }
    extension<T>(T item) { public void Shadow(int T) { } }
    extension(int count) { public void Generic<count>() { } }
    extension(int value) { public int Setter { set { } } }
    extension(ref int) { }
    extension(int count) { public void operator +=(string text) { } }
    extension(Math math) { }
    extension(Hidden hidden) { public void Show() { } }
}
class Program { static void Main() { } }
