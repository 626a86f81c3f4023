// [GeneratedRegex] on a method and on a property.
using System.Text.RegularExpressions;

Console.WriteLine($"{Patterns.Word().Match("..Abc..")} {Patterns.Word().Options} {ReferenceEquals(Patterns.Word(), Patterns.Word())}");
Console.WriteLine($"{Patterns.Number.Replace("a1b22", "#")} {Patterns.Number.MatchTimeout} {Patterns.Word().MatchTimeout == Regex.InfiniteMatchTimeout}");

static partial class Patterns
{
    [GeneratedRegex("[a-z]+", RegexOptions.IgnoreCase, "en-US")]
    public static partial Regex Word();

    [GeneratedRegex(@"\d+", RegexOptions.None, 1500)]
    public static partial Regex Number { get; }
}
