namespace System.Globalization;

public static class GlobalizationExtensions
{
    public static StringComparer GetStringComparer(this CompareInfo compareInfo, CompareOptions options) =>
        compareInfo == null ? throw new ArgumentNullException("compareInfo")
        : options == CompareOptions.Ordinal ? StringComparer.Ordinal
        : options == CompareOptions.OrdinalIgnoreCase ? StringComparer.OrdinalIgnoreCase
        : StringComparer.Create(CultureInfo.GetCultureInfo(compareInfo.Name), options);
}
