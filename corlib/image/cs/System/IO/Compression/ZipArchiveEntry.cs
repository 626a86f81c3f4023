using System.Threading.Tasks;

namespace System.IO.Compression;

/// <summary>One file in an archive. Its data is held in memory while it is read or written.</summary>
[HomeAssembly("System.IO.Compression")]
public class ZipArchiveEntry
{
    private const ushort Stored = 0, Deflated = 8, Encrypted = 1, HasTrailer = 8, HasUtf8Name = 0x800;
    private const ushort Version = 20, MadeOnUnix = 0x300;
    private const uint DirectorySignature = 0x02014B50, LocalSignature = 0x04034B50;

    private readonly CompressionLevel _level;
    private ushort _flags, _method;
    private uint _offset, _length, _packedLength;
    private DateTimeOffset _time;
    private bool _isWritten, _wasOpened;

    /// <summary>The compressed data, unless that is only in the archive.</summary>
    private byte[] _packed;
    private Stream _editing;

    internal ZipArchiveEntry(ZipArchive archive, string name, CompressionLevel level)
    {
        (Archive, FullName, _level, _time, _packed) = (archive, name, level, DateTimeOffset.Now, []);
        _flags = Ascii.IsValid(name) || archive.NameEncoding is not UTF8Encoding ? default : HasUtf8Name;
        ExternalAttributes = (name.EndsWith('/') ? 0x41ED : 0x81A4) << 16;
    }

    /// <summary>Reads its record in the directory.</summary>
    internal ZipArchiveEntry(ZipArchive archive, BinaryReader reader)
    {
        if (reader.ReadUInt32() != DirectorySignature) throw new InvalidDataException("Central Directory corrupt.");
        (Archive, _, _flags, _method) = (archive, reader.ReadUInt32(), reader.ReadUInt16(), reader.ReadUInt16());
        _time = FromDos(reader.ReadInt32());
        (Crc32, _packedLength, _length) = (reader.ReadUInt32(), reader.ReadUInt32(), reader.ReadUInt32());
        (int name, int extra, int comment) = (reader.ReadUInt16(), reader.ReadUInt16(), reader.ReadUInt16());
        (_, ExternalAttributes, _offset) = (reader.ReadUInt32(), reader.ReadInt32(), reader.ReadUInt32());
        FullName = TextEncoding.GetString(reader.ReadBytes(name));
        Comment = TextEncoding.GetString(reader.ReadBytes(extra + comment).AsSpan(extra));
    }

    public ZipArchive Archive { get; private set; }
    public string FullName { get; }
    public string Name => Path.GetFileName(FullName);
    public string Comment { get => field ?? ""; set; }
    public uint Crc32 { get; private set; }
    public int ExternalAttributes { get; set; }
    public bool IsEncrypted => (_flags & Encrypted) != 0;
    public long Length => Unopened._length;
    public long CompressedLength => Unopened._packedLength;

    public DateTimeOffset LastWriteTime
    {
        get => _time;
        set
        {
            if (Owner.Mode == ZipArchiveMode.Read) throw new NotSupportedException("Cannot modify read-only archive.");
            if (value.Year is < 1980 or > 2107)
                Throw.OutOfRange("value",
                    "The DateTimeOffset specified cannot be converted into a Zip file timestamp.");
            _time = value;
        }
    }

    private Encoding TextEncoding => (_flags & HasUtf8Name) != 0 ? Encoding.UTF8 : Archive.NameEncoding;
    private ZipArchive Owner => Archive?.Open ?? throw new InvalidOperationException("Cannot modify deleted entry.");

    private ZipArchiveEntry Unopened => !_wasOpened ? this : throw new InvalidOperationException(
        "Length properties are unavailable once an entry has been opened for writing.");

    public override string ToString() => FullName;

    public void Delete()
    {
        if (Archive == null) return;
        if (_editing != null) throw new IOException("Cannot delete an entry currently open for writing.");
        if (Archive.Mode != ZipArchiveMode.Update)
            throw new NotSupportedException("Delete can only be used when the archive is in Update mode.");
        Archive.Remove(this);
        Archive = null;
    }

    public Task<Stream> OpenAsync(CancellationToken cancellationToken = default) =>
        Operation.Start(true, Open, cancellationToken);

    public Stream Open()
    {
        if (Owner.Mode == ZipArchiveMode.Read) return Unpacked();
        bool isNew = Archive.Mode == ZipArchiveMode.Create;
        if (isNew && (_wasOpened || Archive.Writing != null))
            throw new IOException("Entries in create mode may only be written to once, and only one entry may be held "
                + "open at a time.");
        if (_editing != null) throw new IOException("Entries cannot be opened multiple times in Update mode.");
        var editing = new Draft(this);
        using (Stream earlier = Unpacked()) earlier.CopyTo(editing);
        (editing.Position, _wasOpened, Archive.Writing) = (0, true, isNew ? editing : null);
        return _editing = editing;
    }

    private Stream Unpacked()
    {
        if (_method is not (Stored or Deflated) || IsEncrypted)
            throw new InvalidDataException("The archive entry was compressed using an unsupported compression method.");
        var packed = new MemoryStream(_packed ?? ReadPacked(), false);
        return _method == Stored ? packed : new DeflateStream(packed, CompressionMode.Decompress);
    }

    private byte[] ReadPacked()
    {
        const int NameLengthAt = 26, HeaderLength = 30;
        if (_packedLength > Array.MaxLength) throw ZipArchive.TooLarge();
        (BinaryReader reader, Stream stream) = (Archive.Source, Archive.Source.BaseStream);
        stream.Position = _offset;
        if ((long)_offset + HeaderLength + _packedLength > stream.Length || reader.ReadUInt32() != LocalSignature)
            throw new InvalidDataException("A local file header is corrupt.");
        stream.Position = _offset + NameLengthAt;
        stream.Seek(reader.ReadUInt16() + reader.ReadUInt16(), SeekOrigin.Current);
        return reader.ReadBytes((int)_packedLength);
    }

    private void Pack(byte[] data)
    {
        var packed = new MemoryStream();
        _method = data.Length == 0 || _level == CompressionLevel.NoCompression ? Stored : Deflated;
        using (Stream sink = _method == Stored ? packed : new DeflateStream(packed, _level)) sink.Write(data);
        (_packed, _editing, Archive.Writing) = (packed.ToArray(), null, null);
        (_length, _packedLength, Crc32) = ((uint)data.Length, (uint)_packed.Length, Codec.Checksum(data));
        if (Archive.Mode == ZipArchiveMode.Create) WriteOnce();
    }

    /// <summary>Gets all its data into memory, before the archive is overwritten.</summary>
    internal void Settle()
    {
        _editing?.Dispose();
        if (!_isWritten) _packed ??= ReadPacked();
    }

    internal void WriteOnce()
    {
        if (_isWritten) return;
        _offset = Archive.Write(writer =>
        {
            WriteHeader(writer, isInDirectory: false);
            writer.Write(_packed);
        });
        (_isWritten, _packed) = (true, null);
    }

    /// <summary>The directory's record is the entry's own header with a few more fields.</summary>
    internal void WriteHeader(BinaryWriter writer, bool isInDirectory)
    {
        byte[] name = TextEncoding.GetBytes(FullName), comment = TextEncoding.GetBytes(isInDirectory ? Comment : "");
        writer.Write(isInDirectory ? DirectorySignature : LocalSignature);
        if (isInDirectory) writer.Write((ushort)(MadeOnUnix | Version));
        foreach (ushort field in new[] { Version, (ushort)(_flags & ~HasTrailer), _method }) writer.Write(field);
        foreach (uint field in new[] { ToDos(_time), Crc32, _packedLength, _length }) writer.Write(field);
        writer.Write((uint)checked((ushort)name.Length));
        if (isInDirectory)
        {
            writer.Write(checked((ushort)comment.Length));
            foreach (uint field in new[] { 0u, (uint)ExternalAttributes, _offset }) writer.Write(field);
        }
        writer.Write([.. name, .. comment]);
    }

    private static uint ToDos(DateTimeOffset time) => (uint)(time.Year - 1980 << 25 | time.Month << 21 | time.Day << 16
        | time.Hour << 11 | time.Minute << 5 | time.Second / 2);

    private static DateTime FromDos(int bits)
    {
        (int year, int month, int day) = (1980 + (bits >>> 25), bits >> 21 & 15, bits >> 16 & 31);
        return !DateTime.IsDate(year, month, day) ? new DateTime(1980, 1, 1)
            : new DateTime(year, month, day) + new TimeSpan(bits >> 11 & 31, bits >> 5 & 63, 2 * (bits & 31));
    }

    /// <summary>What a program writes to. Closing it compresses the data.</summary>
    private sealed class Draft(ZipArchiveEntry entry) : MemoryStream
    {
        protected override void Dispose(bool disposing)
        {
            if (CanWrite) entry.Pack(ToArray());
            base.Dispose(disposing);
        }
    }
}
