// What dies, and in which order. Objects are made in methods that have returned, so that no frame still holds them.

using System.Runtime.CompilerServices;
using System.Runtime.ConstrainedExecution;
using System.Runtime.InteropServices;

var (weak, tracking) = Apart(() =>
{
    var phoenix = new Phoenix();
    return (new WeakReference(phoenix), new WeakReference(phoenix, trackResurrection: true));
});
for (int life = 0; life < 4; life++)
{
    Collect();
    Console.WriteLine($"{Phoenix.Deaths} deaths, weak {weak.IsAlive}, tracking {tracking.IsAlive}");
    Phoenix.Saved = null;
}

var table = new ConditionalWeakTable<object, object>();
object key = new();
WeakReference[] values = Apart(() =>
{
    object lost = new(), link = new(), end = new();
    table.Add(lost, new[] { lost });
    table.Add(key, link);
    table.Add(link, end);
    return new WeakReference[] { new(lost), new(end) };
});
Collect();
Console.WriteLine($"cycle {values[0].IsAlive}, chain {values[1].IsAlive}, {table.Count()} entries");
GC.KeepAlive(key);

GCHandle[] handles = Apart(() => Enum.GetValues<GCHandleType>().Select(it => GCHandle.Alloc(new byte[1], it)).ToArray());
Collect();
Console.WriteLine(string.Join(" ", handles.Select(handle => handle.Target != null)));
Attempt(() => handles[2].AddrOfPinnedObject());
Attempt(() => GCHandle.Alloc(new object[1], GCHandleType.Pinned));

Apart(() => new object[] { new Critical(), new Ordinary(), new Critical(), new Ordinary() }.Length);
Collect();

AppDomain.CurrentDomain.FirstChanceException += (_, thrown) => Console.WriteLine("thrown: " + thrown.Exception.Message);
Attempt(() => throw new InvalidOperationException("announced first"));

[MethodImpl(MethodImplOptions.NoInlining)]
static T Apart<T>(Func<T> make) => make();

static void Collect()
{
    GC.Collect();
    GC.WaitForPendingFinalizers();
}

static void Attempt(Action action)
{
    try { action(); }
    catch (Exception e) { Console.WriteLine($"{e.GetType().Name}: {e.Message}"); }
}

class Phoenix
{
    public static Phoenix? Saved;
    public static int Deaths;

    ~Phoenix()
    {
        if (++Deaths == 3) return;
        Saved = this;
        GC.ReRegisterForFinalize(this);
    }
}

class Ordinary
{
    ~Ordinary() => Console.WriteLine("ordinary");
}

class Critical : CriticalFinalizerObject
{
    ~Critical() => Console.WriteLine("critical");
}
