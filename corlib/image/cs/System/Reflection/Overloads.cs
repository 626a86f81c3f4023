namespace System.Reflection;

/// <summary>Reflection's choice among overloads, and its conversion of arguments.</summary>
internal static class Overloads
{
    internal static Type[] TypesOf(object[] arguments) =>
        Array.ConvertAll(arguments ?? Array.Empty<object>(), each => each?.GetType());

    internal static bool SameParameters(MemberInfo left, MemberInfo right) =>
        Spans.AreEqual<Type>(left.ParameterTypes, right.ParameterTypes, null);

    /// <summary>
    /// The candidate that takes arguments of these types, and is at least as specific as every other that does. A null
    /// type is a null argument. With <c>areValues</c> they are the types of values in hand, which may also be passed by
    /// reference.
    /// </summary>
    internal static T Best<T>(List<T> candidates, Type[] types, bool areValues = false) where T : MemberInfo
    {
        Throw.IfNull(types);
        if (candidates.Find(each => Spans.AreEqual<Type>(each.ParameterTypes, types, null)) is T exact) return exact;
        candidates = candidates.FindAll(each => Accepts(each.ParameterTypes, types, areValues));
        if (candidates.Count == 0) return null;
        return candidates.Find(each =>
            candidates.TrueForAll(other => Accepts(other.ParameterTypes, each.ParameterTypes)))
            ?? throw new AmbiguousMatchException();
    }

    /// <summary>
    /// The best candidate for these arguments. If it takes a <c>params</c> array, the last of them are packed into one.
    /// </summary>
    internal static T BestFor<T>(List<T> candidates, ref object[] arguments) where T : MethodBase
    {
        Type[] types = TypesOf(arguments);
        if (Best(candidates, types, areValues: true) is T plain) return plain;
        foreach (T candidate in candidates)
        {
            if (candidate.GetParameters() is not [.. var leading, var last]
                || !last.IsDefined(typeof(ParamArrayAttribute), false) || types.Length < leading.Length) continue;
            Type element = last.ParameterType.GetElementType();
            Type[] expanded = [.. candidate.ParameterTypes[..^1],
                .. Array.ConvertAll(types[leading.Length..], _ => element)];
            if (!Accepts(expanded, types)) continue;
            var packed = Array.CreateInstance(element, types.Length - leading.Length);
            for (int i = 0; i < packed.Length; i++) packed.SetValue(arguments[leading.Length + i], i);
            arguments = [.. (arguments ?? [])[..leading.Length], packed];
            return candidate;
        }
        return null;
    }

    private static bool Accepts(Type[] parameters, Type[] arguments, bool areValues = false)
    {
        bool accepts = parameters.Length == arguments.Length;
        for (int i = 0; accepts && i < parameters.Length; i++)
        {
            Type wanted = parameters[i].IsByRef && arguments[i]?.IsByRef != true && areValues
                ? parameters[i].GetElementType() : parameters[i];
            accepts = arguments[i] == null || wanted.IsAssignableFrom(arguments[i])
                || Primitives.Widens(arguments[i], wanted);
        }
        return accepts;
    }

    /// <summary>A value of exactly the type, or null for its default.</summary>
    internal static object Coerce(object value, Type type)
    {
        if (value?.GetType() == type) return value;
        if (type.IsByRef) type = type.GetElementType();
        if (value == null || type.IsInstanceOfType(value)) return value;
        if (value is IntPtr && (type.IsPointer || type.IsFunctionPointer)) return value;
        if (Primitives.Widens(value.GetType(), type)) return Primitives.Widen(value, type);
        throw new ArgumentException("Object of type '" + value.GetType() + "' cannot be converted to type '" + type
            + "'.");
    }

    internal static void CheckTarget(object target, Type owner)
    {
        if (target == null) throw new TargetException("Non-static method requires a target.");
        if (target.GetType() != owner && !owner.IsInstanceOfType(target))
            throw new TargetException("Object type " + owner + " does not match target type " + target.GetType() + ".");
    }

    /// <summary>A type as a signature shows it: short for primitives and nested types.</summary>
    internal static string Describe(Type type)
    {
        if (type.IsByRef) return Describe(type.GetElementType()) + " ByRef";
        Type root = type;
        while (root.HasElementType) root = root.GetElementType();
        return root.IsPrimitive || root.IsNested || root == typeof(void) ? type.Name : type.ToString();
    }

    internal static string Describe(Type[] types) => string.Join(", ", Array.ConvertAll(types, each => Describe(each)));
}
