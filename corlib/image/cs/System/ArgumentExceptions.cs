using System.Runtime.Serialization;

namespace System;

public class ArgumentException : SystemException
{
    private readonly string _paramName;

    public ArgumentException() : this(null, null, null) { }
    protected ArgumentException(SerializationInfo info, StreamingContext context) : base(info, context) { }
    public ArgumentException(string message) : this(message, null, null) { }
    public ArgumentException(string message, Exception innerException) : this(message, null, innerException) { }
    public ArgumentException(string message, string paramName) : this(message, paramName, null) { }

    public ArgumentException(string message, string paramName, Exception innerException)
        : base(message ?? "Value does not fall within the expected range.", innerException)
    {
        _paramName = paramName;
        HResult = unchecked((int)0x80070057);
    }

    public virtual string ParamName => _paramName;

    public override string Message =>
        string.IsNullOrEmpty(_paramName) ? base.Message : base.Message + " (Parameter '" + _paramName + "')";

    public static void ThrowIfNullOrEmpty(string argument,
        [CallerArgumentExpression("argument")] string paramName = null)
    {
        ArgumentNullException.ThrowIfNull(argument, paramName);
        if (argument.Length == 0) throw new ArgumentException("The value cannot be an empty string.", paramName);
    }

    public static void ThrowIfNullOrWhiteSpace(string argument,
        [CallerArgumentExpression("argument")] string paramName = null)
    {
        ArgumentNullException.ThrowIfNull(argument, paramName);
        if (string.IsNullOrWhiteSpace(argument))
            throw new ArgumentException("The value cannot be an empty string or composed entirely of whitespace.",
                paramName);
    }
}

public class ArgumentNullException : ArgumentException
{
    private const string DefaultMessage = "Value cannot be null.";

    public ArgumentNullException() : this(null, (string)null) { }
    protected ArgumentNullException(SerializationInfo info, StreamingContext context) : base(info, context) { }
    public ArgumentNullException(string paramName) : this(paramName, (string)null) { }

    public ArgumentNullException(string message, Exception innerException)
        : base(message ?? DefaultMessage, innerException) { }

    public ArgumentNullException(string paramName, string message) : base(message ?? DefaultMessage, paramName)
    {
        HResult = unchecked((int)0x80004003);
    }

    public static void ThrowIfNull(object argument, [CallerArgumentExpression("argument")] string paramName = null)
    {
        if (argument == null) Throw.Null(paramName);
    }

    public static unsafe void ThrowIfNull(void* argument,
        [CallerArgumentExpression("argument")] string paramName = null)
    {
        if (argument == null) Throw.Null(paramName);
    }
}

public class ArgumentOutOfRangeException : ArgumentException
{
    private const string DefaultMessage = "Specified argument was out of the range of valid values.";
    private readonly object _actualValue;

    public ArgumentOutOfRangeException() : this(null, null, null) { }
    protected ArgumentOutOfRangeException(SerializationInfo info, StreamingContext context) : base(info, context) { }
    public ArgumentOutOfRangeException(string paramName) : this(paramName, null, null) { }
    public ArgumentOutOfRangeException(string paramName, string message) : this(paramName, null, message) { }

    public ArgumentOutOfRangeException(string message, Exception innerException)
        : base(message ?? DefaultMessage, innerException) { }

    public ArgumentOutOfRangeException(string paramName, object actualValue, string message)
        : base(message ?? DefaultMessage, paramName)
    {
        _actualValue = actualValue;
        HResult = unchecked((int)0x80131502);
    }

    public virtual object ActualValue => _actualValue;

    public override string Message =>
        _actualValue == null ? base.Message : base.Message + "\nActual value was " + _actualValue + ".";

    public static void ThrowIfZero<T>(T value, [CallerArgumentExpression("value")] string paramName = null)
        where T : INumberBase<T>
    {
        if (T.IsZero(value)) throw Unmet(paramName, value, "be a non-zero value");
    }

    public static void ThrowIfNegative<T>(T value, [CallerArgumentExpression("value")] string paramName = null)
        where T : INumberBase<T>
    {
        if (T.IsNegative(value)) throw Unmet(paramName, value, "be a non-negative value");
    }

    public static void ThrowIfNegativeOrZero<T>(T value, [CallerArgumentExpression("value")] string paramName = null)
        where T : INumberBase<T>
    {
        if (T.IsNegative(value) || T.IsZero(value))
            throw Unmet(paramName, value, "be a non-negative and non-zero value");
    }

    public static void ThrowIfEqual<T>(T value, T other, [CallerArgumentExpression("value")] string paramName = null)
    {
        if (EqualityComparer<T>.Default.Equals(value, other))
            throw Unmet(paramName, value, "not be equal to " + Quote(other));
    }

    public static void ThrowIfNotEqual<T>(T value, T other, [CallerArgumentExpression("value")] string paramName = null)
    {
        if (!EqualityComparer<T>.Default.Equals(value, other))
            throw Unmet(paramName, value, "be equal to " + Quote(other));
    }

    public static void ThrowIfGreaterThan<T>(T value, T other,
        [CallerArgumentExpression("value")] string paramName = null)
        where T : IComparable<T>
    {
        if (value.CompareTo(other) > 0) throw Unmet(paramName, value, "be less than or equal to " + Quote(other));
    }

    public static void ThrowIfGreaterThanOrEqual<T>(T value, T other,
        [CallerArgumentExpression("value")] string paramName = null)
        where T : IComparable<T>
    {
        if (value.CompareTo(other) >= 0) throw Unmet(paramName, value, "be less than " + Quote(other));
    }

    public static void ThrowIfLessThan<T>(T value, T other, [CallerArgumentExpression("value")] string paramName = null)
        where T : IComparable<T>
    {
        if (value.CompareTo(other) < 0) throw Unmet(paramName, value, "be greater than or equal to " + Quote(other));
    }

    public static void ThrowIfLessThanOrEqual<T>(T value, T other,
        [CallerArgumentExpression("value")] string paramName = null)
        where T : IComparable<T>
    {
        if (value.CompareTo(other) <= 0) throw Unmet(paramName, value, "be greater than " + Quote(other));
    }

    internal static ArgumentOutOfRangeException Unmet(string paramName, object value, string requirement) =>
        new ArgumentOutOfRangeException(paramName, value,
            paramName + " (" + Quote(value) + ") must " + requirement + ".");

    private static string Quote(object value) => "'" + (value ?? "null") + "'";
}
