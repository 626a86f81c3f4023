namespace System.Security.Cryptography;

/// <summary>Randomness from the operating system.</summary>
[HomeAssembly("System.Security.Cryptography")]
public abstract class RandomNumberGenerator : IDisposable
{
    protected RandomNumberGenerator() { }

    public static RandomNumberGenerator Create() => new RNGCryptoServiceProvider();

    public abstract void GetBytes(byte[] data);
    public virtual void GetBytes(byte[] data, int offset, int count) => GetBytes(data.AsSpan(offset, count));
    public virtual void GetNonZeroBytes(byte[] data) => GetNonZeroBytes(data.AsSpan());
    public void Dispose() => Dispose(true);
    protected virtual void Dispose(bool disposing) { }

    public virtual void GetBytes(Span<byte> data)
    {
        var bytes = new byte[data.Length];
        GetBytes(bytes);
        bytes.CopyTo(data);
    }

    public virtual void GetNonZeroBytes(Span<byte> data)
    {
        foreach (ref byte each in data) each = (byte)GetInt32(1, 256);
    }

    public static void Fill(Span<byte> data)
    {
        if (!TryFill(data)) throw new CryptographicException();
    }

    public static byte[] GetBytes(int count)
    {
        Throw.IfNegative(count);
        var bytes = new byte[count];
        Fill(bytes);
        return bytes;
    }

    public static int GetInt32(int toExclusive)
    {
        Throw.IfNotPositive(toExclusive);
        return GetInt32(0, toExclusive);
    }

    /// <summary>Draws again rather than take a remainder, which would favour the low values.</summary>
    public static int GetInt32(int fromInclusive, int toExclusive)
    {
        if (fromInclusive >= toExclusive)
            Throw.Argument("Range of random number does not contain at least one possibility.");
        uint greatest = (uint)(toExclusive - fromInclusive - 1),
            mask = (uint)(uint.MaxValue + 1UL >> BitOperations.LeadingZeroCount(greatest)) - 1, drawn = 0;
        do Fill(MemoryMarshal.AsBytes(new Span<uint>(ref drawn)));
        while ((drawn & mask) > greatest);
        return fromInclusive + (int)(drawn & mask);
    }

    public static void GetItems<T>(ReadOnlySpan<T> choices, Span<T> destination)
    {
        if (choices.IsEmpty) Throw.Argument("Span may not be empty.", "choices");
        foreach (ref T item in destination) item = choices[GetInt32(choices.Length)];
    }

    public static T[] GetItems<T>(ReadOnlySpan<T> choices, int length)
    {
        Throw.IfNegative(length);
        var items = new T[length];
        GetItems(choices, items);
        return items;
    }

    public static string GetString(ReadOnlySpan<char> choices, int length) => new string(GetItems(choices, length));

    public static string GetHexString(int stringLength, bool lowercase = false) =>
        GetString(lowercase ? "0123456789abcdef" : "0123456789ABCDEF", stringLength);

    public static void GetHexString(Span<char> destination, bool lowercase = false) =>
        GetHexString(destination.Length, lowercase).CopyTo(destination);

    public static void Shuffle<T>(Span<T> values)
    {
        for (int last = values.Length - 1; last > 0; last--)
        {
            int other = GetInt32(last + 1);
            (values[last], values[other]) = (values[other], values[last]);
        }
    }

    [MethodImpl(InternalCall)] private static extern bool TryFill(Span<byte> bytes);
}

[HomeAssembly("System.Security.Cryptography")]
public sealed class RNGCryptoServiceProvider : RandomNumberGenerator
{
    public RNGCryptoServiceProvider() { }
    public RNGCryptoServiceProvider(string str) { }
    public RNGCryptoServiceProvider(byte[] rgb) { }

    public override void GetBytes(byte[] data) => Fill(data ?? throw new ArgumentNullException("data"));
}

public partial class CryptographicException
{
    public CryptographicException(int hr) : this() { HResult = hr; }
    public CryptographicException(string format, string insert) : this(string.Format(format, insert)) { }
}
