// AsParallel: projections, ordering, aggregation, and the exceptions of a delegate.
var numbers = Enumerable.Range(1, 100).AsParallel();
Console.WriteLine(string.Join(" ", numbers.AsOrdered().Where(n => n % 25 == 0).Select(n => n * 2)));
Console.WriteLine(string.Join(" ", numbers.GroupBy(n => n % 3).OrderByDescending(g => g.Key).Select(g => g.Count())));
Console.WriteLine($"{numbers.Sum(n => (long)n * n)} {numbers.Count(n => n > 90)} {numbers.Max(n => n / 2.0)}");
Console.WriteLine(numbers.Aggregate(() => 0, (sum, n) => sum + n, (a, b) => a + b, sum => -sum));
int total = 0;
numbers.WithDegreeOfParallelism(2).ForAll(n => Interlocked.Add(ref total, n));
Console.WriteLine(total);
try { numbers.Select(n => 1 / (n - 50)).ToList(); }
catch (AggregateException e) { Console.WriteLine(e.InnerException!.GetType().Name); }
var ordered = numbers.AsOrdered();
Console.WriteLine($"{ordered.First(n => n > 41)} {ordered.Average()} {ordered.All(n => n > 0)} {ordered.Min()}");
Console.WriteLine(string.Join(" ", ordered.SkipWhile(n => n < 97).Zip(ordered, (a, b) => a - b).Reverse()));
Console.WriteLine(ordered.ToLookup(n => n % 10)[3].Sum() + ParallelEnumerable.Range(0, 3000).Count(n => n % 7 == 0));
try { numbers.Select(n => n).WithCancellation(new CancellationToken(true)).ToArray(); }
catch (OperationCanceledException) { Console.WriteLine("cancelled"); }
