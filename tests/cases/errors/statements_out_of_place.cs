class Program
{
    static void Main() { while (true) { Action leave = () => { break; }; } }
    static void Owns(int n) { switch (n) { case 1: using var stream = new MemoryStream(); break; } }
    static void Query<T>() { var letters = from T in "a" select T; }
    static void Number<T>(T n) where T : System.Numerics.INumberBase<T> { if (n is 1) { } }
    static int Ends(int[] items) => items switch { [.., 1] => 1, [1] => 2, _ => 3 };
    static void Yields() { Func<int> next = () => { yield return 1; }; }
}
