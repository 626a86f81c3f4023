int count = 0;
Action tick = () => count++;
tick();
tick();
Console.WriteLine(count);
