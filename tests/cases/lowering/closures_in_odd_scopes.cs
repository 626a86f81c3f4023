// Variables captured in filters, switch sections, loop conditions, initializers and switch arms.
var actions = new List<Func<object>>();
try { throw new Exception("boom"); }
catch (Exception e) when (Keep(() => e.Message) && e.Message is { Length: var n } && Keep(() => n)) { Keep(() => e.GetType().Name); }
foreach (object o in new object[] { 1, "two", 3.0 })
    switch (o)
    {
        case int x when Keep(() => x): x++; break;
        case string x: Keep(() => x); break;
        default: var y = o; Keep(() => y); break;
    }
var queue = new Queue<int>([1, 2, 3]);
while (queue.TryDequeue(out var item)) { if (item == 2) continue; Keep(() => item); }
for (int i = 0; i is var j && j < 2; Keep(() => j * 10 + i), i++) { }
int round = 0;
do { round++; } while (round is var seen && Keep(() => seen) && seen < 2);
foreach (var k in new[] { 1, 2 }) _ = k switch { var v when v > 1 => Keep(() => -v), var v => Keep(() => v) };
again:
{ int fresh = round++; Keep(() => fresh); }
if (round < 4) goto again;
using (var reader = new StringReader("r")) { var line = reader.ReadLine(); Keep(() => line + (reader != null)); }
Console.WriteLine(string.Join(" ", actions.Select(f => f())));
Console.WriteLine(new Holder().Get() + " " + Holder.Static() + " " + new Holder().Get());

bool Keep(Func<object> f) { actions.Add(f); return true; }

class Holder
{
    public Func<int> Get = int.TryParse("4", out var n) ? () => n++ : null;
    public static Func<int> Static = "abc" is { Length: var length } ? () => length : null;
}
