class Inner;
public class Outer : Inner
{
    private class Secret;
    protected Secret Field;
    public List<Inner> Property => null;
    internal void Take(Secret secret) { }
    private Secret Fine() => null;
}
class Program { static void Main() { } }
