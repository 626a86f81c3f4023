// Stresses bit operations on bytes and words: CRC-32, Adler-32, FNV-1a and the rounds of a block hash.
using System;

static class Program
{
    static readonly uint[] CrcTable = MakeCrcTable();

    static uint[] MakeCrcTable()
    {
        var table = new uint[256];
        for (uint entry = 0; entry < table.Length; entry++)
        {
            uint crc = entry;
            for (int bit = 0; bit < 8; bit++)
                crc = (crc & 1) != 0 ? 0xEDB88320 ^ (crc >> 1) : crc >> 1;
            table[entry] = crc;
        }
        return table;
    }

    static uint Crc(byte[] data)
    {
        uint crc = uint.MaxValue;
        foreach (byte next in data)
            crc = CrcTable[(crc ^ next) & 0xFF] ^ (crc >> 8);
        return ~crc;
    }

    static uint Adler(byte[] data)
    {
        uint low = 1, high = 0;
        for (int i = 0; i < data.Length; i++)
        {
            low = (low + data[i]) % 65521;
            high = (high + low) % 65521;
        }
        return high << 16 | low;
    }

    static ulong Fnv(byte[] data)
    {
        ulong hash = 14695981039346656037;
        foreach (byte next in data)
            hash = (hash ^ next) * 1099511628211;
        return hash;
    }

    static uint Rotate(uint word, int count) => word >> count | word << (32 - count);

    static uint Blocks(byte[] data)
    {
        uint a = 1, b = 2, c = 3, d = 4, e = 5, f = 6, g = 7, h = 8;
        var words = new uint[64];
        for (int start = 0; start + 64 <= data.Length; start += 64)
        {
            for (int i = 0; i < 16; i++)
                words[i] = BitConverter.ToUInt32(data, start + 4 * i);
            for (int i = 16; i < 64; i++)
            {
                uint far = words[i - 15], near = words[i - 2];
                words[i] = words[i - 16] + (Rotate(far, 7) ^ Rotate(far, 18) ^ far >> 3)
                    + words[i - 7] + (Rotate(near, 17) ^ Rotate(near, 19) ^ near >> 10);
            }
            for (int i = 0; i < 64; i++)
            {
                uint first = h + (Rotate(e, 6) ^ Rotate(e, 11) ^ Rotate(e, 25)) + (e & f ^ ~e & g) + words[i];
                uint second = (Rotate(a, 2) ^ Rotate(a, 13) ^ Rotate(a, 22)) + (a & b ^ a & c ^ b & c);
                h = g; g = f; f = e; e = d + first;
                d = c; c = b; b = a; a = first + second;
            }
        }
        return a ^ e;
    }

    static void Main(string[] args)
    {
        var data = new byte[1 << 16];
        ulong state = 88172645463325252, total = 0;
        for (int round = int.Parse(args[0]); round > 0; round--)
        {
            for (int i = 0; i < data.Length; i++)
            {
                state ^= state << 13;
                state ^= state >> 7;
                state ^= state << 17;
                data[i] = (byte)state;
            }
            total += Crc(data) ^ Adler(data) ^ Fnv(data) ^ Blocks(data);
        }
        Console.WriteLine(total);
    }
}
