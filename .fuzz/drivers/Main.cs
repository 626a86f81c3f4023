// Hands each input to the class `Target`. An input is its length in four bytes, and then the bytes.

var inputs = new BinaryReader(Console.OpenStandardInput());
while (true)
    Target.Try(inputs.ReadBytes(inputs.ReadInt32()));
