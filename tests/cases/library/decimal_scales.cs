decimal[] values = [0m, 0.00m, 1m, -1.10m, 3m, 0.3m, 7.000m, 100m, 12345678901.2345m, 0.0000000000000000000000000001m, 6.0000000000000000000000000001m, 7922816251426433759354395033m];

string Try(Func<object> action)
{
    try { return action().ToString(); }
    catch (ArithmeticException e) { return e.GetType().Name; }
}

foreach (decimal a in values)
    foreach (decimal b in values)
        Console.WriteLine($"{a} {b}: {Try(() => a + b)} {Try(() => a - b)} {Try(() => a * b)} {Try(() => a / b)} {Try(() => a % b)} {a.CompareTo(b)}");

foreach (decimal value in new[] { 2.5m, -2.5m, 3.5m, 2.345m, -0.4m })
    Console.WriteLine(string.Join(" ", Array.ConvertAll(Enum.GetValues<MidpointRounding>(), mode => $"{Math.Round(value, mode)}/{Math.Round(value, 2, mode)}")));

foreach (double value in new[] { 0.1, 1.0 / 3, 1e20, 123456789.123456789, 1e-29, 1e29, -0.0, double.NaN })
    Console.WriteLine($"{Try(() => (decimal)value)} {Try(() => (decimal)(float)value)} {Try(() => (double)(decimal)value)} {Try(() => (int)(decimal)value)}");
Console.WriteLine($"{1.0m.GetHashCode() == 1.00m.GetHashCode()} {string.Join(",", decimal.GetBits(-1.50m))}");
