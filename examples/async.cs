Console.WriteLine(await Kitchen.Brew(2));

static class Kitchen
{
    public static async Task<int> Brew(int cups)
    {
        await Task.Delay(10);
        return cups * 250;
    }
}
