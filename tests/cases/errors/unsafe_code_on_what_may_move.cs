unsafe struct Packet { public fixed int Words[3]; }
class Program
{
    Packet packet;
    unsafe int First() => *packet.Words;
    unsafe void Captured() { int n = 0; int* p = &n; Action add = () => n++; }
    IEnumerable<int> Yields() { unsafe { yield return 1; } }
    IEnumerable<int> Points() { int n = 0; unsafe { int* p = &n; } yield return n; }
    static void Main() { }
}
