namespace System.IO;

/// <summary>One of the console's three streams.</summary>
internal sealed class ConsoleStream(int number) : Stream
{
    public override bool CanRead => number == 0;
    public override bool CanWrite => number != 0;
    public override bool CanSeek => false;
    public override long Length => throw Unsupported("seeking");
    public override long Position { get => throw Unsupported("seeking"); set => throw Unsupported("seeking"); }
    internal override bool IsImmediate => CanWrite;

    public override void Flush() { }
    public override long Seek(long offset, SeekOrigin origin) => throw Unsupported("seeking");
    public override void SetLength(long value) => throw Unsupported("seeking");
    public override int Read(byte[] buffer, int offset, int count) => Read(Part(buffer, offset, count).Span);

    public override int Read(Span<byte> buffer) =>
        CanRead ? StandardStreams.ReadBytes(buffer) : throw Unsupported("reading");

    public override void Write(byte[] buffer, int offset, int count) => Write(Part(buffer, offset, count).Span);

    public override void Write(ReadOnlySpan<byte> buffer) =>
        StandardStreams.WriteBytes(CanWrite ? buffer : throw Unsupported("writing"), number == 2);
}
