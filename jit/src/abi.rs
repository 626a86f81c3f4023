//! How compiled methods pass arguments and results.
//!
//! They use Cranelift's `tail` convention. A small struct travels as its separate fields, in both directions. A large
//! one travels as the address of a copy that the callee may change; to return one, the callee gets the address to
//! write it to as an extra first parameter.
//!
//! The interpreter and the natives take the same arguments in consecutive 8-byte slots. A [`Shape`] relates the two,
//! and many signatures share one, and so share the code that translates between the tiers.

use std::sync::{LazyLock, Mutex, PoisonError};

use rclr_vm::analysis::Number;
use rclr_vm::types::{Kind, Signature, Ty};
use rustc_hash::FxHashSet;

use crate::graph::Storage;
use crate::layout::Form;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Shape {
    pub parameters: Vec<Passed>,
    pub results: Vec<Passed>,
    /// The bytes of slots that hold the arguments, and afterwards the result.
    pub slot_bytes: u32,
}

/// One register's worth, and its offset in the slots.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Passed {
    /// A value that has a slot to itself.
    Whole { offset: u32, number: Number },
    /// A field of a small struct.
    Part { offset: u32, storage: Storage },
    /// The address of a large struct.
    Copy { offset: u32, size: u32 },
    /// The address to which a large result goes.
    Result { size: u32 },
    /// The address of the slots themselves.
    Slots,
}

impl Passed {
    pub fn number(self) -> Number {
        match self {
            Passed::Whole { number, .. } => number,
            Passed::Part { storage, .. } => storage.number(),
            Passed::Copy { .. } | Passed::Result { .. } | Passed::Slots => Number::I64,
        }
    }

    fn all_of(ty: Ty, offset: u32) -> Vec<Passed> {
        match Form::of(ty) {
            &Form::Memory { size, .. } => vec![Passed::Copy { offset, size }],
            Form::Parts(parts) if ty.kind == Kind::Struct => {
                parts.iter().map(|part| Passed::Part { offset: offset + part.offset, storage: part.storage }).collect()
            }
            Form::Parts(parts) => {
                parts.iter().map(|part| Passed::Whole { offset, number: part.storage.number() }).collect()
            }
        }
    }
}

impl Shape {
    pub fn of(signature: &Signature) -> &'static Shape {
        let mut shape = Shape::default();
        match Form::of(signature.returns) {
            &Form::Memory { size, .. } => shape.parameters.push(Passed::Result { size }),
            Form::Parts(_) => shape.results = Passed::all_of(signature.returns, 0),
        }
        for &parameter in &signature.parameters[..] {
            shape.parameters.extend(Passed::all_of(parameter, shape.slot_bytes));
            shape.slot_bytes += 8 * parameter.slots();
        }
        shape.slot_bytes = shape.slot_bytes.max(8 * signature.returns.slots());
        shape.interned()
    }

    /// The shape of code that takes over an interpreter frame in mid-loop, and leaves its result in it.
    pub fn of_resumption() -> &'static Shape {
        Shape { parameters: vec![Passed::Slots], ..Shape::default() }.interned()
    }

    fn interned(self) -> &'static Shape {
        static SHAPES: LazyLock<Mutex<FxHashSet<&'static Shape>>> = LazyLock::new(Mutex::default);
        let mut shapes = SHAPES.lock().unwrap_or_else(PoisonError::into_inner);
        shapes.get(&self).copied().unwrap_or_else(|| {
            let shape = &*Box::leak(Box::new(self));
            shapes.insert(shape);
            shape
        })
    }

    pub fn parameter_numbers(&self) -> impl Iterator<Item = Number> {
        self.parameters.iter().map(|passed| passed.number())
    }

    pub fn result_numbers(&self) -> impl Iterator<Item = Number> {
        self.results.iter().map(|passed| passed.number())
    }

    /// Whether some argument points into the caller's frame, which a tail call would pull from under it.
    pub fn borrows_from_caller(&self) -> bool {
        self.parameters.iter().any(|passed| matches!(passed, Passed::Copy { .. }))
    }
}
