// A member is known by its whole signature: modifiers, the types of function pointers, and the type of a field.

.assembly extern mscorlib { .publickeytoken = (B7 7A 5C 56 19 34 E0 89) .ver 4:0:0:0 }
.assembly member_identity {}

.method static void Say(string text) { ldarg.0 call void [mscorlib]System.Console::Write(string) ret }
.class public Mark {}
.class public Box`1<T>
{
  .field public static int32 size
  .field public static string size
  .method public static void Put(int32 modopt(Mark)) { ldstr "optional " call void Say(string) ret }
  .method public static void Put(int32) { ldstr "plain " call void Say(string) ret }
  .method public static void Put(int32 modreq(Mark)) { ldstr "required " call void Say(string) ret }
  .method public static void Call(native int) { ldstr "integer " call void Say(string) ret }
  .method public static void Call(method int32 *()) { ldstr "of int32 " call void Say(string) ret }
  .method public static void Call(method int64 *()) { ldstr "of int64 " call void Say(string) ret }
}
.class public Base
{
  .method public newslot virtual instance void Put(int32) { ldstr "base " call void Say(string) ret }
}
.class public Derived extends Base
{
  .method public specialname rtspecialname instance void .ctor() { ret }
  .method public virtual instance void Put(int32 modopt(Mark)) { ldstr "derived " call void Say(string) ret }
}

.method static void Plain() { ldc.i4.0 call void class Box`1<bool>::Put(int32) ret }
.method static void Required() { ldc.i4.0 call void class Box`1<bool>::Put(int32 modreq(Mark)) ret }
.method static void OtherModifier() { ldc.i4.0 call void class Box`1<bool>::Put(int32 modopt(Base)) ret }
.method static void Pointer() { ldc.i4.0 conv.i call void class Box`1<bool>::Call(method int64 *()) ret }
.method static void NoOverride()
{
  newobj instance void Derived::.ctor() ldc.i4.0 callvirt instance void Base::Put(int32)
  ret
}
.method static void Fields()
{
  ldstr "large " stsfld string class Box`1<bool>::size
  ldc.i4.7 stsfld int32 class Box`1<bool>::size
  ldsfld string class Box`1<bool>::size call void Say(string)
  ret
}
.method static void OtherFieldType() { ldsfld int64 class Box`1<bool>::size pop ret }

// Prints the name of the test, and that of the exception which it throws.
.method static void Try(string name, native int test)
{
  ldarg.0 call void [mscorlib]System.Console::Write(string)
  .try { ldarg.1 calli void() ldstr "passes" call void [mscorlib]System.Console::WriteLine(string) leave Done }
  catch [mscorlib]System.Exception
  {
    callvirt instance class [mscorlib]System.Type [mscorlib]System.Object::GetType()
    call void [mscorlib]System.Console::WriteLine(object)
    leave Done
  }
  Done: ret
}

.method static void Main()
{
  .entrypoint
  ldstr "Plain: " ldftn void Plain() call void Try(string, native int)
  ldstr "Required: " ldftn void Required() call void Try(string, native int)
  ldstr "OtherModifier: " ldftn void OtherModifier() call void Try(string, native int)
  ldstr "Pointer: " ldftn void Pointer() call void Try(string, native int)
  ldstr "NoOverride: " ldftn void NoOverride() call void Try(string, native int)
  ldstr "Fields: " ldftn void Fields() call void Try(string, native int)
  ldstr "OtherFieldType: " ldftn void OtherFieldType() call void Try(string, native int)
  ret
}
