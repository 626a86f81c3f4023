abstract class Base
{
    public abstract int Size { get; }
    public virtual int Count() => 0;
    protected virtual void Hook() { }
    public sealed override string ToString() => "";
    public abstract void Run();
}
class Derived : Base
{
    public override int Size { get => 1; set { } }
    public override long Count() => 0;
    public override void Hook() { }
    public override string ToString() => "";
}
class Program { static void Main() { } }
