//! The library members that lowered code calls. Each is spelled once, here, and all are public in .NET 10.

use rclr_semantics::{Compilation, MethodRef, TypeDefId, TypeId, TypeKind};

macro_rules! known_types {
    ($($namespace:literal { $($variant:ident $name:literal $arity:literal,)* })*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum KnownType { $($($variant,)*)* }

        impl KnownType {
            /// The namespace, the name and the number of type parameters.
            pub fn spelling(self) -> (&'static str, &'static str, usize) {
                match self { $($(Self::$variant => ($namespace, $name, $arity),)*)* }
            }
        }
    };
}

known_types! {
    "System" {
        Activator "Activator" 0, Array "Array" 0, Decimal "Decimal" 0, Delegate "Delegate" 0,
        Environment "Environment" 0, Exception "Exception" 0, IDisposable "IDisposable" 0,
        IAsyncDisposable "IAsyncDisposable" 0, Index "Index" 0, MemoryExtensions "MemoryExtensions" 0,
        NotSupportedException "NotSupportedException" 0, Nullable "Nullable" 1, Object "Object" 0, Range "Range" 0,
        ReadOnlySpan "ReadOnlySpan" 1, RuntimeTypeHandle "RuntimeTypeHandle" 0, Span "Span" 1, String "String" 0,
        Type "Type" 0, ValueType "ValueType" 0,
    }
    "System.Collections" { UntypedEnumerable "IEnumerable" 0, UntypedEnumerator "IEnumerator" 0, }
    "System.Collections.Generic" {
        EqualityComparer "EqualityComparer" 1, IAsyncEnumerable "IAsyncEnumerable" 1,
        IAsyncEnumerator "IAsyncEnumerator" 1, IEnumerable "IEnumerable" 1, IEnumerator "IEnumerator" 1, List "List" 1,
    }
    "System.Collections.ObjectModel" { ReadOnlyCollection "ReadOnlyCollection" 1, }
    "System.Runtime.CompilerServices" {
        AsyncIteratorMethodBuilder "AsyncIteratorMethodBuilder" 0,
        AsyncMethodBuilderAttribute "AsyncMethodBuilderAttribute" 0, AsyncTaskMethodBuilder "AsyncTaskMethodBuilder" 0,
        AsyncResultMethodBuilder "AsyncTaskMethodBuilder" 1, AsyncVoidMethodBuilder "AsyncVoidMethodBuilder" 0,
        EnumeratorCancellationAttribute "EnumeratorCancellationAttribute" 0,
        Handler "DefaultInterpolatedStringHandler" 0, IAsyncStateMachine "IAsyncStateMachine" 0,
        ICriticalNotifyCompletion "ICriticalNotifyCompletion" 0, ITuple "ITuple" 0, RuntimeHelpers "RuntimeHelpers" 0,
        SwitchExpressionException "SwitchExpressionException" 0, Unsafe "Unsafe" 0,
    }
    "System.Runtime.ExceptionServices" { ExceptionDispatchInfo "ExceptionDispatchInfo" 0, }
    "System.Runtime.InteropServices" { CollectionsMarshal "CollectionsMarshal" 0, MemoryMarshal "MemoryMarshal" 0, }
    "System.Text" { StringBuilder "StringBuilder" 0, }
    "System.Threading" {
        CancellationToken "CancellationToken" 0, CancellationTokenSource "CancellationTokenSource" 0,
        Interlocked "Interlocked" 0, Lock "Lock" 0, Monitor "Monitor" 0,
    }
    "System.Threading.Tasks" { Task "Task" 0, ResultTask "Task" 1, ValueTask "ValueTask" 0, ResultValueTask "ValueTask" 1, }
    "System.Threading.Tasks.Sources" {
        IValueTaskSource "IValueTaskSource" 0, IResultValueTaskSource "IValueTaskSource" 1,
        Promise "ManualResetValueTaskSourceCore" 1,
    }
}

macro_rules! known_members {
    ($($owner:ident { $($variant:ident $name:literal $parameters:literal,)* })*) => {
        /// A method, a constructor or an accessor.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Known { $($($variant,)*)* }

        impl Known {
            pub const ALL: &[Known] = &[$($(Self::$variant,)*)*];

            /// The owner, the name, and the parameters as [`spell`] writes them.
            pub fn spelling(self) -> (KnownType, &'static str, &'static str) {
                match self { $($(Self::$variant => (KnownType::$owner, $name, $parameters),)*)* }
            }
        }
    };
}

// What is listed under `Span` or a method builder is also looked for in `ReadOnlySpan` and the other builders.
known_members! {
    Activator { CreateInstance "CreateInstance" "", }
    Array {
        ArrayEmpty "Empty" "", ArrayTotalLength "get_Length" "", ArrayLowerBound "GetLowerBound" "int",
        ArrayUpperBound "GetUpperBound" "int",
    }
    Decimal { DecimalFromInt ".ctor" "int", DecimalFromParts ".ctor" "int,int,int,bool,byte", }
    Delegate {
        DelegateCombine "Combine" "Delegate,Delegate", DelegateRemove "Remove" "Delegate,Delegate",
        DelegateEquality "op_Equality" "Delegate,Delegate", DelegateInequality "op_Inequality" "Delegate,Delegate",
    }
    Environment { CurrentThreadId "get_CurrentManagedThreadId" "", }
    IDisposable { Dispose "Dispose" "", }
    IAsyncDisposable { DisposeAsync "DisposeAsync" "", }
    Index { NewIndex ".ctor" "int,bool", IndexOffset "GetOffset" "int", }
    MemoryExtensions {
        StringAsSpan "AsSpan" "string", SequenceEqual "SequenceEqual" "ReadOnlySpan<T>,ReadOnlySpan<T>",
    }
    NotSupportedException { NewNotSupported ".ctor" "", }
    Nullable {
        NewNullable ".ctor" "T", HasValue "get_HasValue" "", NullableValue "get_Value" "",
        ValueOrDefault "GetValueOrDefault" "",
    }
    Object { ObjectConstructor ".ctor" "", ToString "ToString" "", }
    Range { NewRange ".ctor" "Index,Index", RangeStart "get_Start" "", RangeEnd "get_End" "", }
    ReadOnlySpan { SpanCastUp "CastUp" "ReadOnlySpan<T>", }
    Span {
        SpanOverArray ".ctor" "T[]", SpanOverPointer ".ctor" "void*,int", SpanOverVariable ".ctor" "T&",
        SpanLength "get_Length" "", SpanItem "get_Item" "int", SpanSlice "Slice" "int,int",
        SpanCopyTo "CopyTo" "Span<T>", SpanFromArray "op_Implicit" "T[]", SpanToReadOnly "op_Implicit" "Span<T>",
    }
    String {
        Concat2 "Concat" "string,string", Concat3 "Concat" "string,string,string",
        Concat4 "Concat" "string,string,string,string", ConcatArray "Concat" "string[]",
        StringEquality "op_Equality" "string,string", StringInequality "op_Inequality" "string,string",
        StringLength "get_Length" "", StringChar "get_Chars" "int", StringFormat "Format" "string,object[]",
    }
    Type { TypeFromHandle "GetTypeFromHandle" "RuntimeTypeHandle", TypeEquality "op_Equality" "Type,Type", }
    UntypedEnumerable { UntypedGetEnumerator "GetEnumerator" "", }
    UntypedEnumerator { MoveNext "MoveNext" "", UntypedCurrent "get_Current" "", Reset "Reset" "", }
    EqualityComparer {
        DefaultComparer "get_Default" "", ComparerEquals "Equals" "T,T", ComparerHash "GetHashCode" "T",
    }
    IAsyncEnumerable { GetAsyncEnumerator "GetAsyncEnumerator" "CancellationToken", }
    IAsyncEnumerator { MoveNextAsync "MoveNextAsync" "", AsyncCurrent "get_Current" "", }
    IEnumerable { GetEnumerator "GetEnumerator" "", }
    IEnumerator { Current "get_Current" "", }
    List {
        NewList ".ctor" "", NewListWithCapacity ".ctor" "int", ListAdd "Add" "T",
        ListAddRange "AddRange" "IEnumerable<T>", ListToArray "ToArray" "",
    }
    ReadOnlyCollection { NewReadOnlyCollection ".ctor" "IList<T>", }
    AsyncIteratorMethodBuilder { BuilderMoveNext "MoveNext" "T&", BuilderComplete "Complete" "", }
    AsyncTaskMethodBuilder {
        BuilderCreate "Create" "", BuilderStart "Start" "T&", BuilderTask "get_Task" "", BuilderFinish "SetResult" "",
        BuilderFail "SetException" "Exception", BuilderAwait "AwaitOnCompleted" "T&,T&",
        BuilderAwaitUnsafe "AwaitUnsafeOnCompleted" "T&,T&", BuilderSetMachine "SetStateMachine" "IAsyncStateMachine",
    }
    AsyncResultMethodBuilder { BuilderSetResult "SetResult" "?", }
    Handler {
        NewHandler ".ctor" "int,int", AppendLiteral "AppendLiteral" "string", AppendString "AppendFormatted" "string",
        AppendValue "AppendFormatted" "T", AppendAligned "AppendFormatted" "T,int",
        AppendWithFormat "AppendFormatted" "T,string", AppendAlignedWithFormat "AppendFormatted" "T,int,string",
        AppendSpan "AppendFormatted" "ReadOnlySpan<char>,int,string", HandlerToString "ToStringAndClear" "",
    }
    IAsyncStateMachine { MachineMoveNext "MoveNext" "", SetStateMachine "SetStateMachine" "IAsyncStateMachine", }
    ITuple { TupleLength "get_Length" "", TupleItem "get_Item" "int", }
    RuntimeHelpers { GetSubArray "GetSubArray" "T[],Range", EnsureStack "EnsureSufficientExecutionStack" "", }
    SwitchExpressionException { NewUnmatched ".ctor" "", NewUnmatchedValue ".ctor" "object", }
    Unsafe { UnsafeAs "As" "T&", UnsafeAsRef "AsRef" "T&", UnsafeAdd "Add" "T&,int", }
    ExceptionDispatchInfo { Rethrow "Throw" "Exception", }
    CollectionsMarshal { ListSetCount "SetCount" "List<T>,int", ListAsSpan "AsSpan" "List<T>", }
    MemoryMarshal { CreateSpan "CreateSpan" "T&,int", CreateReadOnlySpan "CreateReadOnlySpan" "T&,int", }
    StringBuilder { NewStringBuilder ".ctor" "", BuilderAppend "Append" "string", BuilderAppendObject "Append" "object", }
    CancellationToken { TokenEquals "Equals" "CancellationToken", }
    CancellationTokenSource {
        LinkTokens "CreateLinkedTokenSource" "CancellationToken,CancellationToken", SourceToken "get_Token" "",
    }
    Interlocked { CompareExchange "CompareExchange" "T&,T,T", }
    Lock { EnterScope "EnterScope" "", }
    Monitor { MonitorEnter "Enter" "object,bool&", MonitorExit "Exit" "object", }
    ValueTask { ValueTaskFromSource ".ctor" "IValueTaskSource,short", }
    ResultValueTask { ValueTaskFromResult ".ctor" "T", ResultTaskFromSource ".ctor" "IValueTaskSource<T>,short", }
    Promise {
        PromiseReset "Reset" "", PromiseVersion "get_Version" "", PromiseSetResult "SetResult" "T",
        PromiseSetException "SetException" "Exception", PromiseResult "GetResult" "short",
        PromiseStatus "GetStatus" "short",
        PromiseOnCompleted "OnCompleted" "Action<object>,object,short,ValueTaskSourceOnCompletedFlags",
    }
}

impl KnownType {
    pub fn find(self, comp: &Compilation) -> Option<TypeDefId> {
        let (namespace, name, arity) = self.spelling();
        comp.find_library_type(namespace, name, arity)
    }
}

impl Known {
    /// Looks for the member in its own type.
    pub fn find(self, comp: &Compilation) -> Option<MethodRef> {
        self.find_in(comp, comp.self_type(self.spelling().0.find(comp)?))
    }

    /// Looks for a member of this name and these parameters in `owner` and its base classes.
    pub fn find_in(self, comp: &Compilation, owner: TypeId) -> Option<MethodRef> {
        let (_, name, parameters) = self.spelling();
        let matches = |method: &MethodRef| {
            let declared = &comp.method_signature(method.def).params;
            let spelled = declared.iter().map(|p| spell(comp, p.ty) + if p.ref_kind.is_by_ref() { "&" } else { "" });
            if parameters == "?" { declared.len() == 1 } else { spelled.collect::<Vec<_>>().join(",") == parameters }
        };
        comp.self_and_bases(owner).find_map(|class| comp.methods_named(class, name).find(matches))
    }
}

/// A type as the table writes it: no namespaces, and `T` for every type parameter. In the table, `?` is any one type.
fn spell(comp: &Compilation, ty: TypeId) -> String {
    match comp.kind(ty) {
        TypeKind::Named { def, args, .. } => {
            let keyword = comp.special_type(ty).and_then(|special| special.keyword());
            let name = keyword.unwrap_or(comp.header(def).name.as_str());
            let args: Vec<String> = args.into_iter().map(|arg| spell(comp, arg)).collect();
            if args.is_empty() { name.to_owned() } else { format!("{name}<{}>", args.join(",")) }
        }
        TypeKind::Array { element, .. } => spell(comp, element) + "[]",
        TypeKind::Pointer(pointee) => spell(comp, pointee) + "*",
        TypeKind::Param(_) => "T".to_owned(),
        TypeKind::FunctionPointer(_) | TypeKind::Dynamic | TypeKind::Error => String::new(),
    }
}
