//! The table of well-known members.

use super::WellKnownType;

macro_rules! well_known_members {
    ($($variant:ident = $owner:ident $pattern:literal,)*) => {
        /// A library member that the compiler knows by name and signature.
        ///
        /// A pattern is a metadata name, with `` `N `` if it is generic, then for a method its parameter types, and
        /// `-> Type` where only the result tells overloads apart. Types are C# keywords or names without a namespace;
        /// `!0` and `!!0` are the first type parameter of the type and of the method; `ref` is any passing by
        /// reference.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum WellKnownMember { $($variant,)* }

        impl WellKnownMember {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub fn owner(self) -> WellKnownType {
                match self { $(Self::$variant => WellKnownType::$owner,)* }
            }

            pub fn pattern(self) -> &'static str {
                match self { $(Self::$variant => $pattern,)* }
            }
        }
    };
}

// All are public in .NET 10. What is listed under `Span` or a method builder is also looked for in `ReadOnlySpan` and
// in the other builders.
well_known_members! {
    CreateInstance = Activator "CreateInstance`1()",
    ArrayEmpty = Array "Empty`1()",
    ArrayTotalLength = Array "get_Length()",
    ArrayLowerBound = Array "GetLowerBound(int)",
    ArrayUpperBound = Array "GetUpperBound(int)",
    BuilderMoveNext = AsyncIteratorMethodBuilder "MoveNext`1(ref !!0)",
    BuilderComplete = AsyncIteratorMethodBuilder "Complete()",
    BuilderCreate = AsyncTaskMethodBuilder "Create()",
    BuilderStart = AsyncTaskMethodBuilder "Start`1(ref !!0)",
    BuilderTask = AsyncTaskMethodBuilder "get_Task()",
    BuilderFinish = AsyncTaskMethodBuilder "SetResult()",
    BuilderFail = AsyncTaskMethodBuilder "SetException(Exception)",
    BuilderAwait = AsyncTaskMethodBuilder "AwaitOnCompleted`2(ref !!0, ref !!1)",
    BuilderAwaitUnsafe = AsyncTaskMethodBuilder "AwaitUnsafeOnCompleted`2(ref !!0, ref !!1)",
    BuilderSetMachine = AsyncTaskMethodBuilder "SetStateMachine(IAsyncStateMachine)",
    TokenEquals = CancellationToken "Equals(CancellationToken)",
    LinkTokens = CancellationTokenSource "CreateLinkedTokenSource(CancellationToken, CancellationToken)",
    SourceToken = CancellationTokenSource "get_Token()",
    ListSetCount = CollectionsMarshal "SetCount`1(List<!!0>, int)",
    ListAsSpan = CollectionsMarshal "AsSpan`1(List<!!0>)",
    DecimalFromInt = Decimal ".ctor(int)",
    DecimalFromParts = Decimal ".ctor(int, int, int, bool, byte)",
    NewHandler = DefaultInterpolatedStringHandler ".ctor(int, int)",
    AppendLiteral = DefaultInterpolatedStringHandler "AppendLiteral(string)",
    AppendString = DefaultInterpolatedStringHandler "AppendFormatted(string)",
    AppendValue = DefaultInterpolatedStringHandler "AppendFormatted`1(!!0)",
    AppendAligned = DefaultInterpolatedStringHandler "AppendFormatted`1(!!0, int)",
    AppendWithFormat = DefaultInterpolatedStringHandler "AppendFormatted`1(!!0, string)",
    AppendAlignedWithFormat = DefaultInterpolatedStringHandler "AppendFormatted`1(!!0, int, string)",
    AppendSpan = DefaultInterpolatedStringHandler "AppendFormatted(ReadOnlySpan<char>, int, string)",
    HandlerToString = DefaultInterpolatedStringHandler "ToStringAndClear()",
    DelegateCombine = Delegate "Combine(Delegate, Delegate)",
    DelegateRemove = Delegate "Remove(Delegate, Delegate)",
    DelegateEquality = Delegate "op_Equality(Delegate, Delegate)",
    DelegateInequality = Delegate "op_Inequality(Delegate, Delegate)",
    CurrentThreadId = Environment "get_CurrentManagedThreadId()",
    DefaultComparer = EqualityComparer "get_Default()",
    ComparerEquals = EqualityComparer "Equals(!0, !0)",
    ComparerHash = EqualityComparer "GetHashCode(!0)",
    Rethrow = ExceptionDispatchInfo "Throw(Exception)",
    FormattableStringCreate = FormattableStringFactory "Create(string, object[])",
    DisposeAsync = IAsyncDisposable "DisposeAsync()",
    GetAsyncEnumerator = IAsyncEnumerable "GetAsyncEnumerator(CancellationToken)",
    MoveNextAsync = IAsyncEnumerator "MoveNextAsync()",
    AsyncCurrent = IAsyncEnumerator "get_Current()",
    MachineMoveNext = IAsyncStateMachine "MoveNext()",
    SetStateMachine = IAsyncStateMachine "SetStateMachine(IAsyncStateMachine)",
    Dispose = IDisposable "Dispose()",
    UntypedGetEnumerator = IEnumerable "GetEnumerator()",
    GetEnumerator = IEnumerableT "GetEnumerator()",
    MoveNext = IEnumerator "MoveNext()",
    UntypedCurrent = IEnumerator "get_Current()",
    Reset = IEnumerator "Reset()",
    Current = IEnumeratorT "get_Current()",
    TupleLength = ITuple "get_Length()",
    TupleItem = ITuple "get_Item(int)",
    NewIndex = Index ".ctor(int, bool)",
    IndexOffset = Index "GetOffset(int)",
    CompareExchange = Interlocked "CompareExchange`1(ref !!0, !!0, !!0)",
    NewList = List ".ctor()",
    NewListWithCapacity = List ".ctor(int)",
    ListAdd = List "Add(!0)",
    ListAddRange = List "AddRange(IEnumerable<!0>)",
    ListToArray = List "ToArray()",
    EnterScope = Lock "EnterScope()",
    PromiseReset = ManualResetValueTaskSourceCore "Reset()",
    PromiseVersion = ManualResetValueTaskSourceCore "get_Version()",
    PromiseSetResult = ManualResetValueTaskSourceCore "SetResult(!0)",
    PromiseSetException = ManualResetValueTaskSourceCore "SetException(Exception)",
    PromiseResult = ManualResetValueTaskSourceCore "GetResult(short)",
    PromiseStatus = ManualResetValueTaskSourceCore "GetStatus(short)",
    PromiseOnCompleted = ManualResetValueTaskSourceCore
        "OnCompleted(Action<object>, object, short, ValueTaskSourceOnCompletedFlags)",
    StringAsSpan = MemoryExtensions "AsSpan(string)",
    SequenceEqual = MemoryExtensions "SequenceEqual`1(ReadOnlySpan<!!0>, ReadOnlySpan<!!0>)",
    CreateSpan = MemoryMarshal "CreateSpan`1(ref !!0, int)",
    CreateReadOnlySpan = MemoryMarshal "CreateReadOnlySpan`1(ref !!0, int)",
    MonitorEnter = Monitor "Enter(object, ref bool)",
    MonitorExit = Monitor "Exit(object)",
    NewNotSupported = NotSupportedException ".ctor()",
    NewNullable = Nullable ".ctor(!0)",
    HasValue = Nullable "get_HasValue()",
    NullableValue = Nullable "get_Value()",
    ValueOrDefault = Nullable "GetValueOrDefault()",
    ObjectConstructor = Object ".ctor()",
    ToString = Object "ToString()",
    NewRange = Range ".ctor(Index, Index)",
    RangeStart = Range "get_Start()",
    RangeEnd = Range "get_End()",
    NewReadOnlyCollection = ReadOnlyCollection ".ctor(IList<!0>)",
    SpanCastUp = ReadOnlySpan "CastUp`1(ReadOnlySpan<!!0>)",
    ReadOnlySpanFromPointer = ReadOnlySpan ".ctor(void*, int)",
    GetSubArray = RuntimeHelpers "GetSubArray`1(!!0[], Range)",
    EnsureStack = RuntimeHelpers "EnsureSufficientExecutionStack()",
    RuntimeHelpersInitializeArray = RuntimeHelpers "InitializeArray(Array, RuntimeFieldHandle)",
    SpanOverArray = Span ".ctor(!0[])",
    SpanOverPointer = Span ".ctor(void*, int)",
    SpanOverVariable = Span ".ctor(ref !0)",
    SpanLength = Span "get_Length()",
    SpanItem = Span "get_Item(int)",
    SpanSlice = Span "Slice(int, int)",
    SpanCopyTo = Span "CopyTo(Span<!0>)",
    SpanFromArray = Span "op_Implicit(!0[])",
    SpanToReadOnly = Span "op_Implicit(Span<!0>)",
    Concat2 = String "Concat(string, string)",
    Concat3 = String "Concat(string, string, string)",
    Concat4 = String "Concat(string, string, string, string)",
    ConcatArray = String "Concat(string[])",
    StringEquality = String "op_Equality(string, string)",
    StringInequality = String "op_Inequality(string, string)",
    StringLength = String "get_Length()",
    StringChar = String "get_Chars(int)",
    StringFormat = String "Format(string, object[])",
    NewStringBuilder = StringBuilder ".ctor()",
    BuilderAppend = StringBuilder "Append(string)",
    BuilderAppendObject = StringBuilder "Append(object)",
    NewUnmatched = SwitchExpressionException ".ctor()",
    NewUnmatchedValue = SwitchExpressionException ".ctor(object)",
    TypeFromHandle = Type "GetTypeFromHandle(RuntimeTypeHandle)",
    TypeEquality = Type "op_Equality(Type, Type)",
    UnsafeAs = Unsafe "As`2(ref !!0)",
    UnsafeAsRef = Unsafe "AsRef`1(ref !!0)",
    UnsafeAdd = Unsafe "Add`1(ref !!0, int)",
    ValueTaskFromSource = ValueTask ".ctor(IValueTaskSource, short)",
    ValueTaskFromResult = ValueTaskT ".ctor(!0)",
    ResultTaskFromSource = ValueTaskT ".ctor(IValueTaskSource<!0>, short)",
}
