// Validation by attributes, the order of fields, native layout, long tuples and wide vectors.
using System.ComponentModel.DataAnnotations;
using System.Numerics;
using System.Runtime.InteropServices;

foreach (Account account in new Account[] { new(), new() { Name = "a", Age = 30 }, new() { Name = "ann", Age = 30 } })
{
    var faults = new List<ValidationResult>();
    Console.WriteLine(Validator.TryValidateObject(account, new(account), faults, validateAllProperties: true));
    foreach (ValidationResult fault in faults) Console.WriteLine($"  {string.Join("", fault.MemberNames)}: {fault}");
}

Console.WriteLine(string.Join(" ", typeof(Mixed).GetFields().Select(field => field.Name)));
Console.WriteLine($"{Marshal.SizeOf<Mixed>()} {Marshal.OffsetOf<Mixed>("Wide")} {Marshal.SizeOf<Packed>()}");
Console.WriteLine($"{typeof(Packed).StructLayoutAttribute!.Pack} {typeof(Packed).StructLayoutAttribute!.CharSet}");

var tuple = (1, 2, 3, 4, 5, 6, 7, 8, "nine").ToTuple();
Console.WriteLine($"{tuple} {tuple.Rest.Item2} {tuple.ToValueTuple().Item8}");

int[] numbers = [.. Enumerable.Range(-20, 64)];
Vector<int> total = Vector<int>.Zero;
for (int i = 0; i < numbers.Length; i += Vector<int>.Count)
{
    var lanes = new Vector<int>(numbers, i);
    total += Vector.ConditionalSelect(Vector.LessThan(lanes, Vector<int>.Zero), Vector.Abs(lanes) * 2, lanes >> 1);
}
Console.WriteLine(Vector.Sum(total));

class Account : IValidatableObject
{
    [Required, StringLength(5, MinimumLength = 2), Display(Name = "Full name")] public string? Name { get; set; }
    [Range(18, 99)] public int Age { get; set; }
    [EmailAddress] public string? Mail { get; set; }

    public IEnumerable<ValidationResult> Validate(ValidationContext context) => [new("asked last", ["Mail"])];
}

struct Mixed
{
    public const int Constant = 1;
    public static int Shared = 2;
    public bool Flag;
    public char Letter;
    public long Wide;
}

[StructLayout(LayoutKind.Sequential, Pack = 2, CharSet = CharSet.Unicode)]
struct Packed
{
    public byte Small;
    public char Letter;
    public Mixed Inner;
}
