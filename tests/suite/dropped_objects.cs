// An object dies once its variable is cleared, even if calls made while it lived left copies of it in the frame.
using System.Runtime.CompilerServices;

for (int round = 0; round < 40; round++)
    Watcher.Watch(round % 20 == 0);

static class Watcher
{
    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    public static void Watch(bool reports)
    {
        Tracked first = new("first"), second = new("second");
        first.Touch();
        second.Touch();
        GC.KeepAlive(first);
        first = null;
        GC.Collect();
        GC.WaitForPendingFinalizers();
        int afterFirst = Tracked.Alive;
        second.Touch();
        GC.KeepAlive(second);
        second = null;
        GC.Collect();
        GC.WaitForPendingFinalizers();
        if (reports || afterFirst != 1 || Tracked.Alive != 0)
            Console.WriteLine($"{afterFirst} alive, then {Tracked.Alive}");
    }
}

class Tracked
{
    public static int Alive;
    private readonly string _name;

    public Tracked(string name)
    {
        _name = name;
        Interlocked.Increment(ref Alive);
    }

    ~Tracked() => Interlocked.Decrement(ref Alive);

    [MethodImpl(MethodImplOptions.NoInlining)]
    public void Touch() => GC.KeepAlive(_name);
}
