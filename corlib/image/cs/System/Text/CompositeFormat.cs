namespace System.Text;

/// <summary>A format that has been checked once.</summary>
public sealed class CompositeFormat
{
    private CompositeFormat(string format, int argumentCount) =>
        (Format, MinimumArgumentCount) = (format, argumentCount);

    public string Format { get; }
    public int MinimumArgumentCount { get; }

    public static CompositeFormat Parse(string format) =>
        new CompositeFormat(format, CompositeFormatting.ArgumentsNeeded(format));
}
