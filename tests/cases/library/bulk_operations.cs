// Searching, filling, copying, comparing and hashing take different paths by length. Each must agree with a plain loop.
using System.Runtime.InteropServices;

int[] lengths = [0, 1, 3, 4, 5, 31, 32, 33, 64, 100];
foreach (int length in lengths)
{
    Check(length, i => (byte)(i % 40), (byte)200);
    Check(length, i => (char)('a' + i % 40), '\uffff');
    Check(length, i => i % 40 - 20, int.MinValue);
    Check(length, i => (long)(i % 40) << 33, -1L);
    string text = string.Concat(Enumerable.Range(0, length).Select(i => (char)('a' + i % 7)));
    string same = new(text.ToCharArray()), other = length == 0 ? "\0" : text[..^1] + "z";
    Console.WriteLine($"{text == same} {text == other} {text.GetHashCode() == string.GetHashCode(same.AsSpan())} " +
        $"{string.CompareOrdinal(text, other)} {string.CompareOrdinal(text + "q", text)} " +
        $"{(text + "gab").IndexOf("gab", StringComparison.Ordinal)}");
    int[] numbers = [.. Enumerable.Range(1, length + 1).Select(i => i * 37 % 101)];
    Console.WriteLine($"{numbers.Sum()} {numbers.Min()} {numbers.Max()} {numbers.Average()} " +
        $"{numbers.Select(i => -(long)i).ToList().Sum()}");
}

Attempt(() => Enumerable.Repeat(int.MaxValue / 39, 40).ToArray().Sum());
Attempt(() => Enumerable.Repeat(long.MaxValue / 39, 40).ToArray().Sum());
Attempt(() => new int[0].Max());
Attempt(() => MemoryMarshal.Cast<byte, int>(new byte[401].AsSpan(1)).LastIndexOf(0));
int[] row = [1, 2, 3, 4, 5];
Attempt(() => { Array.Copy(row, 0, row, 1, 4); Array.Clear(row, 4, 1); return string.Join(",", row); });
Attempt(() => { Array.Copy(row, 2, row, 0, 4); return 0; });
Attempt(() => { Array.Copy(row, 0, row, 0, -1); return 0; });
Attempt(() => { Array.Clear(row, -1, 1); return 0; });
Attempt(() => { var wide = new long[5]; row.CopyTo(wide, 0); return wide[3]; });
Attempt(() => { object[] strings = new string[40]; Array.Fill(strings, new object()); return 0; });
Attempt(() => Buffer.ByteLength(new nint[2]) + Buffer.ByteLength(new bool[2, 2]));
Attempt(() => Buffer.ByteLength(new DayOfWeek[2]));
Attempt(() => Buffer.ByteLength(new decimal[2]));

static void Check<T>(int length, Func<int, T> make, T absent) where T : IEquatable<T>
{
    T[] original = [.. Enumerable.Range(0, length).Select(make)], changed = [.. original];
    foreach (T sought in original.Append(absent))
    {
        if (Array.IndexOf(original, sought) != Array.FindIndex(original, sought.Equals)) Console.WriteLine("IndexOf");
        if (Array.LastIndexOf(original, sought) != Array.FindLastIndex(original, sought.Equals))
            Console.WriteLine("LastIndexOf");
    }
    Array.Reverse(changed);
    changed.AsSpan().Replace(make(2), absent);
    Array.Fill(changed, absent, 0, length / 2);
    for (int i = 0; i < length; i++)
    {
        T mirrored = original[length - 1 - i];
        if (!changed[i].Equals(i < length / 2 || mirrored.Equals(make(2)) ? absent : mirrored))
            Console.WriteLine("changed");
    }
}

static void Attempt(Func<object> action)
{
    try { Console.WriteLine(action()); }
    catch (Exception failure) { Console.WriteLine(failure.GetType().Name); }
}
