foreach (int square in Numbers.Squares(3))
    Console.WriteLine(square);

static class Numbers
{
    public static IEnumerable<int> Squares(int count)
    {
        for (int i = 1; i <= count; i++)
            yield return i * i;
    }
}
