// A missing assembly, type or member fails only the method that needs it, with an exception that can be caught.
.assembly extern mscorlib {}
.assembly extern Absent {}
.assembly Program {}

.class Program extends [mscorlib]System.Object
{
  .method static void NoAssembly() noinlining { call void [Absent]Thing::Run() ret }
  .method static void NoType() noinlining { call void [mscorlib]System.Absent::Run() ret }
  .method static void NoMethod() noinlining { call void [mscorlib]System.Console::Absent() ret }
  .method static void NoField() noinlining { ldsfld int32 [mscorlib]System.String::Absent pop ret }
  .method static void Constant() noinlining { ldsfld float64 [mscorlib]System.Math::E pop ret }

  .method static void Try(native int target)
  {
    .try
    {
      ldarg.0
      calli void()
      leave DONE
    }
    catch [mscorlib]System.Exception
    {
      call instance class [mscorlib]System.Type [mscorlib]System.Object::GetType()
      call void [mscorlib]System.Console::WriteLine(object)
      leave DONE
    }
  DONE:
    ret
  }

  .method static void Main()
  {
    .entrypoint
    ldftn void Program::NoAssembly()
    call void Program::Try(native int)
    ldftn void Program::NoType()
    call void Program::Try(native int)
    ldftn void Program::NoMethod()
    call void Program::Try(native int)
    ldftn void Program::NoField()
    call void Program::Try(native int)
    ldftn void Program::Constant()
    call void Program::Try(native int)
    ret
  }
}
