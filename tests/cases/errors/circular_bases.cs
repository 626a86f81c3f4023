class A : B;
class B : A;
class Outer : Outer.Inner { public class Inner; }
interface I : I;
struct Chain { Link next; }
struct Link { Chain chain; }
class Bounds<T, U> where T : U where U : T;
class Values { const int X = Y; const int Y = X; }
class Program { static void Main() { } }
