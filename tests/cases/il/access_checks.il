// An instruction may use only what its method can see. Locals and ldtoken may mention anything.

.assembly extern mscorlib { .publickeytoken = (B7 7A 5C 56 19 34 E0 89) .ver 4:0:0:0 }
.assembly access_checks {}

.class public Vault
{
  .field private static int32 secret
  .field assembly static int32 shared
  .method private static void Open() { ret }
  .method family static void Inherit() { ret }
  .method public static void Audit() { ldsfld int32 Vault/Clerk::notes pop ret }
  .method public static void Hire() { call void class Agency`1<class Vault/Guard>::Post() ret }
  .class nested private Guard { .method public static void Patrol() { ret } }
  .class nested public Clerk
  {
    .field private static int32 notes
    .method public static void Peek() { ldsfld int32 Vault::secret pop ret }
  }
}
.class public Heir extends Vault { .method public static void Claim() { call void Vault::Inherit() ret } }
.class public Agency`1<T> { .method public static void Post() { ldc.i4.1 newarr !0[] pop ret } }

.method static void PrivateField() { ldsfld int32 Vault::secret pop ret }
.method static void InternalField() { ldsfld int32 Vault::shared pop ret }
.method static void PrivateMethod() { call void Vault::Open() ret }
.method static void PrivatePointer() { ldftn void Vault::Open() pop ret }
.method static void PrivateToken() { ldtoken method void Vault::Open() pop ret }
.method static void FamilyFromOutside() { call void Vault::Inherit() ret }
.method static void FamilyFromHeir() { call void Heir::Claim() ret }
.method static void InnerSeesOuter() { call void Vault/Clerk::Peek() ret }
.method static void OuterSeesInner() { call void Vault::Audit() ret }
.method static void HiddenOwner() { call void Vault/Guard::Patrol() ret }
.method static void HiddenType() { ldstr "" isinst Vault/Guard pop ret }
.method static void HiddenLocal() { .locals init (class Vault/Guard) ret }
.method static void HiddenArgument() { call void class Agency`1<class Vault/Guard>::Post() ret }
.method static void ArgumentHandedOver() { call void Vault::Hire() ret }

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
  ldstr "PrivateField: " ldftn void PrivateField() call void Try(string, native int)
  ldstr "InternalField: " ldftn void InternalField() call void Try(string, native int)
  ldstr "PrivateMethod: " ldftn void PrivateMethod() call void Try(string, native int)
  ldstr "PrivatePointer: " ldftn void PrivatePointer() call void Try(string, native int)
  ldstr "PrivateToken: " ldftn void PrivateToken() call void Try(string, native int)
  ldstr "FamilyFromOutside: " ldftn void FamilyFromOutside() call void Try(string, native int)
  ldstr "FamilyFromHeir: " ldftn void FamilyFromHeir() call void Try(string, native int)
  ldstr "InnerSeesOuter: " ldftn void InnerSeesOuter() call void Try(string, native int)
  ldstr "OuterSeesInner: " ldftn void OuterSeesInner() call void Try(string, native int)
  ldstr "HiddenOwner: " ldftn void HiddenOwner() call void Try(string, native int)
  ldstr "HiddenType: " ldftn void HiddenType() call void Try(string, native int)
  ldstr "HiddenLocal: " ldftn void HiddenLocal() call void Try(string, native int)
  ldstr "HiddenArgument: " ldftn void HiddenArgument() call void Try(string, native int)
  ldstr "ArgumentHandedOver: " ldftn void ArgumentHandedOver() call void Try(string, native int)
  ret
}
