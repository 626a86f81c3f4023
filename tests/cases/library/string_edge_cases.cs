using System.Text;

void Try(Func<object> action)
{
    try { object result = action(); Console.WriteLine(result is string[] parts ? "[" + string.Join("|", parts) + "] " + parts.Length : result); }
    catch (Exception e) { Console.WriteLine(e.GetType().Name + ": " + e.Message); }
}

foreach (string text in new[] { "", ",", "a, b,,c ,", " , ,x, y" })
    foreach (int count in new[] { 0, 1, 2, 3, 99 })
        for (int options = 0; options < 4; options++)
            Try(() => text.Split(',', count, (StringSplitOptions)options));
Try(() => "a--b-c".Split(["--", "-"], StringSplitOptions.None));
Try(() => "a b\tc".Split());
Try(() => "a b".Split(""));
Try(() => "abc".Substring(4));
Try(() => "abc".Substring(-1));
Try(() => "abc".Substring(1, 3));
Try(() => "abc".Substring(1, -1));
Try(() => "abc".Remove(4));
Try(() => "abc".Remove(1, 3));
Try(() => "abc".Insert(4, "x"));
Try(() => "abc".IndexOf('c', 4));
Try(() => "abc".IndexOf("c", 1, 3));
Try(() => "abcabc".LastIndexOf("bc", 4) + " " + "abc".LastIndexOf("") + " " + "abc".IndexOf("", 3) + " " + "abc".LastIndexOf("c", 3));
Try(() => "abc".PadLeft(-1));
Try(() => "abc".Replace("", "x"));
Try(() => "aXbxc".Replace("x", "--", StringComparison.OrdinalIgnoreCase));
Try(() => new string('a', -1));
Try(() => "Straße ÀÉ ıİ".ToUpper() + "ΑΒΓ ÀÉ".ToLower());
Try(() => string.CompareOrdinal("a", "d") + " " + string.Compare("a", "B") + " " + string.Compare("ab", "AB", true) + " " + string.Compare("ab", "ABCD", StringComparison.OrdinalIgnoreCase));
foreach (string format in new[] { "{0,5}|{0,-5}|{{{1:F1}}}", "{2}", "{", "}", "a}b", "{0", "{a}", "{0,}", "{0:{}", "{0 }", "{0x}" })
    Try(() => string.Format(format, "x", 1.25));

var builder = new StringBuilder("hello").Append(' ').Append(1.5).Insert(0, "> ").Replace("l", "LL").Remove(0, 1).AppendFormat("{0:D3}", 7).AppendJoin(',', 1, 2);
Try(() => builder.Append($"{42,6:X}|") + " " + builder.Length);
Try(() => builder[99]);
Try(() => builder.Remove(5, 99));
Try(() => builder.Insert(99, 'x'));
Try(() => builder.ToString(5, 99));
Try(() => Convert.ToBase64String(Encoding.UTF8.GetBytes("héllo €")) + Encoding.UTF8.GetString(Convert.FromBase64String("aMOpbGxv")) + Convert.ToHexString(Encoding.Unicode.GetBytes("é")));
Try(() => Convert.ToString(-5, 2) + " " + Convert.ToInt32("ffffffff", 16) + " " + Convert.ToInt32(2.5) + " " + Convert.ToByte("101", 2) + " " + Convert.ChangeType("1.5", typeof(double)));
Try(() => Convert.ToByte(256));
Try(() => Convert.ToInt32("12", 2));
Try(() => Convert.ToInt32("", 2));
Try(() => Convert.ToChar(1.5));
Try(() => bool.Parse("yes"));
Try(() => char.GetNumericValue('½') + " " + char.GetUnicodeCategory('€') + " " + char.IsLetter('é') + " " + char.IsPunctuation('_'));
