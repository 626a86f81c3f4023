// Unverifiable code may step from one static number to the next, and from one field's initial data to another's.

.assembly extern mscorlib { .publickeytoken = (B7 7A 5C 56 19 34 E0 89) .ver 4:0:0:0 }
.assembly statics_side_by_side {}

.data Primes = int64(2)
.data More = int64(3)

.class Table
{
  .field static int32 first
  .field static int32 second
  .field static int64 primes at Primes
  .field static int64 more at More

  .method static void Main()
  {
    .entrypoint
    ldc.i4.s 42 stsfld int32 Table::second
    ldsflda int32 Table::first ldc.i4.4 add ldind.i4 call void [mscorlib]System.Console::WriteLine(int32)
    ldsflda int64 Table::primes ldc.i4.8 add ldind.i8 call void [mscorlib]System.Console::WriteLine(int64)
    ret
  }
}
