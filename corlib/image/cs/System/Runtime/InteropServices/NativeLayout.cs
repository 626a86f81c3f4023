namespace System.Runtime.InteropServices
{
    /// <summary>
    /// Where C would put the fields of a type, which is not always where the VM does: to native code a <c>bool</c> has
    /// four bytes and a <c>char</c> one, unless attributes say otherwise.
    /// </summary>
    internal sealed class NativeLayout
    {
        private const BindingFlags Fields = BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic;

        internal readonly Dictionary<string, int> Offsets = [];
        internal readonly int Size, Alignment = 1;

        internal NativeLayout(Type type)
        {
            if (type.IsPrimitive || type.IsPointer)
            {
                Size = Alignment = type == typeof(bool) ? 4 : type == typeof(char) ? 1 : type.IsPointer ? 8 : type.Size;
                return;
            }
            if (type.IsAutoLayout || type.IsEnum)
                Throw.Argument($"Type '{type}' cannot be marshaled as an unmanaged structure; no meaningful size or "
                    + "offset can be computed.");
            if (!type.IsValueType && type.BaseType != typeof(object)) throw Unsupported(type);
            StructLayoutAttribute declared = type.StructLayoutAttribute;
            foreach (FieldInfo field in type.GetFields(Fields))
            {
                var (size, alignment) = Measure(field);
                if (declared.Pack > 0) alignment = Math.Min(alignment, declared.Pack);
                int offset = Offsets[field.Name] = type.IsExplicitLayout ? field.Offset : RoundedUp(Size, alignment);
                (Size, Alignment) = (Math.Max(Size, offset + size), Math.Max(Alignment, alignment));
            }
            Size = declared.Size > 0 ? Math.Max(Size, declared.Size) : Math.Max(RoundedUp(Size, Alignment), 1);
        }

        internal static Exception Unsupported(Type type) =>
            new NotSupportedException($"rclr cannot marshal '{type}' yet: it handles only structs of numbers.");

        private static int RoundedUp(int offset, int alignment) => (offset + alignment - 1) / alignment * alignment;

        private static (int Size, int Alignment) Measure(FieldInfo field)
        {
            byte[] marshalAs = Metadata.NativeTypeOf(field.AssemblyHandle, field.MetadataToken);
            bool isUnicode = field.DeclaringType.IsUnicodeClass;
            return marshalAs.Length == 0 ? Measure(field.FieldType, isUnicode) : (UnmanagedType)marshalAs[0] switch
            {
                UnmanagedType.I1 or UnmanagedType.U1 => (1, 1),
                UnmanagedType.I2 or UnmanagedType.U2 => (2, 2),
                UnmanagedType.ByValTStr => Repeated(Measure(typeof(char), isUnicode), marshalAs),
                UnmanagedType.ByValArray => Repeated(Measure(field.FieldType.GetElementType(), isUnicode), marshalAs),
                _ => Measure(field.FieldType, isUnicode),
            };
        }

        private static (int Size, int Alignment) Measure(Type type, bool isUnicode)
        {
            if (type == typeof(char) && isUnicode) return (2, 2);
            if (type == typeof(string) || type.IsSubclassOf(typeof(Delegate))) return (8, 8);
            var layout = new NativeLayout(type.IsEnum ? type.GetEnumUnderlyingType() : type);
            return (layout.Size, layout.Alignment);
        }

        /// <summary>The count follows the first byte, compressed as in ECMA-335 II.23.2.</summary>
        private static (int Size, int Alignment) Repeated((int Size, int Alignment) item, byte[] marshalAs) =>
            (item.Size * marshalAs switch
            {
                [_, < 0x80 and var count, ..] => count,
                [_, < 0xC0 and var high, var low, ..] => (high & 0x3F) << 8 | low,
                _ => Buffers.Binary.BinaryPrimitives.ReadInt32BigEndian(marshalAs.AsSpan(1)) & 0x1FFFFFFF,
            }, item.Alignment);
    }
}

namespace System
{
    public abstract partial class Type
    {
        public virtual StructLayoutAttribute StructLayoutAttribute =>
            IsInterface || HasElementType || IsGenericParameter ? null
            : new(IsExplicitLayout ? LayoutKind.Explicit : IsAutoLayout ? LayoutKind.Auto : LayoutKind.Sequential)
            {
                CharSet = IsUnicodeClass ? CharSet.Unicode : IsAutoClass ? CharSet.Auto : CharSet.Ansi,
                Pack = Metadata.PackingOf(AssemblyHandle, MetadataToken),
                Size = Metadata.DeclaredSizeOf(AssemblyHandle, MetadataToken),
            };
    }
}
