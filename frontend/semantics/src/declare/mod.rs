//! Source declarations: from syntax trees to symbols, and the rules that those must obey.

mod code;
mod scope;

use std::cell::RefCell;

pub use code::*;
use rustc_hash::FxHashMap;
pub use scope::*;

use crate::{MethodId, MethodRef, TypeDefId};

#[derive(Default)]
pub(crate) struct Declarations {
    pub top_level_types: RefCell<Vec<TypeDefId>>,
    pub method_impls: RefCell<FxHashMap<MethodId, Vec<MethodRef>>>,
}
