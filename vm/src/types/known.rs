//! The types and members of the class library that the VM itself relies on. Each name is spelled here, once.

use std::sync::OnceLock;

use rclr_loader::Primitive;

use super::{Field, LoadError, LoadResult, Method, Ty, cached};
use crate::Vm;

macro_rules! known {
    ($(#[$doc:meta])* $name:ident: $entry:ty { $($variant:ident = $value:expr,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[repr(u8)]
        pub enum $name { $($variant),* }

        impl $name {
            pub const ALL: &[$name] = &[$(Self::$variant),*];

            pub(crate) fn name(self) -> $entry {
                match self { $(Self::$variant => $value),* }
            }
        }
    };
}

pub(crate) const COMPILER_SERVICES: &str = "System.Runtime.CompilerServices";

known! {
    /// A type, by namespace and name.
    KnownType: (&'static str, &'static str) {
        Object = ("System", "Object"),
        String = ("System", "String"),
        Array = ("System", "Array"),
        ArrayInterfaces = ("System", "ArrayInterfaces`1"),
        Delegate = ("System", "Delegate"),
        Exception = ("System", "Exception"),
        TypeInitializationException = ("System", "TypeInitializationException"),
        RuntimeWrappedException = (COMPILER_SERVICES, "RuntimeWrappedException"),
        CriticalFinalizerObject = ("System.Runtime.ConstrainedExecution", "CriticalFinalizerObject"),
        Int128 = ("System", "Int128"),
        UInt128 = ("System", "UInt128"),
        Nullable = ("System", "Nullable`1"),
        Span = ("System", "Span`1"),
        ReadOnlySpan = ("System", "ReadOnlySpan`1"),
        Type = ("System", "Type"),
        RuntimeType = ("System", "RuntimeType"),
        RuntimeTypeHandle = ("System", "RuntimeTypeHandle"),
        RuntimeFieldHandle = ("System", "RuntimeFieldHandle"),
        RuntimeMethodHandle = ("System", "RuntimeMethodHandle"),
        Collector = ("System", "GC"),
        Monitor = ("System.Threading", "Monitor"),
        VmHelpers = (COMPILER_SERVICES, "VmHelpers"),
    }
}

known! {
    /// A method, by its type, its name and the number of its parameters.
    KnownMethod: (KnownType, &'static str, usize) {
        Finalize = (KnownType::Object, "Finalize", 0),
        BoxNullable = (KnownType::VmHelpers, "BoxNullable", 1),
        UnboxNullable = (KnownType::VmHelpers, "UnboxNullable", 1),
        OnExit = (KnownType::VmHelpers, "OnExit", 0),
        OnThrow = (KnownType::VmHelpers, "OnThrow", 1),
        OnUnhandledException = (KnownType::VmHelpers, "OnUnhandledException", 1),
        Collect = (KnownType::Collector, "Collect", 0),
        MonitorEnter = (KnownType::Monitor, "Enter", 1),
        MonitorExit = (KnownType::Monitor, "Exit", 1),
        NewTypeInitializationException = (KnownType::TypeInitializationException, ".ctor", 2),
        NewRuntimeWrappedException = (KnownType::RuntimeWrappedException, ".ctor", 1),
    }
}

known! {
    /// A field, by its type and its name.
    KnownField: (KnownType, &'static str) {
        ExceptionMessage = (KnownType::Exception, "_message"),
        ExceptionTrace = (KnownType::Exception, "_trace"),
        TypeHandle = (KnownType::RuntimeType, "_handle"),
        DelegateTarget = (KnownType::Delegate, "_target"),
        DelegateCode = (KnownType::Delegate, "_code"),
    }
}

known! {
    /// An exception that Rust code can throw.
    Fault: (&'static str, &'static str) {
        AmbiguousImplementation = ("System.Runtime", "AmbiguousImplementationException"),
        Argument = ("System", "ArgumentException"),
        ArgumentNull = ("System", "ArgumentNullException"),
        ArgumentOutOfRange = ("System", "ArgumentOutOfRangeException"),
        Arithmetic = ("System", "ArithmeticException"),
        ArrayTypeMismatch = ("System", "ArrayTypeMismatchException"),
        BadImageFormat = ("System", "BadImageFormatException"),
        DivideByZero = ("System", "DivideByZeroException"),
        EntryPointNotFound = ("System", "EntryPointNotFoundException"),
        FieldAccess = ("System", "FieldAccessException"),
        FileNotFound = ("System.IO", "FileNotFoundException"),
        Format = ("System", "FormatException"),
        IndexOutOfRange = ("System", "IndexOutOfRangeException"),
        InvalidCast = ("System", "InvalidCastException"),
        InvalidOperation = ("System", "InvalidOperationException"),
        InvalidProgram = ("System", "InvalidProgramException"),
        MethodAccess = ("System", "MethodAccessException"),
        MissingField = ("System", "MissingFieldException"),
        MissingMethod = ("System", "MissingMethodException"),
        NotInLibrary = ("System", "TypeLoadException"),
        NotSupported = ("System", "NotSupportedException"),
        NullDelegateTarget = ("System", "ArgumentException"),
        NullReference = ("System", "NullReferenceException"),
        OutOfMemory = ("System", "OutOfMemoryException"),
        Overflow = ("System", "OverflowException"),
        Rank = ("System", "RankException"),
        SynchronizationLock = ("System.Threading", "SynchronizationLockException"),
        ThreadInterrupted = ("System.Threading", "ThreadInterruptedException"),
        TypeAccess = ("System", "TypeAccessException"),
        TypeLoad = ("System", "TypeLoadException"),
        Verification = ("System.Security", "VerificationException"),
    }
}

impl Fault {
    /// The message, where it is not the one that the exception's own constructor gives.
    pub(crate) fn message(self) -> Option<&'static str> {
        (self == Fault::NullDelegateTarget).then_some("Delegate to an instance method cannot have null 'this'.")
    }
}

#[derive(Default)]
pub(crate) struct KnownCache {
    /// By the byte that names each in a signature.
    primitives: [OnceLock<Ty>; 32],
    types: [OnceLock<Ty>; KnownType::ALL.len()],
    methods: [OnceLock<Method>; KnownMethod::ALL.len()],
    fields: [OnceLock<Field>; KnownField::ALL.len()],
}

/// These panic if the class library lacks what they name, which [`Vm::check_library`] rules out.
impl Vm {
    #[inline]
    pub fn primitive(&self, primitive: Primitive) -> Ty {
        let find = || self.corlib().find_type("System", primitive.type_name());
        required(cached(&self.known.primitives[primitive as usize], find).copied())
    }

    #[inline]
    pub fn known(&self, ty: KnownType) -> Ty {
        required(self.find_known(ty))
    }

    pub fn known_method(&self, method: KnownMethod) -> Method {
        required(self.find_known_method(method))
    }

    pub fn known_field(&self, field: KnownField) -> Field {
        required(self.find_known_field(field))
    }

    pub fn fault_type(&self, fault: Fault) -> LoadResult<Ty> {
        self.corlib().find_type(fault.name().0, fault.name().1)
    }

    #[inline]
    fn find_known(&self, ty: KnownType) -> LoadResult<Ty> {
        cached(&self.known.types[ty as usize], || self.corlib().find_type(ty.name().0, ty.name().1)).copied()
    }

    fn find_known_method(&self, method: KnownMethod) -> LoadResult<Method> {
        let (owner, name, count) = method.name();
        let fits = |method: &Method| method.signature().is_ok_and(|signature| signature.declared().len() == count);
        let find = || self.find_known(owner)?.methods_named(name).find(fits).ok_or_else(|| missing(owner, name));
        cached(&self.known.methods[method as usize], find).copied()
    }

    fn find_known_field(&self, field: KnownField) -> LoadResult<Field> {
        let (owner, name) = field.name();
        let find = || self.find_known(owner)?.find_field(name).ok_or_else(|| missing(owner, name));
        cached(&self.known.fields[field as usize], find).copied()
    }

    /// Whatever in these tables the class library lacks.
    pub(crate) fn missing_known_members(&self) -> Vec<LoadError> {
        let primitives = Primitive::ALL.iter().map(|each| self.corlib().find_type("System", each.type_name()).err());
        let types = KnownType::ALL.iter().map(|&ty| self.find_known(ty).err());
        let methods = KnownMethod::ALL.iter().map(|&method| self.find_known_method(method).err());
        let fields = KnownField::ALL.iter().map(|&field| self.find_known_field(field).err());
        let faults = Fault::ALL.iter().map(|&fault| self.fault_type(fault).err());
        primitives.chain(types).chain(methods).chain(fields).chain(faults).flatten().collect()
    }
}

fn missing(owner: KnownType, name: &str) -> LoadError {
    LoadError::new(Fault::MissingMethod, format!("The member '{}.{name}' is missing.", owner.name().1))
}

#[inline]
fn required<T>(found: LoadResult<T>) -> T {
    found.unwrap_or_else(|error| panic!("the class library does not fit the VM: {error}"))
}
