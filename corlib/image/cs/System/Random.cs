namespace System;

/// <summary>
/// With a seed, this is Knuth's subtractive generator with .NET's constants, since programs rely on the sequence.
/// Without one, it is SplitMix64.
/// </summary>
public class Random
{
    private const int Lag = 55, ShortLag = 21, Golden = 161803398;

    /// <summary>Null if there is no seed. Its first element is not used.</summary>
    private readonly int[] _table;
    private int _next, _lagged = ShortLag;
    private long _counter;

    public Random()
    {
        _counter = Entropy();
        // A subclass may override Sample, on which only the seeded generator builds.
        if (GetType() != typeof(Random)) _table = Seeded((int)_counter);
    }

    public Random(int Seed) { _table = Seeded(Seed); }

    public static Random Shared { get; } = new Random();

    private static int[] Seeded(int seed)
    {
        var table = new int[Lag + 1];
        int previous = table[Lag] = Golden - (seed == int.MinValue ? int.MaxValue : Math.Abs(seed)), current = 1;
        for (int i = 1; i < Lag; i++)
        {
            int place = ShortLag * i % Lag;
            table[place] = current;
            current = Difference(previous, current);
            previous = table[place];
        }
        for (int step = 0; step < 4 * Lag; step++)
        {
            int i = step % Lag + 1;
            table[i] = Difference(table[i], table[1 + (i + 30) % Lag]);
        }
        return table;
    }

    private static int Difference(int left, int right) => left - right < 0 ? left - right + int.MaxValue : left - right;

    /// <summary>From 0 to just below int.MaxValue.</summary>
    private int Step()
    {
        if (_table == null) return (int)Below(int.MaxValue);
        _next = _next == Lag ? 1 : _next + 1;
        _lagged = _lagged == Lag ? 1 : _lagged + 1;
        int value = _table[_next] - _table[_lagged];
        return _table[_next] = value == int.MaxValue ? value - 1 : value < 0 ? value + int.MaxValue : value;
    }

    private ulong Bits64()
    {
        if (_table != null)
            return (uint)Next(1 << 22) | ((ulong)(uint)Next(1 << 22) << 22) | ((ulong)(uint)Next(1 << 20) << 44);
        ulong bits = (ulong)Interlocked.Add(ref _counter, unchecked((long)0x9E3779B97F4A7C15));
        bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
        bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
        return bits ^ (bits >> 31);
    }

    /// <summary>Draws just enough bits, and again if they come to too much.</summary>
    private ulong Below(ulong limit)
    {
        if (limit <= 1) return 0;
        ulong value;
        do value = Bits64() >> BitOperations.LeadingZeroCount(limit - 1);
        while (value >= limit);
        return value;
    }

    protected virtual double Sample() =>
        _table == null ? (Bits64() >> 11) * (1.0 / (1L << 53)) : Step() * (1.0 / int.MaxValue);

    public virtual double NextDouble() => Sample();
    public virtual int Next() => Step();

    public virtual int Next(int maxValue)
    {
        Throw.IfNegative(maxValue);
        return (int)(Sample() * maxValue);
    }

    public virtual int Next(int minValue, int maxValue)
    {
        long range = (long)Width(minValue, maxValue);
        if (range <= int.MaxValue || _table == null) return (int)((long)(Sample() * range) + minValue);
        // One step has too few bits for such a range, so a second gives it a sign.
        int value = Step();
        double sample = ((Step() % 2 == 0 ? -value : value) + (int.MaxValue - 1.0)) / (2.0 * int.MaxValue - 1);
        return (int)((long)(sample * range) + minValue);
    }

    public virtual float NextSingle()
    {
        float value;
        do value = (float)Sample();
        while (value == 1);
        return value;
    }

    public virtual long NextInt64() => (long)Below(long.MaxValue);
    public virtual long NextInt64(long minValue, long maxValue) => (long)Below(Width(minValue, maxValue)) + minValue;

    public virtual long NextInt64(long maxValue)
    {
        Throw.IfNegative(maxValue);
        return (long)Below((ulong)maxValue);
    }

    public virtual void NextBytes(byte[] buffer) =>
        NextBytes(new Span<byte>(buffer ?? throw new ArgumentNullException("buffer")));

    public virtual void NextBytes(Span<byte> buffer)
    {
        for (int i = 0; i < buffer.Length; i++) buffer[i] = (byte)Step();
    }

    public void Shuffle<T>(T[] values) =>
        Shuffle(new Span<T>(ref MemoryMarshal.GetArrayDataReference(values), values.Length));

    public void Shuffle<T>(Span<T> values)
    {
        for (int i = 0; i < values.Length - 1; i++)
        {
            int chosen = Next(i, values.Length);
            (values[i], values[chosen]) = (values[chosen], values[i]);
        }
    }

    public T[] GetItems<T>(T[] choices, int length) => GetItems(new ReadOnlySpan<T>(choices), length);

    public string GetHexString(int stringLength, bool lowercase = false) =>
        GetString(HexDigits(lowercase), stringLength);

    public void GetHexString(Span<char> destination, bool lowercase = false) =>
        GetItems<char>(HexDigits(lowercase), destination);

    private static string HexDigits(bool lowercase) => lowercase ? "0123456789abcdef" : "0123456789ABCDEF";
    public string GetString(ReadOnlySpan<char> choices, int length) => new string(GetItems(choices, length));

    public T[] GetItems<T>(ReadOnlySpan<T> choices, int length)
    {
        Throw.IfNegative(length);
        var items = new T[length];
        GetItems(choices, new Span<T>(items));
        return items;
    }

    public void GetItems<T>(ReadOnlySpan<T> choices, Span<T> destination)
    {
        if (choices.IsEmpty) Throw.Argument("Span may not be empty.", "choices");
        for (int i = 0; i < destination.Length; i++) destination[i] = choices[Next(choices.Length)];
    }

    private static ulong Width(long minValue, long maxValue)
    {
        if (minValue > maxValue) Throw.OutOfRange("minValue", "'minValue' cannot be greater than maxValue.");
        return (ulong)(maxValue - minValue);
    }

    [MethodImpl(InternalCall)] internal static extern long Entropy();
}
