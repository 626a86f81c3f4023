// Stresses a switch in a hot loop, and fields that change on every turn: a stack machine runs a small program.
using System;

enum Op : byte { Push, Load, Store, Add, Multiply, Remainder, Xor, Less, JumpIf, Call, Return, Duplicate, Halt }

class Machine
{
    readonly long[] stack = new long[64], variables = new long[4];
    readonly int[] returns = new int[16];
    int top, depth, next;

    void Push(long value) => stack[top++] = value;

    long Pop() => stack[--top];

    public long Run(int[] code)
    {
        while (true)
        {
            switch ((Op)code[next++])
            {
                case Op.Push: Push(code[next++]); break;
                case Op.Load: Push(variables[code[next++]]); break;
                case Op.Store: variables[code[next++]] = Pop(); break;
                case Op.Add: Push(Pop() + Pop()); break;
                case Op.Multiply: Push(Pop() * Pop()); break;
                case Op.Xor: Push(Pop() ^ Pop()); break;
                case Op.Less: Push(Pop() > Pop() ? 1 : 0); break;
                case Op.Duplicate: Push(stack[top - 1]); break;
                case Op.JumpIf: next = Pop() != 0 ? code[next] : next + 1; break;
                case Op.Return: next = returns[--depth]; break;
                case Op.Halt: return variables[1];
                case Op.Remainder:
                    long divisor = Pop();
                    Push(Pop() % divisor);
                    break;
                case Op.Call:
                    returns[depth++] = next + 1;
                    next = code[next];
                    break;
                default: throw new InvalidOperationException("Unknown instruction at " + next);
            }
        }
    }
}

static class Program
{
    static void Main(string[] args)
    {
        const int Mix = 23;
        int[] code =
        {
            // do { v1 = Mix(v1 ^ v0); } while (++v0 < n);
            (int)Op.Load, 1, (int)Op.Load, 0, (int)Op.Xor, (int)Op.Call, Mix, (int)Op.Store, 1,
            (int)Op.Load, 0, (int)Op.Push, 1, (int)Op.Add, (int)Op.Duplicate, (int)Op.Store, 0,
            (int)Op.Push, int.Parse(args[0]), (int)Op.Less, (int)Op.JumpIf, 0, (int)Op.Halt,
            // Mix(x) = x * 31 % 1000003
            (int)Op.Push, 31, (int)Op.Multiply, (int)Op.Push, 1000003, (int)Op.Remainder, (int)Op.Return,
        };
        Console.WriteLine(new Machine().Run(code));
    }
}
