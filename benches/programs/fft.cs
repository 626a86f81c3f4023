// Stresses a small struct with operators, in an array: a fast Fourier transform and its inverse.
using System;

struct Complex
{
    public readonly double Re, Im;

    public Complex(double re, double im)
    {
        Re = re;
        Im = im;
    }

    public static Complex operator +(Complex a, Complex b) => new Complex(a.Re + b.Re, a.Im + b.Im);
    public static Complex operator -(Complex a, Complex b) => new Complex(a.Re - b.Re, a.Im - b.Im);
    public static Complex operator /(Complex a, double divisor) => new Complex(a.Re / divisor, a.Im / divisor);

    public static Complex operator *(Complex a, Complex b) =>
        new Complex(a.Re * b.Re - a.Im * b.Im, a.Re * b.Im + a.Im * b.Re);
}

static class Program
{
    static void ReverseBits(Complex[] data)
    {
        for (int i = 1, j = 0; i < data.Length; i++)
        {
            int bit = data.Length >> 1;
            for (; (j & bit) != 0; bit >>= 1)
                j ^= bit;
            j ^= bit;
            if (i < j)
            {
                Complex held = data[i];
                data[i] = data[j];
                data[j] = held;
            }
        }
    }

    static void Transform(Complex[] data, int direction)
    {
        ReverseBits(data);
        for (int length = 2; length <= data.Length; length <<= 1)
        {
            double angle = direction * 2 * Math.PI / length;
            var step = new Complex(Math.Cos(angle), Math.Sin(angle));
            for (int start = 0; start < data.Length; start += length)
            {
                var twiddle = new Complex(1, 0);
                for (int k = 0; k < length / 2; k++)
                {
                    Complex even = data[start + k], odd = data[start + k + length / 2] * twiddle;
                    data[start + k] = even + odd;
                    data[start + k + length / 2] = even - odd;
                    twiddle *= step;
                }
            }
        }
    }

    static void Main(string[] args)
    {
        var data = new Complex[1 << 14];
        for (int i = 0; i < data.Length; i++)
            data[i] = new Complex(i % 17, i % 5);
        for (int round = int.Parse(args[0]); round > 0; round--)
        {
            Transform(data, -1);
            Transform(data, 1);
            for (int i = 0; i < data.Length; i++)
                data[i] /= data.Length;
        }
        Console.WriteLine(Math.Round(data[100].Re + data[333].Im));
    }
}
