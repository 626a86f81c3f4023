// An attribute may name a parameter of the method that it is on, and the receiver of an extension block.
using System.Reflection;

var repeat = typeof(Texts).GetMethod("Repeat");
Console.WriteLine(repeat.GetCustomAttribute<AboutAttribute>().Name);
Console.WriteLine(repeat.ReturnParameter.GetCustomAttribute<AboutAttribute>().Name);
Console.WriteLine("ab".Repeat(2) + " " + "abc".Last + " " + Texts.Same(1));

[AttributeUsage(AttributeTargets.All)]
class AboutAttribute(string name) : Attribute
{
    public string Name => name;
}

static class Texts
{
    extension(string text)
    {
        [About(nameof(count))]
        [return: About(nameof(text))]
        public string Repeat(int count) => string.Concat(Enumerable.Repeat(text, count));

        [About(nameof(text.Length))]
        public char Last => text[^1];
    }

    public static T Same<[About(nameof(item))] T>(T item) => item;
}
