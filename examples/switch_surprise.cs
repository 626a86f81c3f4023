bool exact = args.Length > 0;
object value = exact switch
{
    true => 0.5,
    false => 1,
};
Console.WriteLine(value.GetType().Name);
