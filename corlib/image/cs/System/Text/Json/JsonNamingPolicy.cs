namespace System.Text.Json;

[HomeAssembly("System.Text.Json")]
public abstract class JsonNamingPolicy
{
    protected JsonNamingPolicy() { }

    public static JsonNamingPolicy CamelCase { get; } = new Camel();
    public static JsonNamingPolicy SnakeCaseLower { get; } = new Separated('_', false);
    public static JsonNamingPolicy SnakeCaseUpper { get; } = new Separated('_', true);
    public static JsonNamingPolicy KebabCaseLower { get; } = new Separated('-', false);
    public static JsonNamingPolicy KebabCaseUpper { get; } = new Separated('-', true);

    public abstract string ConvertName(string name);

    /// <summary>
    /// Lowers the leading capitals, but not one that starts the next word: <c>URLValue</c> is <c>urlValue</c>.
    /// </summary>
    private sealed class Camel : JsonNamingPolicy
    {
        public override string ConvertName(string name)
        {
            if (name == null) return null;
            int capitals = 0;
            while (capitals < name.Length && char.IsUpper(name[capitals])) capitals++;
            if (capitals > 1 && capitals < name.Length && name[capitals] != ' ') capitals--;
            return name[..capitals].ToLowerInvariant() + name[capitals..];
        }
    }

    private sealed class Separated(char separator, bool isUpper) : JsonNamingPolicy
    {
        public override string ConvertName(string name)
        {
            string words = (name ?? throw new ArgumentNullException("name")).Trim(' ');
            var result = new StringBuilder();
            for (int i = 0; i < words.Length; i++)
            {
                if (words[i] == ' ') continue;
                if (i > 0 && StartsWord(words, i)) result.Append(separator);
                result.Append(isUpper ? char.ToUpperInvariant(words[i]) : char.ToLowerInvariant(words[i]));
            }
            return result.ToString();
        }

        private static bool StartsWord(string name, int at)
        {
            char before = name[at - 1];
            if (before == ' ') return char.IsLetterOrDigit(name[at]);
            bool endsAcronym = char.IsUpper(before) && at + 1 < name.Length && char.IsLower(name[at + 1]);
            return char.IsUpper(name[at]) && (char.IsLower(before) || char.IsDigit(before) || endsAcronym);
        }
    }
}
