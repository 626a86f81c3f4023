namespace System.Collections.Specialized;

[HomeAssembly("System.Collections.Specialized")]
public struct BitVector32 : IEquatable<BitVector32>
{
    public BitVector32(int data) { Data = data; }
    public BitVector32(BitVector32 value) { Data = value.Data; }

    public int Data { get; private set; }
    public bool this[int bit] { get => (Data & bit) == bit; set => Data = value ? Data | bit : Data & ~bit; }

    public int this[Section section]
    {
        get => (Data >>> section.Offset) & section.Mask;
        set => Data = (Data & ~(section.Mask << section.Offset)) | ((value & section.Mask) << section.Offset);
    }

    public static int CreateMask() => 1;
    public static int CreateMask(int previous) => previous == 0 ? 1 : previous << 1;
    public static Section CreateSection(short maxValue) => CreateSection(maxValue, default);

    public static Section CreateSection(short maxValue, Section previous)
    {
        Throw.IfNotPositive(maxValue);
        int offset = previous.Offset + short.PopCount(previous.Mask);
        if (offset >= 32) Throw.InvalidOperation("Bit vector is full.");
        return new Section((short)((2 << BitOperations.Log2((uint)maxValue)) - 1), (short)offset);
    }

    public static string ToString(BitVector32 value) => value.ToString();
    public bool Equals(BitVector32 other) => Data == other.Data;
    public override bool Equals(object o) => o is BitVector32 other && Equals(other);
    public override int GetHashCode() => Data;
    public override string ToString() => "BitVector32{" + Data.ToString("B32") + "}";

    public readonly struct Section : IEquatable<Section>
    {
        internal Section(short mask, short offset) => (Mask, Offset) = (mask, offset);

        public short Mask { get; }
        public short Offset { get; }

        public static bool operator ==(Section a, Section b) => a.Equals(b);
        public static bool operator !=(Section a, Section b) => !a.Equals(b);
        public static string ToString(Section value) => value.ToString();

        public bool Equals(Section obj) => Mask == obj.Mask && Offset == obj.Offset;
        public override bool Equals(object o) => o is Section other && Equals(other);
        public override int GetHashCode() => HashCode.Combine(Mask, Offset);
        public override string ToString() => $"Section{{0x{Mask:x}, 0x{Offset:x}}}";
    }
}
