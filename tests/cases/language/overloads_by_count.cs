// Overloads are ruled out by the number of arguments and of a lambda's parameters before any type is looked at.
Console.WriteLine(string.Join("-", 1, 2, 3, 4, 5, 6));
Console.WriteLine(string.Format("none"));
Console.WriteLine(Path.Combine("a", "b", "c", "d", "e"));
Console.WriteLine("a,,b".Split(',', options: StringSplitOptions.RemoveEmptyEntries).Length);
Console.WriteLine(string.Join(" ", "xy".Select((letter, index) => $"{letter}{index}").Select(text => text.ToUpper())));

Console.WriteLine(Pick.Count() + Pick.Count(1) + Pick.Count(1, last: 2) + Pick.Count(1, 2, 3, 4));
Console.WriteLine(Pick.Apply(x => x + 0.5) + Pick.Apply((x, y) => x > y));
Console.WriteLine(Pick.Anonymous(delegate { return 'c'; }));

// An async lambda gives whichever kind of task the delegate returns.
Console.WriteLine(Pick.Awaited(async x => x));
Console.WriteLine(Pick.Awaited(async x => { await Task.Yield(); return "text"; }));

static class Pick
{
    public static string Count(params int[] all) => $"params {all.Length}; ";
    public static string Count(int first, int middle = 0, int last = 0) => "optional; ";

    public static string Apply<T>(Func<int, T> f) => $"one to {typeof(T).Name}; ";
    public static string Apply<T>(Func<int, int, T> f) => $"two to {typeof(T).Name}; ";
    public static string Anonymous<T>(Func<int, int, T> f) => typeof(T).Name;

    public static T Awaited<T>(Func<int, ValueTask<T>> f) => f(7).AsTask().Result;
}
