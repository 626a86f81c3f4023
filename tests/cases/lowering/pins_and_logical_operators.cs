// `fixed` becomes a pinned local, a fixed-size buffer a struct with a stated size, and a user-defined `&&` a call of
// `operator false`. A runnable listing has to say all three in C# again.
unsafe
{
    int[] numbers = [1, 2, 3], none = null;
    fixed (int* first = numbers, missing = none, empty = new int[0], last = &numbers[2])
    fixed (char* text = "hey")
    {
        GC.Collect();
        Console.WriteLine($"{*first} {missing == null} {empty == null} {last - first} {text[2]}");
    }
    for (int i = 0; ; i++)
        fixed (int* rest = numbers.AsSpan(i))
        {
            if (rest == null) break;
            if (*rest == 2) continue;
            *rest *= 10;
        }
    Console.WriteLine(string.Join(" ", numbers));

    var holder = new Holder();
    holder.Packet.Words[Holder.CollectAndGive(2)] = Holder.CollectAndGive(7);
    holder.Packet.Words[2] += Holder.CollectAndGive(1);
    fixed (short* words = holder.Packet.Words) words[3] = 9;
    Packet copy = holder.Packet;
    Console.WriteLine($"{sizeof(Packet)} {copy.Words[2]} {*(copy.Words + 3)} {copy.Sum()}");
}

Maybe yes = new(1), unknown = new(0), no = new(-1);
Console.WriteLine($"{yes && no} {no && yes} {unknown && yes} {unknown || yes} {yes || no}");

class Holder
{
    public Packet Packet;

    public static short CollectAndGive(short value)
    {
        GC.Collect();
        return value;
    }
}

unsafe struct Packet
{
    public fixed short Words[4];
    public byte Tail;

    public readonly int Sum() => Words[0] + Words[1] + Words[2] + Words[3] + Tail;
}

record Maybe(int Level)
{
    public static bool operator true(Maybe it) => it.Level > 0;
    public static bool operator false(Maybe it) => it.Level < 0;
    public static Maybe operator &(Maybe a, Maybe b) => new(Math.Min(a.Level, b.Level) * 2);
    public static Maybe operator |(Maybe a, Maybe b) => new(Math.Max(a.Level, b.Level) * 3);
    public override string ToString() => $"{Level}";
}
