// Stresses short counted loops and remainders: Conway's game on a grid whose edges wrap round.
using System;

class World
{
    readonly int width, height;
    bool[,] cells, next;

    public World(int width, int height)
    {
        this.width = width;
        this.height = height;
        cells = new bool[height, width];
        next = new bool[height, width];
        var random = new Random(42);
        for (int y = 0; y < height; y++)
        {
            for (int x = 0; x < width; x++)
                cells[y, x] = random.Next(3) == 0;
        }
    }

    int Neighbours(int x, int y)
    {
        int count = 0;
        for (int dy = -1; dy <= 1; dy++)
        {
            for (int dx = -1; dx <= 1; dx++)
            {
                if ((dx != 0 || dy != 0) && cells[(y + dy + height) % height, (x + dx + width) % width])
                    count++;
            }
        }
        return count;
    }

    public int Step()
    {
        int alive = 0;
        for (int y = 0; y < height; y++)
        {
            for (int x = 0; x < width; x++)
            {
                int neighbours = Neighbours(x, y);
                next[y, x] = neighbours == 3 || (neighbours == 2 && cells[y, x]);
                if (next[y, x])
                    alive++;
            }
        }
        bool[,] previous = cells;
        cells = next;
        next = previous;
        return alive;
    }
}

static class Program
{
    static void Main(string[] args)
    {
        var world = new World(128, 96);
        long total = 0;
        for (int generation = int.Parse(args[0]); generation > 0; generation--)
            total += world.Step();
        Console.WriteLine(total);
    }
}
