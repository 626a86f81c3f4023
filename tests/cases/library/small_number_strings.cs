// Below 300, a number always gives the same string object, which comparing as `object` shows.
foreach (int n in new[] { 0, 9, 299, 300, -1 })
    Console.WriteLine($"{n}: {(object)n.ToString() == (object)n.ToString()} {(object)n.ToString() == (object)((long)n).ToString()}");
