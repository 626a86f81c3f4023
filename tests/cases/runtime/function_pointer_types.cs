// A function pointer is a type of its own, to overloads in a generic class and to reflection.

unsafe
{
    Type[] types =
    [
        typeof(delegate*<int, string, void>), typeof(delegate* unmanaged<int>), typeof(delegate*<ref int, int>[]),
    ];
    foreach (Type type in types)
    {
        Console.WriteLine($"{type} | {type.Name} | {type.FullName} | {type.IsClass} {type.IsPointer}");
        if (!type.IsFunctionPointer) continue;
        Console.WriteLine($"  {type.IsUnmanagedFunctionPointer} {type.GetFunctionPointerReturnType()} "
            + string.Join<Type>(", ", type.GetFunctionPointerParameterTypes()));
    }
    Console.WriteLine(typeof(delegate*<int>) == typeof(delegate*<long>));
    Console.WriteLine(Caller<byte>.Call((delegate*<long>)&Large) + " " + Caller<byte>.Call((delegate*<int>)&Small));
    var field = typeof(Caller<byte>).GetField("Last")!;
    field.SetValue(null, (nint)(delegate*<int>)&Small);
    Console.WriteLine($"{field.FieldType} {field.GetValue(null)!.GetType()} {Caller<byte>.Last()}");
}

static int Small() => 1;
static long Large() => 1L << 40;

static unsafe class Caller<T>
{
    public static delegate*<int> Last = null;

    public static string Call(nint number) => "number";
    public static string Call(delegate*<int> function) => "int " + function();
    public static string Call(delegate*<long> function) => "long " + function();
}
