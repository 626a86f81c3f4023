[AttributeUsage(AttributeTargets.Method)] class OnMethodAttribute : Attribute;
[OnMethod] class Target
{
    [OnMethod, OnMethod] void Twice() { }
    [Target] void NotAnAttribute() { }
    [System.Diagnostics.Conditional("DEBUG")] int Returning() => 0;
}
class Program { static void Main() { } }
