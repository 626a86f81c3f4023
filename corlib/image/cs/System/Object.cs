namespace System;

public class Object
{
    public Object() { }

    ~Object() { }

    [MethodImpl(InternalCall)] public extern Type GetType();
    [MethodImpl(InternalCall)] protected internal extern object MemberwiseClone();

    public virtual string ToString() => GetType().ToString();
    public virtual bool Equals(object obj) => this == obj;

    public static bool Equals(object objA, object objB) =>
        objA == objB || (objA != null && objB != null && objA.Equals(objB));

    public static bool ReferenceEquals(object objA, object objB) => objA == objB;
    public virtual int GetHashCode() => RuntimeHelpers.GetHashCode(this);
}

public struct Void { }
