namespace System;

public static class Activator
{
    /// <summary>What <c>new T()</c> compiles to.</summary>
    public static T CreateInstance<T>() where T : allows ref struct
    {
        try
        {
            return RuntimeHelpers.New<T>();
        }
        catch (Exception failure) when (!(failure is MissingMethodException))
        {
            throw new TargetInvocationException(failure);
        }
    }

    public static object CreateInstance(Type type) =>
        type is RuntimeType { DefaultConstructor: { } known } ? known.Run(null, default, null)
            : CreateInstance(type, false);

    public static object CreateInstance(Type type, bool nonPublic) =>
        CreateInstance(type, BindingFlags.Public | (nonPublic ? BindingFlags.NonPublic : 0), null, null, null);

    public static object CreateInstance(Type type, params object[] args) =>
        CreateInstance(type, BindingFlags.Public, null, args, null);

    public static object CreateInstance(Type type, object[] args, object[] activationAttributes) =>
        CreateInstance(type, args);

    public static object CreateInstance(Type type, BindingFlags bindingAttr, Binder binder, object[] args,
        CultureInfo culture, object[] activationAttributes) =>
        CreateInstance(type, bindingAttr, binder, args, culture);

    public static object CreateInstance(Type type, BindingFlags bindingAttr, Binder binder, object[] args,
        CultureInfo culture)
    {
        Throw.IfNull(type);
        if (type.ContainsGenericParameters)
            Throw.Argument("Cannot create an instance of " + type + " because Type.ContainsGenericParameters is true.");
        if (type == typeof(void))
            throw new NotSupportedException("Cannot dynamically create an instance of System.Void.");
        if (type.IsAbstract)
            throw CannotCreate(type, type.IsInterface ? "Cannot create an instance of an interface."
                : "Cannot create an abstract class.");
        if (type.IsSZArray && args is [int length]) return Array.CreateInstance(type.GetElementType(), length);
        if ((bindingAttr & BindingFlags.NonPublic) == 0) bindingAttr |= BindingFlags.Public;
        ConstructorInfo constructor = Overloads.BestFor([.. type.GetConstructors(bindingAttr | BindingFlags.Instance)],
            ref args);
        if (constructor is { IsPublic: true, ParameterTypes: [] }) ((RuntimeType)type).DefaultConstructor = constructor;
        if (constructor != null) return constructor.Invoke(bindingAttr, null, args, null);
        if (args?.Length > 0) throw new MissingMethodException("Constructor on type '" + type + "' not found.");
        return type.IsValueType ? RuntimeHelpers.GetUninitializedObject(type)
            : throw CannotCreate(type, "No parameterless constructor defined.");
    }

    private static Exception CannotCreate(Type type, string reason) =>
        new MissingMethodException("Cannot dynamically create an instance of type '" + type + "'. Reason: " + reason);
}
