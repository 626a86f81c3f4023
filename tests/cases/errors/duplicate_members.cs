class Twice;
class Twice;
class Members
{
    int value;
    string value;
    void Pass(ref int x) { }
    void Pass(out int x) { x = 0; }
    int Size { get => 0; }
    int get_Size() => 0;
    void Parameters(int a, int a) { }
    int Members;
}
class Program { static void Main() { } }
