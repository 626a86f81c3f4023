// Stresses a recursive-descent parser and printer over boxed values, dictionaries and lists.
using System;
using System.Collections.Generic;
using System.Text;

class Parser
{
    readonly string text;
    int position;

    public Parser(string text)
    {
        this.text = text;
    }

    public object Value()
    {
        while (char.IsWhiteSpace(text[position]))
            position++;
        switch (text[position])
        {
            case '{': return Members();
            case '[': return Items();
            case '"': return Quoted();
            case 't': position += 4; return true;
            case 'f': position += 5; return false;
            case 'n': position += 4; return null;
            default: return Number();
        }
    }

    bool Skip(char expected)
    {
        if (text[position] != expected)
            return false;
        position++;
        return true;
    }

    Dictionary<string, object> Members()
    {
        var members = new Dictionary<string, object>();
        for (position++; !Skip('}'); Skip(','))
        {
            string name = (string)Value();
            Skip(':');
            members[name] = Value();
        }
        return members;
    }

    List<object> Items()
    {
        var items = new List<object>();
        for (position++; !Skip(']'); Skip(','))
            items.Add(Value());
        return items;
    }

    string Quoted()
    {
        var letters = new StringBuilder();
        for (position++; !Skip('"'); position++)
            letters.Append(text[position]);
        return letters.ToString();
    }

    long Number()
    {
        int start = position;
        while (char.IsDigit(text[position]))
            position++;
        return long.Parse(text.Substring(start, position - start));
    }
}

static class Program
{
    static void Print(object value, StringBuilder output)
    {
        if (value is Dictionary<string, object> members)
        {
            output.Append('{');
            foreach (KeyValuePair<string, object> member in members)
            {
                Print(member.Value, output.Append('"').Append(member.Key).Append("\": "));
                output.Append(',');
            }
            output.Append('}');
        }
        else if (value is List<object> items)
        {
            output.Append('[');
            foreach (object item in items)
            {
                Print(item, output);
                output.Append(',');
            }
            output.Append(']');
        }
        else if (value is string word)
            output.Append('"').Append(word).Append('"');
        else if (value is bool flag)
            output.Append(flag ? "true" : "false");
        else
            output.Append(value ?? "null");
    }

    static object Sample(Random random, int depth)
    {
        if (depth == 0)
            return new object[] { (long)random.Next(), "word" + random.Next(100), true, null }[random.Next(4)];
        var items = new List<object>();
        var members = new Dictionary<string, object> { ["items"] = items };
        for (int i = 0; i < 3; i++)
        {
            items.Add(Sample(random, depth - 1));
            members["field" + i] = Sample(random, depth - 1);
        }
        return members;
    }

    static void Main(string[] args)
    {
        object document = Sample(new Random(9), 5);
        long total = 0;
        for (int round = int.Parse(args[0]); round > 0; round--)
        {
            var output = new StringBuilder();
            Print(document, output);
            document = new Parser(output.ToString()).Value();
            total += output.Length;
        }
        Console.WriteLine(total);
    }
}
