namespace System.Net;

public static class WebUtility
{
    /// <summary>The names of U+00A0 to U+00FF.</summary>
    private const string Latin1Entities =
        "nbsp iexcl cent pound curren yen brvbar sect uml copy ordf laquo not shy reg macr deg plusmn sup2 sup3 acute "
        + "micro "
        + "para middot cedil sup1 ordm raquo frac14 frac12 frac34 iquest Agrave Aacute Acirc Atilde Auml Aring AElig "
        + "Ccedil Egrave Eacute Ecirc Euml Igrave "
        + "Iacute Icirc Iuml ETH Ntilde Ograve Oacute Ocirc Otilde Ouml times Oslash Ugrave Uacute Ucirc Uuml Yacute "
        + "THORN szlig agrave aacute acirc atilde auml "
        + "aring aelig ccedil egrave eacute ecirc euml igrave iacute icirc iuml eth ntilde ograve oacute ocirc otilde "
        + "ouml divide oslash ugrave uacute ucirc uuml "
        + "yacute thorn yuml";

    private const string OtherEntities =
        "lt gt amp quot apos ndash mdash lsquo rsquo ldquo rdquo bull hellip euro trade larr rarr";

    private const string OtherChars = "<>&\"'\u2013\u2014\u2018\u2019\u201c\u201d\u2022\u2026\u20ac\u2122\u2190\u2192";

    public static string UrlEncode(string value) =>
        value == null ? null : Percent.Encode(value, "-_.!*() ").Replace(' ', '+');

    public static string UrlDecode(string encodedValue) =>
        encodedValue == null ? null : Percent.Decode(encodedValue.Replace('+', ' '), "");

    public static string HtmlEncode(string value)
    {
        if (value == null) return null;
        var text = new StringBuilder();
        foreach (Rune rune in value.EnumerateRunes())
        {
            text.Append(rune.Value switch
            {
                '<' => "&lt;",
                '>' => "&gt;",
                '&' => "&amp;",
                '"' => "&quot;",
                '\'' or (>= 0xA0 and <= 0xFF) or > 0xFFFF => "&#" + rune.Value + ";",
                _ => rune.ToString(),
            });
        }
        return text.ToString();
    }

    public static string HtmlDecode(string value)
    {
        if (value == null) return null;
        string[] parts = value.Split('&');
        for (int i = 1; i < parts.Length; i++)
        {
            int end = parts[i].IndexOf(';'), code = end < 0 ? -1 : CodeOf(parts[i].Substring(0, end));
            parts[i] = Rune.IsValid(code) ? char.ConvertFromUtf32(code) + parts[i].Substring(end + 1) : "&" + parts[i];
        }
        return string.Concat(parts);
    }

    private static int CodeOf(string entity)
    {
        bool isHex = entity.StartsWith("#x", StringComparison.OrdinalIgnoreCase);
        if (entity.StartsWith('#'))
            return int.TryParse(entity.AsSpan(isHex ? 2 : 1),
                isHex ? NumberStyles.AllowHexSpecifier : NumberStyles.None, null, out int code) ? code : -1;
        int other = Array.IndexOf(OtherEntities.Split(' '), entity);
        return other >= 0 ? OtherChars[other] : Spans.Shift(Array.IndexOf(Latin1Entities.Split(' '), entity), 0xA0);
    }
}
