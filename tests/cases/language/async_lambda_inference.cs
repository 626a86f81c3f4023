// An async lambda returns whichever kind of task its delegate type asks for, and inference sees through it.
Console.WriteLine(Calls.Run(async () => { await Task.CompletedTask; return 1; }));
Console.WriteLine(await Calls.Map(2, async n => { await Task.Yield(); return $"<{n}>"; }));
Console.WriteLine(Calls.Pick(async () => 1) + " " + Calls.Pick(async () => "text"));

static class Calls
{
    public static T Run<T>(Func<ValueTask<T>> work) => work().Result;
    public static ValueTask<R> Map<T, R>(T item, Func<T, ValueTask<R>> map) => map(item);
    public static string Pick(Func<ValueTask<int>> work) => "exact";
    public static string Pick<T>(Func<Task<T>> work) => "generic";
}
