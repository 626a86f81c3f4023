using System.IO;

namespace System.CodeDom.Compiler;

/// <summary>Indents each line. Only <c>WriteLine</c> ends a line: a newline in the text does not.</summary>
public class IndentedTextWriter : TextWriter
{
    public const string DefaultTabString = "    ";

    private readonly string _tab;
    private bool _needsTabs = true;

    public IndentedTextWriter(TextWriter writer) : this(writer, DefaultTabString) { }

    public IndentedTextWriter(TextWriter writer, string tabString) : base(CultureInfo.InvariantCulture) =>
        (InnerWriter, _tab) = (writer ?? throw new ArgumentNullException("writer"), tabString);

    public TextWriter InnerWriter { get; }
    public int Indent { get; set => field = Math.Max(value, 0); }
    public override Encoding Encoding => InnerWriter.Encoding;
    public override IFormatProvider FormatProvider => InnerWriter.FormatProvider;
    public override string NewLine { get => InnerWriter.NewLine; set => InnerWriter.NewLine = value; }

    public override void Close() => InnerWriter.Close();
    public override void Flush() => InnerWriter.Flush();
    public void WriteLineNoTabs(string s) => InnerWriter.WriteLine(s);
    public Threading.Tasks.Task WriteLineNoTabsAsync(string s) => InnerWriter.WriteLineAsync(s);

    protected virtual void OutputTabs()
    {
        for (int i = 0; _needsTabs && i < Indent; i++) InnerWriter.Write(_tab);
        _needsTabs = false;
    }

    private TextWriter Indented(bool endsLine)
    {
        OutputTabs();
        _needsTabs = endsLine;
        return InnerWriter;
    }

    public override void Write(char value) => Indented(false).Write(value);
    public override void Write(string s) => Indented(false).Write(s);
    public override void Write(char[] buffer, int index, int count) => Indented(false).Write(buffer, index, count);
    public override void WriteLine() => Indented(true).WriteLine();
    public override void WriteLine(string s) => Indented(true).WriteLine(s);
}
