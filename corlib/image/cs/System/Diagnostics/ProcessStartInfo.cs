using System.Collections.ObjectModel;
using System.Collections.Specialized;

namespace System.Diagnostics;

[HomeAssembly("System.Diagnostics.Process")] public enum ProcessWindowStyle { Normal, Hidden, Minimized, Maximized }

[HomeAssembly("System.Diagnostics.Process")]
public delegate void DataReceivedEventHandler(object sender, DataReceivedEventArgs e);

[HomeAssembly("System.Diagnostics.Process")]
public class DataReceivedEventArgs : EventArgs
{
    internal DataReceivedEventArgs(string data) { Data = data; }

    public string Data { get; }
}

[HomeAssembly("System.Diagnostics.Process")]
public sealed class ProcessStartInfo
{
    public ProcessStartInfo() { }
    public ProcessStartInfo(string fileName) { FileName = fileName; }
    public ProcessStartInfo(string fileName, string arguments) : this(fileName) { Arguments = arguments; }

    public ProcessStartInfo(string fileName, IEnumerable<string> arguments) : this(fileName)
    {
        ArgumentList = [.. arguments];
    }

    public string FileName { get => field ?? ""; set; }
    public string Arguments { get => field ?? ""; set; }
    public string WorkingDirectory { get => field ?? ""; set; }
    public string Verb { get => field ?? ""; set; }
    public Collection<string> ArgumentList { get; } = [];
    public IDictionary<string, string> Environment => field ??= Inherited();
    public bool RedirectStandardInput { get; set; }
    public bool RedirectStandardOutput { get; set; }
    public bool RedirectStandardError { get; set; }
    public Encoding StandardInputEncoding { get; set; }
    public Encoding StandardOutputEncoding { get; set; }
    public Encoding StandardErrorEncoding { get; set; }
    public bool UseShellExecute { get; set; }
    public bool CreateNoWindow { get; set; }
    public bool ErrorDialog { get; set; }
    public StringDictionary EnvironmentVariables => field ??= new Variables(Environment);
    public ProcessWindowStyle WindowStyle { get; set; }

    private static Dictionary<string, string> Inherited()
    {
        var variables = new Dictionary<string, string>();
        foreach (DictionaryEntry entry in System.Environment.GetEnvironmentVariables())
            variables[(string)entry.Key] = (string)entry.Value;
        return variables;
    }

    /// <summary>
    /// The program and its arguments. <see cref="Arguments"/> is split by the rules of Windows, on every system.
    /// </summary>
    internal string[] Words()
    {
        if (Arguments != "" && ArgumentList.Count > 0)
            Throw.InvalidOperation("Only one of Arguments or ArgumentList may be used.");
        List<string> words = [FileName, .. ArgumentList];
        StringBuilder word = null;
        bool isQuoted = false;
        for (ReadOnlySpan<char> rest = Arguments + " "; !rest.IsEmpty; rest = rest.Slice(1))
        {
            if (rest[0] is ' ' or '\t' && (!isQuoted || rest.Length == 1))
            {
                if (word != null) words.Add(word.ToString());
                word = null;
                continue;
            }
            word ??= new StringBuilder();
            // Backslashes mean something only before a quote: two make one, and an odd one escapes the quote.
            int slashes = rest.Length - rest.TrimStart('\\').Length;
            if (rest[slashes] != '"')
            {
                word.Append(rest[0]);
                continue;
            }
            word.Append('\\', slashes / 2);
            bool isDoubled = slashes % 2 == 0 && isQuoted && rest[slashes + 1] == '"';
            if (slashes % 2 == 1 || isDoubled) word.Append('"');
            else isQuoted = !isQuoted;
            rest = rest.Slice(isDoubled ? slashes + 1 : slashes);
        }
        return words.ToArray();
    }

    /// <summary>The same variables, as the older kind of dictionary. Unlike the usual one, it minds case.</summary>
    private sealed class Variables(IDictionary<string, string> all) : StringDictionary
    {
        public override string this[string key]
        {
            get => all.TryGetValue(key, out string value) ? value : null;
            set => all[key] = value;
        }

        public override int Count => all.Count;
        public override ICollection Keys => (ICollection)all.Keys;
        public override ICollection Values => (ICollection)all.Values;

        public override void Add(string key, string value) => all.Add(key, value);
        public override void Remove(string key) => all.Remove(key);
        public override void Clear() => all.Clear();
        public override bool ContainsKey(string key) => all.ContainsKey(key);
        public override bool ContainsValue(string value) => all.Values.Contains(value);
        public override void CopyTo(Array array, int index) => ((ICollection)all).CopyTo(array, index);
        public override IEnumerator GetEnumerator() => ((IDictionary)all).GetEnumerator();
    }
}
