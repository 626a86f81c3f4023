class Program
{
    static readonly int Fixed = 1;

    static void Main()
    {
        int number = 0;
        TypedReference reference = __makeref(number);
        _ = __makeref(5);
        _ = __makeref(Fixed);
        _ = __makeref(reference);
        _ = __refvalue(number, int);
        _ = __reftype("text");
    }

    static void Unassigned()
    {
        int number;
        _ = __makeref(number);
    }

    static ref int Escape()
    {
        int number = 0;
        return ref __refvalue(__makeref(number), int);
    }
}
