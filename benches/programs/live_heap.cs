// Stresses the collector: a large graph stays alive while its nodes are replaced and relinked at random.
using System;

class Node
{
    public Node Peer;
    public int[] Samples;
    public string Label;
}

static class Program
{
    static void Main(string[] args)
    {
        var nodes = new Node[300000];
        for (int i = 0; i < nodes.Length; i++)
            nodes[i] = new Node { Samples = new int[4], Label = "first" };
        uint state = 1;
        long total = 0;
        for (int step = int.Parse(args[0]); step > 0; step--)
        {
            state = state * 1664525 + 1013904223;
            int index = (int)(state >> 8) % nodes.Length;
            Node old = nodes[index];
            total += old.Samples.Length + old.Label.Length;
            old.Peer = null;
            var samples = new int[1 + step % 12];
            string label = step % 4 == 0 ? step.ToString() : old.Label;
            nodes[index] = new Node { Peer = nodes[(index + 1) % nodes.Length], Samples = samples, Label = label };
        }
        Console.WriteLine(total);
    }
}
