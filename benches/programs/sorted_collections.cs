// Stresses balanced trees: the library's sorted collections, and an AVL tree of the program's own.
using System;
using System.Collections.Generic;

class AvlTree<TKey> where TKey : IComparable<TKey>
{
    class Node
    {
        public TKey Key;
        public Node Left, Right;
        public int Height = 1;
    }

    Node root;

    public int Height => HeightOf(root);

    public void Add(TKey key) => root = Insert(root, key);

    static int HeightOf(Node node) => node?.Height ?? 0;

    static int Lean(Node node) => HeightOf(node.Left) - HeightOf(node.Right);

    static Node Measured(Node node)
    {
        node.Height = 1 + Math.Max(HeightOf(node.Left), HeightOf(node.Right));
        return node;
    }

    static Node RotateRight(Node node)
    {
        Node top = node.Left;
        node.Left = top.Right;
        top.Right = Measured(node);
        return Measured(top);
    }

    static Node RotateLeft(Node node)
    {
        Node top = node.Right;
        node.Right = top.Left;
        top.Left = Measured(node);
        return Measured(top);
    }

    static Node Insert(Node node, TKey key)
    {
        if (node == null)
            return new Node { Key = key };
        int order = key.CompareTo(node.Key);
        if (order < 0)
            node.Left = Insert(node.Left, key);
        else if (order > 0)
            node.Right = Insert(node.Right, key);
        if (Lean(node) > 1)
        {
            node.Left = Lean(node.Left) < 0 ? RotateLeft(node.Left) : node.Left;
            return RotateRight(node);
        }
        if (Lean(node) < -1)
        {
            node.Right = Lean(node.Right) > 0 ? RotateRight(node.Right) : node.Right;
            return RotateLeft(node);
        }
        return Measured(node);
    }
}

static class Program
{
    static void Main(string[] args)
    {
        var random = new Random(3);
        var stock = new SortedDictionary<int, long>();
        var agenda = new SortedSet<(int Time, int Id)>();
        var tree = new AvlTree<int>();
        long total = 0;
        for (int step = int.Parse(args[0]); step > 0; step--)
        {
            int key = random.Next(20000);
            stock[key] = stock.TryGetValue(key, out long held) ? held + step : step;
            stock.Remove(random.Next(20000));
            agenda.Add((random.Next(1000000), step));
            if (agenda.Count > 5000)
            {
                total += agenda.Min.Time;
                agenda.Remove(agenda.Min);
            }
            tree.Add(random.Next(50000));
        }
        foreach (KeyValuePair<int, long> entry in stock)
            total += entry.Key ^ entry.Value;
        Console.WriteLine($"{total} {stock.Count} {tree.Height}");
    }
}
