// The arguments of an attribute may be spelled out between braces, in place of their bytes.

.assembly extern mscorlib { .publickeytoken = (B7 7A 5C 56 19 34 E0 89) .ver 4:0:0:0 }
.assembly attribute_arguments {}

.class public sealed Color extends [mscorlib]System.Enum
{
  .field public specialname rtspecialname int16 value__
  .field public static literal valuetype Color Green = int16(2)
}

.class public Note extends [mscorlib]System.Attribute
{
  .field public valuetype Color Tint
  .field public object Extra
  .method public specialname rtspecialname instance void .ctor(string, float64, int32[], class [mscorlib]System.Type, string)
  {
    ldarg.0 call instance void [mscorlib]System.Attribute::.ctor()
    ldarg.1 call void [mscorlib]System.Console::WriteLine(string)
    ldarg.2 call void [mscorlib]System.Console::WriteLine(float64)
    ldarg.3 ldc.i4.1 ldelem.i4 call void [mscorlib]System.Console::WriteLine(int32)
    ldarg.s 4 call void [mscorlib]System.Console::WriteLine(object)
    ldarg.s 5 ldnull ceq call void [mscorlib]System.Console::WriteLine(bool)
    ret
  }
  .class nested public Inner {}
}

.class public Marked
{
  .custom instance void Note::.ctor(string, float64, int32[], class [mscorlib]System.Type, string) = {
    string('it\'s text') float64(2.5) int32[3](1 -20 3) type(Note/Inner) string(nullref)
    field enum Color Tint = int16(2)
    field object Extra = object(char(0x41))
  }
}

.method static void Main()
{
  .entrypoint
  ldtoken Marked
  call class [mscorlib]System.Type [mscorlib]System.Type::GetTypeFromHandle(valuetype [mscorlib]System.RuntimeTypeHandle)
  ldc.i4.0
  callvirt instance object[] [mscorlib]System.Reflection.MemberInfo::GetCustomAttributes(bool)
  ldc.i4.0 ldelem.ref castclass Note
  dup ldfld valuetype Color Note::Tint box Color call void [mscorlib]System.Console::WriteLine(object)
  ldfld object Note::Extra call void [mscorlib]System.Console::WriteLine(object)
  ret
}
