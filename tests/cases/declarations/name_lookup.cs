// Declarations may name each other in any order, and through aliases, base classes and enclosing namespaces.
using Pair = (int First, int Second);
using Rows = System.Collections.Generic.List<Outer.Inner.Derived.Nested>;
using static Outer.Inner.Limits;

Pair pair = (Largest, (int)Step.Third);
Console.WriteLine(pair.First + " " + pair.Second);
Console.WriteLine(typeof(Rows).GetGenericArguments()[0]);
Console.WriteLine(new Outer.Inner.Derived().Make().GetType().Name);
Console.WriteLine(new Outer.Inner.Console());
Console.WriteLine(Price);

namespace Outer
{
    class Base<T> { public class Nested; protected class Secret; }

    namespace Inner
    {
        class Derived : Base<Derived.Own>
        {
            public class Own : Nested;
            public object Make() => new Secret();
        }

        class Console { public override string ToString() => "not " + nameof(global::System.Console); }

        static class Limits
        {
            public const int Largest = Smallest * (int)Step.Second;
            public const int Smallest = 7;
            public const decimal Price = 1.50m;
            public enum Step : byte { First = Smallest - 5, Second, Third = First + Second }
        }
    }
}
