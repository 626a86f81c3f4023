// Tail calls through delegates to static methods run in constant space, whatever stubs the runtime puts in between.
.assembly extern mscorlib {}
.assembly Program {}

.class Program extends [mscorlib]System.Object
{
  .field static class [mscorlib]System.Func`3<int32, int64, int64> next

  .method static int64 Sum(int32 n, int64 total)
  {
    ldarg.0
    brtrue MORE
    ldarg.1
    ret
  MORE:
    ldsfld class [mscorlib]System.Func`3<int32, int64, int64> Program::next
    ldarg.0
    ldc.i4.1
    sub
    ldarg.1
    ldarg.0
    conv.i8
    add
    tail. callvirt instance !2 class [mscorlib]System.Func`3<int32, int64, int64>::Invoke(!0, !1)
    ret
  }

  .method static void Main()
  {
    .entrypoint
    ldnull
    ldftn int64 Program::Sum(int32, int64)
    newobj instance void class [mscorlib]System.Func`3<int32, int64, int64>::.ctor(object, native int)
    stsfld class [mscorlib]System.Func`3<int32, int64, int64> Program::next
    ldc.i4 2000000
    ldc.i8 0
    call int64 Program::Sum(int32, int64)
    call void [mscorlib]System.Console::WriteLine(int64)
    ret
  }
}
