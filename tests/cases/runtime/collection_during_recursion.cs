// A thread that only recurses, and never loops, must not hold up another thread's collection for ever.
bool done = false;
var worker = new Thread(() => Spin(60)) { IsBackground = true };
worker.Start();
Thread.Sleep(50);
GC.Collect();
Volatile.Write(ref done, true);
Console.WriteLine("collected");

long Spin(int depth) => depth == 0 || Volatile.Read(ref done) ? 1 : Spin(depth - 1) + Spin(depth - 1);
