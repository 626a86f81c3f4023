//! How the VM's types look to the graph: which values make up a value, and where objects keep their fixed parts.

use std::mem::offset_of;
use std::sync::{LazyLock, Mutex, PoisonError};

use rclr_vm::analysis::{Number, Scalar};
use rclr_vm::types::{Kind, MethodTable, Ty, offsets};
use rustc_hash::FxHashMap;

use crate::graph::{Access, Place, Storage};

pub const INTEGER: Storage = Storage::Scalar(Scalar::I32);

/// An object's method table.
pub const TABLE: Access = Access::new(Storage::WORD, 0, Place::Immutable);
/// The length of an array or a string.
pub const LENGTH: Access = Access::new(INTEGER, offsets::LENGTH, Place::Immutable);
pub const DELEGATE_TARGET: Access = Access::new(Storage::Reference, offsets::DELEGATE_TARGET, Place::Immutable);
pub const DELEGATE_CODE: Access = Access::new(Storage::WORD, offsets::DELEGATE_CODE, Place::Immutable);
/// A method table's type handle.
pub const TABLE_TYPE: Access = Access::new(Storage::WORD, offset_of!(MethodTable, ty) as u32, Place::Immutable);

/// A struct with more fields than this is kept in memory. x86-64 can return this many values in registers.
const MOST_PARTS: usize = 8;
/// One with more fields than this is also copied only as a whole.
const MOST_FIELDS: usize = 24;

/// How compiled code holds a value of some type.
#[derive(Debug)]
pub enum Form {
    /// As separate values: one for a scalar, one for each field of a small struct, none for `void`.
    Parts(Vec<Part>),
    /// As the address of a private copy. The fields are left out if they are too many, or overlap.
    Memory { size: u32, fields: Vec<Part> },
}

#[derive(Clone, Copy, Debug)]
pub struct Part {
    pub offset: u32,
    pub storage: Storage,
    /// The type, if the part is an object.
    pub declared: Option<Ty>,
}

impl Form {
    pub fn of(ty: Ty) -> &'static Form {
        static FORMS: LazyLock<Mutex<FxHashMap<Ty, &'static Form>>> = LazyLock::new(Mutex::default);
        let mut forms = FORMS.lock().unwrap_or_else(PoisonError::into_inner);
        forms.entry(ty).or_insert_with(|| {
            let mut parts = Vec::new();
            Box::leak(Box::new(match split(ty, 0, &mut parts) {
                Some(()) if parts.len() <= MOST_PARTS => Form::Parts(parts),
                whole => Form::Memory { size: ty.size(), fields: whole.map_or(Vec::new(), |()| parts) },
            }))
        })
    }

    /// The kind of each value that stands for one of this form, and its type if it is an object.
    pub fn values(&self) -> Vec<(Number, Option<Ty>)> {
        match self {
            Form::Parts(parts) => parts.iter().map(|part| (part.storage.number(), part.declared)).collect(),
            Form::Memory { .. } => vec![(Number::I64, None)],
        }
    }
}

/// Adds the parts of a value at `offset`, or gives up.
fn split(ty: Ty, offset: u32, parts: &mut Vec<Part>) -> Option<()> {
    if let Some(storage) = storage(ty) {
        parts.push(Part { offset, storage, declared: (storage == Storage::Reference).then_some(ty) });
    } else if ty.kind == Kind::Struct {
        ty.layout().ok().filter(|layout| !layout.is_opaque)?;
        for field in ty.instance_fields() {
            split(field.ty().or_else(|_| field.storage_type()).ok()?, offset + field.offset().ok()?, parts)?;
        }
    }
    (parts.len() <= MOST_FIELDS).then_some(())
}

/// How memory holds a value of this type, unless it is a struct or `void`.
pub fn storage(ty: Ty) -> Option<Storage> {
    Some(Storage::Scalar(match ty.kind {
        Kind::I8 => Scalar::I8,
        Kind::U8 => Scalar::U8,
        Kind::I16 => Scalar::I16,
        Kind::U16 => Scalar::U16,
        Kind::I32 => Scalar::I32,
        Kind::I64 | Kind::ByRef => Scalar::I64,
        Kind::F32 => Scalar::F32,
        Kind::F64 => Scalar::F64,
        Kind::Object => return Some(Storage::Reference),
        Kind::Void | Kind::Struct => return None,
    }))
}

/// The table of a type that the graph allocates or has met an instance of.
pub fn method_table(ty: Ty) -> &'static MethodTable {
    ty.table().expect("a type enters the graph only once its table is made")
}

pub fn instance_size(ty: Ty) -> u32 {
    method_table(ty).gc.base_size
}
