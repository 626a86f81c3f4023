using System.IO;

namespace System.Net;

public static class WebUtility
{
    /// <summary>The entities of HTML 4, and <c>apos</c>. A number is the code of the first in a run of them.</summary>
    private const string EntityNames =
        "#22 quot #26 amp apos #3C lt #3E gt #A0 nbsp iexcl cent pound curren yen brvbar sect uml copy ordf laquo "
        + "not shy reg macr deg plusmn sup2 sup3 acute micro para middot cedil sup1 ordm raquo frac14 frac12 frac34 "
        + "iquest Agrave Aacute Acirc Atilde Auml Aring AElig Ccedil Egrave Eacute Ecirc Euml Igrave Iacute Icirc "
        + "Iuml ETH Ntilde Ograve Oacute Ocirc Otilde Ouml times Oslash Ugrave Uacute Ucirc Uuml Yacute THORN szlig "
        + "agrave aacute acirc atilde auml aring aelig ccedil egrave eacute ecirc euml igrave iacute icirc iuml eth "
        + "ntilde ograve oacute ocirc otilde ouml divide oslash ugrave uacute ucirc uuml yacute thorn yuml #152 OElig "
        + "oelig #160 Scaron scaron #178 Yuml #192 fnof #2C6 circ #2DC tilde #391 Alpha Beta Gamma Delta Epsilon Zeta "
        + "Eta Theta Iota Kappa Lambda Mu Nu Xi Omicron Pi Rho #3A3 Sigma Tau Upsilon Phi Chi Psi Omega #3B1 alpha "
        + "beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigmaf sigma tau upsilon "
        + "phi chi psi omega #3D1 thetasym upsih #3D6 piv #2002 ensp emsp #2009 thinsp #200C zwnj zwj lrm rlm #2013 "
        + "ndash mdash #2018 lsquo rsquo sbquo #201C ldquo rdquo bdquo #2020 dagger Dagger bull #2026 hellip #2030 "
        + "permil #2032 prime Prime #2039 lsaquo rsaquo #203E oline #2044 frasl #20AC euro #2111 image #2118 weierp "
        + "#211C real #2122 trade #2135 alefsym #2190 larr uarr rarr darr harr #21B5 crarr #21D0 lArr uArr rArr dArr "
        + "hArr #2200 forall #2202 part exist #2205 empty #2207 nabla isin notin #220B ni #220F prod #2211 sum minus "
        + "#2217 lowast #221A radic #221D prop infin #2220 ang #2227 and or cap cup int #2234 there4 #223C sim #2245 "
        + "cong #2248 asymp #2260 ne equiv #2264 le ge #2282 sub sup nsub #2286 sube supe #2295 oplus #2297 otimes "
        + "#22A5 perp #22C5 sdot #2308 lceil rceil lfloor rfloor #2329 lang rang #25CA loz #2660 spades #2663 clubs "
        + "#2665 hearts diams";

    private static Dictionary<string, int> Entities => field ??= ReadEntities();

    private static Dictionary<string, int> ReadEntities()
    {
        var entities = new Dictionary<string, int>();
        int code = 0;
        foreach (string word in EntityNames.Split(' '))
        {
            if (word[0] == '#') code = Convert.ToInt32(word[1..], 16);
            else entities[word] = code++;
        }
        return entities;
    }

    public static string UrlEncode(string value) =>
        value == null ? null : FormEncode(Encoding.UTF8.GetBytes(value), "X2");

    public static string UrlDecode(string encodedValue) =>
        encodedValue == null ? null : FormDecode(encodedValue, Encoding.UTF8);

    public static byte[] UrlEncodeToBytes(byte[] value, int offset, int count) =>
        value == null && count == 0 ? null : Encoding.ASCII.GetBytes(FormEncode(value.AsSpan(offset, count), "X2"));

    public static byte[] UrlDecodeToBytes(byte[] encodedValue, int offset, int count) =>
        encodedValue == null && count == 0 ? null : Encoding.Latin1.GetBytes(
            FormDecode(Encoding.Latin1.GetString(encodedValue, offset, count), Encoding.Latin1));

    internal static string FormEncode(ReadOnlySpan<byte> bytes, string digits) =>
        Percent.Encode(bytes, "-_.!*() ", digits).Replace(' ', '+');

    internal static string FormDecode(string encoded, Encoding encoding)
    {
        var text = new StringBuilder();
        var bytes = new List<byte>();
        for (int i = 0; i < encoded.Length; i++)
        {
            for (; Percent.ByteAt(encoded, i) is >= 0 and int value; i += 3) bytes.Add((byte)value);
            if (bytes.Count > 0) text.Append(encoding.GetString(bytes.ToArray()));
            if (i < encoded.Length) text.Append(encoded[i] == '+' ? ' ' : encoded[i]);
            bytes.Clear();
        }
        return text.ToString();
    }

    public static void HtmlEncode(string value, TextWriter output) =>
        (output ?? throw new ArgumentNullException("output")).Write(HtmlEncode(value));

    public static void HtmlDecode(string value, TextWriter output) =>
        (output ?? throw new ArgumentNullException("output")).Write(HtmlDecode(value));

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
        return Entities.GetValueOrDefault(entity, -1);
    }
}
