// A tail call takes no stack even when it passes a struct that is too large for registers.

.assembly extern mscorlib { .publickeytoken = (B7 7A 5C 56 19 34 E0 89) .ver 4:0:0:0 }
.assembly tail_calls_with_large_structs {}

.class sequential sealed Ledger extends [mscorlib]System.ValueType
{
  .size 1024
  .field public int64 total
}

.method static valuetype Ledger Add(valuetype Ledger ledger, int32 n)
{
  ldarg n brtrue More
  ldarg ledger ret
  More:
  ldarga ledger dup ldfld int64 Ledger::total ldarg n conv.i8 add stfld int64 Ledger::total
  ldarg n ldc.i4.1 sub ldarg ledger
  tail. call valuetype Ledger Swap(int32, valuetype Ledger)
  ret
}

.method static valuetype Ledger Swap(int32 n, valuetype Ledger ledger)
{
  ldarg ledger ldarg n
  tail. call valuetype Ledger Add(valuetype Ledger, int32)
  ret
}

.method static void Main()
{
  .entrypoint
  .locals init (valuetype Ledger empty)
  ldloc empty ldc.i4 200000 call valuetype Ledger Add(valuetype Ledger, int32)
  ldfld int64 Ledger::total call void [mscorlib]System.Console::WriteLine(int64)
  ret
}
