// A ref local cannot become a field of the iterator.
Console.WriteLine(Items([1]).Count());

static IEnumerable<int> Items(int[] numbers)
{
    ref int first = ref numbers[0];
    yield return 0;
    yield return first;
}
