// Base64, UTF-8 values, search sets and sequences of segments.
using System.Buffers;
using System.Buffers.Text;
using System.Text;
using System.Text.Unicode;

var room = new byte[64];
foreach (string text in new[] { "", "QQ==", "QR==", "QUI=", "QU JD\nRA==", "QUJDR", "QQ", "Q===", "QQ==QUJD", "-_8", "+/8=" })
{
    byte[] utf8 = Encoding.ASCII.GetBytes(text);
    Show(() => $"{Base64.DecodeFromUtf8(utf8, room, out int read, out int written)} {read} {written} {Base64.IsValid(text)}");
    Show(() => Convert.ToHexString(Convert.FromBase64String(text)));
    Show(() => Convert.ToHexString(Base64Url.DecodeFromChars(text)));
}
Show(() => $"{Base64.EncodeToUtf8("abcde"u8, room, out int read, out int written, false)} {read} {written}");
Show(() => $"{Base64.EncodeToUtf8("abcdefg"u8, room.AsSpan(0, 9), out int read, out int written)} {read} {written}");
Show(() => Base64Url.EncodeToString([0xFB, 0xFF]) + Convert.ToBase64String(room, Base64FormattingOptions.InsertLineBreaks).Length);
foreach (string text in new[] { "0aFF", "0aF", "0aFx", "0axF" })
    Show(() => $"{Convert.FromHexString(text, room, out int read, out int written)} {read} {written}");
foreach (string text in new[] { "fffg", "100", "1ffffffff" }) Show(() => Convert.ToByte(text, 16));

foreach (string text in new[] { "12 3", "-128x", "+7", "-", "1,234.00x", "1.5e3;", "1e", ".5", "ff", "2147483648", "-Infinity!", "TRUEx" })
{
    byte[] utf8 = Encoding.ASCII.GetBytes(text);
    Show(() => $"{text}: {Utf8Parser.TryParse(utf8, out int whole, out int used)} {whole} {used}, "
        + $"{Utf8Parser.TryParse(utf8, out whole, out used, 'N')} {whole} {used}, "
        + $"{Utf8Parser.TryParse(utf8, out byte small, out used, 'X')} {small} {used}, "
        + $"{Utf8Parser.TryParse(utf8, out double real, out used)} {real} {used}, "
        + $"{Utf8Parser.TryParse(utf8, out bool truth, out used)} {truth} {used}");
}
Show(() => $"{Utf8Parser.TryParse("2024-03-05T01:02:03.0000000Z,"u8, out DateTime date, out int used, 'O')} {date:o} {used}");
Show(() => $"{Utf8Parser.TryParse("1.02:03:04 "u8, out TimeSpan span, out int used)} {span} {used}");
Show(() => Utf8Formatter.TryFormat(1234.5, room, out int length, new StandardFormat('F', 2)) + Text(length));
Show(() => Utf8Formatter.TryFormat(DateTimeOffset.UnixEpoch, room, out int length) + Text(length));
Show(() => Utf8Formatter.TryFormat(DateTime.UnixEpoch, room, out int length, 'l') + Text(length));
Show(() => Utf8.TryWrite(room, $"{"é"u8}{255,4:X}|", out int length) + Text(length));
Show(() => $"{Utf8.ToUtf16([0x41, 0xFF, 0xE2, 0x82], new char[8], out int read, out int written, true, false)} {read} {written}");
Show(() => $"{Rune.DecodeLastFromUtf8("a€"u8, out Rune rune, out int used)} {rune} {used} {Utf8.IsValid([0xED, 0xA0, 0x80])}");

var vowels = SearchValues.Create("aeiou€");
var words = SearchValues.Create(["CAT", "dog"], StringComparison.OrdinalIgnoreCase);
Show(() => $"{"rhythm €a".IndexOfAny(vowels)} {"banana".CountAny(vowels)} {"hot Dog cat".IndexOfAny(words)} {words.Contains("cat")}");
var ranges = new Range[3];
Show(() => "a, b;;c; d".AsSpan().SplitAny(ranges, [",", ";"], (StringSplitOptions)3) + string.Join(" ", ranges));

var first = new Segment("ab,c");
var sequence = new ReadOnlySequence<char>(first, 1, first.Add("").Add(@"d\,e,").Add("fgh"), 2);
Show(() => $"{sequence} {sequence.Length} {sequence.Slice(2, 3)} {sequence.GetOffset(sequence.PositionOf('e')!.Value)}");
Show(() => sequence.Slice(4, 100));
var reader = new SequenceReader<char>(sequence);
while (reader.TryReadTo(out ReadOnlySpan<char> field, ',', '\\')) Console.WriteLine($"{field} {reader.Consumed} {reader.CurrentSpan}");
reader.Rewind(2);
Console.WriteLine($"{reader.UnreadSequence} {reader.IsNext("e,f", true)} {reader.AdvancePast('g')} {reader.End}");

Show(() => Guid.Parse("{0x1, 0x2, 0x3, {0x4,0x5,0x6,0x7,0x8,0x9,0xa,0xb}}"));
Show(() => new Dictionary<string, int>(StringComparer.OrdinalIgnoreCase) { ["Key"] = 1 }.GetAlternateLookup<ReadOnlySpan<char>>()["KEY"]);

string Text(int length) => " " + Encoding.UTF8.GetString(room, 0, length);

static void Show(Func<object> result)
{
    try { Console.WriteLine(result()); }
    catch (Exception failure) { Console.WriteLine($"{failure.GetType().Name}: {failure.Message}"); }
}

class Segment : ReadOnlySequenceSegment<char>
{
    public Segment(string text) => Memory = text.AsMemory();
    public Segment Add(string text) => (Segment)(Next = new Segment(text) { RunningIndex = RunningIndex + Memory.Length });
}
