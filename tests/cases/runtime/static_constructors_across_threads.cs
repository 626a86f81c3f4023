// A static constructor runs once however many threads race to it, and two that need each other do not deadlock.
var threads = new Thread[4];
int sum = 0;
for (int i = 0; i < threads.Length; i++)
{
    threads[i] = new Thread(() => { Interlocked.Add(ref sum, Slow.Value); Slow.Own++; Interlocked.Add(ref sum, Slow.Own); });
    threads[i].Start();
}
foreach (Thread thread in threads) thread.Join();
Console.WriteLine($"{sum} {Slow.Runs} {Slow.Own}");

var left = new Thread(() => GC.KeepAlive(Left.Value));
left.Start();
GC.KeepAlive(Right.Value);
left.Join();
Console.WriteLine(Left.Value + Right.Value);

static class Slow
{
    public static int Runs, Value;
    [ThreadStatic] public static int Own;

    static Slow()
    {
        Runs++;
        Thread.Sleep(30);
        GC.Collect();
        Value = 100;
    }
}

static class Meeting
{
    static int arrived;

    public static void Wait()
    {
        Interlocked.Increment(ref arrived);
        while (Volatile.Read(ref arrived) < 2) Thread.Yield();
    }
}

static class Left
{
    public static int Value;
    static Left() { Meeting.Wait(); Value = Right.Value + 1; }
}

static class Right
{
    public static int Value;
    static Right() { Meeting.Wait(); Value = Left.Value + 1; }
}
