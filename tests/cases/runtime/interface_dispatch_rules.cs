// Which method an interface call reaches: re-implementation, variance, defaults, and signatures that collide.
((IName)new Derived()).Say();
((IName)new Relisted()).Say();
((IName)new Inheriting()).Say();
((IName)new InheritingOverride()).Say();
((IName)new OnlyDefault()).Say();
((IName)new Refined()).Say();
((IName)new Valued()).Say();
Constrained(new Valued());
Constrained(new Derived());

Console.WriteLine(((ISource<object>)new TwoSources()).Get());
Console.WriteLine(((ISource<object>)new NearerSource()).Get());
Console.WriteLine(((ISource<Exception>)new NearerSource()).Get());
Console.WriteLine(((ISink<string>)new Sink()).Put("x"));

Colliding<int> colliding = new CollidingChild<int>();
Console.WriteLine(colliding.Pick(1) + " " + colliding.PickGeneric(1));
Console.WriteLine(((IPair<int>)new Pair<int>()).Pick(1) + " " + PickGeneric<int>(new Pair<int>(), 1));

Maker maker = new GrandchildMaker();
Console.WriteLine(maker.Make() + " " + ((ChildMaker)maker).Make() + " " + maker.Name<int>() + " " + maker.Name<string>());
Hider hidden = new HiderOverride();
Console.WriteLine(hidden.Who() + " " + ((HiderBase)hidden).Who());

object integers = new[] { DayOfWeek.Monday };
Console.WriteLine($"{integers is int[]} {integers is uint[]} {integers is IList<int>} {integers is IList<long>} {integers is object[]}");
object strings = new string[1][];
Console.WriteLine($"{strings is object[][]} {strings is IList<object[]>} {strings is IEnumerable<IEnumerable<object>>} {strings is Array[]}");
Console.WriteLine($"{(object)new bool[0] is byte[]} {(object)new char[0] is ushort[]} {(object)new int[1, 1] is IList<int>}");
Console.WriteLine(((IReadOnlyList<uint>)(object)new[] { -1 })[0]);
Console.WriteLine($"{Describe<Metres>()} {Describe<Plain>()}");

static void Constrained<T>(T value) where T : IName => value.Say();
static string PickGeneric<T>(IPair<T> pair, T value) => pair.Pick(value);
static string Describe<T>() where T : IUnit => T.Symbol + T.Scale;

interface IName { void Say() => Console.WriteLine("default on " + GetType().Name); }
interface IRefined : IName { void IName.Say() => Console.WriteLine("refined"); }
class Explicit : IName { void IName.Say() => Console.WriteLine("explicit"); }
class Derived : Explicit { public virtual void Say() => Console.WriteLine("not an implementation"); }
class Relisted : Explicit, IName { public void Say() => Console.WriteLine("relisted"); }
class Provider { public virtual void Say() => Console.WriteLine("provider"); }
class Inheriting : Provider, IName;
class InheritingOverride : Inheriting { public override void Say() => Console.WriteLine("override"); }
class OnlyDefault : IName;
class Refined : OnlyDefault, IRefined;
struct Valued : IName;

interface ISource<out T> { T Get(); }
interface ISink<in T> { string Put(T value); }
class TwoSources : ISource<string>, ISource<object>
{
    string ISource<string>.Get() => "string";
    object ISource<object>.Get() => "exact";
}
class NearerSource : TwoSources, ISource<FormatException> { public FormatException Get() => new("nearer"); }
class Sink : ISink<object> { public string Put(object value) => "object sink"; }

class Colliding<T>
{
    public virtual string Pick(T value) => "base T";
    public virtual string Pick(int value) => "base int";
    public string PickGeneric(T value) => Pick(value);
}
class CollidingChild<T> : Colliding<T> { public override string Pick(T value) => "child T"; }
interface IPair<T> { string Pick(int value); string Pick(T value); }
class Pair<T> : IPair<T>
{
    public string Pick(T value) => "pair T";
    public string Pick(int value) => "pair int";
}

class Maker
{
    public virtual object Make() => "maker";
    public virtual string Name<T>() => "maker";
}
class ChildMaker : Maker
{
    public override string Make() => "child";
    public override string Name<T>() => "child " + typeof(T).Name;
}
class GrandchildMaker : ChildMaker { public override string Make() => "grandchild"; }

class HiderBase { public virtual string Who() => "base"; }
class Hider : HiderBase { public new virtual string Who() => "hider"; }
class HiderOverride : Hider { public override string Who() => "override of hider"; }

interface IUnit
{
    static abstract string Symbol { get; }
    static virtual int Scale => 1;
}
struct Metres : IUnit { public static string Symbol => "m"; public static int Scale => 1000; }
class Plain : IUnit { static string IUnit.Symbol => "p"; }
