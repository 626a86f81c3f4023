// Stresses recursion and branches on small arrays: counts the ways to place queens, by backtracking and with bit masks.
using System;

class Board
{
    readonly int size;
    readonly bool[] columns, rising, falling;

    public Board(int size)
    {
        this.size = size;
        columns = new bool[size];
        rising = new bool[2 * size];
        falling = new bool[2 * size];
    }

    public int Solutions(int row)
    {
        if (row == size)
            return 1;
        int count = 0;
        for (int column = 0; column < size; column++)
        {
            if (columns[column] || rising[row + column] || falling[row - column + size])
                continue;
            columns[column] = rising[row + column] = falling[row - column + size] = true;
            count += Solutions(row + 1);
            columns[column] = rising[row + column] = falling[row - column + size] = false;
        }
        return count;
    }
}

static class Program
{
    static int WithMasks(int all, int columns, int rising, int falling)
    {
        if (columns == all)
            return 1;
        int count = 0;
        for (int free = all & ~(columns | rising | falling); free != 0; free &= free - 1)
        {
            int bit = free & -free;
            count += WithMasks(all, columns | bit, (rising | bit) << 1, (falling | bit) >> 1);
        }
        return count;
    }

    static void Main(string[] args)
    {
        long total = 0;
        for (int round = int.Parse(args[0]); round > 0; round--)
            total += new Board(10).Solutions(0) + WithMasks((1 << 11) - 1, 0, 0, 0);
        Console.WriteLine(total);
    }
}
