// Arithmetic on either side of 64 and 128 bits, where the way that a BigInteger is computed changes.
using System.Numerics;

var values = new List<BigInteger> { 0, 7, -3 };
foreach (int bits in new[] { 32, 63, 64, 96, 127, 128 })
    for (int offset = -1; offset <= 1; offset++)
        values.AddRange([(BigInteger.One << bits) + offset, offset - (BigInteger.One << bits)]);
values.AddRange([1, -1]);

foreach (var left in values)
{
    BigInteger digest = 0;
    foreach (var right in values)
    {
        BigInteger[] results = right.IsZero ? [] : [left + right, left - right, left * right, left / right, left % right];
        foreach (var result in results)
        {
            if (result != BigInteger.Parse(result.ToString())) Console.WriteLine($"{result} is held in two ways");
            digest = (digest * 31 + result) % 1_000_000_007;
        }
    }
    Console.WriteLine($"{left}: {digest}");
}
