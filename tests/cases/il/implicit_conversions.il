// What IL converts without being asked: at stores, at calls, between operands, and where two paths meet.
.assembly extern mscorlib {}
.assembly Program {}

.class Program extends [mscorlib]System.Object
{
  .method static int8 Narrow(unsigned int8 number) noinlining
  {
    ldarg.0
    ret
  }

  .method static float64 Meet(bool which) noinlining
  {
    ldarg.0
    brtrue DOUBLE
    ldc.r4 0.1
    br DONE
  DOUBLE:
    ldc.r8 0.1
  DONE:
    ret
  }

  .method static void Mix(int32 small, native int wide) noinlining
  {
    ldarg.0
    ldarg.1
    add
    conv.i8
    call void [mscorlib]System.Console::WriteLine(int64)
    ldarg.0
    ldarg.1
    add.ovf.un
    conv.i8
    call void [mscorlib]System.Console::WriteLine(int64)
    ldarg.0
    ldarg.1
    div.un
    conv.i8
    call void [mscorlib]System.Console::WriteLine(int64)
    ldarg.0
    ldarg.1
    clt.un
    call void [mscorlib]System.Console::WriteLine(bool)
    ldarg.0
    ldarg.1
    blt.un LESS
    ldstr "not less"
    br SAY
  LESS:
    ldstr "less"
  SAY:
    call void [mscorlib]System.Console::WriteLine(string)
    ret
  }

  .method static void Main()
  {
    .entrypoint
    .locals init (int16 short)
    ldc.i4 0x18001
    stloc.0
    ldloc.0
    call void [mscorlib]System.Console::WriteLine(int32)
    ldc.i4 0x1F0
    call int8 Program::Narrow(unsigned int8)
    call void [mscorlib]System.Console::WriteLine(int32)
    ldc.i4.0
    call float64 Program::Meet(bool)
    call void [mscorlib]System.Console::WriteLine(float64)
    ldc.i4.1
    call float64 Program::Meet(bool)
    call void [mscorlib]System.Console::WriteLine(float64)
    ldc.i4.m1
    ldc.i8 0x100000000
    conv.i
    call void Program::Mix(int32, native int)
    ret
  }
}
