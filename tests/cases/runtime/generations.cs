// An object moves up a generation with each collection that covers it. A large one starts in the oldest.
var small = new int[4];
for (int turn = 0; turn < 4; turn++)
{
    Console.WriteLine(GC.GetGeneration(small));
    GC.Collect();
}
var late = new object();
Console.WriteLine(GC.GetGeneration(late));
GC.Collect(0);
GC.Collect(0);
Console.WriteLine(GC.GetGeneration(late));
Console.WriteLine($"{GC.CollectionCount(0)} {GC.CollectionCount(1)} {GC.CollectionCount(2)} {GC.CollectionCount(3)}");
Console.WriteLine($"{GC.GetGeneration(new byte[84_000])} {GC.GetGeneration(new byte[85_000])} {GC.GetGeneration(new string('a', 50_000))}");
