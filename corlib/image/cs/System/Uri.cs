namespace System;

public enum UriKind { RelativeOrAbsolute, Absolute, Relative }

public enum UriPartial { Scheme, Authority, Path, Query }

/// <summary>A URI as RFC 3986 divides, normalises and resolves it.</summary>
public class Uri : IEquatable<Uri>
{
    public static readonly string UriSchemeFile = "file", UriSchemeFtp = "ftp", UriSchemeHttp = "http",
        UriSchemeHttps = "https", UriSchemeMailto = "mailto";

    public static readonly string SchemeDelimiter = "://";

    private const string Unreserved = "-._~", Reserved = ":/?#[]@!$&'()*+,;=";

    /// <summary>
    /// The scheme is null in a relative URI, and the host in one that has no authority. The query and the fragment keep
    /// their marks.
    /// </summary>
    private string _scheme, _userInfo = "", _host, _path, _query, _fragment;
    private int _port = -1;

    public Uri(string uriString) : this(uriString, UriKind.Absolute) { }
    public Uri(Uri baseUri, Uri relativeUri) : this(baseUri, relativeUri.OriginalString) { }
    public Uri(Uri baseUri, string relativeUri) : this(baseUri.Resolve(relativeUri ?? "")) { }
    private Uri() { }

    public Uri(string uriString, UriKind uriKind)
    {
        Throw.IfNull(uriString);
        if (Read(uriString, uriKind) is string problem) throw new UriFormatException(problem);
    }

    public static bool TryCreate(string uriString, UriKind uriKind, out Uri result) =>
        (result = new Uri()).Read(uriString, uriKind) == null || (result = null) != null;

    public static bool TryCreate(Uri baseUri, string relativeUri, out Uri result) =>
        TryCreate(baseUri.Resolve(relativeUri), UriKind.Absolute, out result);

    public static bool TryCreate(Uri baseUri, Uri relativeUri, out Uri result) =>
        TryCreate(baseUri, relativeUri.OriginalString, out result);

    public static bool IsWellFormedUriString(string uriString, UriKind uriKind) =>
        TryCreate(uriString, uriKind, out _) && EscapeKeeping(uriString, Reserved + "%") == uriString;

    /// <summary>Returns what is wrong with the text, or null.</summary>
    private string Read(string text, UriKind kind)
    {
        string rest = (OriginalString = text)?.Trim();
        if (rest == null || (rest == "" && kind == UriKind.Absolute)) return "Invalid URI: The URI is empty.";
        if (kind == UriKind.Absolute && rest.StartsWith('/')) rest = "file://" + rest;
        _scheme = SchemeOf(rest)?.ToLowerInvariant();
        if (_scheme == null)
            return kind == UriKind.Absolute ? "Invalid URI: The format of the URI could not be determined." : null;
        if (kind == UriKind.Relative)
            return "A relative URI cannot be created because the 'uriString' parameter represents an absolute URI.";

        rest = rest.Substring(_scheme.Length + 1);
        _fragment = Escaped(TakeFrom(ref rest, rest.IndexOf('#')));
        _query = Escaped(TakeFrom(ref rest, rest.IndexOf('?')));
        bool hasAuthority = rest.StartsWith("//");
        _path = Escaped(hasAuthority ? WithoutDotSegments(TakeFrom(ref rest, rest.IndexOf('/', 2))) : rest);
        return hasAuthority ? ReadAuthority(rest.Substring(2)) : null;
    }

    private string ReadAuthority(string authority)
    {
        int at = authority.LastIndexOf('@');
        _userInfo = Escaped(authority.Substring(0, Math.Max(at, 0)));
        _host = authority.Substring(at + 1).ToLowerInvariant();
        string port = TakeFrom(ref _host, _host.IndexOf(':', _host.IndexOf(']') + 1));
        if (port.Length > 1 && !ushort.TryParse(port.Substring(1), NumberStyles.None, null, out _))
            return "Invalid URI: Invalid port specified.";
        _port = port.Length > 1 ? int.Parse(port.Substring(1)) : DefaultPort;
        return (_host == "" && !IsFile) || _host.IndexOfAny(" <>\"{}|\\^`".ToCharArray()) >= 0
            ? "Invalid URI: The hostname could not be parsed." : null;
    }

    private static string SchemeOf(string text)
    {
        int end = Spans.FindIndex<char>(text, c => !char.IsAsciiLetterOrDigit(c) && !"+-.".Contains(c));
        return end > 0 && text[end] == ':' && char.IsAsciiLetter(text[0]) ? text.Substring(0, end) : null;
    }

    /// <summary>Cuts off the end of the text and returns it.</summary>
    private static string TakeFrom(ref string text, int start)
    {
        string end = start < 0 ? "" : text.Substring(start);
        text = text.Substring(0, text.Length - end.Length);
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

    private string Resolve(string reference)
    {
        if (SchemeOf(reference) != null) return reference;
        if (reference.StartsWith("//")) return Scheme + ":" + reference;
        if (reference == "" || reference[0] == '#') return GetLeftPart(UriPartial.Query) + reference;
        if (reference[0] == '?') return GetLeftPart(UriPartial.Path) + reference;
        return GetLeftPart(UriPartial.Authority)
            + (reference[0] == '/' ? "" : _path.Substring(0, _path.LastIndexOf('/') + 1)) + reference;
    }

    private Uri Absolute =>
        IsAbsoluteUri ? this
            : throw new InvalidOperationException("This operation is not supported for a relative URI.");

    private int DefaultPort => Scheme switch { "http" or "ws" => 80, "https" or "wss" => 443, "ftp" => 21, _ => -1 };

    public string OriginalString { get; private set; }
    public bool IsAbsoluteUri => _scheme != null;
    public string Scheme => Absolute._scheme;
    public string UserInfo => Absolute._userInfo;
    public string Host => Absolute._host ?? "";
    public string DnsSafeHost => Host.Trim('[', ']');
    public int Port => Absolute._port;
    public string AbsolutePath => Absolute._path;
    public string LocalPath => UnescapeDataString(AbsolutePath);
    public string Query => Absolute._query;
    public string Fragment => Absolute._fragment;
    public string PathAndQuery => AbsolutePath + Query;
    public string Authority => IsDefaultPort ? Host : Host + ":" + Port;
    public string AbsoluteUri => GetLeftPart(UriPartial.Query) + Fragment;
    public bool IsDefaultPort => Port == DefaultPort;
    public bool IsFile => Scheme == "file";
    public bool IsLoopback => Host is "localhost" or "[::1]" || Host.StartsWith("127.") || (IsFile && Host == "");
    public string[] Segments => AbsolutePath.Replace("/", "/\0").Split('\0', StringSplitOptions.RemoveEmptyEntries);

    public string GetLeftPart(UriPartial part) => part switch
    {
        UriPartial.Scheme => Scheme + (_host == null ? ":" : "://"),
        UriPartial.Authority => GetLeftPart(UriPartial.Scheme) + (UserInfo == "" ? "" : UserInfo + "@") + Authority,
        UriPartial.Path => GetLeftPart(UriPartial.Authority) + AbsolutePath,
        _ => GetLeftPart(UriPartial.Path) + Query,
    };

    public bool IsBaseOf(Uri uri) => new Uri(this, uri).AbsoluteUri.StartsWith(new Uri(this, "./").AbsoluteUri);

    /// <summary>Shows escapes as their characters, unless those would change the meaning.</summary>
    public override string ToString() => IsAbsoluteUri ? Percent.Decode(AbsoluteUri, Reserved + "%") : OriginalString;

    private string Identity => IsAbsoluteUri ? Scheme + ":" + Authority + PathAndQuery : OriginalString;

    public bool Equals(Uri other) => Identity == other?.Identity;

    public override bool Equals(object comparand) =>
        Equals(comparand is string text && TryCreate(text, UriKind.RelativeOrAbsolute, out Uri other) ? other
            : comparand as Uri);

    public override int GetHashCode() => Identity.GetHashCode();
    public static bool operator ==(Uri uri1, Uri uri2) => Equals(uri1, uri2);
    public static bool operator !=(Uri uri1, Uri uri2) => !Equals(uri1, uri2);

    public static string EscapeDataString(string stringToEscape) => EscapeKeeping(stringToEscape, "");

    public static string EscapeDataString(ReadOnlySpan<char> charsToEscape) =>
        EscapeDataString(charsToEscape.ToString());

    public static string UnescapeDataString(string stringToUnescape) => Percent.Decode(stringToUnescape, "");

    public static string UnescapeDataString(ReadOnlySpan<char> charsToUnescape) =>
        UnescapeDataString(charsToUnescape.ToString());

    public static string EscapeUriString(string stringToEscape) => EscapeKeeping(stringToEscape, Reserved);
    public static string HexEscape(char character) => "%" + checked((byte)character).ToString("X2");
    public static bool CheckSchemeName(string schemeName) => SchemeOf(schemeName + ":") == schemeName;
    public static bool IsHexDigit(char character) => char.IsAsciiHexDigit(character);

    private static string Escaped(string part) => EscapeKeeping(part, Reserved + "%");
    private static string EscapeKeeping(string text, string kept) => Percent.Encode(text, Unreserved + kept);
}

/// <summary>The <c>%XX</c> escapes of URIs, over UTF-8.</summary>
internal static class Percent
{
    internal static string Encode(string text, string kept) =>
        string.Concat(Array.ConvertAll(Encoding.UTF8.GetBytes(text), b =>
            char.IsAsciiLetterOrDigit((char)b) || kept.Contains((char)b) ? ((char)b).ToString()
                : "%" + b.ToString("X2")));

    internal static string Decode(string text, string leftEscaped)
    {
        byte[] bytes = Encoding.UTF8.GetBytes(text);
        int length = 0;
        for (int i = 0; i < bytes.Length; i++)
        {
            byte value = 0;
            bool isEscape = bytes[i] == '%' && i + 2 < bytes.Length
                && byte.TryParse(Encoding.ASCII.GetString(bytes, i + 1, 2), NumberStyles.AllowHexSpecifier, null,
                out value);
            if (isEscape && !leftEscaped.Contains((char)value)) bytes[i += 2] = value;
            bytes[length++] = bytes[i];
        }
        return Encoding.UTF8.GetString(bytes, 0, length);
    }
}
