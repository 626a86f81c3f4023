int[] array = { 1, 2 };
var list = new List<int>(array);
foreach (int item in array)
    Console.WriteLine(item);
foreach (int item in list)
    Console.WriteLine(item);
