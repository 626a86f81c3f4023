class Money
{
    public static bool operator <(Money a, Money b) => true;
    public Money operator -(Money a, Money b) => a;
    public static int operator +(int a, int b) => 0;
    public static int operator ++(Money a) => 0;
    public static implicit operator Money(object other) => null;
}
class Program { static void Main() { } }
