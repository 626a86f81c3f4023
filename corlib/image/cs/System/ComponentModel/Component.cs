namespace System.ComponentModel;

[HomeAssembly("System.ComponentModel.Primitives")]
public class Component : MarshalByRefObject, IDisposable
{
    public event EventHandler Disposed;

    public void Dispose() => Dispose(true);
    protected virtual void Dispose(bool disposing) => Disposed?.Invoke(this, EventArgs.Empty);
}

[HomeAssembly("Microsoft.Win32.Primitives")]
public class Win32Exception : ExternalException
{
    public Win32Exception() : this(0) { }
    public Win32Exception(int error) : this(error, IO.Os.Describe(error)) { }
    public Win32Exception(int error, string message) : base(message) { NativeErrorCode = error; }
    public Win32Exception(string message) : base(message) { }
    public Win32Exception(string message, Exception innerException) : base(message, innerException) { }

    public int NativeErrorCode { get; }
}
