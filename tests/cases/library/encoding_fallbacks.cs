// Fallbacks, code pages, converting piece by piece, and an encoding of the program's own.
using System.Text;

var strict = Encoding.GetEncoding("us-ascii", EncoderFallback.ExceptionFallback, DecoderFallback.ExceptionFallback);
var marking = Encoding.GetEncoding("ascii", new EncoderReplacementFallback("[x]"), new DecoderReplacementFallback(""));
Show(() => strict.GetBytes("a😀"));
Show(() => strict.GetString([65, 200]));
Show(() => marking.GetString(marking.GetBytes("aé😀")) + marking.GetString([65, 200]) + marking.GetMaxByteCount(2));
Show(() => Encoding.UTF8.EncoderFallback = EncoderFallback.ExceptionFallback);
Show(() => Encoding.UTF8.GetBytes("abc", new byte[2]));
Show(() => Convert.ToHexString(Encoding.Latin1.GetBytes("éā中")));

Show(() => Encoding.GetEncoding(1252));
Encoding.RegisterProvider(CodePagesEncodingProvider.Instance);
foreach (string name in new[] { "windows-1252", "IBM437", "koi8-r" })
    Show(() => Encoding.GetEncoding(name) is var e ? Convert.ToHexString(e.GetBytes("éā€Ж")) + e.GetString([128, 200]) : null);

Decoder decoder = Encoding.UTF8.GetDecoder();
var chars = new char[2];
foreach (byte[] piece in new byte[][] { [.. "aé€x"u8], [0xE2, 0x82], [0xAC] })
{
    decoder.Convert(piece, chars, false, out int read, out int written, out bool completed);
    Console.WriteLine($"{read} {new string(chars, 0, written)} {completed}");
}

var stream = new MemoryStream();
using (var writer = new StreamWriter(stream, new Shifted())) writer.Write("HAL");
Show(() => Encoding.ASCII.GetString(stream.ToArray()) + new Shifted().GetString(stream.ToArray()));

// Contains is ordinal, though IndexOf and a Replace that is given a culture are not.
Show(() => $"{"e\u0301".Contains("é")} {"e\u0301".IndexOf("é")} {"e\u0301!".Replace("É", "x", true, null)}");

static void Show(Func<object?> result)
{
    try { Console.WriteLine(result()); }
    catch (Exception failure) { Console.WriteLine($"{failure.GetType().Name}: {failure.Message}"); }
}

class Shifted : Encoding
{
    public override int GetMaxByteCount(int charCount) => charCount;
    public override int GetMaxCharCount(int byteCount) => byteCount;
    public override int GetByteCount(char[] chars, int index, int count) => count;
    public override int GetCharCount(byte[] bytes, int index, int count) => count;

    public override int GetBytes(char[] chars, int charIndex, int charCount, byte[] bytes, int byteIndex)
    {
        for (int i = 0; i < charCount; i++) bytes[byteIndex + i] = (byte)(chars[charIndex + i] + 1);
        return charCount;
    }

    public override int GetChars(byte[] bytes, int byteIndex, int byteCount, char[] chars, int charIndex)
    {
        for (int i = 0; i < byteCount; i++) chars[charIndex + i] = (char)(bytes[byteIndex + i] - 1);
        return byteCount;
    }
}
