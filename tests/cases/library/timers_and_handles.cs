// Time providers, timers, wait handles, schedulers and prioritized channels.
using System.Threading.Channels;

var clock = new ManualClock();
Task delay = Task.Delay(TimeSpan.FromDays(1), clock);
using var expiring = new CancellationTokenSource(TimeSpan.FromDays(2), clock);
Console.WriteLine($"{delay.IsCompleted} {expiring.IsCancellationRequested} {clock.GetLocalNow():O}");
clock.FireAll();
Console.WriteLine($"{delay.IsCompleted} {expiring.IsCancellationRequested}");

var rang = new TaskCompletionSource<bool>();
using var once = new System.Timers.Timer(1) { AutoReset = false };
once.Elapsed += (_, _) => rang.SetResult(once.Enabled);
once.Start();
Console.WriteLine($"still enabled: {await rang.Task}");

var mutex = new Mutex();
var owner = new Thread(() => mutex.WaitOne());
owner.Start();
owner.Join();
try { mutex.WaitOne(); }
catch (AbandonedMutexException e) { Console.WriteLine(e.Message); }
mutex.ReleaseMutex();

var signal = new AutoResetEvent(false);
var answer = new ManualResetEvent(false);
ThreadPool.RegisterWaitForSingleObject(signal, (_, timedOut) => answer.Set(), null, Timeout.Infinite, true);
Console.WriteLine(WaitHandle.SignalAndWait(signal, answer));

var pair = new ConcurrentExclusiveSchedulerPair();
int count = 0;
for (int i = 0; i < 100; i++) _ = new TaskFactory(pair.ExclusiveScheduler).StartNew(() => count++);
pair.Complete();
await pair.Completion;
Console.WriteLine(count);

Channel<int> urgent = Channel.CreateUnboundedPrioritized<int>();
foreach (int priority in new[] { 3, 1, 2 }) urgent.Writer.TryWrite(priority);
urgent.Writer.Complete();
await foreach (int next in urgent.Reader.ReadAllAsync()) Console.Write(next);
Console.WriteLine($" {Task.CompletedTask}");

class ManualClock : TimeProvider
{
    private readonly List<Action> _pending = [];

    public override DateTimeOffset GetUtcNow() => new(2020, 1, 2, 3, 4, 5, TimeSpan.Zero);
    public void FireAll() => _pending.ForEach(fire => fire());

    public override ITimer CreateTimer(TimerCallback callback, object? state, TimeSpan dueTime, TimeSpan period)
    {
        _pending.Add(() => callback(state));
        return new Timer(_ => { });
    }
}
