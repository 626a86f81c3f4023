// Switches whose cases only just avoid being subsumed, or only just cover every value.
Console.WriteLine($"{Sign(-1)} {Sign(double.NaN)} {Sign(-0.0)} {Half(200)} {Both((true, false))}");
Console.WriteLine($"{Price(1.000000000000000000001m)} {Price(1.0m)} {Shape([1, 2])} {Shape([])} {Shape(null)}");
Console.WriteLine($"{Kind(1)} {Kind(1L)} {Kind(DayOfWeek.Monday)} {Kind("")} {Kind((1, 2))} {Kind<int?>(null)}");

static string Sign(double x) => x switch { < 0 => "-", 0 => "0", > 0 => "+", double.NaN => "?" };
static string Price(decimal x) => x switch { <= 1m => "low", < 1.000000000000000000002m => "just above", _ => "high" };
static string Shape(int[] items) => items switch { [] => "empty", [_] => "one", [.., > 1] => "ends high", [_, _, ..] => "many", null => "null" };

static string Half(byte value)
{
    switch (value)
    {
        case < 128: return "low";
        case >= 128: return "high";
    }
}

static int Both((bool, bool) pair)
{
    switch (pair)
    {
        case (true, true): return 2;
        case (false, false): return 0;
        case (true, _) or { Item2: true }: return 1;
    }
}

static string Kind<T>(T value) => value switch
{
    1 => "int",
    1L => "long",
    DayOfWeek.Monday => "enum",
    string and { Length: 0 } => "empty",
    not null => (object)value is (1, > 1) ? "tuple" : "other",
    _ => "null",
};
