// A strict encoding names the first thing that it cannot convert.
using System.Text;

var utf8 = new UTF8Encoding(false, throwOnInvalidBytes: true);
Show(() => utf8.GetString([65, 0xE2, 0x82, 65]));
Show(() => utf8.GetString([65, 66, 0xE2, 0x82]));
Show(() => new UnicodeEncoding(false, false, throwOnInvalidBytes: true).GetString([65, 0, 0, 0xDC, 65, 0]));
Show(() => utf8.GetBytes("ab\ud800c").Length);
Show(() => utf8.GetString(utf8.GetBytes("a\U0001F338")).Length);

static void Show(Func<object> convert)
{
    try { Console.WriteLine(convert()); }
    catch (ArgumentException e) { Console.WriteLine($"{e.GetType().Name}: {e.Message}"); }
}
