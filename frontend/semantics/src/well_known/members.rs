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

well_known_members! {
    ObjectConstructor = Object ".ctor()",
    StringEquality = String "op_Equality(string, string)",
    StringLength = String "get_Length()",
    FormattableStringCreate = FormattableStringFactory "Create(string, object[])",
    RuntimeHelpersInitializeArray = RuntimeHelpers "InitializeArray(Array, RuntimeFieldHandle)",
    ReadOnlySpanFromPointer = ReadOnlySpan ".ctor(void*, int)",
}
