#define VERBOSE
#undef TRACE
// A file's own #define and #undef decide which conditional calls and attributes remain.
using System.Diagnostics;

Verbose();
Traced();
Console.WriteLine(typeof(Marked).GetCustomAttributes(false).Length);

[Conditional("VERBOSE")] static void Verbose() => Console.WriteLine("verbose");
[Conditional("TRACE")] static void Traced() => Console.WriteLine("traced");

[Conditional("VERBOSE")] class KeptAttribute : Attribute;
[Conditional("TRACE")] class DroppedAttribute : Attribute;
[Kept, Dropped] class Marked;
