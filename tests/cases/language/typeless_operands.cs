// A conditional or a switch expression with no type of its own takes that of the operator's parameter.
bool yes = args.Length == 0;
int one = args.Length + 1;
int? maybe = 1;
maybe += yes ? 1 : null;
Console.WriteLine($"{maybe} {maybe == (yes ? 2 : null)} {maybe ?? (yes ? null : 1)}");
Console.WriteLine("s" + (yes ? 1 : "x") + one switch { 1 => 'c', _ => "x" });
byte small = 3;
small += one switch { 1 => 2, _ => 3 };
Action act = null;
act += yes ? () => Console.WriteLine(small) : null;
act();

// A method is called in preference to a tuple element that cannot be.
Console.WriteLine((Twice: 4, Other: 2).Twice());

// The default values of a local function may use its own name, and a constant declared later.
Console.WriteLine(Describe());
const int Limit = 2;
string Describe(string name = nameof(Describe), int limit = Limit) => name + limit;

// Between operators that fit equally well, by-value beats `in`.
Console.WriteLine(new Money() + 1);

class Money
{
    public static string operator +(Money money, in int amount) => "in";
    public static string operator +(Money money, int amount) => "value";
}

static class Pairs
{
    public static int Twice(this (int, int) pair) => pair.Item1 * 2;
}
