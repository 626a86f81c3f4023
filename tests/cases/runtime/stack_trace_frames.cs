// The frames of a stack trace: generic and nested names, rethrows, state machines, and what is hidden.
using System.Diagnostics;
using System.Runtime.CompilerServices;
using static System.Runtime.CompilerServices.MethodImplOptions;

Frames.Show(() => Frames.Rethrow());
Frames.Show(() => Frames.ThrowAgain());
Frames.Show(() => { foreach (int item in Frames.Iterate(1)) Console.WriteLine(item); GC.KeepAlive(null); });
Frames.Show(() => { ((IRun)new Frames.Boxed()).Run(); GC.KeepAlive(null); });

interface IRun { void Run(); }

static class Frames
{
    [MethodImpl(NoInlining | NoOptimization)]
    public static void Show(Action action)
    {
        try { action(); }
        catch (Exception e)
        {
            foreach (string line in e.StackTrace.Split('\n'))
                if (!line.Contains("<Main>")) Console.WriteLine(line.Split(" in ")[0]);
            Console.WriteLine();
        }
    }

    [MethodImpl(NoInlining | NoOptimization)]
    public static void Rethrow()
    {
        try { Hidden(); }
        catch (FormatException) { throw; }
    }

    [MethodImpl(NoInlining | NoOptimization)]
    public static void ThrowAgain()
    {
        try { Hidden(); }
        catch (FormatException e) { throw e; }
    }

    [StackTraceHidden]
    static void Hidden() => new Nested<string>().Fail<int>("", [], out _, null);

    public static IEnumerable<int> Iterate(int count)
    {
        yield return count;
        Hidden();
    }

    class Nested<T>
    {
        [MethodImpl(NoInlining)]
        public void Fail<U>(T item, U[] rest, out int? count, List<int>[,] grid) => throw new FormatException();
    }

    public struct Boxed : IRun
    {
        [MethodImpl(NoInlining | NoOptimization)]
        void IRun.Run() => Hidden();
    }
}
