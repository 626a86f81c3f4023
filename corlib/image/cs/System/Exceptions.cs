// The exceptions that carry something besides a message.
namespace System;

public class ObjectDisposedException : InvalidOperationException
{
    private readonly string _objectName;

    public ObjectDisposedException(string objectName) : this(objectName, "Cannot access a disposed object.") { }
    public ObjectDisposedException(string message, Exception innerException) : base(message, innerException) { }

    public ObjectDisposedException(string objectName, string message) : base(message)
    {
        _objectName = objectName;
        HResult = unchecked((int)0x80131622);
    }

    public string ObjectName => _objectName ?? "";

    public override string Message =>
        ObjectName.Length == 0 ? base.Message : base.Message + "\nObject name: '" + _objectName + "'.";

    public static void ThrowIf(bool condition, object instance)
    {
        if (condition) throw new ObjectDisposedException(instance?.GetType().FullName);
    }

    public static void ThrowIf(bool condition, Type type)
    {
        if (condition) throw new ObjectDisposedException(type?.FullName);
    }
}

public sealed class TypeInitializationException : SystemException
{
    public TypeInitializationException(string fullTypeName, Exception innerException)
        : base("The type initializer for '" + fullTypeName + "' threw an exception.", innerException)
    {
        TypeName = fullTypeName ?? "";
        HResult = unchecked((int)0x80131534);
    }

    public string TypeName { get; }
}
