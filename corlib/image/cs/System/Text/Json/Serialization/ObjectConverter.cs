using System.Text.Json.Nodes;

namespace System.Text.Json.Serialization;

internal interface IObjectConverter
{
    ObjectContract ContractFor(JsonSerializerOptions options);
}

/// <summary>
/// Converts a class or a struct member by member, and one with <c>[JsonDerivedType]</c> by the members of the derived
/// type.
/// </summary>
internal sealed class ObjectConverter<T> : ContainerConverter<T>, IObjectConverter
{
    private readonly JsonDerivedTypeAttribute[] _derived =
        [.. typeof(T).GetCustomAttributes<JsonDerivedTypeAttribute>(false)];

    private readonly JsonPolymorphicAttribute _polymorphism =
        typeof(T).GetCustomAttribute<JsonPolymorphicAttribute>(false) ?? new();

    private ObjectContract _contract;

    private string DiscriminatorName => _polymorphism.TypeDiscriminatorPropertyName ?? "$type";

    public ObjectContract ContractFor(JsonSerializerOptions options) => _contract ??= new(typeof(T), options);

    private ObjectContract ContractOf(JsonDerivedTypeAttribute derived, JsonSerializerOptions options) =>
        (derived == null ? this : (IObjectConverter)options.GetConverter(derived.DerivedType)).ContractFor(options);

    protected override void Write(Utf8JsonWriter writer, T value, SerializerState state)
    {
        object owner = value;
        JsonDerivedTypeAttribute derived = _derived.Length == 0 ? null : Listed(owner.GetType());
        ObjectContract contract = ContractOf(derived, state.Options);
        if (!state.StartObject(writer, owner)) return;
        if (derived?.TypeDiscriminator is int number) writer.WriteNumber(DiscriminatorName, number);
        if (derived?.TypeDiscriminator is string text) writer.WriteString(DiscriminatorName, text);
        (owner as IJsonOnSerializing)?.OnSerializing();
        JsonNumberHandling outer = state.Numbers;
        foreach (MemberContract member in contract.Members)
        {
            if (!member.IsWritten || (member.Get(owner) is var item
                && member.Omits(state.ClosesCycle(item) ? null : item))) continue;
            state.Enter(member.Member.Name);
            state.Numbers = member.Numbers;
            writer.WritePropertyName(member.Name);
            state.Write(writer, item, member.Converter);
            state.Leave();
        }
        state.Numbers = outer;
        if (contract.Overflow?.Get(owner) is { } extra)
        {
            foreach (JsonProperty property in JsonSerializer.SerializeToElement(extra, contract.Overflow.Type,
                state.Options).EnumerateObject()) property.WriteTo(writer);
        }
        writer.WriteEndObject();
        (owner as IJsonOnSerialized)?.OnSerialized();
    }

    /// <summary>The entry that a value of <c>type</c> is written by; null for <c>T</c> itself.</summary>
    private JsonDerivedTypeAttribute Listed(Type type) =>
        Array.Find(_derived, each => each.DerivedType == type) ?? _polymorphism.UnknownDerivedTypeHandling switch
    {
        _ when type == typeof(T) || type == null => null,
        JsonUnknownDerivedTypeHandling.FallBackToBaseType =>
            Array.Find(_derived, each => each.DerivedType == typeof(T)),
        JsonUnknownDerivedTypeHandling.FallBackToNearestAncestor => Listed(type.BaseType),
        _ => throw new NotSupportedException(
            $"Runtime type '{type}' is not supported by polymorphic type '{typeof(T)}'."),
    };

    protected override T Read(ref Utf8JsonReader reader, SerializerState state)
    {
        if (reader.TokenType != JsonTokenType.StartObject) throw new JsonException();
        if (state.ReadReference(ref reader, out string id) is T known) return known;
        ObjectContract contract = ContractOf(_derived.Length == 0 ? null : ReadDiscriminator(ref reader, state.Options),
            state.Options);
        contract.CheckConstructible();

        // A constructor's arguments must all be read before there is an object to put the other values in.
        Dictionary<MemberContract, object> values = contract.RemembersValues ? [] : null;
        var extra = new List<(string, JsonElement)>();
        object owner = state.TakeExisting() ?? (contract.ParameterCount == 0 ? contract.Create(values) : null);
        if (owner != null) Begin(owner, id, state);
        while (reader.Read() && reader.TokenType != JsonTokenType.EndObject)
            ReadProperty(ref reader, state, contract, owner, values, extra);

        if (values != null) CheckRequired(contract, values);
        if (owner == null)
        {
            owner = Begin(contract.Create(values), id, state);
            foreach ((MemberContract member, object value) in values)
            {
                if (member.Parameter == null && member.CanSet) member.Set(owner, value);
            }
        }
        foreach ((string name, JsonElement value) in extra) KeepExtra(contract.Overflow, owner, name, value);
        (owner as IJsonOnDeserialized)?.OnDeserialized();
        return (T)owner;
    }

    private static void CheckRequired(ObjectContract contract, Dictionary<MemberContract, object> values)
    {
        List<MemberContract> missing = contract.Members.FindAll(each => each.IsRequired && !values.ContainsKey(each));
        if (missing.Count == 0) return;
        throw new JsonException($"JSON deserialization for type '{contract.Type}' was missing required properties "
            + $"including: {string.Join(", ", missing.ConvertAll(each => $"'{each.Name}'"))}.");
    }

    private static object Begin(object owner, string id, SerializerState state)
    {
        (owner as IJsonOnDeserializing)?.OnDeserializing();
        return state.Identify(id, owner);
    }

    private void ReadProperty(ref Utf8JsonReader reader, SerializerState state, ObjectContract contract, object owner,
        Dictionary<MemberContract, object> values, List<(string, JsonElement)> extra)
    {
        string name = reader.GetString();
        state.Enter(name);
        bool isDiscriminator = _derived.Length > 0 && name == DiscriminatorName;
        if (isDiscriminator && !state.Options.AllowOutOfOrderMetadataProperties)
            throw JsonException.Located(
                "The metadata property is either not supported by the type or is not the first property in the "
                    + "deserialized JSON object.");
        bool isKnown = contract.ByName.TryGetValue(name, out MemberContract member) || isDiscriminator;
        if (!isKnown && contract.Overflow != null) extra.Add((name, JsonElement.ParseValue(ref reader)));
        else if (!isKnown && contract.RefusesUnknownNames)
            throw new JsonException(
                $"The JSON property '{name}' could not be mapped to any .NET member contained in type "
                    + $"'{contract.Type}'.");
        else if (member?.IsRead != true) reader.Skip();
        else if (!state.Options.AllowDuplicateProperties && values.ContainsKey(member))
            throw new JsonException(
                $"Duplicate property '{name}' encountered during deserialization of type '{contract.Type}'.");
        else
        {
            (JsonNumberHandling outer, state.Numbers) = (state.Numbers, member.Numbers);
            reader.Read();
            state.Existing = owner != null && member.IsPopulated ? member.Get(owner) : null;
            object value = state.Read(ref reader, member.Converter, member.Type,
                member.Parameter == null ? null : contract.Type);
            state.Existing = null;
            values?[member] = value;
            if (owner != null && member.CanSet) member.Set(owner, value);
            state.Numbers = outer;
        }
        state.Leave();
    }

    private static void KeepExtra(MemberContract overflow, object owner, string name, JsonElement value)
    {
        object extra = overflow.Get(owner);
        if (extra == null)
        {
            Type type = overflow.Type.IsInterface
                ? typeof(Dictionary<,>).MakeGenericType(overflow.Type.GetGenericArguments()) : overflow.Type;
            overflow.Set(owner, extra = type == typeof(JsonObject) ? new JsonObject() : Activator.CreateInstance(type));
        }
        if (extra is JsonObject node) node[name] = JsonNode.Of(value, null);
        else if (extra is IDictionary<string, JsonElement> elements) elements[name] = value;
        else ((IDictionary<string, object>)extra)[name] = value.ValueKind == JsonValueKind.Null ? null : value;
    }

    /// <summary>Finds the entry that the object names. A discriminator that comes first is consumed.</summary>
    private JsonDerivedTypeAttribute ReadDiscriminator(ref Utf8JsonReader reader, JsonSerializerOptions options)
    {
        Utf8JsonReader ahead = reader;
        bool isFirst = true;
        while (ahead.Read() && ahead.TokenType == JsonTokenType.PropertyName
            && !ahead.ValueTextEquals(DiscriminatorName) && options.AllowOutOfOrderMetadataProperties)
        {
            ahead.Skip();
            isFirst = false;
        }
        if (ahead.TokenType != JsonTokenType.PropertyName || !ahead.ValueTextEquals(DiscriminatorName))
        {
            if (!typeof(T).IsAbstract) return null;
            reader = ahead;
            throw new NotSupportedException(
                $"The JSON payload for polymorphic interface or abstract type '{typeof(T)}' must specify a type "
                    + "discriminator.");
        }
        ahead.Read();
        object discriminator = ahead.TokenType == JsonTokenType.Number ? ahead.GetInt32() : ahead.GetString();
        JsonDerivedTypeAttribute derived = Array.Find(_derived, each => Equals(each.TypeDiscriminator, discriminator));
        if (isFirst) reader = ahead;
        if (derived != null || _polymorphism.IgnoreUnrecognizedTypeDiscriminators) return derived;
        reader.Read();
        throw JsonException.Located($"Read unrecognized type discriminator id '{discriminator}'.");
    }
}
