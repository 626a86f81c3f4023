namespace System;

// What works on a string's memory directly. Most strings are short, so this is written to be inlined, and goes by
// words of four characters. That can read past the last character, but only into the zeroes that fill the object.
public sealed partial class String
{
    private const int MaxLength = 0x3FFFFFDF;

    /// <summary>Past this length a native is quicker, in spite of the call.</summary>
    private const int Short = 32;

    /// <summary>All zeroes. The length must be from 1 to <c>MaxLength</c>.</summary>
    [MethodImpl(InternalCall)] private static extern string Blank(int length);

    private static string OfLength(long length)
    {
        if (length > MaxLength) TooLong();
        return length == 0 ? "" : Blank((int)length);
    }

    private static void TooLong() => throw new OutOfMemoryException();

    /// <summary>Copies to a place that has room, and gives the position after it.</summary>
    private int Put(int position, ReadOnlySpan<char> part)
    {
        Unsafe.CopyBlock(ref Unsafe.As<char, byte>(ref Unsafe.Add(ref _firstChar, position)),
            ref Unsafe.As<char, byte>(ref part._reference), 2 * (nuint)(uint)part.Length);
        return position + part.Length;
    }

    private static string From(ReadOnlySpan<char> value)
    {
        string text = OfLength(value.Length);
        if (value.Length == 1) text._firstChar = value._reference;
        else text.Put(0, value);
        return text;
    }

    private static string Joined(ReadOnlySpan<char> a, ReadOnlySpan<char> b)
    {
        string text = OfLength((long)a.Length + b.Length);
        text.Put(text.Put(0, a), b);
        return text;
    }

    private static string Joined(ReadOnlySpan<char> a, ReadOnlySpan<char> b, ReadOnlySpan<char> c)
    {
        string text = OfLength((long)a.Length + b.Length + c.Length);
        text.Put(text.Put(text.Put(0, a), b), c);
        return text;
    }

    private static string Joined(ReadOnlySpan<char> a, ReadOnlySpan<char> b, ReadOnlySpan<char> c, ReadOnlySpan<char> d)
    {
        string text = OfLength((long)a.Length + b.Length + c.Length + d.Length);
        text.Put(text.Put(text.Put(text.Put(0, a), b), c), d);
        return text;
    }

    private ulong WordAt(int position) => Unsafe.As<char, ulong>(ref Unsafe.Add(ref _firstChar, position));

    /// <summary>The two are equally long.</summary>
    private static bool HaveSameChars(string a, string b)
    {
        if (a.Length > Short) return Spans.AreEqual<char>(a, b, null);
        for (int i = 0; i < a.Length; i += 4)
        {
            if (a.WordAt(i) != b.WordAt(i)) return false;
        }
        return true;
    }

    public override int GetHashCode()
    {
        if (Length > Short) return System.Chars.Hash(this, false);
        ulong hash = (ulong)Length;
        for (int i = 0; i < Length; i += 4)
        {
            hash = (hash ^ WordAt(i)) * 0x9E3779B97F4A7C15;
            hash ^= hash >> 32;
        }
        return (int)hash;
    }

    /// <summary>
    /// .NET reads two characters at a time, so the NUL that ends an empty string, or one of odd length, shows in the
    /// result.
    /// </summary>
    private static int OrdinalDifference(string a, string b)
    {
        if (a._firstChar != b._firstChar) return a._firstChar - b._firstChar;
        int compared = (Math.Min(a.Length, b.Length) + 1) & ~1, i = 0;
        while (i + 4 <= compared && a.WordAt(i) == b.WordAt(i)) i += 4;
        for (; i < compared; i++)
        {
            int order = Unsafe.Add(ref a._firstChar, i) - Unsafe.Add(ref b._firstChar, i);
            if (order != 0) return order;
        }
        return a.Length - b.Length;
    }
}
