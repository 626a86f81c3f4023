class Program
{
    static bool Get(out int value) { value = 7; return true; }
    static int Or(bool flag) { int x; if (flag || Get(out x)) return x; return 0; }
    static int Try() { int x; try { Get(out x); } catch { } return x; }
    static int Loop(int[] items) { int x; foreach (int item in items) x = item; return x; }
    static int Lambda() { int x; Action set = () => x = 1; set(); return x; }
    static int Local() { int x; return Read(); int Read() => x; }
    static int Back(bool flag) { int x; if (flag) goto late; x = 1; use: return x; late: goto use; }
    static int Field() { (int A, int B) pair; pair.A = 1; return pair.B; }
    static int Pattern(object o) { if (o is int x || o is null) return x; return 0; }
    static void Out(bool flag, out int x) { if (flag) return; x = 1; }
    static void ReadOut(out int x) { x++; }
    static int End(bool flag) { while (flag) return 1; }
    static void Falls(int n) { switch (n) { case 1: n++; } }
    static void Main() { }
}
