abstract sealed class Both;
static class Tools { int count; protected static void Use() { } }
class Plain
{
    abstract public void Abstract();
    virtual void Private() { }
    public static virtual void Static() { }
    public sealed void Sealed() { }
    public void Bodiless();
    readonly void Readonly() { }
    public async int Counted() { await Task.Yield(); return 1; }
    public int Property { get; public set; }
}
class Program { static void Main() { } }
