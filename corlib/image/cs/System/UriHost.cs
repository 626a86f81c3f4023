namespace System;

/// <summary>The host of a URI: a name, or an address of either version of IP.</summary>
internal static class UriHost
{
    /// <summary>Gives its kind, which is unknown if it is not valid, and its one normal spelling.</summary>
    internal static UriHostNameType Read(string text, out string host)
    {
        if (text is ['[', .. var inside, ']'])
        {
            ushort[] groups = ReadIPv6(inside);
            host = groups == null ? text : "[" + WriteIPv6(groups) + "]";
            return groups == null ? UriHostNameType.Unknown : UriHostNameType.IPv6;
        }
        if (ReadIPv4(text) is uint address)
        {
            host = WriteIPv4(address);
            return UriHostNameType.IPv4;
        }
        host = text.ToLowerInvariant();
        string[] labels = (host is [_, .., '.'] ? host[..^1] : host).Split('.');
        if (!Array.TrueForAll(labels, label => label != "" && Spans.TrueForAll<char>(label, IsInName)))
            return UriHostNameType.Unknown;
        return Array.Exists(labels, label => label[0] is '-' or '_' || label.Length > 63) ? UriHostNameType.Basic
            : UriHostNameType.Dns;
    }

    private static bool IsInName(char c) => char.IsAsciiLetterOrDigit(c) || c is '-' or '_' or >= '\xA0';

    /// <summary>Up to four numbers, written as in C. The last fills all the bytes that are left.</summary>
    private static uint? ReadIPv4(string text)
    {
        string[] parts = text.Split('.');
        ulong address = 0;
        for (int i = 0; i < parts.Length; i++)
        {
            int radix = parts[i] is ['0', 'x' or 'X', _, ..] ? 16 : parts[i] is ['0', ..] ? 8 : 10;
            int bits = i < parts.Length - 1 ? 8 : 32 - 8 * i;
            ulong value = 0;
            foreach (char c in parts[i].AsSpan(radix == 16 ? 2 : 0))
            {
                value = value * (uint)radix + (uint)Convert.DigitValue(c);
                if (Convert.DigitValue(c) >= radix || value >> bits != 0) return null;
            }
            if (parts[i] == "" || i > 3) return null;
            address = address << bits | value;
        }
        return (uint)address;
    }

    private static string WriteIPv4(uint address) =>
        $"{address >> 24}.{(byte)(address >> 16)}.{(byte)(address >> 8)}.{(byte)address}";

    private static ushort[] ReadIPv6(string text)
    {
        int last = text.LastIndexOf(':') + 1;
        if (text.AsSpan(last).Count('.') == 3 && ReadIPv4(text[last..]) is uint tail)
            text = $"{text[..last]}{tail >> 16:x}:{tail & 0xFFFF:x}";
        string[] halves = text.Split("::");
        string[] before = halves[0] == "" ? [] : halves[0].Split(':');
        string[] after = halves is [_, not "" and var end] ? end.Split(':') : [];
        int count = before.Length + after.Length;
        if (halves.Length == 1 ? count != 8 : halves.Length > 2 || count > 7) return null;
        var groups = new ushort[8];
        for (int i = 0; i < count; i++)
        {
            string digits = i < before.Length ? before[i] : after[i - before.Length];
            if (digits.Length > 4 || !ushort.TryParse(digits, NumberStyles.AllowHexSpecifier, null,
                out groups[i < before.Length ? i : i + 8 - count])) return null;
        }
        return groups;
    }

    /// <summary>The first of the longest runs of zeros is left out, as RFC 5952 has it.</summary>
    private static string WriteIPv6(ushort[] groups)
    {
        if (groups is [0, 0, 0, 0, 0, 0 or 0xFFFF, not 0, _])
            return (groups[5] == 0 ? "::" : "::ffff:") + WriteIPv4((uint)groups[6] << 16 | groups[7]);
        string[] digits = Array.ConvertAll(groups, group => group.ToString("x"));
        for (int length = 8; length > 1; length--)
        {
            if (groups.IndexOf(new ushort[length]) is >= 0 and int start)
                return string.Join(':', digits[..start]) + "::" + string.Join(':', digits[(start + length)..]);
        }
        return string.Join(':', digits);
    }

    internal static string ToAscii(string host) =>
        string.Join('.', Array.ConvertAll(host.Split('.'), label =>
            Ascii.IsValid(label) ? label : "xn--" + Punycode(label.Normalize(NormalizationForm.FormKC))));

    /// <summary>RFC 3492: the ASCII characters, and then for each other one how far to skip to insert it.</summary>
    private static string Punycode(string label)
    {
        int[] codes = Array.ConvertAll<Rune, int>([.. label.EnumerateRunes()], rune => rune.Value);
        var text = new StringBuilder();
        foreach (int code in codes)
            if (code < 128) text.Append((char)code);
        int basic = text.Length, done = basic, bias = 72, skip = 0, previous = 128;
        if (basic > 0) text.Append('-');
        foreach (int next in new SortedSet<int>(Array.FindAll(codes, code => code >= 128)))
        {
            skip += (next - previous) * (done + 1);
            foreach (int code in codes)
            {
                if (code < next) skip++;
                if (code != next) continue;
                AppendSkip(text, skip, bias);
                (bias, skip) = (Bias(skip / (done == basic ? 700 : 2), ++done), 0);
            }
            (skip, previous) = (skip + 1, next + 1);
        }
        return text.ToString();
    }

    private static void AppendSkip(StringBuilder text, int skip, int bias)
    {
        const string Digits = "abcdefghijklmnopqrstuvwxyz0123456789";
        for (int place = 36, least; skip >= (least = Math.Clamp(place - bias, 1, 26)); place += 36)
        {
            text.Append(Digits[least + (skip - least) % (36 - least)]);
            skip = (skip - least) / (36 - least);
        }
        text.Append(Digits[skip]);
    }

    private static int Bias(int skip, int count)
    {
        int bias = 0;
        for (skip += skip / count; skip > 455; skip /= 35) bias += 36;
        return bias + 36 * skip / (skip + 38);
    }
}
