// Dividing, normalising, resolving and building URIs, and the encodings of the web.
using System.Net;
using System.Web;

string[] texts =
[
    "HTTP://u%20x:p@A.com:80/a/./b/../c%2Fd/%7e%41/é f?q=a b&r=%26#f g", "http://bücher.de/%zz%E9", "http://0x7f.1:81",
    "http://[2001:DB8:0:0:0:0:0:1]/", "/tmp/a b#c", @"C:\dir\f.txt", "file://host/share", "mailto:Joe@Ex.com?subject=a b",
    "urn:isbn:123", "ftp://h/f?x", "http:/a.com", "http://a b/", "http://a:99999", "www.a.com", "1a:b",
];
foreach (string text in texts)
{
    Show(() => new Uri(text) is var u ? string.Join('|', u, u.AbsoluteUri, u.UserInfo, u.IdnHost, u.HostNameType, u.Port,
        u.LocalPath, u.Query, u.Segments.Length, u.IsLoopback, u.IsWellFormedOriginalString()) : null);
}

var page = new Uri("http://a.com/b/c/d?q#z");
foreach (string reference in new[] { "g", "/g", "//g", "?y", "#s", "", "..", "../../../g", "http:g", "https://x" })
    Show(() => new Uri(page, reference) is var whole ? $"{whole} {page.MakeRelativeUri(whole)} {page.IsBaseOf(whole)}" : null);
Show(() => page.GetComponents(UriComponents.HostAndPort | UriComponents.Path, UriFormat.Unescaped));
Show(() => new UriBuilder("a.com/x y") { Scheme = "HTTPS", Port = -1, Query = "a=b", UserName = "me@home" });

Show(() => WebUtility.HtmlDecode("&alpha;&euro;&#x41;&nosuch;") + WebUtility.UrlEncode("é ~") + HttpUtility.UrlEncode("é/"));
Show(() => HttpUtility.JavaScriptStringEncode("\"<\n", true) + HttpUtility.UrlDecode("%u0041+%c3%a9"));
var query = HttpUtility.ParseQueryString("?a=1&b=x+y&A=2&c");
query["n"] = "p&q";
Show(() => $"{query} {query["a"]} {query["b"]}");

static void Show(Func<object?> result)
{
    try { Console.WriteLine(result()); }
    catch (Exception failure) { Console.WriteLine($"{failure.GetType().Name}: {failure.Message}"); }
}
