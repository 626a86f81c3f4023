// Operators whose meaning takes overload resolution to find.
using System.Numerics;

static void Show<T>(T value) => Console.WriteLine($"{typeof(T).Name} {value}");

Day day = Day.Wednesday;
Day? maybeDay = null;
byte small = 250;
uint unsigned = 7;
nint native = 5;
int? absent = null, present = 4;
bool? unknown = null;

Show(day - 0);
Show(day - Day.Monday);
Show(day - (byte)1);
Show(1 + day);
Show(~day & Day.Wednesday);
Show(maybeDay - day);
Show(maybeDay < day);
Show(unsigned + 1);
Show(unsigned + -1);
Show(-unsigned);
Show('a' + small);
Show(native * small);
Show(1L << 65);
Show(-8 >>> 28);
Show(present * 2.5m);
Show(absent >= absent);
Show(absent == absent);
Show(unknown & false);
Show(unknown | false);
Show(absent ?? present ?? 0L);
Show(null + "a" + null + 'b' + absent + day);
small += 10;
small <<= 33;
Show(small);
day++;
day += 1;
Show(day);
Show(new Meters(2) + 3);
Show(new Meters(2) + (Meters?)null);
Show((new Meters(1), 2) == (1, 2L));
(int, string)? pair = (1, null);
Show(pair == (1, null));
Show(pair != null);
Show(Sum(1.5, 2));
try { Show(CheckedSum(int.MaxValue, 1)); } catch (OverflowException) { Show("overflow"); }
Show(new Vote(false) && Loud(true) ? "yes" : "no");
Show(new Vote(false) || Loud(true) ? "yes" : "no");
short chosen = small switch { > 0 => 1, _ => 2 };
Show(chosen);
Show(small > 0 ? 1 : 2u);
Show((object)(small > 0 ? 1 : 2.0));
Action first = () => { }, second = first;
Show(first == second);
Show(first + second - first == first);
const decimal Third = 1m / 3 * 3 + 0.10m % 0.03m;
Show(Third);
Show((decimal)0.1f + (decimal)1e-5);
Show(unchecked((int)3e10) + unchecked((byte)-1));

static T Sum<T>(T a, T b) where T : INumber<T> => a > b ? a + b : ++a * -b;
static T CheckedSum<T>(T a, T b) where T : INumber<T> => checked(a + b);
static Vote Loud(bool value) { Console.WriteLine("evaluated"); return new(value); }

enum Day : byte { Monday, Tuesday, Wednesday, Thursday, Friday }

record struct Meters(int Value)
{
    public static implicit operator Meters(int value) => new(value);
    public static Meters operator +(Meters a, Meters b) => new(a.Value + b.Value);
}

record Vote(bool Value)
{
    public static bool operator true(Vote vote) => vote.Value;
    public static bool operator false(Vote vote) => !vote.Value;
    public static Vote operator &(Vote a, Vote b) => new(a.Value & b.Value);
    public static Vote operator |(Vote a, Vote b) => new(a.Value | b.Value);
}
