namespace System;

/// <summary>The widening of boxed primitives that reflection does without being asked.</summary>
internal static class Primitives
{
    internal static bool Widens(Type from, Type to)
    {
        if (from == to || !(from.IsPrimitive || from.IsEnum) || !(to.IsPrimitive || to.IsEnum)) return false;
        TypeCode source = Type.GetTypeCode(from), target = Type.GetTypeCode(to);
        if (source == target) return source != TypeCode.Object;
        if (target == TypeCode.Char) return source == TypeCode.Byte || source == TypeCode.UInt16;
        if (source == TypeCode.Char) return target >= TypeCode.UInt16;
        if (source < TypeCode.SByte || target <= source) return false;
        // Each signed type comes just before its unsigned twin, and widens only to signed types and to floats.
        return !IsSignedInteger(source) || IsSignedInteger(target) || target >= TypeCode.Single;
    }

    internal static object Widen(object value, Type to)
    {
        if (to.IsEnum) return Enum.ToObject(to, value);
        return Convert.ChangeType(value is char ? (ushort)(char)value : value, Type.GetTypeCode(to));
    }

    internal static bool IsSignedInteger(TypeCode code) =>
        code == TypeCode.SByte || code == TypeCode.Int16 || code == TypeCode.Int32 || code == TypeCode.Int64;
}
