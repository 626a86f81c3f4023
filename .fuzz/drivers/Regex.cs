using System.Text;
using System.Text.RegularExpressions;

static class Target
{
    const string DefaultText = "Ann met bob_2 (on 2024-01-31), <a href=\"x\">aaab</a>\r\n\tÉé 😀 abab";

    /// <summary>The lines of an input are a pattern, a text, a replacement, and the options as one character.</summary>
    public static void Try(byte[] input)
    {
        string[] lines = Encoding.UTF8.GetString(input).Split('\n');
        string pattern = lines[0], text = lines.ElementAtOrDefault(1) + DefaultText;
        var options = (RegexOptions)(lines.ElementAtOrDefault(3)?.FirstOrDefault() ?? 0);
        if (Regex.Unescape(Regex.Escape(pattern)) != pattern)
            throw new Exception("Unescape does not undo Escape.");
        try
        {
            var regex = new Regex(pattern, options, TimeSpan.FromMilliseconds(20));
            foreach (Group group in regex.Match(text).Groups)
                _ = group.Captures.Select(capture => capture.Value).ToList();
            regex.Replace(text, lines.ElementAtOrDefault(2) ?? "$1", 8);
            regex.Split(text, 8);
            Regex.Unescape(pattern);
        }
        catch (ArgumentOutOfRangeException error) when (error.ParamName == "options") { }
        catch (Exception error) when (error is RegexParseException or RegexMatchTimeoutException) { }
        catch (NotSupportedException) when (options.HasFlag(RegexOptions.NonBacktracking)) { }
    }
}
