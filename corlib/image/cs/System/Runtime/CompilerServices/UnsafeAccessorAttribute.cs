namespace System.Runtime.CompilerServices;

public enum UnsafeAccessorKind { Constructor, Method, StaticMethod, Field, StaticField }

/// <summary>The VM writes the body of an extern method that has this.</summary>
[AttributeUsage(AttributeTargets.Method, AllowMultiple = false, Inherited = false)]
public sealed class UnsafeAccessorAttribute(UnsafeAccessorKind kind) : Attribute
{
    public UnsafeAccessorKind Kind { get; } = kind;
    public string Name { get; set; }
}
