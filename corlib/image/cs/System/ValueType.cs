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
        for (int field = FieldCount(left) - 1; field >= 0; field--)
        {
            if (!Equals(FieldValue(left, field), FieldValue(right, field))) return false;
        }
        return true;
    }

    internal static int HashOfFields(object value)
    {
        int hash = value.GetType().GetHashCode();
        for (int field = FieldCount(value) - 1; field >= 0; field--)
            hash = HashCode.Mix(hash, FieldValue(value, field)?.GetHashCode() ?? 0);
        return hash;
    }

    [MethodImpl(InternalCall)] private static extern int FieldCount(object value);
    [MethodImpl(InternalCall)] private static extern object FieldValue(object value, int index);
}
