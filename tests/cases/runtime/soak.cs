// Eight threads allocate, lock, throw and grow hot, and every round checks its own result. Given a number of seconds,
// it goes on that long and reports its memory on standard error; then memory that keeps growing is a failure too.

using System.Collections.Concurrent;
using System.Diagnostics;

const int Threads = 8, Accounts = 16, OpeningBalance = 1000, ShortRun = 3;

var duration = TimeSpan.FromSeconds(args.Length > 0 ? int.Parse(args[0]) : 0);
var clock = Stopwatch.StartNew();
var accounts = Enumerable.Range(0, Accounts).Select(_ => new Account { Balance = OpeningBalance }).ToArray();
var mailbox = new ConcurrentQueue<Node>();
long rounds = 0, failures = 0;

var workers = Enumerable.Range(0, Threads).Select(seed => new Thread(() => Work(seed))).ToList();
workers.ForEach(worker => worker.Start());
var samples = new List<long>();
var interval = duration > TimeSpan.Zero ? duration / 20 : Timeout.InfiniteTimeSpan;
foreach (var worker in workers)
{
    while (!worker.Join(interval))
    {
        samples.Add(Environment.WorkingSet);
        Console.Error.WriteLine($"{clock.Elapsed.TotalSeconds,5:F0} s {Interlocked.Read(ref rounds),9} rounds "
            + $"{GC.GetTotalMemory(true) >> 10,7} KB live {samples[^1] >> 10,7} KB resident");
    }
}

// The first half of a run may still be compiling and sizing its heap.
bool isFlat = samples.Count < 2 || samples[^1] < samples[samples.Count / 2] * 1.25;
long total = accounts.Sum(account => account.Balance);
Console.WriteLine($"{failures} failures, {total} in the accounts, memory is {(isFlat ? "flat" : "growing")}");
return failures == 0 && total == Accounts * OpeningBalance && isFlat ? 0 : 1;

void Work(int seed)
{
    var random = new Random(seed);
    for (int round = 0; round < ShortRun || clock.Elapsed < duration; round++)
    {
        ExchangeTrees(random.Next(2, 7));
        for (int i = 0; i < 20; i++) Transfer(random.Next(Accounts), random.Next(Accounts), random.Next(1, 900));
        Unwind(random.Next(1, 12));
        CountWords(random.Next(10, 60));
        FillBuffer(random.Next(1, 6000));
        _ = new Finalizable(Node.Grow(2), () => Check(false));
        Interlocked.Increment(ref rounds);
    }
}

void Check(bool holds)
{
    if (!holds) Interlocked.Increment(ref failures);
}

// A tree is checked by whichever thread takes it, and is hung on an old object meanwhile.
void ExchangeTrees(int height)
{
    mailbox.Enqueue(Node.Grow(height));
    Check(mailbox.TryDequeue(out Node? tree) && tree.IsWhole());
    Check(Interlocked.Exchange(ref accounts[height].Receipt, tree)?.IsWhole() ?? true);
}

// A transfer that is refused leaves through two locks and a finally, which puts the money back.
void Transfer(int from, int to, int amount)
{
    try
    {
        lock (accounts[Math.Min(from, to)])
        lock (accounts[Math.Max(from, to)])
        {
            Account receiver = accounts[from];
            try
            {
                if ((accounts[from].Balance -= amount) < 0) throw new OverdrawnException(amount);
                receiver = accounts[to];
            }
            finally { receiver.Balance += amount; }
        }
    }
    catch (OverdrawnException refusal) when (refusal.Amount == amount) { }
    Check(!Monitor.IsEntered(accounts[from]) && !Monitor.IsEntered(accounts[to]));
}

void Unwind(int depth)
{
    var passed = new List<string>();
    try { Descend(depth); }
    catch (NullReferenceException) when (passed.Count == 0) { }
    Check(passed.SequenceEqual(Enumerable.Range(0, depth + 1).Select(level => $"level {level}")));

    int Descend(int level)
    {
        string name = $"level {level}";
        try { return level == 0 ? Node.Grow(0).Left!.Height : Descend(level - 1); }
        finally { passed.Add(name); }
    }
}

void CountWords(int count)
{
    var counts = new Dictionary<string, int>();
    for (int i = 0; i < count; i++) counts["w" + i % 7] = counts.GetValueOrDefault("w" + i % 7) + i;
    Check(counts.Values.Sum() == count * (count - 1) / 2);
}

// Some of these are large objects.
void FillBuffer(int length)
{
    var buffer = new long[length];
    for (int i = 0; i < length; i++) buffer[i] += i;
    Check(buffer.Sum() == (long)length * (length - 1) / 2);
}

class Account
{
    public long Balance;
    public Node? Receipt;
}

record Node(int Height, Node? Left, Node? Right)
{
    public static Node Grow(int height) =>
        height == 0 ? new(0, null, null) : new(height, Grow(height - 1), Grow(height - 1));

    public bool IsWhole() => Height == 0 ? Left is null && Right is null : Holds(Left) && Holds(Right);

    bool Holds(Node? child) => child?.Height == Height - 1 && child.IsWhole();
}

class Finalizable(Node tree, Action fail)
{
    ~Finalizable()
    {
        if (!tree.IsWhole()) fail();
    }
}

class OverdrawnException(int amount) : Exception
{
    public int Amount => amount;
}
