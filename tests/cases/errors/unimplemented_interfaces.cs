interface IJob { int Run(); }
class Missing : IJob;
class Hidden : IJob { int Run() => 0; }
class Static : IJob { public static int Run() => 0; }
class Mistyped : IJob { public void Run() { } }
class Unlisted { int IJob.Run() => 0; }
class Unifying<T, U> : IComparable<T>, IComparable<U> { public int CompareTo(T other) => 0; public int CompareTo(U other) => 0; }
interface ISink<out T> { void Take(T item); }
class Program { static void Main() { } }
