namespace System;

/// <summary>The parts of an absolute URI, each escaped in the one normal way.</summary>
internal sealed class UriParts
{
    internal string Scheme, Host = "", Path;

    /// <summary>Null if there is no <c>@</c>.</summary>
    internal string UserInfo;

    /// <summary>These keep the marks that begin them. The zone follows an IPv6 address.</summary>
    internal string Query = "", Fragment = "", HostZone = "";

    internal int Port;
    internal UriHostNameType HostType;
    internal bool HasAuthority;

    internal bool HasDrive => Scheme == "file" && Host == "" && Path is ['/', _, ':', '/', ..];

    internal int DefaultPort => Scheme switch
    {
        "http" or "ws" => 80, "https" or "wss" => 443, "ftp" => 21, "mailto" => 25, "telnet" => 23, "gopher" => 70,
        "nntp" => 119, "ldap" => 389, "net.tcp" => 808, _ => -1,
    };

    private bool NeedsAuthority => Scheme is "file" or "net.pipe" || (DefaultPort > 0 && Scheme != "mailto");

    internal static bool IsScheme(ReadOnlySpan<char> text) =>
        text is [var first, ..] && char.IsAsciiLetter(first)
        && Spans.TrueForAll(text, c => char.IsAsciiLetterOrDigit(c) || c is '+' or '-' or '.');

    /// <summary>Returns what is wrong with the text, or null. A relative URI has no parts.</summary>
    internal static string Read(string text, UriKind kind, out UriParts parts)
    {
        if ((uint)kind > 2) Throw.Argument($"The value '{kind}' passed for the UriKind parameter is invalid.");
        parts = null;
        text = text.Trim(' ', '\t', '\r', '\n');
        bool isOfWindows = text is ['\\', '\\', ..] or [_, ':', '/' or '\\', ..];
        bool isPath = isOfWindows || text is ['/', ..];
        if (isOfWindows ? kind == UriKind.Relative : isPath && kind != UriKind.Absolute) return null;
        var read = new UriParts();
        string problem = read.Read(isPath ? FileUri(text) : text, out bool mayBeRelative);
        if (problem != null) return mayBeRelative && kind != UriKind.Absolute ? null : "Invalid URI: " + problem;
        if (kind == UriKind.Relative)
            return "A relative URI cannot be created because the 'uriString' parameter represents an absolute URI.";
        parts = read;
        return null;
    }

    /// <summary>In the path of a file, no character has the meaning that it has in a URI.</summary>
    private static string FileUri(string path)
    {
        bool isOfUnix = path is ['/'] or ['/', not '/', ..];
        string escaped = Percent.Encode(isOfUnix ? path : path.Replace('\\', '/'), Percent.Allowed.Replace("?#", ""));
        return (isOfUnix ? "file://" : path[1] == ':' ? "file:///" : "file:") + escaped;
    }

    private string Read(string rest, out bool mayBeRelative)
    {
        mayBeRelative = true;
        int colon = rest.IndexOf(':');
        if (rest == "") return "The URI is empty.";
        if (colon <= 0 || rest.Length < 3) return "The format of the URI could not be determined.";
        if (!IsScheme(rest.AsSpan(0, colon))) return "The URI scheme is not valid.";
        (Scheme, rest) = (rest[..colon].ToLowerInvariant(), rest[(colon + 1)..]);
        HasAuthority = rest is ['/', '/', ..];
        if (NeedsAuthority && !HasAuthority) return "The Authority/Host could not be parsed.";
        mayBeRelative = false;
        if (colon == 1) return @"A Dos path must be rooted, for example, 'c:\\'.";

        Port = DefaultPort;
        Fragment = Percent.Normalize(Cut(ref rest, rest.IndexOf('#')));
        if (Scheme == "ftp") rest = rest.Replace("?", "%3F");
        Query = Percent.Normalize(Cut(ref rest, rest.IndexOf('?')));
        if (!HasAuthority)
        {
            Path = Scheme == "mailto" ? "" : Percent.Normalize(rest);
            return Scheme == "mailto" ? ReadAuthority(rest) : null;
        }
        string path = Cut(ref rest, rest.IndexOf('/', 2));
        Path = WithoutDotSegments(Percent.Normalize(path.Replace('\\', '/')));
        return ReadAuthority(rest[2..]);
    }

    private string ReadAuthority(string authority)
    {
        int at = authority.IndexOf('@');
        if (at >= 0) UserInfo = Percent.Normalize(authority[..at]);
        string host = authority[(at + 1)..], port = Cut(ref host, host.IndexOf(':', host.LastIndexOf(']') + 1));
        if (host is ['[', .., ']'] && host.Contains('%')) HostZone = Cut(ref host, host.IndexOf('%'))[..^1];
        HostType = UriHost.Read(HostZone == "" ? host : host + "]", out Host);
        if (host == "" && port == "" && DefaultPort < 0) HostType = UriHostNameType.Basic;
        if (HostType == UriHostNameType.Unknown && (host != "" || Scheme != "mailto"))
            return "The hostname could not be parsed.";
        if (port.Length <= 1) return null;
        bool isPort = ushort.TryParse(port.AsSpan(1), NumberStyles.None, null, out ushort number);
        Port = number;
        return isPort ? null : "Invalid port specified.";
    }

    /// <summary>Cuts off the end of the text and returns it.</summary>
    private static string Cut(ref string text, int start)
    {
        string end = start < 0 ? "" : text[start..];
        text = text[..^end.Length];
        return end;
    }

    private static string WithoutDotSegments(string path)
    {
        var kept = new List<string>();
        string[] segments = path.Split('/');
        for (int i = 1; i < segments.Length; i++)
        {
            if (segments[i] == ".." && kept.Count > 0) kept.RemoveAt(kept.Count - 1);
            if (segments[i] is not ("." or "..")) kept.Add(segments[i]);
            else if (i == segments.Length - 1) kept.Add("");
        }
        return "/" + string.Join('/', kept);
    }

    /// <summary>The whole URI that a reference in this document stands for.</summary>
    internal string Resolve(string reference)
    {
        reference = reference.Trim();
        if (reference.IndexOf(':') is > 0 and int colon && IsScheme(reference.AsSpan(0, colon)))
        {
            bool isOwn = HasAuthority && Scheme.EqualsIgnoringCase(reference[..colon]);
            if (!isOwn || reference.AsSpan(colon) is [':', '/', '/', ..]) return reference;
            reference = reference[(colon + 1)..];
        }
        return reference switch
        {
            "" => UpTo(UriComponents.Fragment),
            ['#', ..] => UpTo(UriComponents.Query) + reference,
            ['?', ..] => UpTo(UriComponents.Path) + reference,
            ['/', '/', ..] => Scheme + ":" + reference,
            ['/' or '\\', ..] => UpTo(UriComponents.Port) + "/" + reference[1..],
            _ => UpTo(UriComponents.Port) + Path[..(Path.LastIndexOf('/') + 1)] + reference,
        };
    }

    internal string UpTo(UriComponents last) => Write((UriComponents)(2 * (int)last - 1), UriFormat.UriEscaped);

    /// <summary>A part that is asked for alone comes without the marks around it.</summary>
    internal string Write(UriComponents components, UriFormat format)
    {
        bool isAlone = BitOperations.IsPow2((int)components);
        bool Has(UriComponents any) => (components & any) != 0;
        string Shown(string part, char mark) =>
            Percent.Shown(isAlone && part.StartsWith(mark) ? part[1..] : part, format);

        var text = new StringBuilder();
        if (Has(UriComponents.Scheme)) text.Append(Scheme).Append(isAlone ? "" : HasAuthority ? "://" : ":");
        if (Has(UriComponents.UserInfo) && UserInfo != null) text.Append(Shown(UserInfo + (isAlone ? "" : "@"), '\0'));
        if (Has(UriComponents.Host | UriComponents.NormalizedHost)) text.Append(Host);
        if (Port >= 0 && (Has(UriComponents.StrongPort) || (Has(UriComponents.Port) && Port != DefaultPort)))
            text.Append(isAlone ? "" : ":").Append(Port);
        if (Has(UriComponents.Path)) text.Append(Shown(Path, '/'));
        if (Has(UriComponents.Query)) text.Append(Shown(Query, '?'));
        if (Has(UriComponents.Fragment)) text.Append(Shown(Fragment, '#'));
        return text.ToString();
    }
}
