// One of nearly everything that the format can hold.
.assembly extern System.Runtime {}
.assembly sample
{
  .custom instance void [System.Runtime]System.CLSCompliantAttribute::.ctor(bool) = (01 00 01 00 00)
}

.class interface public IShape
{
  .method public abstract virtual newslot instance float64 Area() {}
}

.class public sequential sealed Shapes.Box`1<valuetype .ctor (IShape) T> extends [System.Runtime]System.ValueType
       implements IShape
{
  .field private !T 'value'
  .field public static literal string Greeting = "tab\t" + "é"
  .field public static literal float64 Half = float64(0.5)
  .field static valuetype Shapes.Box`1/Bytes Table at Primes

  .class nested private explicit value Bytes { .pack 1 .size 3 }

  .method private virtual final instance float64 Area()
  {
    .override IShape::Area
    ldarg.0
    ldflda !0 valuetype Shapes.Box`1<!T>::'value'
    constrained. !T
    callvirt instance float64 IShape::Area()
    ret
  }

  .method public specialname instance !T get_Value() { ldarg.0 ldfld !0 valuetype Shapes.Box`1<!T>::'value' ret }
  .property instance !T Value() { .get instance !T get_Value() }
}

.class Program
{
  .method static !!U Same<U>(!!U item, [opt] int32[0...,0...] grid) { .param [2] = nullref ldarg item ret }

  .method static int32 Main()
  {
    .entrypoint
    .locals init (int32 turns, method void *(int32&) callback)
    .try
    {
      .try { ldc.r8 float64(0x7FF0000000000000) ckfinite pop leave Done }
      filter { pop ldc.i4.1 endfilter } { pop leave Done }
      catch [System.Runtime]System.Object { rethrow }
    }
    finally { ldc.i4.s -7 stloc turns endfinally }
  Done:
    ldloc turns
    switch (Done, Last)
  Last:
    ldc.i4 100
    ldnull
    call !!0 Program::Same<int32>(!!0, int32[0...,0...])
    ret
  }
}

.data Primes = { int8(2), int8(3), int8(5) }
