using System.Buffers.Binary;
using System.Diagnostics;
using System.Globalization;
using System.Net;
using System.Numerics;
using System.Text;

void Try(Func<object> action)
{
    try { Console.WriteLine(action()); }
    catch (Exception e) { Console.WriteLine(e.GetType().Name + ": " + e.Message); }
}

var guid = Guid.Parse("{0F8FAD5B-d9cb-469f-a165-70867728950e}");
Try(() => $"{guid} {guid:N} {guid:P} {guid:X} {Convert.ToHexString(guid.ToByteArray())} {guid.Version} {Guid.NewGuid().Version} {guid.CompareTo(Guid.Empty)} {guid.GetHashCode()}");
Try(() => $"{(Half)0.1} {(Half)65504} {(Half)65520} {(Half)1e-7} {Half.Epsilon} {(Half)1 / (Half)3} {(float)(Half)2049} {Half.MinValue:F1}");
Try(() => $"{Int128.MaxValue / 7} {Int128.MinValue >> 100} {(UInt128)ulong.MaxValue * ulong.MaxValue:X} {(Int128)(-7) % 3} {(double)Int128.MinValue} {(Int128)1e30} {Int128.Log2(1 << 20)}");
Try(() => checked(Int128.MaxValue + 1));
Try(() => checked((int)(Int128)long.MaxValue));
Try(() => $"{byte.CreateSaturating(300)} {byte.CreateTruncating(300)} {sbyte.CreateSaturating(-1e9)} {uint.CreateSaturating(-5L)} {long.CreateSaturating(UInt128.MaxValue)} {decimal.CreateChecked(1.5f)}");
Try(() => byte.CreateChecked(256));
Try(() => $"{byte.RotateLeft(0x81, 1)} {short.LeadingZeroCount(1)} {int.PopCount(-1)} {BitOperations.RoundUpToPowerOf2(17u)} {BinaryPrimitives.ReadInt32BigEndian([1, 2, 3, 4]):X}");
Try(() => $"{Math.Round(2.675, 2)} {Math.Round(-0.5, MidpointRounding.AwayFromZero)} {Math.Max(0.0, -0.0)} {Math.IEEERemainder(7, 2)} {Math.ILogB(1000)} {double.SinPi(1)} {Math.Log(8, 2)}");
foreach (Rune rune in "aé😀".EnumerateRunes()) Console.Write($"{rune.Value:X}/{rune.Utf8SequenceLength}/{Rune.GetUnicodeCategory(rune)}/{Rune.ToUpperInvariant(rune)} ");
Console.WriteLine("e\u0301".Normalize().Length);

var uri = new Uri("HTTPS://user@Example.com:8080/a/./b/../c d.txt?q=1 2#top");
Try(() => $"{uri} {uri.AbsoluteUri} {uri.Host} {uri.Port} {uri.PathAndQuery} {uri.LocalPath} {string.Join("|", uri.Segments)} {new Uri(uri, "../x?y")}");
Try(() => new Uri("no scheme"));
Try(() => $"{Uri.EscapeDataString("a b&é")} {WebUtility.UrlEncode("a b~é")} {WebUtility.HtmlEncode("<é & '€'>")} {WebUtility.HtmlDecode("&lt;&eacute;&#x41;&bogus;")}");

Try(() => $"{ISOWeek.GetWeekOfYear(new DateTime(2021, 1, 3))} {new GregorianCalendar().GetWeekOfYear(new DateTime(2021, 1, 3), CalendarWeekRule.FirstDay, DayOfWeek.Sunday)}");
Try(() => string.Format(null, CompositeFormat.Parse("{1}-{0}"), 1, "b") + " " + new Version(1, 2, 3) + " " + int.Parse("42"u8));
Console.WriteLine(new StackFrame(0).GetMethod().Name);
var words = new Dictionary<string, int> { ["one"] = 1 }.GetAlternateLookup<ReadOnlySpan<char>>();
Console.WriteLine(words["a one".AsSpan(2)]);
foreach (Range part in "a,b,,c".AsSpan().Split(',')) Console.Write(part + " ");
