namespace System.Security;

public partial class SecurityException
{
    public SecurityException(string message, Type type) : this(message, type, null) { }

    public SecurityException(string message, Type type, string state) : this(message) =>
        (PermissionType, PermissionState) = (type, state);

    public Type PermissionType { get; set; }
    public string PermissionState { get; set; }
}
