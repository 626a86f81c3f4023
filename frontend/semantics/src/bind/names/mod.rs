//! Names: `x`, `a.b`, `this`, `base.b` and `nameof`.

mod access;
mod hints;
mod lookup;
mod members;
mod simple;

pub(super) use access::MemberName;
pub(super) use lookup::{Found, Query};
