//! Loads and stores, and which of them may touch the same memory.
//!
//! Memory is divided into 64 *alias classes*, so that a set of them is one word. Two accesses in different classes
//! never overlap. Fields are classed by their offset and not by their name, which stays right when fields overlap or
//! when `Unsafe.As` views an object as another type. An access through a byref of unknown origin is in every class.

use std::ops::{BitOr, BitOrAssign, Range};

use rclr_vm::analysis::{Number, Scalar};

use super::{Constant, Graph, Op, Value};

/// The kinds of value that memory holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Storage {
    Scalar(Scalar),
    /// An object: storing one in the heap needs a barrier.
    Reference,
}

impl Storage {
    pub const WORD: Storage = Storage::Scalar(Scalar::I64);

    /// What holds all of a number.
    pub fn of(number: Number) -> Storage {
        Storage::Scalar(match number {
            Number::I32 => Scalar::I32,
            Number::I64 => Scalar::I64,
            Number::F32 => Scalar::F32,
            Number::F64 => Scalar::F64,
        })
    }

    pub fn size(self) -> u32 {
        match self {
            Storage::Scalar(Scalar::I8 | Scalar::U8) => 1,
            Storage::Scalar(Scalar::I16 | Scalar::U16) => 2,
            Storage::Scalar(Scalar::I32 | Scalar::U32 | Scalar::F32) => 4,
            Storage::Scalar(Scalar::I64 | Scalar::U64 | Scalar::F64) | Storage::Reference => 8,
        }
    }

    /// What a load of it gives.
    pub fn number(self) -> Number {
        match self {
            Storage::Scalar(Scalar::F32) => Number::F32,
            Storage::Scalar(Scalar::F64) => Number::F64,
            _ if self.size() == 8 => Number::I64,
            _ => Number::I32,
        }
    }

    /// The conversion that a store and a load of a small integer amount to.
    pub fn narrowing(self) -> Option<Op> {
        match self {
            Storage::Scalar(to) if self.size() < 4 => Some(Op::Convert { to, unsigned_source: false }),
            _ => None,
        }
    }
}

/// What an address points into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    /// Anything at all.
    Unknown,
    /// The fields of an object or a box. The address is the object's own.
    Object,
    /// An element of an array or a string, whose elements have this size.
    Element(u32),
    Static,
    Frame,
    /// Something that is set once, as its object is made: a type word, a length, a delegate's target.
    Immutable,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Access {
    pub storage: Storage,
    pub offset: u32,
    pub place: Place,
    /// Never merged, moved or removed.
    pub volatile: bool,
}

impl Access {
    pub const fn new(storage: Storage, offset: u32, place: Place) -> Access {
        Access { storage, offset, place, volatile: false }
    }

    /// The store, with a barrier if it may need one.
    pub fn store(self) -> Op {
        let barrier = self.storage == Storage::Reference && !matches!(self.place, Place::Static | Place::Frame);
        Op::Store { access: self, barrier }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct AliasSet(u64);

const NUMBER_FIELDS: Range<u32> = 0..30;
const REFERENCE_FIELDS: Range<u32> = 30..44;
const NUMBER_ELEMENTS: Range<u32> = 44..50;
const REFERENCE_ELEMENTS: Range<u32> = 50..52;
const STATICS: Range<u32> = 52..63;
const FRAME: Range<u32> = 63..64;

impl AliasSet {
    pub const NONE: AliasSet = AliasSet(0);
    pub const ALL: AliasSet = AliasSet(u64::MAX);

    /// The classes, within one family, of all these keys.
    fn of(family: Range<u32>, keys: impl Iterator<Item = u64>) -> AliasSet {
        AliasSet(keys.fold(0, |set, key| set | 1 << (family.start + (key % family.len() as u64) as u32)))
    }

    pub fn intersects(self, other: AliasSet) -> bool {
        self.0 & other.0 != 0
    }

    /// The number of each class in the set.
    pub fn classes(self) -> impl Iterator<Item = usize> {
        let nonzero = |bits: u64| Some(bits).filter(|&bits| bits != 0);
        std::iter::successors(nonzero(self.0), move |bits| nonzero(bits & (bits - 1)))
            .map(|bits| bits.trailing_zeros() as usize)
    }
}

impl BitOr for AliasSet {
    type Output = AliasSet;

    fn bitor(self, other: AliasSet) -> AliasSet {
        AliasSet(self.0 | other.0)
    }
}

impl BitOrAssign for AliasSet {
    fn bitor_assign(&mut self, other: AliasSet) {
        self.0 |= other.0;
    }
}

impl Graph {
    /// The classes that an access through `address` may touch.
    pub fn aliases(&self, access: Access, address: Value) -> AliasSet {
        let units_from = |base: u64, unit: u64| {
            let start = base + u64::from(access.offset);
            start / unit..=(start + u64::from(access.storage.size()) - 1) / unit
        };
        let holds_reference = access.storage == Storage::Reference;
        match (access.place, self.constant(address)) {
            (Place::Immutable, _) => AliasSet::NONE,
            (Place::Object, _) if holds_reference => AliasSet::of(REFERENCE_FIELDS, units_from(0, 8)),
            (Place::Object, _) => AliasSet::of(NUMBER_FIELDS, units_from(0, 4)),
            (Place::Element(size), _) => {
                let (family, key) = if holds_reference {
                    (REFERENCE_ELEMENTS, u32::from(size > 8))
                } else {
                    (NUMBER_ELEMENTS, size.max(1).ilog2())
                };
                AliasSet::of(family, std::iter::once(key.into()))
            }
            (Place::Static, Some(Constant::Static(address))) => AliasSet::of(STATICS, units_from(address as u64, 8)),
            (Place::Frame, _) => AliasSet::of(FRAME, 0..1),
            (Place::Static | Place::Unknown, _) => AliasSet::ALL,
        }
    }

    /// The classes in which, after this node, a load may see something new.
    pub fn writes(&self, value: Value) -> AliasSet {
        match self[value].op {
            // What follows a volatile access may depend on what another thread has written.
            Op::Load(access) | Op::Store { access, .. } if access.volatile => AliasSet::ALL,
            Op::Store { access, .. } => self.aliases(access, self[value].inputs[0]),
            Op::Copy { .. } | Op::Zero(_) if matches!(self[self[value].inputs[0]].op, Op::SlotAddress { .. }) => {
                AliasSet::of(FRAME, 0..1)
            }
            Op::Copy { .. } | Op::Zero(_) | Op::CopyBytes | Op::FillBytes => AliasSet::ALL,
            Op::Call(_) | Op::Initialize(_) | Op::Atomic(..) | Op::Fence => AliasSet::ALL,
            // A handler comes after the first pass of its exception, which may have run filters.
            Op::TakeException | Op::SuspendUnwind(_) => AliasSet::ALL,
            _ => AliasSet::NONE,
        }
    }

    /// All that these nodes write.
    pub fn writes_of(&self, nodes: &[Value]) -> AliasSet {
        nodes.iter().fold(AliasSet::NONE, |set, &node| set | self.writes(node))
    }
}
