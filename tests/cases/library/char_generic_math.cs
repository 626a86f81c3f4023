using System.Numerics;

static T Next<T>(T value) where T : IBinaryInteger<T> => checked(value + T.One);
static T Saturated<T>(long value) where T : INumber<T> => T.CreateSaturating(value);

Console.WriteLine($"{Next('a')} {(int)Saturated<char>(70000)} {Saturated<Half>(70000)} {int.CreateChecked('A')}");
try { Next(char.MaxValue); }
catch (OverflowException e) { Console.WriteLine(e.Message); }
