using System.Linq;

namespace System.ComponentModel.DataAnnotations;

[HomeAssembly("System.ComponentModel.Annotations")]
public interface IValidatableObject
{
    IEnumerable<ValidationResult> Validate(ValidationContext validationContext);
}

[HomeAssembly("System.ComponentModel.Annotations")]
public class ValidationResult(string errorMessage, IEnumerable<string> memberNames)
{
    /// <summary>Success is the lack of a result.</summary>
    public static readonly ValidationResult Success = null;

    public ValidationResult(string errorMessage) : this(errorMessage, null) { }

    protected ValidationResult(ValidationResult validationResult)
        : this(validationResult.ErrorMessage, validationResult.MemberNames) { }

    public string ErrorMessage { get; set; } = errorMessage;
    public IEnumerable<string> MemberNames { get; } = memberNames ?? [];

    public override string ToString() => ErrorMessage ?? base.ToString();
}

[HomeAssembly("System.ComponentModel.Annotations")]
public class ValidationException : Exception
{
    public ValidationException() { }
    public ValidationException(string message) : base(message) { }
    public ValidationException(string message, Exception innerException) : base(message, innerException) { }

    public ValidationException(string errorMessage, ValidationAttribute validatingAttribute, object value)
        : base(errorMessage) => (ValidationAttribute, Value) = (validatingAttribute, value);

    public ValidationException(ValidationResult validationResult, ValidationAttribute validatingAttribute, object value)
        : this(validationResult.ErrorMessage, validatingAttribute, value) => ValidationResult = validationResult;

    public ValidationAttribute ValidationAttribute { get; }
    public ValidationResult ValidationResult => field ??= new(Message);
    public object Value { get; }
}

[HomeAssembly("System.ComponentModel.Annotations")]
public sealed class ValidationContext(object instance, IServiceProvider serviceProvider,
    IDictionary<object, object> items) : IServiceProvider
{
    public ValidationContext(object instance) : this(instance, null, null) { }
    public ValidationContext(object instance, IDictionary<object, object> items) : this(instance, null, items) { }

    public ValidationContext(object instance, string displayName, IServiceProvider serviceProvider,
        IDictionary<object, object> items) : this(instance, serviceProvider, items) => DisplayName = displayName;

    public object ObjectInstance { get; } = instance ?? throw new ArgumentNullException("instance");
    public Type ObjectType => ObjectInstance.GetType();
    public string MemberName { get; set; }
    public IDictionary<object, object> Items { get; } = items?.ToDictionary() ?? [];
    public string DisplayName { get => field ?? DisplayNameOf(MemberName) ?? ObjectType.Name; set; }

    public object GetService(Type serviceType) => serviceProvider?.GetService(serviceType);

    internal string DisplayNameOf(string member) =>
        member == null ? null : ObjectType.GetProperty(member)?.GetCustomAttribute<DisplayAttribute>()?.Name ?? member;
}

/// <summary>
/// Checks an object in three rounds, each only if the last found nothing: its properties, the attributes of its type,
/// and its own <c>Validate</c>.
/// </summary>
[HomeAssembly("System.ComponentModel.Annotations")]
public static class Validator
{
    private readonly record struct Fault(ValidationResult Result, ValidationAttribute Attribute, object Value);

    public static bool TryValidateObject(object instance, ValidationContext validationContext,
        ICollection<ValidationResult> validationResults) =>
        TryValidateObject(instance, validationContext, validationResults, false);

    public static bool TryValidateObject(object instance, ValidationContext validationContext,
        ICollection<ValidationResult> validationResults, bool validateAllProperties) =>
        Report(OfObject(instance, validationContext, validateAllProperties), validationResults);

    public static bool TryValidateProperty(object value, ValidationContext validationContext,
        ICollection<ValidationResult> validationResults) =>
        Report(OfValue(value, validationContext, RulesOf(validationContext)), validationResults);

    public static bool TryValidateValue(object value, ValidationContext validationContext,
        ICollection<ValidationResult> validationResults, IEnumerable<ValidationAttribute> validationAttributes) =>
        Report(OfValue(value, validationContext, validationAttributes), validationResults);

    public static void ValidateObject(object instance, ValidationContext validationContext) =>
        ValidateObject(instance, validationContext, false);

    public static void ValidateObject(object instance, ValidationContext validationContext,
        bool validateAllProperties) => Refuse(OfObject(instance, validationContext, validateAllProperties));

    public static void ValidateProperty(object value, ValidationContext validationContext) =>
        ValidateValue(value, validationContext, RulesOf(validationContext));

    public static void ValidateValue(object value, ValidationContext validationContext,
        IEnumerable<ValidationAttribute> validationAttributes) =>
        Refuse(OfValue(value, validationContext, validationAttributes));

    private static bool Report(List<Fault> faults, ICollection<ValidationResult> results)
    {
        foreach (Fault fault in faults) results?.Add(fault.Result);
        return faults.Count == 0;
    }

    private static void Refuse(List<Fault> faults)
    {
        if (faults is [var first, ..]) throw new ValidationException(first.Result, first.Attribute, first.Value);
    }

    private static IEnumerable<ValidationAttribute> RulesOf(ValidationContext context) =>
        context.ObjectType.GetProperty(context.MemberName).GetCustomAttributes<ValidationAttribute>();

    private static List<Fault> OfObject(object instance, ValidationContext validationContext, bool checksAllRules)
    {
        Throw.IfNull(instance);
        Throw.IfNull(validationContext);
        var faults = new List<Fault>();
        foreach (PropertyInfo property in instance.GetType().GetProperties(BindingFlags.Public | BindingFlags.Instance))
        {
            ValidationAttribute[] rules = property.GetCustomAttributes<ValidationAttribute>()
                .Where(rule => checksAllRules || rule is RequiredAttribute).ToArray();
            var context = new ValidationContext(instance, validationContext, validationContext.Items);
            context.MemberName = property.Name;
            if (rules.Length > 0) faults.AddRange(OfValue(property.GetValue(instance), context, rules));
        }
        if (faults.Count == 0)
            faults = OfValue(instance, validationContext,
                instance.GetType().GetCustomAttributes<ValidationAttribute>());
        if (faults.Count > 0 || instance is not IValidatableObject own) return faults;
        return own.Validate(validationContext).OfType<ValidationResult>()
            .Select(each => new Fault(each, null, own)).ToList();
    }

    /// <summary>A value that is required and missing is not held to its other rules.</summary>
    private static List<Fault> OfValue(object value, ValidationContext context, IEnumerable<ValidationAttribute> rules)
    {
        List<Fault> Broken(bool areRequired) => rules.Where(rule => rule is RequiredAttribute == areRequired)
            .Select(rule => new Fault(rule.GetValidationResult(value, context), rule, value))
            .Where(fault => fault.Result != null).ToList();
        return Broken(areRequired: true) is { Count: > 0 } missing ? missing : Broken(areRequired: false);
    }
}
