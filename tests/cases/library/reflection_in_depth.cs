// Reflection's less-travelled paths: attribute data, binding with params, inherited members, maps, modifiers and failures.
using System.Reflection;
using System.Runtime.CompilerServices;

const BindingFlags All = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Instance | BindingFlags.Static;
Type derived = typeof(Derived<int>);

foreach (var data in typeof(Base).GetCustomAttributesData().Where(each => each.AttributeType.Namespace != "System.Runtime.CompilerServices")) Console.WriteLine(data);
Show(typeof(Base).GetMethod("Try").GetParameters().Select(each => $"{each} {each.Attributes} [{string.Join(" ", each.GetCustomAttributes().Select(a => a.GetType().Name))}]"));
Show(derived.GetMembers().Select(each => $"{each.Name}:{each.DeclaringType.Name}/{each.ReflectedType.Name}").Order(StringComparer.Ordinal));
Show(derived.GetProperties(All).Select(each => each.ToString()));
Show(derived.GetFields(All | BindingFlags.FlattenHierarchy).Select(each => each.ToString()));
Console.WriteLine($"{derived.GetMethod("Try") == typeof(Base).GetMethod("Try")} {derived.GetMethod("Try") == derived.GetMethod("Try")} {derived.GetProperty("Size") == derived.GetProperty("Size")}");
var map = derived.GetInterfaceMap(typeof(IShape));
Show(map.InterfaceMethods.Zip(map.TargetMethods, (slot, body) => $"{slot.Name}->{body.DeclaringType.Name}.{body.Name}"));
Show(typeof(Base).GetProperty("Size").SetMethod.ReturnParameter.GetRequiredCustomModifiers());
Show(typeof(Base).GetField("Flag").GetRequiredCustomModifiers());
Show(derived.GetDefaultMembers());

MethodInfo pick = typeof(Derived<>).GetMethod("Pick");
Type u = pick.GetGenericArguments()[0];
Console.WriteLine($"{pick} {u.IsGenericMethodParameter} {u.DeclaringMethod.Name} {u.GenericParameterAttributes} {u.BaseType} {u.FullName ?? "none"}");
Console.WriteLine(derived.GetMethod("Pick").MakeGenericMethod(typeof(string)).Invoke(new Derived<int>(), [1, "one"]));
Show([typeof(int[,]), typeof(List<>.Enumerator), typeof(Dictionary<int, string[]>.KeyCollection), typeof(int).MakeByRefType(), typeof(int?), typeof(int).MakeArrayType(1)]);
Show([typeof(int[]).BaseType, typeof(IShape).BaseType, typeof(Colour).BaseType, typeof(Action).BaseType, typeof(Derived<>).BaseType]);
Show([typeof(Derived<>).Attributes, typeof(Colour).Attributes, typeof(IShape).Attributes, typeof(Base).GetMethod("Try").Attributes, typeof(Base).GetMethod("Try").CallingConvention]);
Show([Type.GetType("base", false, true), Type.GetType("Derived`1[[System.Int64]][]"), typeof(Base).Assembly.GetType("System.String")]);

Console.WriteLine(Activator.CreateInstance(typeof(Base), "packed", 1, 2, 3));
object[] arguments = [5, null, 3];
Console.WriteLine($"{typeof(Base).InvokeMember("Try", BindingFlags.InvokeMethod, null, new Base(), arguments)} {arguments[1]}");
Console.WriteLine(derived.InvokeMember("", BindingFlags.GetProperty, null, new Derived<int>(), [4]));
Console.WriteLine(MethodInvoker.Create(typeof(Math).GetMethod("Max", [typeof(int), typeof(int)])).Invoke(null, 3, 9));
Console.WriteLine(typeof(string).GetProperty("Length").GetMethod.CreateDelegate<Func<string, int>>()("open"));
Console.WriteLine(Delegate.CreateDelegate(typeof(Func<int>), new Derived<int>(), "AREA", true).DynamicInvoke());
Console.WriteLine(Activator.CreateInstance(typeof(string), 'x', 3));
object boxed = new Point();
typeof(Point).GetProperty("X").SetValue(boxed, (short)7);
Console.WriteLine($"{((Point)boxed).X} {Activator.CreateInstance(typeof(int?)) is null} {Activator.CreateInstance(typeof(Colour))}");
Console.WriteLine($"{Assembly.GetExecutingAssembly().EntryPoint.Name} {new AssemblyName("Lib, Version=1.2.3.4")}");

Action[] failures =
[
    () => typeof(Base).GetMethod("Try").Invoke(new Base(), [Type.Missing, null, 1]),
    () => typeof(Base).GetMethod("Try").Invoke(new Base(), ["text", null, 1]),
    () => typeof(Base).GetMethod("Try").Invoke(null, [1, null, 1]),
    () => typeof(Base).GetMethod("Try").Invoke(new Base(), []),
    () => typeof(Base).GetMethod("Fail").Invoke(null, null),
    () => MethodInvoker.Create(typeof(Base).GetMethod("Fail")).Invoke(null),
    () => typeof(Base).GetMethod("Twin"),
    () => typeof(Derived<>).MakeGenericType(typeof(string)),
    () => Activator.CreateInstance(typeof(IShape)),
    () => Activator.CreateInstance(typeof(Base), 1.5),
    () => typeof(Base).GetInterfaceMap(typeof(IDisposable)),
    () => derived.GetProperty("Item").SetValue(new Derived<int>(), 1, [1]),
];
foreach (var failure in failures)
{
    try { failure(); }
    catch (Exception e) { Console.WriteLine($"{e.GetType().Name}: {e.Message}"); }
}

static void Show(IEnumerable<object> items) => Console.WriteLine(string.Join(" | ", items));

enum Colour { Red, Green }
struct Point { public int X { get; set; } }
interface IShape { int Area(); string Name => "shape"; void Draw(); }

[AttributeUsage(AttributeTargets.All, AllowMultiple = true)]
class NoteAttribute(int number, object anything, params string[] words) : Attribute
{
    public Colour Colour { get; set; }
    public object Extra;
}

[Serializable, Note(1, Colour.Green, "a", "b", Colour = Colour.Green), Note(2, typeof(int), Extra = new[] { 1, 2 }), Note(3, null, Extra = 'c')]
class Base
{
    public volatile bool Flag;
    protected const int Limit = 3;
    private readonly string _text = "";

    public Base() { }
    public Base(string label, params int[] numbers) { _text = $"{label} {numbers.Sum()}"; }

    public int Size { get; init; }
    protected string Hidden => "";

    public bool Try(int given, out int doubled, int scale = 2) => (doubled = given * scale) > 0;
    public static void Fail() => throw new FormatException("inner");
    public void Twin(int x) { }
    public void Twin(string x) { }
    public virtual int Area() => 0;
    public override string ToString() => _text;
}

class Derived<T> : Base, IShape where T : struct
{
    public int this[int index] => index * index;

    public override int Area() => 12;
    public string Pick<U>(T first, U second) where U : class, IComparable => $"{first} {second}";
    void IShape.Draw() { }
}
