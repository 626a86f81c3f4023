namespace System;

/// <summary>A struct that says nothing else is equal to another when all their fields are.</summary>
public abstract class ValueType
{
    protected ValueType() { }

    public override bool Equals(object obj) => obj != null && GetType() == obj.GetType() && FieldsEqual(this, obj);
    public override int GetHashCode() => HashOfFields(this);
    public override string ToString() => GetType().ToString();

    internal static bool FieldsEqual(object left, object right)
    {
        if (ComparesByBytes(left.GetType())) return BytesOf(left).SequenceEqual(BytesOf(right));
        for (int field = FieldCount(left) - 1; field >= 0; field--)
        {
            if (!Equals(FieldValue(left, field), FieldValue(right, field))) return false;
        }
        return true;
    }

    internal static int HashOfFields(object value)
    {
        int hash = value.GetType().GetHashCode();
        if (ComparesByBytes(value.GetType()))
        {
            Span<byte> rest = BytesOf(value);
            for (; rest.Length >= 4; rest = rest[4..]) hash = HashCode.Mix(hash, BitConverter.ToInt32(rest));
            foreach (byte odd in rest) hash = HashCode.Mix(hash, odd);
            return hash;
        }
        for (int field = FieldCount(value) - 1; field >= 0; field--)
            hash = HashCode.Mix(hash, FieldValue(value, field)?.GetHashCode() ?? 0);
        return hash;
    }

    private static Span<byte> BytesOf(object value) => new(ref RuntimeHelpers.GetRawData(value), value.GetType().Size);

    /// <summary>A struct of integers with no padding, the commonest kind of key, needs no field boxed.</summary>
    private static bool ComparesByBytes(Type type) => ((RuntimeType)type).ComparesByBytes ??= IsPackedIntegers(type);

    private static bool IsPackedIntegers(Type type)
    {
        int size = 0;
        foreach (FieldInfo field in type.GetFields(Type.AllDeclared & ~BindingFlags.Static))
        {
            if (Type.GetTypeCode(field.FieldType) is < TypeCode.Boolean or > TypeCode.UInt64) return false;
            size += field.FieldType.Size;
        }
        return type.IsLayoutSequential && type.IsValueType && size == type.Size;
    }

    [MethodImpl(InternalCall)] private static extern int FieldCount(object value);
    [MethodImpl(InternalCall)] private static extern object FieldValue(object value, int index);
}
