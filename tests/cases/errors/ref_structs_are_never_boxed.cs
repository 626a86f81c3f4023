ref struct Cursor
{
    public override string ToString() => base.ToString();
}
interface IShown { sealed void Show() { } }
class Program
{
    static void Main() => new Span<int>().GetType();
    static int Hash(Cursor cursor) => cursor.GetHashCode();
    static string Text<T>(T value) where T : allows ref struct => value.ToString();
    static void Show<T>(T value) where T : IShown, allows ref struct => value.Show();
    static object Array() => new[] { new Span<int>() };
    static void Chain(string text) { var span = text?.AsSpan(); }
}
