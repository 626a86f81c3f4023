// Where continuations run, what flows with them, and how tasks nest.
using System.Collections.Concurrent;

var loop = new Loop();
SynchronizationContext.SetSynchronizationContext(loop);
int main = Environment.CurrentManagedThreadId;
var onLoop = ((Func<Task>)(async () =>
{
    await Task.Delay(1);
    Console.Write($"{Environment.CurrentManagedThreadId == main} ");
    await Task.Yield();
    Console.Write($"{SynchronizationContext.Current == loop} ");
    await Task.Delay(20).ConfigureAwait(false);
    Console.WriteLine(Thread.CurrentThread.IsThreadPoolThread);
}))();
onLoop.ContinueWith(_ => loop.Work.CompleteAdding());
foreach (var work in loop.Work.GetConsumingEnumerable()) work();
SynchronizationContext.SetSynchronizationContext(null);

var local = new AsyncLocal<int> { Value = 1 };
await Change();
Console.WriteLine($"{local.Value} {await Task.Run(() => local.Value)}");
async Task Change() { local.Value = 2; await Task.Yield(); Console.Write($"{local.Value} "); }

var parent = Task.Factory.StartNew(() =>
    { Task.Factory.StartNew(() => throw new FormatException("child"), TaskCreationOptions.AttachedToParent); });
try { parent.Wait(); } catch (AggregateException e) { Console.WriteLine($"{e.Message} | {e.Flatten().InnerException!.Message}"); }

static int Fibonacci(int n) => n < 2 ? n : Task.Run(() => Fibonacci(n - 1)).Result + Fibonacci(n - 2);
Console.WriteLine(Fibonacci(12));

var first = new TaskCompletionSource<int>();
Task<int> last = first.Task;
for (int i = 0; i < 5000; i++) last = Increment(last);
first.SetResult(0);
Console.WriteLine(await last);
static async Task<int> Increment(Task<int> earlier) => await earlier + 1;

var gate = new SemaphoreSlim(0);
using var source = new CancellationTokenSource();
Task abandoned = gate.WaitAsync(source.Token), served = gate.WaitAsync();
source.Cancel();
try { await abandoned; } catch (OperationCanceledException e) { Console.Write($"{e.GetType().Name} "); }
gate.Release();
await served;
Console.WriteLine($"{gate.CurrentCount} {await gate.WaitAsync(1)}");

using (var timer = new PeriodicTimer(TimeSpan.FromMilliseconds(2)))
    for (int i = 0; i < 2; i++) Console.Write($"{await timer.WaitForNextTickAsync()} ");
Console.WriteLine(await Task.Factory.ContinueWhenAll([Task.FromResult(1), Task.FromResult(2)], done => done[0].Result + done[1].Result));

var counts = new ConcurrentDictionary<int, int>();
Parallel.ForEach(Partitioner.Create(0, 3000, 100), range =>
{
    for (int i = range.Item1; i < range.Item2; i++) counts.AddOrUpdate(i % 3, 1, (_, old) => old + 1);
});
Console.WriteLine(string.Join(" ", counts));
Console.WriteLine($"{string.Concat(new ConcurrentStack<int>([1, 2, 3]))} {string.Concat(new ConcurrentQueue<int>([1, 2, 3]))} {string.Concat(new ConcurrentBag<int>([1, 2, 3]))}");

class Loop : SynchronizationContext
{
    public readonly BlockingCollection<Action> Work = new();
    public override void Post(SendOrPostCallback callback, object? state) => Work.Add(() => callback(state));
}
