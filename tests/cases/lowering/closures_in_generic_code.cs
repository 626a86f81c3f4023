// Display classes and lambda methods copy the type parameters, and the constraints, of everything around them.
Console.WriteLine(new Outer<string>("o").Run(5));
Console.WriteLine(new Derived<int>().Later<string>("x")());
foreach (var text in new Derived<long>().Items()) Console.WriteLine(text);
Console.WriteLine(await new Derived<char>().Slowly());
Console.WriteLine(ReferenceEquals(Cache.Identity<int>(), Cache.Identity<int>()) + " " + ReferenceEquals(Group(), Group()));
Console.WriteLine(Fib(10));

static Func<int, int> Group() => Math.Abs;
static int Fib(int n)
{
    int calls = 0;
    return Go(n) * 1000 + calls;
    int Go(int k) { calls++; return k < 2 ? k : Other(k - 1) + Other(k - 2); }
    int Other(int k) { int local = k; return Inner(); int Inner() => Go(local); }
}

class Outer<A>(A a) where A : class
{
    public string Run<B>(B b) where B : struct, IComparable<B>
    {
        var log = new List<string>();
        Local(1.5, "s");
        Func<char, Func<string>> make = Make;
        log.Add(make('c')());
        for (int i = 0; i < 2; i++)
        {
            int copy = i;
            void Note<N>(N n) => log.Add($"{copy}{n}{b}");
            Action act = () => Note(a);
            act();
        }
        return string.Join("|", log);

        void Local<C, D>(C c, D d) where D : IEnumerable<char>
        {
            Func<B, string> f = other => $"{a}{b.CompareTo(other)}{c}{d.First()}";
            Func<C, string> g = static x => typeof(B).Name + typeof(C).Name;
            log.Add(f(default) + g(c));
            foreach (var e in Twice(c)) log.Add(e);
            IEnumerable<string> Twice<E>(E e) { yield return $"{e}{d}"; yield return $"{b}"; }
        }
        Func<string> Make<C>(C c) => () => $"{c}{b}{typeof(C).Name}";
    }
}

static class Cache { public static Func<T, T> Identity<T>() => x => x; }

class Base<T>
{
    public virtual string Name<U>(U u) where U : IEnumerable<T> => "base" + u.Count();
    public virtual string Text => "text";
}

class Derived<T> : Base<T>
{
    public override string Name<U>(U u) => "derived";
    public override string Text => "hidden";
    public Func<string> Later<V>(V v) => () => base.Name(new T[2]) + v + base.Text;
    public IEnumerable<string> Items() { yield return base.Text; Func<T[], string> f = base.Name; yield return f([]); }
    public async Task<string> Slowly() { await Task.Yield(); return base.Name(new List<T>()); }
}
