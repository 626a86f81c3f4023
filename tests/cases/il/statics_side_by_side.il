// Unverifiable code may step from one static number to the next, and from one field's initial data to another's.

.assembly extern mscorlib { .publickeytoken = (B7 7A 5C 56 19 34 E0 89) .ver 4:0:0:0 }
.assembly statics_side_by_side {}

.data Primes = { int32(2), int32(3) }
.data More = { int32(5), int32(7) }

.class Table
{
  .field static int32 first
  .field static int32 second
  .field static int32 primes at Primes
  .field static int32 more at More

  .method static void Main()
  {
    .entrypoint
    ldc.i4.s 42 stsfld int32 Table::second
    ldsflda int32 Table::first ldc.i4.4 add ldind.i4 call void [mscorlib]System.Console::WriteLine(int32)
    ldsflda int32 Table::primes ldc.i4.4 add ldind.i4 call void [mscorlib]System.Console::WriteLine(int32)
    ldsflda int32 Table::primes ldc.i4.8 add ldind.i4 call void [mscorlib]System.Console::WriteLine(int32)
    ldsflda int32 Table::more ldc.i4.4 add ldind.i4 call void [mscorlib]System.Console::WriteLine(int32)
    ret
  }
}
