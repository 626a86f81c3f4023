using System.Collections.ObjectModel;

namespace System.Reflection;

/// <summary>An attribute as it was written. Reading it runs none of the attribute's code.</summary>
public class CustomAttributeData
{
    protected CustomAttributeData() { }

    /// <summary><c>arguments</c> are the constructor's, and then a name and a value for each named one.</summary>
    internal CustomAttributeData(ConstructorInfo constructor, object[] arguments)
    {
        Type[] types = constructor.ParameterTypes;
        var positional = new List<CustomAttributeTypedArgument>();
        var named = new List<CustomAttributeNamedArgument>();
        for (int i = 0; i < types.Length; i++) positional.Add(CustomAttributeTypedArgument.Of(types[i], arguments[i]));
        for (int i = types.Length; i < arguments.Length; i += 2)
        {
            MemberInfo member = constructor.DeclaringType.GetMember((string)arguments[i])[0];
            named.Add(new(member, CustomAttributeTypedArgument.Of(CustomAttributeNamedArgument.TypeOf(member),
                arguments[i + 1])));
        }
        (Constructor, ConstructorArguments, NamedArguments) =
            (constructor, positional.AsReadOnly(), named.AsReadOnly());
    }

    public virtual ConstructorInfo Constructor { get; }
    public virtual IList<CustomAttributeTypedArgument> ConstructorArguments { get; }
    public virtual IList<CustomAttributeNamedArgument> NamedArguments { get; }
    public virtual Type AttributeType => Constructor.DeclaringType;

    public static IList<CustomAttributeData> GetCustomAttributes(Assembly target) => target.GetCustomAttributesData();
    public static IList<CustomAttributeData> GetCustomAttributes(Module target) => target.GetCustomAttributesData();
    public static IList<CustomAttributeData> GetCustomAttributes(MemberInfo target) => target.GetCustomAttributesData();

    public static IList<CustomAttributeData> GetCustomAttributes(ParameterInfo target) =>
        target.GetCustomAttributesData();

    public override string ToString() =>
        $"[{AttributeType.FullName}({string.Join(", ", (List<object>)[.. ConstructorArguments, .. NamedArguments])})]";
}

public readonly struct CustomAttributeTypedArgument(Type argumentType, object value)
    : IEquatable<CustomAttributeTypedArgument>
{
    public CustomAttributeTypedArgument(object value) : this(value.GetType(), value) { }

    public Type ArgumentType { get; } = argumentType;

    public object Value { get; } = value is Enum ? Convert.ChangeType(value, Enum.GetUnderlyingType(value.GetType()))
        : value;

    /// <summary>
    /// What is given for an <c>object</c> has its own type, and an array becomes a list of arguments.
    /// </summary>
    internal static CustomAttributeTypedArgument Of(Type declared, object value)
    {
        Type type = declared != typeof(object) ? declared : value is Type ? typeof(Type)
            : value?.GetType() ?? typeof(string);
        if (value is not Array array) return new(type, value);
        var items = new List<CustomAttributeTypedArgument>();
        foreach (object item in array) items.Add(Of(type.GetElementType(), item));
        return new(type, items.AsReadOnly());
    }

    public bool Equals(CustomAttributeTypedArgument other) =>
        ArgumentType == other.ArgumentType && Equals(Value, other.Value);

    public override bool Equals(object obj) => obj is CustomAttributeTypedArgument other && Equals(other);
    public override int GetHashCode() => HashCode.Combine(ArgumentType, Value);

    public static bool operator ==(CustomAttributeTypedArgument left, CustomAttributeTypedArgument right) =>
        left.Equals(right);

    public static bool operator !=(CustomAttributeTypedArgument left, CustomAttributeTypedArgument right) =>
        !left.Equals(right);

    public override string ToString() => Describe(isTypeKnown: false);

    internal string Describe(bool isTypeKnown) => Value switch
    {
        string text => $"\"{text}\"",
        char each => $"'{each}'",
        Type type => $"typeof({type.FullName})",
        ReadOnlyCollection<CustomAttributeTypedArgument> items =>
            DescribeArray(ArgumentType.GetElementType(), [.. items]),
        _ => (isTypeKnown ? "" : $"({NameOf(ArgumentType)})") + (Value ?? "null"),
    };

    private static string DescribeArray(Type element, List<CustomAttributeTypedArgument> items) =>
        $"new {NameOf(element)}[{items.Count}] {{ "
            + string.Join(", ", items.ConvertAll(each => each.Describe(element != typeof(object)))) + " }";

    private static string NameOf(Type type) => type.IsEnum ? type.FullName : type.Name;
}

public readonly struct CustomAttributeNamedArgument(MemberInfo memberInfo, CustomAttributeTypedArgument typedArgument)
    : IEquatable<CustomAttributeNamedArgument>
{
    public CustomAttributeNamedArgument(MemberInfo memberInfo, object value)
        : this(memberInfo, new CustomAttributeTypedArgument(TypeOf(memberInfo), value)) { }

    public MemberInfo MemberInfo { get; } = memberInfo;
    public CustomAttributeTypedArgument TypedValue { get; } = typedArgument;
    public string MemberName => MemberInfo.Name;
    public bool IsField => MemberInfo is FieldInfo;

    internal static Type TypeOf(MemberInfo member) =>
        member is FieldInfo field ? field.FieldType : ((PropertyInfo)member).PropertyType;

    public bool Equals(CustomAttributeNamedArgument other) =>
        MemberInfo == other.MemberInfo && TypedValue == other.TypedValue;

    public override bool Equals(object obj) => obj is CustomAttributeNamedArgument other && Equals(other);
    public override int GetHashCode() => HashCode.Combine(MemberInfo, TypedValue);

    public static bool operator ==(CustomAttributeNamedArgument left, CustomAttributeNamedArgument right) =>
        left.Equals(right);

    public static bool operator !=(CustomAttributeNamedArgument left, CustomAttributeNamedArgument right) =>
        !left.Equals(right);

    public override string ToString() => $"{MemberName} = {TypedValue.Describe(TypeOf(MemberInfo) != typeof(object))}";
}
