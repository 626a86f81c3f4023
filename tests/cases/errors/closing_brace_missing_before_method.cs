class Program
{
    static void Main()
    {
        if (Twice(1) > 1) {
            Console.WriteLine("big");
    }

    public static int Twice(int n) => n * 2;
}
