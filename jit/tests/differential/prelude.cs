using System;
using System.Collections.Generic;

interface IValue { int Get(); void Add(int amount); }

struct Pair : IValue
{
    public short A;
    public long B;
    public int Get() => A + (int)B;
    public void Add(int amount) { A += (short)amount; B ^= amount; }
}

struct Mixed
{
    public byte A;
    public Pair P;
    public float F;
    public Node N;
}

struct Large
{
    public Mixed M;
    public Pair P, Q;
    public double D;
    public int[] Items;
}

class Node : IValue
{
    public int I;
    public ushort U;
    public double D;
    public Pair P;
    public Node Next;
    public virtual int Get() => I;
    public void Add(int amount) { I += amount; }
}

sealed class Leaf : Node
{
    public override int Get() => U + 100 / I;
}

static partial class Program
{
    static ulong hash = 14695981039346656037;
    static int fuel;

    static T Same<T>(T value) => value;
    static void Swap<T>(ref T a, ref T b) { T saved = a; a = b; b = saved; }
    static int Bump<T>(ref T value, int amount) where T : IValue { value.Add(amount); return value.Get(); }

    static bool Mix(long value) { hash = (hash ^ (ulong)value) * 1099511628211; hash ^= hash >> 29; return (hash & 1) == 0; }
    static bool Mix(ulong value) => Mix((long)value);
    static bool Mix(double value) => Mix(value != value ? 1 : BitConverter.DoubleToInt64Bits(value));
    static bool Mix(bool value) => Mix(value ? 1L : 0L);
    static bool Mix(Pair value) => Mix((long)value.A) ^ Mix(value.B);
    static bool Mix(Mixed value) => Mix((long)value.A) ^ Mix(value.P) ^ Mix(value.F) ^ Mix(value.N);
    static bool Mix(Large value) => Mix(value.M) ^ Mix(value.P) ^ Mix(value.Q) ^ Mix(value.D) ^ Mix(value.Items);
    static bool Mix(Node value) => value != null && Mix((long)value.I + value.U) ^ Mix(value.D) ^ Mix(value.P) ^ Mix(value.Next == null);
    static bool Mix(IValue value) => value is Node node ? Mix(node) : value is Pair pair && Mix(pair);
    static bool Mix(int[] values) { foreach (int value in values ?? new int[0]) Mix((long)value); return values == null; }
    static bool Mix(Pair[] values) { foreach (Pair value in values) Mix(value); return true; }

    static bool Mix(Exception e) => Mix(e switch
    {
        NullReferenceException => 1L,
        IndexOutOfRangeException => 2L,
        DivideByZeroException => 3L,
        OverflowException => 4L,
        InvalidCastException => 5L,
        _ => 6L,
    });
}
