// A type that no C# compiler would accept fails to load, and takes with it only the methods that use it.

.assembly extern mscorlib { .publickeytoken = (B7 7A 5C 56 19 34 E0 89) .ver 4:0:0:0 }
.assembly types_that_break_the_rules {}

.class interface public abstract IShape { .method public abstract virtual instance void Draw() {} }
.class public Plain { .method public specialname rtspecialname instance void .ctor() { ret } }
.class public Square implements IShape { .method public virtual instance void Draw() { ret } }
.class public Any`1<T> { .method public specialname rtspecialname instance void .ctor() { ret } }
.class public OfClass`1<class T> { .method public specialname rtspecialname instance void .ctor() { ret } }
.class public OfStruct`1<valuetype T> { .method public specialname rtspecialname instance void .ctor() { ret } }
.class public OfNew`1<.ctor T> { .method public specialname rtspecialname instance void .ctor() { ret } }
.class public Narrowing`2<T, (!0) U> { .method public specialname rtspecialname instance void .ctor() { ret } }
.class public Canvas { .method public static void Add<(IShape) T>() { ret } }
.class public BadBase extends class OfClass`1<int32> {}
.class public explicit Explicit`1<T> {}
.class public Undrawn implements IShape {}
.class public abstract Base
{
  .method public abstract virtual instance void Run() {}
  .method public virtual final instance void Stop() { ret }
}
.class public Idle extends Base {}
.class public abstract Stopper extends Base { .method public virtual instance void Stop() { ret } }
.class public Shy extends Base { .method private virtual instance void Run() { ret } }
.class public Text extends [mscorlib]System.String {}
.class public Confused implements Plain {}
.class public Holder { .field valuetype [mscorlib]System.Span`1<int32> items }

.method static void ClassConstraint() { newobj instance void class OfClass`1<int32>::.ctor() pop ret }
.method static void StructConstraint() { newobj instance void class OfStruct`1<string>::.ctor() pop ret }
.method static void NewConstraint() { newobj instance void class OfNew`1<class Square>::.ctor() pop ret }
.method static void NewConstraintMet() { newobj instance void class OfNew`1<class Plain>::.ctor() pop ret }
.method static void Narrows() { newobj instance void class Narrowing`2<class IShape, class Square>::.ctor() pop ret }
.method static void Widens() { newobj instance void class Narrowing`2<class Square, class IShape>::.ctor() pop ret }
.method static void InArgument() { newobj instance void class Any`1<class OfClass`1<int32>[]>::.ctor() pop ret }
.method static void InBase() { ldtoken BadBase pop ret }
.method static void MethodConstraint() { call void Canvas::Add<class Plain>() ret }
.method static void MethodConstraintMet() { call void Canvas::Add<class Square>() ret }
.method static void SpanArgument()
{
  newobj instance void class Any`1<valuetype [mscorlib]System.Span`1<int32>>::.ctor() pop
  ret
}
.method static void PointerArgument() { newobj instance void class Any`1<int32*>::.ctor() pop ret }
.method static void ExplicitGeneric() { ldtoken class Explicit`1<int32> pop ret }
.method static void InterfaceUnmet() { ldtoken Undrawn pop ret }
.method static void AbstractUnmet() { ldtoken Idle pop ret }
.method static void FinalOverridden() { ldtoken Stopper pop ret }
.method static void AccessReduced() { ldtoken Shy pop ret }
.method static void SealedBase() { ldtoken Text pop ret }
.method static void ClassAsInterface() { ldtoken Confused pop ret }
.method static void SpanInClass() { ldtoken Holder pop ret }
.method static void Rank33() { ldtoken int32[,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,] pop ret }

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
  ldstr "ClassConstraint: " ldftn void ClassConstraint() call void Try(string, native int)
  ldstr "StructConstraint: " ldftn void StructConstraint() call void Try(string, native int)
  ldstr "NewConstraint: " ldftn void NewConstraint() call void Try(string, native int)
  ldstr "NewConstraintMet: " ldftn void NewConstraintMet() call void Try(string, native int)
  ldstr "Narrows: " ldftn void Narrows() call void Try(string, native int)
  ldstr "Widens: " ldftn void Widens() call void Try(string, native int)
  ldstr "InArgument: " ldftn void InArgument() call void Try(string, native int)
  ldstr "InBase: " ldftn void InBase() call void Try(string, native int)
  ldstr "MethodConstraint: " ldftn void MethodConstraint() call void Try(string, native int)
  ldstr "MethodConstraintMet: " ldftn void MethodConstraintMet() call void Try(string, native int)
  ldstr "SpanArgument: " ldftn void SpanArgument() call void Try(string, native int)
  ldstr "PointerArgument: " ldftn void PointerArgument() call void Try(string, native int)
  ldstr "ExplicitGeneric: " ldftn void ExplicitGeneric() call void Try(string, native int)
  ldstr "InterfaceUnmet: " ldftn void InterfaceUnmet() call void Try(string, native int)
  ldstr "AbstractUnmet: " ldftn void AbstractUnmet() call void Try(string, native int)
  ldstr "FinalOverridden: " ldftn void FinalOverridden() call void Try(string, native int)
  ldstr "AccessReduced: " ldftn void AccessReduced() call void Try(string, native int)
  ldstr "SealedBase: " ldftn void SealedBase() call void Try(string, native int)
  ldstr "ClassAsInterface: " ldftn void ClassAsInterface() call void Try(string, native int)
  ldstr "SpanInClass: " ldftn void SpanInClass() call void Try(string, native int)
  ldstr "Rank33: " ldftn void Rank33() call void Try(string, native int)
  ret
}
