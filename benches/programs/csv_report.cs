// Stresses text: formats records as lines, splits and parses them again, and searches and replaces in the result.
using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Text;

static class Program
{
    static readonly string[] Cities = { "Lisbon", "Oslo", "Nairobi", "Lima", "Hanoi", "Perth", "Quebec City" };

    static string Write(Random random, int lines)
    {
        var text = new StringBuilder();
        for (int id = 0; id < lines; id++)
        {
            string city = Cities[random.Next(Cities.Length)];
            text.AppendLine($"{id:D5}, {city} ,{random.Next(1000)},{random.Next(100000) / 100.0:F2},item-{id % 97:X}");
        }
        return text.ToString();
    }

    static string Summarise(string csv)
    {
        var totals = new SortedDictionary<string, double>(StringComparer.Ordinal);
        var reader = new StringReader(csv);
        for (string line = reader.ReadLine(); line != null; line = reader.ReadLine())
        {
            string[] fields = line.Split(',');
            string city = fields[1].Trim().ToUpperInvariant().Replace(" ", "_");
            if (!fields[4].StartsWith("item-", StringComparison.Ordinal) || fields[4].Contains("FF"))
                continue;
            totals.TryGetValue(city, out double total);
            totals[city] = total + int.Parse(fields[2]) * double.Parse(fields[3], CultureInfo.InvariantCulture);
        }
        var rows = new List<string>();
        foreach (KeyValuePair<string, double> entry in totals)
            rows.Add(string.Format("{0,-12}{1,16:N0}", entry.Key, entry.Value));
        return string.Join("\n", rows);
    }

    static void Main(string[] args)
    {
        var random = new Random(7);
        string report = "";
        long found = 0;
        for (int round = int.Parse(args[0]); round > 0; round--)
        {
            string csv = Write(random, 5000);
            report = Summarise(csv);
            for (int at = 0; (at = csv.IndexOf("Oslo", at, StringComparison.Ordinal)) >= 0; at++)
                found++;
            found += csv.Replace("item-", "#").Length;
        }
        Console.WriteLine(report);
        Console.WriteLine(found);
    }
}
