ref struct Holder
{
    public Span<int> Items;
    public ref int Target;
    public Holder(ref int target) { Target = ref target; }
    public void Keep(Span<int> items) => Items = items;
}

struct Point { int x; ref int X => ref x; }

class Program
{
    static ref int Local() { int x = 0; return ref x; }
    static ref int Copy(int x) => ref x;
    static ref int Alias() { int x = 0; ref int r = ref x; return ref r; }
    static ref int Out(out int x) { x = 0; return ref x; }
    static Span<int> Scoped(scoped Span<int> s) => s;
    static Span<int> Slice() { Span<int> s = stackalloc int[2]; return s[1..]; }
    static Span<int> Elements(int x) => [x];
    static Holder Wrapped() { int x = 0; return new Holder(ref x); }
    static void Widen(ref Span<int> s) { s = stackalloc int[1]; }
    static void Mix(ref Holder holder) { Span<int> s = stackalloc int[1]; holder.Keep(s); }
    static void Reseat(ref int r) { int x = 0; r = ref x; }
    static void Main() { }
}
