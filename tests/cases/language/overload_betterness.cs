// Each call has several applicable overloads, and a different rule decides between them.
using System.Runtime.CompilerServices;

static void Show(object text) => Console.WriteLine(text);

Show(Numbers.M(1) + Numbers.M(1u) + Numbers.M((byte)1) + Numbers.M('a') + Numbers.M(1f) + Numbers.M(null));
Show(Numbers.Sign((byte)1) + Numbers.Sign(1) + Numbers.Native(1) + Numbers.Native(1u));
Show(Ties.Generic(1) + Ties.Generic("") + Ties.Generic(new List<int>()) + Ties.Generic(new int[0]));
Show(Ties.Optional(1) + Ties.Optional(1, 2) + Ties.Optional(1, 2, 3) + Ties.Optional());
int variable = 0;
Show(Ties.Passing(variable) + Ties.Passing(in variable));
Show(Ties.Params(1, 2) + Ties.Params(new[] { 1 }) + Ties.Params([1, 2]) + Ties.Params(new List<int>()));
Show(Spans.M(new int[0]) + Spans.M("text") + Spans.M(new string[0]) + Spans.M(stackalloc int[1]));
Show(Spans.Elements([1, 2]) + Spans.Elements([(byte)1]) + Spans.Elements(["a"]));
Show(Lambdas.M(() => 1) + Lambdas.M(() => 1L) + Lambdas.M(() => { }) + Lambdas.M(() => Console.Write("")));
Show(Lambdas.M(() => variable++) + Lambdas.M(() => (byte)1) + Lambdas.M(() => { if (variable > 0) return; }));
Show(Lambdas.Task(async () => 1) + Lambdas.Task(async () => { }) + Lambdas.Task(() => Task.CompletedTask));
Show(Lambdas.ByBody(x => x.Length) + Lambdas.ByBody(x => x * 2));
Show(Lambdas.Natural(() => 1) + Lambdas.Natural((int x) => x) + Lambdas.Natural(Console.ReadLine));
Show(new Derived().M(1) + new Derived().Virtual(1) + new Derived().Named(second: 1) + ((Base)new Derived()).Named(first: 1));
Show(Priority.M(1) + Priority.M(new int[0]));
Show(Text.M("a") + Text.M($"a") + Text.M($"{variable}") + Text.Formattable($"{variable}"));
Show(Targets.M(variable > 0 ? 1 : null) + Targets.M((1, null)) + Targets.M((1, 2)));

static class Numbers
{
    public static string M(long x) => "long ";
    public static string M(ulong x) => "ulong ";
    public static string M(double x) => "double ";
    public static string M(int? x) => "int? ";
    public static string M(int x) => "int ";
    public static string Sign(short x) => "short ";
    public static string Sign(ushort x) => "ushort ";
    public static string Sign(long x) => "long ";
    public static string Native(nint x) => "nint ";
    public static string Native(long x) => "long ";
    public static string Native(nuint x) => "nuint ";
}

static class Ties
{
    public static string Generic(int x) => "int ";
    public static string Generic<T>(T x) => "T ";
    public static string Generic<T>(List<T> x) => "List<T> ";
    public static string Generic<T>(IEnumerable<T> x) => "IEnumerable<T> ";
    public static string Optional(int a) => "one ";
    public static string Optional(int a, int b = 0) => "optional ";
    public static string Optional(params int[] rest) => "params ";
    public static string Optional(int a, params int[] rest) => "longer params ";
    public static string Passing(int x) => "value ";
    public static string Passing(in int x) => "in ";
    public static string Params(params int[] x) => "array ";
    public static string Params(params ReadOnlySpan<int> x) => "span ";
    public static string Params(params IEnumerable<int> x) => "enumerable ";
}

static class Spans
{
    public static string M(IEnumerable<int> x) => "enumerable ";
    public static string M(Span<int> x) => "span ";
    public static string M(ReadOnlySpan<int> x) => "read-only ";
    public static string M(ReadOnlySpan<object> x) => "objects ";
    public static string M(ReadOnlySpan<char> x) => "chars ";
    public static string M(object x) => "object ";
    public static string Elements(List<int> x) => "ints ";
    public static string Elements(List<byte> x) => "bytes ";
    public static string Elements(ReadOnlySpan<object> x) => "objects ";
    public static string Elements(string[] x) => "strings ";
}

static class Lambdas
{
    public static string M(Action x) => "action ";
    public static string M(Func<int> x) => "int ";
    public static string M(Func<long> x) => "long ";
    public static string Task(Action x) => "action ";
    public static string Task(Func<Task> x) => "task ";
    public static string Task<T>(Func<T> x) => "T ";
    public static string Task<T>(Func<Task<T>> x) => "task of T ";
    public static string ByBody(Func<string, int> x) => "string ";
    public static string ByBody(Func<int, int> x) => "int ";
    public static string Natural(Delegate x) => "delegate ";
    public static string Natural(object x) => "object ";
    public static string Natural(Func<long> x) => "long ";
}

class Base
{
    public string M(int x) => "base ";
    public virtual string Virtual(int x) => "base ";
    public virtual string Named(int first, int other = 1) => "base ";
}

class Derived : Base
{
    public string M(double x) => "derived ";
    public override string Virtual(int x) => "override ";
    public string Virtual(object x) => "object ";
    public override string Named(int second, int other = 2) => $"other={other} ";
}

static class Priority
{
    public static string M(int x) => "int ";
    [OverloadResolutionPriority(1)] public static string M(long x) => "long ";
    [OverloadResolutionPriority(-1)] public static string M(int[] x) => "array ";
    public static string M(object x) => "object ";
}

static class Text
{
    public static string M(string x) => "string ";
    public static string M(DefaultInterpolatedStringHandler x) => "handler ";
    public static string Formattable(FormattableString x) => "formattable ";
    public static string Formattable(object x) => "object ";
}

static class Targets
{
    public static string M(short x) => "short ";
    public static string M(long x) => "long ";
    public static string M(int? x) => "int? ";
    public static string M((int, string) x) => "(int, string) ";
    public static string M((long, long) x) => "(long, long) ";
    public static string M((int, long) x) => "(int, long) ";
}
