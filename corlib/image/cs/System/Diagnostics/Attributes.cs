namespace System.Diagnostics
{
    public enum DebuggerBrowsableState { Never = 0, Collapsed = 2, RootHidden = 3 }

    [AttributeUsage(AttributeTargets.All, AllowMultiple = true)]
    public sealed class DebuggerDisplayAttribute : Attribute
    {
        public DebuggerDisplayAttribute(string value) { Value = value ?? ""; }

        public string Value { get; }
        public string Name { get; set; } = "";
        public string Type { get; set; } = "";
    }

    [AttributeUsage(AttributeTargets.Assembly | AttributeTargets.Module)]
    public sealed class DebuggableAttribute : Attribute
    {
        [Flags]
        public enum DebuggingModes { None = 0, Default = 1, IgnoreSymbolStoreSequencePoints = 2,
            EnableEditAndContinue = 4, DisableOptimizations = 256 }

        public DebuggableAttribute(DebuggingModes modes) { DebuggingFlags = modes; }

        public DebuggableAttribute(bool isJITTrackingEnabled, bool isJITOptimizerDisabled)
            : this((isJITTrackingEnabled ? DebuggingModes.Default : 0)
                | (isJITOptimizerDisabled ? DebuggingModes.DisableOptimizations : 0)) { }

        public DebuggingModes DebuggingFlags { get; }
        public bool IsJITTrackingEnabled => DebuggingFlags.HasFlag(DebuggingModes.Default);
        public bool IsJITOptimizerDisabled => DebuggingFlags.HasFlag(DebuggingModes.DisableOptimizations);
    }
}

namespace System.Diagnostics.CodeAnalysis
{
    [AttributeUsage(AttributeTargets.All, AllowMultiple = true, Inherited = false)]
    public sealed class SuppressMessageAttribute : Attribute
    {
        public SuppressMessageAttribute(string category, string checkId)
        {
            Category = category;
            CheckId = checkId;
        }

        public string Category { get; }
        public string CheckId { get; }
        public string Justification { get; set; }
        public string MessageId { get; set; }
        public string Scope { get; set; }
        public string Target { get; set; }
    }

    [AttributeUsage(AttributeTargets.Method | AttributeTargets.Property, AllowMultiple = true, Inherited = false)]
    public sealed class MemberNotNullAttribute : Attribute
    {
        public MemberNotNullAttribute(string member) { Members = new string[] { member }; }
        public MemberNotNullAttribute(params string[] members) { Members = members; }

        public string[] Members { get; }
    }

    [AttributeUsage(AttributeTargets.Method | AttributeTargets.Property, AllowMultiple = true, Inherited = false)]
    public sealed class MemberNotNullWhenAttribute : Attribute
    {
        public MemberNotNullWhenAttribute(bool returnValue, string member)
            : this(returnValue, new string[] { member }) { }

        public MemberNotNullWhenAttribute(bool returnValue, params string[] members)
        {
            ReturnValue = returnValue;
            Members = members;
        }

        public bool ReturnValue { get; }
        public string[] Members { get; }
    }
}
