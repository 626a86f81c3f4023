int number = 5;
object box = number;
number = 6;
Console.WriteLine((int)box);
