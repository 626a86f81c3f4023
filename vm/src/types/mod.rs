//! The type system: assemblies, types, fields and methods as they exist at run time.
//!
//! Each is a small `Copy` handle to data that is made once and never freed, so equal things have equal addresses. And
//! each is lazy. Naming `List<Point>` only interns the pair of a definition and its arguments; its base class, its
//! layout, its vtable slots and its methods' bodies are worked out when something first needs them. Generics are fully
//! specialised: `List<Point>` and `List<string>` share metadata, and nothing else.
//!
//! Nothing here runs managed code or allocates an object, so the JIT's thread may use all of it.

/// Declares a `Copy` handle to immortal data, compared by address.
macro_rules! handle {
    ($(#[$doc:meta])* $name:ident($data:ty)) => {
        $(#[$doc])*
        #[derive(Clone, Copy)]
        #[repr(transparent)]
        pub struct $name(&'static $data);

        impl $name {
            fn leak(data: $data) -> Self {
                Self(Box::leak(Box::new(data)))
            }

            #[inline(always)]
            pub fn data(self) -> &'static $data {
                self.0
            }

            /// The number by which managed and compiled code know this.
            #[inline(always)]
            pub fn address(self) -> usize {
                std::ptr::from_ref(self.0) as usize
            }

            /// # Safety
            /// `address` must have come from [`Self::address`].
            #[inline(always)]
            pub unsafe fn from_address(address: usize) -> Self {
                // SAFETY: the data behind a handle is never freed.
                Self(unsafe { &*(address as *const $data) })
            }
        }

        impl std::ops::Deref for $name {
            type Target = $data;

            #[inline(always)]
            fn deref(&self) -> &$data {
                self.0
            }
        }

        impl PartialEq for $name {
            #[inline(always)]
            fn eq(&self, other: &Self) -> bool {
                std::ptr::eq(self.0, other.0)
            }
        }

        impl Eq for $name {}

        impl std::hash::Hash for $name {
            fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
                self.address().hash(state);
            }
        }

        impl std::fmt::Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                std::fmt::Display::fmt(self, f)
            }
        }
    };
}

mod access;
mod assembly;
mod casts;
mod definition;
mod dispatch;
mod error;
mod field;
mod hierarchy;
mod kind;
mod known;
mod layout;
mod limits;
mod literal;
mod method;
mod modifiers;
mod names;
mod resolve;
mod static_storage;
mod table;
mod ty;
mod validation;

use std::sync::OnceLock;

pub use assembly::{Assembly, AssemblyData, Image};
pub use definition::{Category, Definition, DefinitionData};
pub use error::{LoadError, LoadErrorData, LoadResult};
pub use field::{Field, FieldData};
pub use kind::Kind;
pub use known::{Fault, KnownField, KnownMethod, KnownType};
pub use layout::{Layout, offsets};
pub use literal::Literal;
pub use method::{ArrayMethod, Method, MethodData, Origin, Signature};
pub use resolve::{Generics, Member};
pub use table::{CacheEntry, MethodTable};
pub use ty::{Shape, Ty, TypeData};

pub(crate) use known::{COMPILER_SERVICES, KnownCache};
pub(crate) use literal::LiteralValue;
pub(crate) use ty::Universe;

use limits::{Extent, bounded, with_enough_stack};

/// Fills `cell` at first use, holding no lock meanwhile: `compute` may need other cells, and threads that race just
/// agree on the first answer. A failure is not remembered.
#[inline]
fn cached<T>(cell: &OnceLock<T>, compute: impl FnOnce() -> LoadResult<T>) -> LoadResult<&T> {
    match cell.get() {
        Some(value) => Ok(value),
        None => compute().map(|value| cell.get_or_init(|| value)),
    }
}
