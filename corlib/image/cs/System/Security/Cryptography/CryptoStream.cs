using System.IO;
using System.Threading.Tasks;

namespace System.Security.Cryptography;

[HomeAssembly("System.Security.Cryptography")] public enum CryptoStreamMode { Read, Write }

[HomeAssembly("System.Security.Cryptography")]
public interface ICryptoTransform : IDisposable
{
    int InputBlockSize { get; }
    int OutputBlockSize { get; }
    bool CanReuseTransform { get; }
    bool CanTransformMultipleBlocks { get; }

    int TransformBlock(byte[] inputBuffer, int inputOffset, int inputCount, byte[] outputBuffer, int outputOffset);
    byte[] TransformFinalBlock(byte[] inputBuffer, int inputOffset, int inputCount);
}

/// <summary>Passes what is read or written through a transform, such as a hash, in whole blocks.</summary>
[HomeAssembly("System.Security.Cryptography")]
public class CryptoStream : Stream
{
    private readonly Stream _stream;
    private readonly ICryptoTransform _transform;
    private readonly CryptoStreamMode _mode;
    private readonly bool _leaveOpen;

    /// <summary>Less than a block that waits to go in, and what has come out but has not been read.</summary>
    private byte[] _held = [];
    private Memory<byte> _ready;

    public CryptoStream(Stream stream, ICryptoTransform transform, CryptoStreamMode mode)
        : this(stream, transform, mode, false) { }

    public CryptoStream(Stream stream, ICryptoTransform transform, CryptoStreamMode mode, bool leaveOpen)
    {
        Throw.IfNull(transform);
        (_stream, _transform, _mode, _leaveOpen) = (stream, transform, mode, leaveOpen);
        if (CanRead ? !stream.CanRead : !stream.CanWrite)
            Throw.Argument(CanRead ? "Stream was not readable." : "Stream was not writable.", "stream");
    }

    public bool HasFlushedFinalBlock { get; private set; }
    public override bool CanRead => _mode == CryptoStreamMode.Read;
    public override bool CanWrite => _mode == CryptoStreamMode.Write;
    public override bool CanSeek => false;
    public override long Length => throw Unsupported("seeking");
    public override long Position { get => Length; set => SetLength(value); }
    internal override bool IsImmediate => _stream.IsImmediate;

    public override long Seek(long offset, SeekOrigin origin) => Length;
    public override void SetLength(long value) => throw Unsupported("seeking");
    public override void Flush() => (CanWrite ? _stream : Null).Flush();
    public void Clear() => Close();

    public override void Write(byte[] buffer, int offset, int count) =>
        _stream.Write(CanWrite ? Transform(Part(buffer, offset, count).Span) : throw Unsupported("writing"));

    public override int Read(byte[] buffer, int offset, int count)
    {
        Span<byte> part = CanRead ? Part(buffer, offset, count).Span : throw Unsupported("reading");
        while (_ready.IsEmpty && !HasFlushedFinalBlock && count > 0)
            _ready = _stream.Read(part) is > 0 and int read ? Transform(part[..read]) : Finish();
        count = Math.Min(count, _ready.Length);
        _ready.Span[..count].CopyTo(part);
        _ready = _ready[count..];
        return count;
    }

    public void FlushFinalBlock()
    {
        if (HasFlushedFinalBlock)
            throw new NotSupportedException("FlushFinalBlock() method was called twice on a CryptoStream. It can only "
                + "be called once.");
        (CanWrite ? _stream : Null).Write(Finish());
        Flush();
    }

    public ValueTask FlushFinalBlockAsync(CancellationToken cancellationToken = default) =>
        new ValueTask(Operation.Start(IsImmediate, FlushFinalBlock, cancellationToken));

    protected override void Dispose(bool disposing)
    {
        using Stream owned = _leaveOpen ? null : _stream;
        if (!HasFlushedFinalBlock) FlushFinalBlock();
    }

    private byte[] Transform(ReadOnlySpan<byte> bytes)
    {
        byte[] input = [.. _held, .. bytes];
        int blocks = input.Length / _transform.InputBlockSize, whole = blocks * _transform.InputBlockSize, written = 0;
        int step = _transform.CanTransformMultipleBlocks ? whole : _transform.InputBlockSize;
        var output = new byte[blocks * _transform.OutputBlockSize];
        for (int done = 0; done < whole; done += step)
            written += _transform.TransformBlock(input, done, step, output, written);
        _held = input[whole..];
        return output[..written];
    }

    private byte[] Finish()
    {
        HasFlushedFinalBlock = true;
        return _transform.TransformFinalBlock(_held, 0, _held.Length);
    }
}
