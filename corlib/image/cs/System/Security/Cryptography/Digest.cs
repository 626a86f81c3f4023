namespace System.Security.Cryptography;

/// <summary>A hash in progress, which its size in bytes names. With a key it is an HMAC (RFC 2104).</summary>
internal sealed class Digest
{
    private readonly int _size;
    private readonly long _state;

    /// <summary>The key, made exactly one block long.</summary>
    private readonly byte[] _key;

    internal Digest(int size, byte[] key)
    {
        (_size, _state) = (size, Begin(size));
        if (key != null)
            (key.Length > BlockSize(size) ? Of(size, key) : key).CopyTo(_key = new byte[BlockSize(size)], 0);
        Restart();
    }

    ~Digest() { End(_state); }

    internal static int BlockSize(int size) => size > 32 ? 128 : 64;

    internal static byte[] Of(int size, ReadOnlySpan<byte> bytes)
    {
        var hash = new byte[size];
        Compute(bytes, hash);
        return hash;
    }

    internal void Append(ReadOnlySpan<byte> bytes)
    {
        Add(_state, bytes);
        GC.KeepAlive(this);
    }

    internal void Restart()
    {
        Reset(_state);
        if (_key != null) Append(PaddedKey(0x36));
    }

    internal byte[] Current()
    {
        var hash = new byte[_size];
        Peek(_state, hash);
        return _key == null ? hash : Of(_size, [.. PaddedKey(0x5C), .. hash]);
    }

    private byte[] PaddedKey(int pad) => Array.ConvertAll(_key, each => (byte)(each ^ pad));

    internal static int Copy(byte[] hash, Span<byte> destination)
    {
        if (!Spans.TryCopy(hash, destination, out int written)) Throw.DestinationTooShort();
        return written;
    }

    [MethodImpl(InternalCall)] private static extern void Compute(ReadOnlySpan<byte> bytes, Span<byte> hash);
    [MethodImpl(InternalCall)] private static extern long Begin(int size);
    [MethodImpl(InternalCall)] private static extern void Add(long state, ReadOnlySpan<byte> bytes);
    [MethodImpl(InternalCall)] private static extern void Peek(long state, Span<byte> hash);
    [MethodImpl(InternalCall)] private static extern void Reset(long state);
    [MethodImpl(InternalCall)] private static extern void End(long state);
}

[HomeAssembly("System.Security.Cryptography")]
public sealed class IncrementalHash : IDisposable
{
    private readonly Digest _digest;

    private IncrementalHash(HashAlgorithmName algorithm, byte[] key)
    {
        (_digest, HashLengthInBytes) = (new Digest(algorithm.Size, key), algorithm.Size);
        AlgorithmName = key == null ? algorithm : new HashAlgorithmName("HMAC" + algorithm.Name);
    }

    public HashAlgorithmName AlgorithmName { get; }
    public int HashLengthInBytes { get; }

    public static IncrementalHash CreateHash(HashAlgorithmName hashAlgorithm) =>
        new IncrementalHash(hashAlgorithm, null);

    public static IncrementalHash CreateHMAC(HashAlgorithmName hashAlgorithm, byte[] key) =>
        new IncrementalHash(hashAlgorithm, key ?? throw new ArgumentNullException("key"));

    public static IncrementalHash CreateHMAC(HashAlgorithmName hashAlgorithm, ReadOnlySpan<byte> key) =>
        new IncrementalHash(hashAlgorithm, key.ToArray());

    public void AppendData(byte[] data) => _digest.Append(data ?? throw new ArgumentNullException("data"));
    public void AppendData(byte[] data, int offset, int count) => _digest.Append(data.AsSpan(offset, count));
    public void AppendData(ReadOnlySpan<byte> data) => _digest.Append(data);
    public byte[] GetCurrentHash() => _digest.Current();
    public int GetCurrentHash(Span<byte> destination) => Digest.Copy(GetCurrentHash(), destination);
    public int GetHashAndReset(Span<byte> destination) => Digest.Copy(GetHashAndReset(), destination);
    public void Dispose() => _digest.Restart();

    public bool TryGetCurrentHash(Span<byte> destination, out int bytesWritten) =>
        Spans.TryCopy(GetCurrentHash(), destination, out bytesWritten);

    public bool TryGetHashAndReset(Span<byte> destination, out int bytesWritten) =>
        Spans.TryCopy(destination.Length < HashLengthInBytes ? GetCurrentHash() : GetHashAndReset(), destination,
            out bytesWritten);

    public byte[] GetHashAndReset()
    {
        byte[] hash = _digest.Current();
        _digest.Restart();
        return hash;
    }
}

[HomeAssembly("System.Security.Cryptography")]
public abstract class DeriveBytes : IDisposable
{
    protected DeriveBytes() { }

    public abstract byte[] GetBytes(int cb);
    public abstract void Reset();
    public void Dispose() => Dispose(true);
    protected virtual void Dispose(bool disposing) { }
}

/// <summary>PBKDF2, from RFC 8018.</summary>
[HomeAssembly("System.Security.Cryptography")]
public class Rfc2898DeriveBytes : DeriveBytes
{
    private readonly byte[] _password;
    private int _given;

    public Rfc2898DeriveBytes(byte[] password, byte[] salt, int iterations)
        : this(password, salt, iterations, HashAlgorithmName.SHA1) { }

    public Rfc2898DeriveBytes(string password, byte[] salt) : this(password, salt, 1000) { }

    public Rfc2898DeriveBytes(string password, byte[] salt, int iterations)
        : this(password, salt, iterations, HashAlgorithmName.SHA1) { }

    public Rfc2898DeriveBytes(string password, byte[] salt, int iterations, HashAlgorithmName hashAlgorithm)
        : this(Encoding.UTF8.GetBytes(password), salt, iterations, hashAlgorithm) { }

    public Rfc2898DeriveBytes(string password, int saltSize) : this(password, saltSize, 1000) { }

    public Rfc2898DeriveBytes(string password, int saltSize, int iterations)
        : this(password, saltSize, iterations, HashAlgorithmName.SHA1) { }

    public Rfc2898DeriveBytes(string password, int saltSize, int iterations, HashAlgorithmName hashAlgorithm)
        : this(password, RandomNumberGenerator.GetBytes(saltSize), iterations, hashAlgorithm) { }

    public Rfc2898DeriveBytes(byte[] password, byte[] salt, int iterations, HashAlgorithmName hashAlgorithm)
    {
        (_password, Salt, IterationCount, HashAlgorithm) = (password, salt, iterations, hashAlgorithm);
    }

    public byte[] Salt { get; set; }
    public int IterationCount { get; set; }
    public HashAlgorithmName HashAlgorithm { get; }

    public override void Reset() => _given = 0;

    public override byte[] GetBytes(int cb) =>
        Pbkdf2(_password, Salt, IterationCount, HashAlgorithm, _given += cb)[^cb..];

    public static byte[] Pbkdf2(string password, byte[] salt, int iterations, HashAlgorithmName hashAlgorithm,
        int outputLength) => Pbkdf2(password.AsSpan(), salt, iterations, hashAlgorithm, outputLength);

    public static byte[] Pbkdf2(byte[] password, byte[] salt, int iterations, HashAlgorithmName hashAlgorithm,
        int outputLength) => Pbkdf2(password.AsSpan(), salt, iterations, hashAlgorithm, outputLength);

    public static byte[] Pbkdf2(ReadOnlySpan<char> password, ReadOnlySpan<byte> salt, int iterations,
        HashAlgorithmName hashAlgorithm, int outputLength) =>
        Pbkdf2(Encoding.UTF8.GetBytes(password.ToString()).AsSpan(), salt, iterations, hashAlgorithm, outputLength);

    public static void Pbkdf2(ReadOnlySpan<char> password, ReadOnlySpan<byte> salt, Span<byte> destination,
        int iterations, HashAlgorithmName hashAlgorithm) =>
        Pbkdf2(password, salt, iterations, hashAlgorithm, destination.Length).CopyTo(destination);

    public static byte[] Pbkdf2(ReadOnlySpan<byte> password, ReadOnlySpan<byte> salt, int iterations,
        HashAlgorithmName hashAlgorithm, int outputLength)
    {
        var key = new byte[outputLength];
        Pbkdf2(password, salt, key, iterations, hashAlgorithm);
        return key;
    }

    public static void Pbkdf2(ReadOnlySpan<byte> password, ReadOnlySpan<byte> salt, Span<byte> destination,
        int iterations, HashAlgorithmName hashAlgorithm)
    {
        Throw.IfNotPositive(iterations);
        var hmac = IncrementalHash.CreateHMAC(hashAlgorithm, password);
        destination.Clear();
        for (int start = 0, number = 1; start < destination.Length; start += hashAlgorithm.Size, number++)
        {
            Span<byte> block = destination.Slice(start, Math.Min(hashAlgorithm.Size, destination.Length - start));
            byte[] link = [.. salt, (byte)(number >> 24), (byte)(number >> 16), (byte)(number >> 8), (byte)number];
            for (int round = 0; round < iterations; round++)
            {
                hmac.AppendData(link);
                link = hmac.GetHashAndReset();
                for (int i = 0; i < block.Length; i++) block[i] ^= link[i];
            }
        }
    }
}

[HomeAssembly("System.Security.Cryptography")]
public static class CryptographicOperations
{
    public static void ZeroMemory(Span<byte> buffer) => buffer.Clear();

    [MethodImpl(NoInlining | NoOptimization)]
    public static bool FixedTimeEquals(ReadOnlySpan<byte> left, ReadOnlySpan<byte> right)
    {
        if (left.Length != right.Length) return false;
        int differences = 0;
        for (int i = 0; i < left.Length; i++) differences |= left[i] ^ right[i];
        return differences == 0;
    }
}
