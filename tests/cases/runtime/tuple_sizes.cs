// A struct with automatic layout, as a tuple is, is rounded up to a power of two or to whole words.

using System.Runtime.CompilerServices;

Console.WriteLine(string.Join(" ", Unsafe.SizeOf<(byte, byte, byte)>(), Unsafe.SizeOf<(byte, short, byte, byte)>(),
    Unsafe.SizeOf<(int, int, int)>(), Unsafe.SizeOf<(int, int)?>(), Unsafe.SizeOf<(byte, (byte, byte))>()));
