using System.Diagnostics.CodeAnalysis;

scoped Span<int> scratch;
scratch = args.Length == 0 ? stackalloc int[] { 1, 2, 3 } : new int[3];
Split(scratch, out var head, out var tail);
head = tail;
var cursor = new Cursor(scratch);
cursor.Reset(tail);
cursor.Current = 5;
var cell = new Cell();
cell.Value = 4;
Console.WriteLine($"{head[0]} {Larger(ref scratch[0], ref cell.Value)} {Fresh(scratch).Length} {Primes()[2]}");

static void Split(Span<int> all, out Span<int> head, out Span<int> tail) { head = all[..1]; tail = all[1..]; }
static ref int Larger(ref int a, ref int b) => ref a > b ? ref a : ref b;
static Span<int> Fresh(scoped Span<int> items) => items.ToArray();
static ReadOnlySpan<int> Primes() => [2, 3, 5];

ref struct Cursor(Span<int> items)
{
    Span<int> rest = items;
    public ref int Current => ref rest[0];
    public void Reset(Span<int> others) => rest = others;
}

struct Cell { int value; [UnscopedRef] public ref int Value => ref value; }
