namespace System.Text.Json.Serialization;

/// <summary>A property or a field as JSON has it.</summary>
internal sealed class MemberContract
{
    internal readonly MemberInfo Member;
    internal readonly Type Type;
    internal readonly string Name;
    internal readonly JsonIgnoreCondition Ignored;
    internal readonly JsonNumberHandling Numbers;
    internal readonly int Order;
    internal readonly bool CanGet;
    internal readonly bool CanSet;
    internal bool IsRequired;

    /// <summary>Whether reading should fill the value that the member already has.</summary>
    internal bool PrefersPopulating;

    /// <summary>The constructor's parameter that takes its value, if any.</summary>
    internal ParameterInfo Parameter;

    private readonly JsonSerializerOptions _options;

    internal MemberContract(MemberInfo member, JsonSerializerOptions options, JsonNumberHandling numbers)
    {
        (Member, _options) = (member, options);
        bool isIncluded = Has<JsonIncludeAttribute>();
        (Type, CanGet, CanSet) = member switch
        {
            PropertyInfo property =>
                (property.PropertyType, property.GetGetMethod(isIncluded) != null,
                    property.GetSetMethod(isIncluded) != null),
            _ => (((FieldInfo)member).FieldType, true, !((FieldInfo)member).IsInitOnly),
        };
        Name = Find<JsonPropertyNameAttribute>()?.Name ?? options.PropertyNamingPolicy?.ConvertName(member.Name)
            ?? member.Name;
        Numbers = Find<JsonNumberHandlingAttribute>()?.Handling ?? numbers;
        Order = Find<JsonPropertyOrderAttribute>()?.Order ?? 0;
        IsRequired = Has<JsonRequiredAttribute>();
        bool isCollection = Type != typeof(string) && Type.IsAssignableTo(typeof(IEnumerable));
        bool isSkipped = !CanSet && !isCollection
            && (member is FieldInfo ? options.IgnoreReadOnlyFields : options.IgnoreReadOnlyProperties);
        Ignored = Find<JsonIgnoreAttribute>()?.Condition
            ?? (isSkipped ? JsonIgnoreCondition.WhenWriting
            : options.IgnoreNullValues ? JsonIgnoreCondition.WhenWritingNull : options.DefaultIgnoreCondition);
    }

    /// <summary>Found late, since a type may contain itself.</summary>
    internal JsonConverter Converter =>
        field ??= ConverterChoice.Named(Member, Type, _options) ?? _options.GetConverter(Type);

    internal bool IsPopulated => PrefersPopulating && CanGet && Parameter == null && Converter.CanPopulate;

    internal bool IsRead => Parameter != null
        || ((CanSet || IsPopulated) && Ignored is not (JsonIgnoreCondition.Always or JsonIgnoreCondition.WhenReading));

    internal bool IsWritten => CanGet && Ignored is not (JsonIgnoreCondition.Always or JsonIgnoreCondition.WhenWriting);

    internal bool Has<T>() where T : Attribute => Member.IsDefined(typeof(T), false);
    internal T Find<T>() where T : Attribute => Member.GetCustomAttribute<T>(false);

    internal object Get(object owner) =>
        Member is PropertyInfo property ? property.GetMethod.Invoke(owner, BindingFlags.DoNotWrapExceptions, null, null,
            null) : ((FieldInfo)Member).GetValue(owner);

    internal void Set(object owner, object value)
    {
        if (value == null && _options.IgnoreNullValues) return;
        if (Member is PropertyInfo property)
            property.SetMethod.Invoke(owner, BindingFlags.DoNotWrapExceptions, null, [value], null);
        else ((FieldInfo)Member).SetValue(owner, value);
    }

    internal bool Omits(object value) => Ignored switch
    {
        JsonIgnoreCondition.WhenWritingNull => value == null,
        JsonIgnoreCondition.WhenWritingDefault =>
            value == null || (Type == value.GetType() && Type.IsValueType
                && value.Equals(RuntimeHelpers.GetUninitializedObject(Type))),
        _ => false,
    };
}

/// <summary>How a class or a struct appears in JSON: its members in order, and the constructor that makes it.</summary>
internal sealed class ObjectContract
{
    private const BindingFlags Declared =
        BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly;

    internal readonly Type Type;
    internal readonly List<MemberContract> Members = [];
    internal readonly Dictionary<string, MemberContract> ByName;
    internal readonly ConstructorInfo Constructor;
    internal readonly bool RefusesUnknownNames;
    internal readonly int ParameterCount;

    /// <summary>Whether reading must keep each member's value, to construct with or to check.</summary>
    internal readonly bool RemembersValues;

    /// <summary>The dictionary that takes the properties which match no member.</summary>
    internal readonly MemberContract Overflow;

    internal ObjectContract(Type type, JsonSerializerOptions options)
    {
        Type = type;
        ByName = new(options.PropertyNameCaseInsensitive ? StringComparer.OrdinalIgnoreCase : null);
        Constructor = ChooseConstructor();
        RefusesUnknownNames = (type.GetCustomAttribute<JsonUnmappedMemberHandlingAttribute>()?.UnmappedMemberHandling
            ?? options.UnmappedMemberHandling) == JsonUnmappedMemberHandling.Disallow;
        JsonNumberHandling numbers = type.GetCustomAttribute<JsonNumberHandlingAttribute>()?.Handling
            ?? options.NumberHandling;
        JsonObjectCreationHandling creation = type.GetCustomAttribute<JsonObjectCreationHandlingAttribute>()?.Handling
            ?? options.PreferredObjectCreationHandling;
        bool setsRequired = Constructor?.IsDefined(typeof(SetsRequiredMembersAttribute), false) == true;
        foreach (MemberInfo visible in VisibleMembers(options))
        {
            var member = new MemberContract(visible, options, numbers);
            member.IsRequired |= !setsRequired && member.Has<RequiredMemberAttribute>();
            member.PrefersPopulating = JsonObjectCreationHandling.Populate
                == (member.Find<JsonObjectCreationHandlingAttribute>()?.Handling ?? creation);
            if (member.Has<JsonExtensionDataAttribute>()) Overflow = member;
            else Add(member);
        }
        BindParameters(options);
        ParameterCount = Constructor?.GetParameters().Length ?? 0;
        RemembersValues = ParameterCount > 0 || !options.AllowDuplicateProperties
            || Members.Exists(each => each.IsRequired);
    }

    /// <summary>A derived type's members come first, and hide those of the same name in its bases.</summary>
    private List<MemberInfo> VisibleMembers(JsonSerializerOptions options)
    {
        List<Type> owners = Type.IsInterface ? [Type, .. Type.GetInterfaces()] : [];
        for (Type owner = Type; !Type.IsInterface && owner != null; owner = owner.BaseType) owners.Add(owner);
        var visible = new List<MemberInfo>();
        foreach (Type owner in owners)
        {
            foreach (MemberInfo member in (MemberInfo[])[.. owner.GetProperties(Declared),
                .. owner.GetFields(Declared)])
            {
                bool isPublic = member is PropertyInfo property
                    ? property.GetIndexParameters().Length == 0 && property.GetAccessors().Length > 0
                    : options.IncludeFields && ((FieldInfo)member).IsPublic;
                if ((isPublic || member.IsDefined(typeof(JsonIncludeAttribute), false))
                    && !visible.Exists(each => each.Name == member.Name)) visible.Add(member);
            }
        }
        return visible;
    }

    private void Add(MemberContract member)
    {
        if (ByName.TryGetValue(member.Name, out MemberContract other) && other.Ignored != JsonIgnoreCondition.Always)
        {
            if (member.Ignored == JsonIgnoreCondition.Always) return;
            Throw.InvalidOperation(
                $"The JSON property name for '{Type}.{member.Name}' collides with another property.");
        }
        ByName[member.Name] = member;
        Members.Insert(Members.FindLastIndex(each => each.Order <= member.Order) + 1, member);
    }

    private ConstructorInfo ChooseConstructor()
    {
        if (Array.Find(Type.GetConstructors(Declared), each =>
            each.IsDefined(typeof(JsonConstructorAttribute), false)) is { } marked) return marked;
        bool isPair = Type.IsGenericType && Type.GetGenericTypeDefinition() == typeof(KeyValuePair<,>);
        return Type.GetConstructor(Type.EmptyTypes)
            ?? ((!Type.IsValueType || isPair) && Type.GetConstructors() is [var only] ? only : null);
    }

    private void BindParameters(JsonSerializerOptions options)
    {
        foreach (ParameterInfo parameter in Constructor?.GetParameters() ?? [])
        {
            MemberContract member = Members.Find(each =>
                each.Type == parameter.ParameterType
                    && string.Equals(each.Member.Name, parameter.Name, StringComparison.OrdinalIgnoreCase));
            member?.Parameter = parameter;
            member?.IsRequired |= options.RespectRequiredConstructorParameters && !parameter.IsOptional;
        }
    }

    /// <summary>Fails if nothing could be made from JSON.</summary>
    internal void CheckConstructible()
    {
        if (Type.IsAbstract)
            throw new NotSupportedException(
                $"Deserialization of interface or abstract types is not supported. Type '{Type}'.");
        if (Constructor == null && !Type.IsValueType)
        {
            throw new NotSupportedException(
                "Deserialization of types without a parameterless constructor, a singular parameterized constructor, "
                    + "or a "
                + $"parameterized constructor annotated with 'JsonConstructorAttribute' is not supported. Type "
                    + $"'{Type}'.");
        }
        if (ParameterCount > 0 && ParameterCount != Members.FindAll(each => each.Parameter != null).Count)
        {
            Throw.InvalidOperation(
                $"Each parameter in the deserialization constructor on type '{Type}' must bind to an object property "
                    + "or field on deserialization. "
                + "Each parameter name and type must match with a property or field on the object. Fields are only "
                    + "considered when "
                + "'JsonSerializerOptions.IncludeFields' is enabled. The name match can be case-insensitive.");
        }
    }

    internal object Create(Dictionary<MemberContract, object> values)
    {
        var arguments = new object[ParameterCount];
        foreach (MemberContract member in Members)
        {
            if (member.Parameter is { } parameter)
                arguments[parameter.Position] = values.TryGetValue(member, out object value) ? value
                    : parameter.HasDefaultValue ? parameter.DefaultValue : null;
        }
        return Constructor?.Invoke(BindingFlags.DoNotWrapExceptions, null, arguments, null)
            ?? RuntimeHelpers.GetUninitializedObject(Type);
    }
}
