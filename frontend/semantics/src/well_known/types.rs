//! The table of well-known types.

macro_rules! well_known_types {
    ($($namespace:literal { $($variant:ident = $name:literal,)* })*) => {
        /// A library type that the compiler knows by name. A `T` marks a generic type with a non-generic namesake.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum WellKnownType { $($($variant,)*)* }

        impl WellKnownType {
            pub const ALL: &[Self] = &[$($(Self::$variant,)*)*];

            #[inline]
            pub fn namespace(self) -> &'static str {
                match self { $($(Self::$variant)|* => $namespace,)* }
            }

            /// The name with its arity: ``List`1``.
            pub fn metadata_name(self) -> &'static str {
                match self { $($(Self::$variant => $name,)*)* }
            }

            #[inline]
            pub(super) fn name_and_arity(self) -> (&'static str, usize) {
                static SPLIT: &[(&str, usize)] = &[$($(super::split_arity($name),)*)*];
                SPLIT[self as usize]
            }
        }
    };
}

well_known_types! {
    "System" {
        Object = "Object",
        Void = "Void",
        Boolean = "Boolean",
        Char = "Char",
        SByte = "SByte",
        Byte = "Byte",
        Int16 = "Int16",
        UInt16 = "UInt16",
        Int32 = "Int32",
        UInt32 = "UInt32",
        Int64 = "Int64",
        UInt64 = "UInt64",
        IntPtr = "IntPtr",
        UIntPtr = "UIntPtr",
        Single = "Single",
        Double = "Double",
        Decimal = "Decimal",
        String = "String",
        ValueType = "ValueType",
        Enum = "Enum",
        Array = "Array",
        Delegate = "Delegate",
        MulticastDelegate = "MulticastDelegate",
        Nullable = "Nullable`1",
        TypedReference = "TypedReference",
        Activator = "Activator",
        ArgIterator = "ArgIterator",
        AsyncCallback = "AsyncCallback",
        Attribute = "Attribute",
        AttributeTargets = "AttributeTargets",
        DateTime = "DateTime",
        Exception = "Exception",
        FormattableString = "FormattableString",
        IAsyncDisposable = "IAsyncDisposable",
        IAsyncResult = "IAsyncResult",
        IDisposable = "IDisposable",
        IEquatable = "IEquatable`1",
        IFormattable = "IFormattable",
        Index = "Index",
        InvalidOperationException = "InvalidOperationException",
        MemoryExtensions = "MemoryExtensions",
        NotSupportedException = "NotSupportedException",
        Range = "Range",
        ReadOnlySpan = "ReadOnlySpan`1",
        RuntimeArgumentHandle = "RuntimeArgumentHandle",
        RuntimeFieldHandle = "RuntimeFieldHandle",
        RuntimeTypeHandle = "RuntimeTypeHandle",
        Span = "Span`1",
        Type = "Type",
        ValueTuple1 = "ValueTuple`1",
        ValueTuple2 = "ValueTuple`2",
        ValueTuple3 = "ValueTuple`3",
        ValueTuple4 = "ValueTuple`4",
        ValueTuple5 = "ValueTuple`5",
        ValueTuple6 = "ValueTuple`6",
        ValueTuple7 = "ValueTuple`7",
        ValueTuple8 = "ValueTuple`8",
        AttributeUsageAttribute = "AttributeUsageAttribute",
        FlagsAttribute = "FlagsAttribute",
        NonSerializedAttribute = "NonSerializedAttribute",
        ObsoleteAttribute = "ObsoleteAttribute",
        ParamArrayAttribute = "ParamArrayAttribute",
        SerializableAttribute = "SerializableAttribute",
        ThreadStaticAttribute = "ThreadStaticAttribute",
        Environment = "Environment",
    }
    "System.Collections" {
        ICollection = "ICollection",
        IEnumerable = "IEnumerable",
        IEnumerator = "IEnumerator",
        IList = "IList",
    }
    "System.Collections.Generic" {
        EqualityComparer = "EqualityComparer`1",
        IAsyncEnumerable = "IAsyncEnumerable`1",
        IAsyncEnumerator = "IAsyncEnumerator`1",
        ICollectionT = "ICollection`1",
        IEnumerableT = "IEnumerable`1",
        IEnumeratorT = "IEnumerator`1",
        IListT = "IList`1",
        IReadOnlyCollectionT = "IReadOnlyCollection`1",
        IReadOnlyListT = "IReadOnlyList`1",
        List = "List`1",
    }
    "System.Collections.ObjectModel" {
        ReadOnlyCollection = "ReadOnlyCollection`1",
    }
    "System.Diagnostics" {
        ConditionalAttribute = "ConditionalAttribute",
    }
    "System.Diagnostics.CodeAnalysis" {
        SetsRequiredMembersAttribute = "SetsRequiredMembersAttribute",
        UnscopedRefAttribute = "UnscopedRefAttribute",
    }
    "System.Linq.Expressions" {
        Expression = "Expression",
        ExpressionT = "Expression`1",
        LambdaExpression = "LambdaExpression",
    }
    "System.Reflection" {
        DefaultMemberAttribute = "DefaultMemberAttribute",
    }
    "System.Runtime.CompilerServices" {
        DefaultInterpolatedStringHandler = "DefaultInterpolatedStringHandler",
        FormattableStringFactory = "FormattableStringFactory",
        ICriticalNotifyCompletion = "ICriticalNotifyCompletion",
        INotifyCompletion = "INotifyCompletion",
        IsExternalInit = "IsExternalInit",
        IsVolatile = "IsVolatile",
        ITuple = "ITuple",
        RuntimeHelpers = "RuntimeHelpers",
        Unsafe = "Unsafe",
        AsyncIteratorStateMachineAttribute = "AsyncIteratorStateMachineAttribute",
        AsyncStateMachineAttribute = "AsyncStateMachineAttribute",
        IteratorStateMachineAttribute = "IteratorStateMachineAttribute",
        AsyncMethodBuilderAttribute = "AsyncMethodBuilderAttribute",
        CallerArgumentExpressionAttribute = "CallerArgumentExpressionAttribute",
        CallerFilePathAttribute = "CallerFilePathAttribute",
        CallerLineNumberAttribute = "CallerLineNumberAttribute",
        CallerMemberNameAttribute = "CallerMemberNameAttribute",
        CollectionBuilderAttribute = "CollectionBuilderAttribute",
        CompilerFeatureRequiredAttribute = "CompilerFeatureRequiredAttribute",
        CompilerGeneratedAttribute = "CompilerGeneratedAttribute",
        DecimalConstantAttribute = "DecimalConstantAttribute",
        DynamicAttribute = "DynamicAttribute",
        EnumeratorCancellationAttribute = "EnumeratorCancellationAttribute",
        ExtensionAttribute = "ExtensionAttribute",
        FixedBufferAttribute = "FixedBufferAttribute",
        HomeAssemblyAttribute = "HomeAssemblyAttribute",
        IndexerNameAttribute = "IndexerNameAttribute",
        InlineArrayAttribute = "InlineArrayAttribute",
        InterpolatedStringHandlerAttribute = "InterpolatedStringHandlerAttribute",
        InterpolatedStringHandlerArgumentAttribute = "InterpolatedStringHandlerArgumentAttribute",
        IsByRefLikeAttribute = "IsByRefLikeAttribute",
        IsReadOnlyAttribute = "IsReadOnlyAttribute",
        IsUnmanagedAttribute = "IsUnmanagedAttribute",
        MethodImplAttribute = "MethodImplAttribute",
        ModuleInitializerAttribute = "ModuleInitializerAttribute",
        OverloadResolutionPriorityAttribute = "OverloadResolutionPriorityAttribute",
        ParamCollectionAttribute = "ParamCollectionAttribute",
        PreserveBaseOverridesAttribute = "PreserveBaseOverridesAttribute",
        RequiredMemberAttribute = "RequiredMemberAttribute",
        RequiresLocationAttribute = "RequiresLocationAttribute",
        RuntimeCompatibilityAttribute = "RuntimeCompatibilityAttribute",
        ScopedRefAttribute = "ScopedRefAttribute",
        SpecialNameAttribute = "SpecialNameAttribute",
        TupleElementNamesAttribute = "TupleElementNamesAttribute",
        UnsafeValueTypeAttribute = "UnsafeValueTypeAttribute",
        AsyncIteratorMethodBuilder = "AsyncIteratorMethodBuilder",
        AsyncTaskMethodBuilder = "AsyncTaskMethodBuilder",
        AsyncTaskMethodBuilderT = "AsyncTaskMethodBuilder`1",
        AsyncVoidMethodBuilder = "AsyncVoidMethodBuilder",
        IAsyncStateMachine = "IAsyncStateMachine",
        SwitchExpressionException = "SwitchExpressionException",
    }
    "System.Runtime.ExceptionServices" {
        ExceptionDispatchInfo = "ExceptionDispatchInfo",
    }
    "System.Runtime.InteropServices" {
        CoClassAttribute = "CoClassAttribute",
        DefaultParameterValueAttribute = "DefaultParameterValueAttribute",
        DllImportAttribute = "DllImportAttribute",
        FieldOffsetAttribute = "FieldOffsetAttribute",
        InAttribute = "InAttribute",
        MarshalAsAttribute = "MarshalAsAttribute",
        OptionalAttribute = "OptionalAttribute",
        OutAttribute = "OutAttribute",
        PreserveSigAttribute = "PreserveSigAttribute",
        StructLayoutAttribute = "StructLayoutAttribute",
        UnmanagedCallersOnlyAttribute = "UnmanagedCallersOnlyAttribute",
        CollectionsMarshal = "CollectionsMarshal",
        MemoryMarshal = "MemoryMarshal",
    }
    "System.Text" {
        StringBuilder = "StringBuilder",
    }
    "System.Text.RegularExpressions" {
        GeneratedRegexAttribute = "GeneratedRegexAttribute",
    }
    "System.Threading" {
        CancellationToken = "CancellationToken",
        Lock = "Lock",
        Monitor = "Monitor",
        CancellationTokenSource = "CancellationTokenSource",
        Interlocked = "Interlocked",
    }
    "System.Threading.Tasks" {
        Task = "Task",
        TaskT = "Task`1",
        ValueTask = "ValueTask",
        ValueTaskT = "ValueTask`1",
    }
    "System.Threading.Tasks.Sources" {
        IValueTaskSource = "IValueTaskSource",
        IValueTaskSourceT = "IValueTaskSource`1",
        ManualResetValueTaskSourceCore = "ManualResetValueTaskSourceCore`1",
    }
}
