namespace System;

/// <summary>
/// Argument checks and the library's common failures. Keeping each throw out of line leaves its caller small enough to
/// inline.
/// </summary>
internal static class Throw
{
    internal const string NeedNonNegative = "Non-negative number required.";

    internal const string IndexMustBeLess =
        "Index was out of range. Must be non-negative and less than the size of the collection.";

    internal const string IndexMustBeAtMost =
        "Index was out of range. Must be non-negative and less than or equal to the size of the collection.";

    internal const string CountMustFit =
        "Count must be positive and count must refer to a location within the string/array/collection.";

    internal static void IfNull(object argument, [CallerArgumentExpression("argument")] string name = null)
    {
        if (argument == null) Null(name);
    }

    internal static T IfNullKey<T>(T key)
    {
        if (key == null) Null("key");
        return key;
    }

    /// <summary>Fails in the words of the older collections, which do not quote the value.</summary>
    internal static void IfBelowZero(int value, [CallerArgumentExpression("value")] string name = null)
    {
        if (value < 0) OutOfRange(name, NeedNonNegative);
    }

    internal static void IfNegative(long value, [CallerArgumentExpression("value")] string name = null)
    {
        if (value < 0) Unmet(name, value, "be a non-negative value");
    }

    internal static void IfNotPositive(long value, [CallerArgumentExpression("value")] string name = null)
    {
        if (value <= 0) Unmet(name, value, "be a non-negative and non-zero value");
    }

    internal static void IfAbove(long value, long limit, [CallerArgumentExpression("value")] string name = null)
    {
        if (value > limit) Unmet(name, value, "be less than or equal to '" + limit + "'");
    }

    /// <summary>Checks that <c>index</c> and <c>count</c> name a part of a collection of <c>size</c> items.</summary>
    internal static void IfNotWithin(int size, int index, int count,
        [CallerArgumentExpression("index")] string indexName = null,
            [CallerArgumentExpression("count")] string countName = null)
    {
        IfBelowZero(index, indexName);
        IfBelowZero(count, countName);
        if (size - index < count)
            Argument("Offset and length were out of bounds for the array or count is greater than the number of "
                + "elements "
                + "from index to the end of the source collection.");
    }

    /// <summary>Checks the range of a forward search.</summary>
    internal static void IfNotSearchable(int size, int startIndex, int count)
    {
        if ((uint)startIndex > (uint)size) OutOfRange("startIndex", IndexMustBeAtMost);
        if ((uint)count > (uint)(size - startIndex)) OutOfRange("count", CountMustFit);
    }

    /// <summary>Checks the range of a search that runs back from <c>startIndex</c>.</summary>
    internal static void IfNotSearchableBackwards(int size, int startIndex, int count)
    {
        if (size == 0 ? startIndex < -1 || startIndex > 0 : (uint)startIndex >= (uint)size)
            OutOfRange("startIndex", IndexMustBeLess);
        if (count < 0 || startIndex - count + 1 < 0) OutOfRange("count", CountMustFit);
    }

    /// <summary>Checks the destination of a collection's <c>CopyTo</c>.</summary>
    internal static void IfNoRoom(Array array, int index, int count)
    {
        IfNull(array);
        if ((uint)index > (uint)array.Length) OutOfRange("index", NeedNonNegative);
        if (array.Length - index < count)
            Argument("Destination array is not long enough to copy all the items in the collection. Check array index "
                + "and length.");
    }

    [DoesNotReturn] internal static void Null(string name) => throw new ArgumentNullException(name);

    [DoesNotReturn]
    internal static void Argument(string message, string name = null) => throw new ArgumentException(message, name);

    [DoesNotReturn]
    internal static void OutOfRange(string name = null, string message = null) =>
        throw new ArgumentOutOfRangeException(name, message);

    [DoesNotReturn] internal static void IndexOutOfRange() => throw new IndexOutOfRangeException();
    [DoesNotReturn] internal static void BadIndex() => OutOfRange("index", IndexMustBeLess);

    [DoesNotReturn]
    internal static void InvalidOperation(string message) => throw new InvalidOperationException(message);

    [DoesNotReturn]
    internal static void Modified() =>
        InvalidOperation("Collection was modified; enumeration operation may not execute.");

    [DoesNotReturn]
    internal static void ModifiedSince() =>
        InvalidOperation("Collection was modified after the enumerator was instantiated.");

    [DoesNotReturn] internal static void DestinationTooShort() => Argument("Destination is too short.", "destination");

    [DoesNotReturn]
    internal static void NegatedMinimum() =>
        throw new OverflowException("Negating the minimum value of a twos complement number is invalid.");

    [DoesNotReturn]
    internal static void MinAboveMax<T>(T min, T max) => Argument("'" + min + "' cannot be greater than " + max + ".");

    [DoesNotReturn]
    internal static void KeyNotFound<T>(T key) =>
        throw new KeyNotFoundException("The given key '" + key + "' was not present in the dictionary.");

    [DoesNotReturn]
    internal static void DuplicateKey<T>(T key) =>
        Argument("An item with the same key has already been added. Key: " + key);

    internal static Exception NoCurrent(int index) =>
        new InvalidOperationException(index < 0 ? "Enumeration has not started. Call MoveNext."
            : "Enumeration already finished.");

    internal static Exception ReadOnly() => new NotSupportedException("Collection is read-only.");
    internal static Exception FixedSize() => new NotSupportedException("Collection was of a fixed size.");

    internal static Exception NotOfType(string typeName) =>
        new ArgumentException("Object must be of type " + typeName + ".");

    [DoesNotReturn]
    private static void Unmet(string name, long value, string requirement) =>
        throw ArgumentOutOfRangeException.Unmet(name, value == (int)value ? (object)(int)value : value, requirement);
}
