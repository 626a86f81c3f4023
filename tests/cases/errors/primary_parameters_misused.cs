readonly struct Fixed(int size)
{
    void Grow() => size = 1;
    void Lend() => Interlocked.Increment(ref size);
}
struct Lazy(int size)
{
    Func<int> Later() => () => size;
}
class Program { static void Main() { } }
