int a = 5;
int b = 6;
int c = a + b;
Console.WriteLine(c);
