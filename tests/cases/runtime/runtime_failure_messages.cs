// What the runtime itself throws, and in which words.
using System.Runtime.CompilerServices;

Show(() => (string)(object)1);
Show(() => (long)(object)1);
Show(() => (int?)(object)"text");
Show(() => (Outer.Inner)new object());
Show(() => (List<int>)(object)new Outer.Inner());
Show(() => (Outer.Other)(object)new Outer.Inner());
Show(() => (IDisposable)(object)new Outer.Inner[0]);
Show(() => (Outer.Generic<Outer.Inner>)new object());
Show(() => (int)Null<object>());
Show(() => (int)(object)DayOfWeek.Friday);
Show(() => (DayOfWeek?)(object)5);
Show(() => (uint)(object)5);
Show(() => new int[Value(-1)]);
Show(() => new int[Value(int.MaxValue)]);
Show(() => new int[Value(1L << 40)]);
Show(() => new int[Value(1), Value(-1)]);
Show(() => new byte[Value(100_000), Value(100_000)]);
Show(() => (new int[1])[Value(1L << 32)]);
Show(() => (new int[2, 2])[0, Value(2)]);
Show(() => Value(int.MinValue) / Value(-1));
Show(() => Value(long.MinValue) % Value(-1L));
Show(() => Value(1u) % Value(0u));
Show(() => checked((byte)Value(-1)));
Show(() => ((object[])new string[1])[0] = 1);
Show(() => ((object[,])new string[1, 1])[0, 0] = 1);
Show(() => Touch(ref ((object[,])new string[1, 1])[0, 0]));
Show(() => new Func<int>(Null<Outer.Inner>().Plain));
Show(() => new Func<string>(Null<object>().ToString));
Show(() => throw null);
Show(() => Outer.Broken<int>.Field);
Show(() => Outer.Broken<int>.Field);
Show(() => { Monitor.Exit(new object()); return 0; });
Show(() => new Outer.Inner().IsLocked());

static T Value<T>(T value) => value;
static T Null<T>() where T : class => null;
static object Touch(ref object place) => place;

static void Show(Func<object> action)
{
    try { Console.WriteLine(action()); }
    catch (Exception e) { Console.WriteLine($"{e.GetType().Name}: {e.Message} {e.InnerException?.Message}"); }
}

static class Outer
{
    public class Inner
    {
        public int Plain() => 1;

        [MethodImpl(MethodImplOptions.Synchronized)]
        public bool IsLocked() => Monitor.IsEntered(this);
    }

    public class Other;
    public class Generic<T>;

    public static class Broken<T>
    {
        public static int Field = 1;
        static Broken() => throw new FormatException("cause");
    }
}
