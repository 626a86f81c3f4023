// Many locks held at once, fought over, re-entered, waited on and timed out, while collections happen.
object[] locks = new object[200];
int[] counts = new int[locks.Length];
for (int i = 0; i < locks.Length; i++) locks[i] = new object();

var threads = new Thread[4];
for (int t = 0; t < threads.Length; t++)
{
    int stride = 2 * t + 1;
    threads[t] = new Thread(() =>
    {
        for (int i = 0; i < 6000; i++)
        {
            int inner = 1 + i * stride % (locks.Length - 1);
            lock (locks[inner]) lock (locks[0]) lock (locks[inner]) { counts[0]++; counts[inner]++; }
            if (i % 2000 == 0) GC.Collect();
        }
    });
    threads[t].Start();
}
foreach (Thread thread in threads) thread.Join();
int total = 0;
foreach (int count in counts) total += count;
Console.WriteLine($"{counts[0]} {total}");

foreach (object each in locks) Monitor.Enter(each);
var outsider = new Thread(() => Console.WriteLine($"{Monitor.TryEnter(locks[7], 10)} {Monitor.IsEntered(locks[7])}"));
outsider.Start();
outsider.Join();
foreach (object each in locks) Monitor.Exit(each);

int turn = 0;
var partner = new Thread(() => TakeTurns(1));
partner.Start();
TakeTurns(0);
partner.Join();
lock (locks[0]) Console.WriteLine($"{turn} {Monitor.Wait(locks[0], 5)} {Monitor.IsEntered(locks[0])}");

void TakeTurns(int parity)
{
    for (int i = 0; i < 200; i++)
        lock (locks[0]) lock (locks[0])
        {
            while (turn % 2 != parity) Monitor.Wait(locks[0]);
            turn++;
            Monitor.Pulse(locks[0]);
        }
}
