//! The operations, and what each may do besides producing its result.

use rclr_vm::Fault;
use rclr_vm::analysis::{AtomicOp, BinaryOp, Condition, Scalar, UnaryOp};
use rclr_vm::heap::ObjectRef;
use rclr_vm::types::{Literal, Method, Ty};

use super::{Access, Place, SlotId, Storage};
use crate::abi::Shape;

/// Each operation's comment begins with its inputs. A *condition* is a 32-bit 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Constant(Constant),
    SlotAddress {
        slot: SlotId,
        offset: u32,
    },
    /// A parameter of a block.
    Parameter,
    /// `value`: what is left of a node that was replaced.
    Alias,

    /// `left, right`. Never throws: whatever it needs was checked before.
    Binary(BinaryOp),
    /// `left, right`: the condition that this checked operation overflows.
    Overflows(BinaryOp),
    /// `value`
    Unary(UnaryOp),
    /// `left, right, addend`: floats, rounded only once.
    MultiplyAdd,
    /// `left, right`
    Compare(Condition),
    /// `value`: an unchecked conversion.
    Convert {
        to: Scalar,
        unsigned_source: bool,
    },
    /// `condition, then, otherwise`
    Select,
    /// `address`: that plus an offset. With `checked`, the address is known not to be null.
    Interior {
        offset: u32,
        place: Place,
        checked: bool,
    },
    /// `base, index`: the address `base + first + index * size`, for a 32-bit index that is not negative.
    Element {
        first: u32,
        size: u32,
        place: Place,
    },
    /// `object`: the condition that it is not null and can be cast to the type.
    InstanceOf(Ty),

    /// `address`
    Load(Access),
    /// `address, value`
    Store {
        access: Access,
        barrier: bool,
    },
    /// `destination, source`: copies a large struct.
    Copy {
        ty: Ty,
        barrier: bool,
    },
    /// `address`
    Zero(Ty),
    /// `destination, source, 64-bit count`. The ranges may overlap.
    CopyBytes,
    /// `destination, byte, 64-bit count`
    FillBytes,
    /// `address, operands…`
    Atomic(AtomicOp, Storage),
    Fence,
    /// `value`: the same, but with a register of its own.
    Isolate,

    /// `condition`: throws unless it holds.
    Check(Fault),
    /// `object`: throws unless it is null or can be cast to the type.
    CheckCast(Ty),
    /// `object`: throws unless it is a box that holds this type. It is not null.
    CheckUnbox(Ty),
    /// `array, object`: throws unless the array's real element type admits the object. An array of exactly the
    /// given type is known to.
    CheckStore(Option<Ty>),
    /// A zeroed object, or box, of this type.
    Allocate(Ty),
    /// `64-bit length`
    AllocateArray(Ty),
    /// The literal's object, which is made on first use.
    Literal(ByAddress<Literal>),
    /// Runs a static constructor unless that has been done.
    Initialize(Ty),
    /// `method table`: the handle of the override of `method`, from this vtable slot or else by lookup.
    Dispatch {
        method: Method,
        slot: Option<u32>,
    },
    /// `method handle, arguments…`. The node is its own result, unless it has several.
    Call(&'static Shape),
    /// `call`: one of its several results.
    Result(u32),
    /// A call into the VM.
    Runtime(Routine),
    /// Stops here if the collector is waiting.
    Poll,

    /// The condition that the pending exception is bound for this handler of this frame.
    Catches(u32),
    /// The pending exception, which is then pending no more.
    TakeException,
    /// Moves the pending exception into a slot, so that a `finally` can run.
    SuspendUnwind(SlotId),
    /// Makes that exception pending again.
    ResumeUnwind(SlotId),
}

/// A reference to immortal data, equal only to itself.
#[derive(Debug)]
pub struct ByAddress<T: 'static>(pub &'static T);

impl<T> ByAddress<T> {
    pub fn address(self) -> usize {
        std::ptr::from_ref(self.0) as usize
    }
}

impl<T> Clone for ByAddress<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for ByAddress<T> {}

impl<T> PartialEq for ByAddress<T> {
    fn eq(&self, other: &Self) -> bool {
        self.address() == other.address()
    }
}

impl<T> Eq for ByAddress<T> {}

impl<T> std::hash::Hash for ByAddress<T> {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.address().hash(state);
    }
}

/// A constant remembers what it points to, so that a use of it can be folded further.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Constant {
    /// A number, sign-extended if it has 32 bits; or null.
    Bits(i64),
    /// An object that is never collected.
    Object(ObjectRef),
    Method(Method),
    /// The method table of this type: the first word of its instances.
    Table(Ty),
    /// The handle of this type.
    Type(Ty),
    /// The address of a static field.
    Static(usize),
}

impl Constant {
    pub fn bits(self) -> i64 {
        match self {
            Constant::Bits(bits) => bits,
            Constant::Object(object) => object.address() as i64,
            Constant::Method(method) => method.address() as i64,
            Constant::Table(ty) => crate::layout::method_table(ty).address() as i64,
            Constant::Type(ty) => ty.address() as i64,
            Constant::Static(address) => address as i64,
        }
    }
}

/// What compiled code asks of the VM explicitly. Each comment begins with the inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Routine {
    /// `object`
    Throw,
    /// `object`
    Rethrow,
    /// `load error`
    Fail,
    /// `object`
    RegisterFinalizer,
    /// `field`
    ThreadStaticAddress,
    /// `64-bit size`
    LocalAlloc,
    /// `type handle`: its one `System.Type`.
    TypeObject,
}

impl Routine {
    pub fn never_returns(self) -> bool {
        matches!(self, Routine::Throw | Routine::Rethrow | Routine::Fail)
    }

    /// Whether the VM is called only from cold code. A thread asks for the address of each of its statics just once.
    pub fn is_rare(self) -> bool {
        self.never_returns() || self == Routine::ThreadStaticAddress
    }
}

impl Op {
    pub fn floats(self) -> bool {
        matches!(self, Op::Constant(_) | Op::SlotAddress { .. })
    }

    /// Whether the result depends on the inputs alone, and nothing else happens.
    pub fn is_pure(self) -> bool {
        use Op::*;
        matches!(
            self,
            Binary(_)
                | Overflows(_)
                | Unary(_)
                | MultiplyAdd
                | Compare(_)
                | Convert { .. }
                | Select
                | Interior { .. }
                | Element { .. }
                | InstanceOf(_)
        )
    }

    /// Whether the operation may run where the program would not have run it. A division relies on its checks.
    pub fn is_speculable(self) -> bool {
        use BinaryOp::*;
        self.is_pure() && !matches!(self, Op::Binary(Divide | DivideUnsigned | Remainder | RemainderUnsigned))
    }

    /// Whether doing it again with the same inputs gives the same result and has no further effect.
    pub fn is_idempotent(self) -> bool {
        use Op::*;
        self.is_pure()
            || matches!(
                self,
                Literal(_)
                    | Initialize(_)
                    | Dispatch { .. }
                    | CheckCast(_)
                    | CheckUnbox(_)
                    | CheckStore(_)
                    | Runtime(Routine::ThreadStaticAddress | Routine::TypeObject)
            )
    }

    /// Whether it can be dropped if its result is not used.
    pub fn is_removable(self) -> bool {
        match self {
            Op::Load(access) => !access.volatile,
            Op::Alias | Op::Result(_) | Op::Allocate(_) | Op::Literal(_) | Op::Dispatch { .. } | Op::Catches(_) => true,
            Op::Runtime(routine) => routine == Routine::TypeObject,
            _ => self.is_pure(),
        }
    }

    pub fn can_throw(self) -> bool {
        match self {
            Op::Runtime(routine) => routine != Routine::RegisterFinalizer,
            Op::Allocate(_) | Op::AllocateArray(_) | Op::Literal(_) => true,
            Op::Initialize(_) | Op::Dispatch { .. } | Op::Call(_) => true,
            _ => self.is_check(),
        }
    }

    /// Whether a collection can happen here, after which the next node still runs.
    pub fn is_safepoint(self) -> bool {
        matches!(self, Op::Poll) || (self.can_throw() && !self.is_check())
    }

    /// Whether it either throws or does nothing.
    pub fn is_check(self) -> bool {
        matches!(self, Op::Check(_) | Op::CheckCast(_) | Op::CheckUnbox(_) | Op::CheckStore(_))
    }

    /// Whether it is an ordinary call in machine code, which most registers do not survive.
    pub fn clobbers_registers(self) -> bool {
        matches!(self, Op::Call(_) | Op::CopyBytes | Op::FillBytes)
            || matches!(self, Op::Runtime(routine) if !routine.is_rare())
    }

    /// Whether its result is a condition.
    pub fn is_condition(self) -> bool {
        matches!(self, Op::Compare(_) | Op::Overflows(_) | Op::InstanceOf(_) | Op::Catches(_))
    }
}
