//! What the analysis makes of a method: basic blocks of typed stack operations.
//!
//! IL leaves much unsaid. `add` may be an integer, a float or a pointer addition; `stloc` may truncate; `callvirt` may
//! be a direct call, an interface call or a delegate call; touching a static field may run a constructor. Here all of
//! that is spelled out, so an engine carries out each [`Op`] as it stands and needs no rule of its own.
//!
//! Each operation is described by what it does to the stack, top to the right: `array, index → value`. On the stack,
//! small integers are widened to 32 bits, and native integers and pointers are 64-bit integers. An *address* is an
//! object, a byref or a pointer; using a null one throws `NullReferenceException`.

use super::{SiteProfile, Stack, Stacks};
use crate::Fault;
use crate::types::{Field, Literal, LoadError, Method, Signature, Ty};

/// The IL offset of what a method does before its first instruction. No clause protects it.
pub const PROLOGUE_OFFSET: u32 = u32::MAX;

/// An analysed method.
#[derive(Debug)]
pub struct Body {
    /// The arguments (`this` first), then the locals, then any temporaries. All but the arguments start as zero.
    pub variables: Vec<Variable>,
    pub argument_count: usize,
    /// How many of the variables after the arguments were declared in the IL.
    pub local_count: usize,
    /// How many 8-byte slots the variables fill.
    pub variable_slots: u32,
    /// In IL order. Block 0 is the entry, and nothing jumps to it.
    pub blocks: Vec<Block>,
    /// Inner clauses come before the clauses around them.
    pub clauses: Vec<Clause>,
    pub stacks: Stacks,
    pub uses_localloc: bool,
    /// The length of the IL in bytes.
    pub il_size: u32,
}

impl Body {
    pub fn variable(&self, id: VariableId) -> &Variable {
        &self.variables[id.0 as usize]
    }

    pub fn block(&self, id: BlockId) -> &Block {
        &self.blocks[id.0 as usize]
    }

    pub fn clause(&self, id: ClauseId) -> &Clause {
        &self.clauses[id.0 as usize]
    }

    /// Whether any block jumps back, as every loop does.
    pub fn has_backward_jump(&self) -> bool {
        (0..).zip(&self.blocks).any(|(at, block)| block.exit.successors().iter().any(|next| next.0 <= at))
    }

    /// The clauses that protect the instruction at `offset`, innermost first.
    pub fn clauses_at(&self, offset: u32) -> impl Iterator<Item = (ClauseId, &Clause)> {
        (0..).map(ClauseId).zip(&self.clauses).filter(move |(_, clause)| clause.protected.contains(&offset))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct VariableId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct BlockId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ClauseId(pub u32);

#[derive(Clone, Debug)]
pub struct Variable {
    pub ty: Ty,
    /// Where the variable starts in an interpreter frame. A small integer is kept there widened to 32 bits, unless its
    /// address is taken: then only its own bytes count.
    pub slot: u32,
    pub address_taken: bool,
    /// A filter uses the variable, so compiled code must keep it where the interpreter can reach it.
    pub seen_by_filter: bool,
    /// The variable keeps its target alive for as long as it holds it, read or not.
    pub pinned: bool,
}

#[derive(Debug)]
pub struct Block {
    /// The IL offset of the block's first instruction.
    pub offset: u32,
    /// The stack on entry. That of a catch handler or a filter holds the exception.
    pub stack: Stack,
    pub instructions: Vec<Instruction>,
    pub exit: Exit,
    pub exit_offset: u32,
    /// The first clause to consult when something here throws; [`Clause::outer`] leads to the rest.
    pub protected_by: Option<ClauseId>,
    /// The clause whose filter this block is part of.
    pub in_filter: Option<ClauseId>,
    /// Whether the block is part of a handler or a filter.
    pub in_handler: bool,
}

#[derive(Debug)]
pub struct Instruction {
    pub op: Op,
    /// The IL instruction that this came from. One IL instruction may give several operations, or none.
    pub offset: u32,
    /// The stack after the operation.
    pub stack: Stack,
}

#[derive(Debug)]
pub struct Clause {
    pub kind: ClauseKind,
    /// The IL offsets of the `try` block.
    pub protected: std::ops::Range<u32>,
    pub handler: BlockId,
    /// The clause to consult next, if this one does not catch the exception or once its `finally` has run.
    pub outer: Option<ClauseId>,
}

#[derive(Clone, Copy, Debug)]
pub enum ClauseKind {
    Catch(Ty),
    /// The filter starts at this block.
    Filter(BlockId),
    Finally,
    /// A `finally` that runs only for an exception.
    Fault,
}

#[derive(Clone, Copy, Debug)]
pub enum Op {
    /// Does nothing. It marks an IL instruction that needs no work, or that only changes the type of the top value.
    Nop,
    /// `→ value`
    Constant(Constant),
    /// `→ object`: a string literal or a `System.Type`, made at first use and never collected.
    Literal(&'static Literal),
    /// `→ value`
    Load(VariableId),
    /// `value →`. The value already fits the variable.
    Store(VariableId),
    /// `→ byref`
    Address(VariableId),
    /// `value → value, value`
    Duplicate,
    /// `value →`
    Pop,
    /// Replaces the value that has `depth` others above it.
    Adjust { depth: u32, adjustment: Adjustment },
    /// `left, right → result`. A shift's count is a 32-bit integer, of which only the low 5 or 6 bits count. Byrefs and
    /// pointers are added and subtracted as 64-bit integers.
    Binary(BinaryOp, Number),
    /// `value → result`
    Unary(UnaryOp, Number),
    /// `left, right → 0 or 1`. Objects and byrefs compare as 64-bit integers.
    Compare(Condition, Number),

    /// `address → value`
    LoadAt(Access),
    /// `address, value →`
    StoreAt(Access),
    /// `address → byref`: the address plus an offset. With `checked`, null throws.
    Offset { offset: u32, checked: bool },
    /// `struct → value`: a field of a struct that is on the stack.
    Extract(Access),
    /// `address →`: sets a value of this type to zero.
    Zero(Ty),
    /// `destination, source, 64-bit count →`. The ranges may overlap.
    CopyBytes,
    /// `destination, byte, 64-bit count →`
    FillBytes,
    /// `64-bit count → pointer` to zeroed memory that lasts until the method returns.
    LocalAlloc,
    /// `address, operands… → old value`, sequentially consistent, on a scalar or an object of this type.
    Atomic(AtomicOp, Ty),
    /// A full memory barrier.
    Fence,

    /// Runs the type's static constructor, unless that has been done.
    Initialize(Ty),
    /// `→ value`, from [`Field::static_address`].
    LoadStatic { field: Field, volatile: bool },
    /// `value →`. Statics are roots, so no barrier is needed.
    StoreStatic { field: Field, volatile: bool },
    /// `→ byref`
    StaticAddress(Field),
    /// `→ byref` to this thread's copy.
    ThreadStaticAddress(Field),

    /// `arguments… → result`
    Call(Call),
    /// `arguments… → object or struct`: makes a zeroed instance, and calls this constructor on it.
    New(Method),
    /// `target, code → delegate`
    NewDelegate(Ty),
    /// `object → method handle`: the override of this method that the object has.
    VirtualMethod(Method),
    /// `object → type handle`
    TypeOf,
    /// `object → object or null`
    IsInstance(Ty),
    /// `object → object`, or throws `InvalidCastException`. Null passes.
    Cast(Ty),
    /// `value → object`. The type is a value type, and not `Nullable<T>`.
    Box(Ty),
    /// `object → byref` to the value inside. The type is not `Nullable<T>`.
    Unbox(Ty),

    /// `length → array` of this array type. The length is a 64-bit integer.
    NewArray(Ty),
    /// `array or string → 32-bit length`
    Length,
    /// `array, index → value`. Every index is a 32-bit integer, and is checked.
    LoadElement(Ty),
    /// `array, index, value →`. With `covariant`, the object must be checked against the array's own element type.
    StoreElement { element: Ty, covariant: bool },
    /// `array, index → byref`. With `covariant`, the array's element type must be exactly this one.
    ElementAddress { element: Ty, covariant: bool },
    /// `array, indices… → byref` into an array that has bounds.
    GridAddress { element: Ty, rank: u32 },
    /// `string, index → char`
    Character,
    /// `address of a span, index → byref`
    SpanAddress(Ty),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Constant {
    I32(i32),
    I64(i64),
    F32(f32),
    F64(f64),
    /// The null object or byref.
    Null,
    /// The handles are 64-bit integers, each its target's `address()`. A method's handle is its function pointer.
    Type(Ty),
    Method(Method),
    Field(Field),
}

impl Constant {
    /// The constant as it lies in a slot.
    pub fn bits(self) -> u64 {
        match self {
            Constant::I32(value) => value as u32 as u64,
            Constant::I64(value) => value as u64,
            Constant::F32(value) => value.to_bits().into(),
            Constant::F64(value) => value.to_bits(),
            Constant::Null => 0,
            Constant::Type(ty) => ty.address() as u64,
            Constant::Method(method) => method.address() as u64,
            Constant::Field(field) => field.address() as u64,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Adjustment {
    Convert(Conversion),
    /// A 64-bit index becomes a 32-bit one; -1 if it does not fit.
    NarrowIndex,
    /// Throws if the address is null, and otherwise leaves it.
    Require(Fault),
    /// A byref to an object becomes the object.
    Dereference,
    /// A byref to a value of this type becomes a boxed copy.
    BoxTarget(Ty),
}

/// A numeric conversion. Unchecked, an integer is truncated, or extended as `unsigned_source` says; a float is rounded
/// toward zero and saturates, with NaN giving 0, and its target is never narrower than 32 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Conversion {
    pub from: Number,
    pub unsigned_source: bool,
    pub to: Scalar,
    /// Throws `OverflowException` if the value does not fit.
    pub checked: bool,
}

/// The kinds of number that the stack holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Number {
    I32,
    I64,
    F32,
    F64,
}

impl Number {
    pub fn is_float(self) -> bool {
        matches!(self, Number::F32 | Number::F64)
    }
}

/// The kinds of number that a conversion can ask for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F32,
    F64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    Add,
    Subtract,
    Multiply,
    /// On integers, a zero divisor throws `DivideByZeroException`, and `MIN / -1` throws `OverflowException`.
    Divide,
    /// Throws as [`BinaryOp::Divide`] does.
    Remainder,
    DivideUnsigned,
    RemainderUnsigned,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    ShiftRightUnsigned,
    AddChecked,
    SubtractChecked,
    MultiplyChecked,
    AddCheckedUnsigned,
    SubtractCheckedUnsigned,
    MultiplyCheckedUnsigned,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryOp {
    Negate,
    Not,
    /// Throws `OverflowException` for an infinity or a NaN.
    CheckFinite,
    SquareRoot,
    Absolute,
    Floor,
    Ceiling,
    Truncate,
    /// To the nearest integer; a tie goes to the even one.
    Round,
    /// The three counts are 32-bit integers, whatever the operand.
    PopCount,
    LeadingZeros,
    TrailingZeros,
    /// An integer becomes the float of the same size that has its bits, or the reverse.
    Reinterpret,
}

impl UnaryOp {
    pub fn result(self, number: Number) -> Number {
        match (self, number) {
            (UnaryOp::PopCount | UnaryOp::LeadingZeros | UnaryOp::TrailingZeros, _) => Number::I32,
            (UnaryOp::Reinterpret, Number::I32) => Number::F32,
            (UnaryOp::Reinterpret, Number::I64) => Number::F64,
            (UnaryOp::Reinterpret, Number::F32) => Number::I32,
            (UnaryOp::Reinterpret, Number::F64) => Number::I64,
            _ => number,
        }
    }
}

/// An `Un` condition compares integers as unsigned, and holds for floats that are unordered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Condition {
    Eq,
    NeUn,
    Lt,
    Le,
    Gt,
    Ge,
    LtUn,
    LeUn,
    GtUn,
    GeUn,
}

impl Condition {
    /// The condition that holds exactly when this one does not.
    pub fn negated(self, number: Number) -> Condition {
        use Condition::*;
        let (integer, float) = match self {
            Eq => (NeUn, NeUn),
            NeUn => (Eq, Eq),
            Lt => (Ge, GeUn),
            Le => (Gt, GtUn),
            Gt => (Le, LeUn),
            Ge => (Lt, LtUn),
            LtUn => (GeUn, Ge),
            LeUn => (GtUn, Gt),
            GtUn => (LeUn, Le),
            GeUn => (LtUn, Lt),
        };
        if number.is_float() { float } else { integer }
    }

    /// The same test, for operands that have changed places.
    pub fn mirrored(self) -> Condition {
        use Condition::*;
        match self {
            Eq | NeUn => self,
            Lt => Gt,
            Le => Ge,
            Gt => Lt,
            Ge => Le,
            LtUn => GtUn,
            LeUn => GeUn,
            GtUn => LtUn,
            GeUn => LeUn,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AtomicOp {
    /// `address, value`
    Exchange,
    /// `address, addend`
    Add,
    /// `address, value, comparand`
    CompareExchange,
}

/// A value in memory, at a fixed distance from an address.
#[derive(Clone, Copy, Debug)]
pub struct Access {
    pub ty: Ty,
    /// From the start of an object, this counts the header.
    pub offset: u32,
    /// The field, unless the access is through a bare byref or pointer.
    pub field: Option<Field>,
    pub volatile: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Call {
    pub target: Target,
    pub signature: &'static Signature,
}

/// How a call finds its method. Those that look at `this` throw if it is null.
#[derive(Clone, Copy, Debug)]
pub enum Target {
    Direct(Method),
    /// Through the receiver's vtable. The profile samples the receiver's method table.
    Virtual {
        method: Method,
        slot: u32,
        profile: &'static SiteProfile,
    },
    /// An interface method or a generic virtual one, through the receiver's cache.
    Lookup {
        method: Method,
        profile: &'static SiteProfile,
    },
    /// `this` is a delegate: call its code, with its target in its place. The profile samples the code.
    Delegate {
        profile: &'static SiteProfile,
    },
    /// A method handle lies on top of the arguments.
    Indirect,
}

#[derive(Debug)]
pub enum Exit {
    Jump(BlockId),
    /// `value →`: goes to `then` unless the value is zero or null.
    If {
        number: Number,
        then: BlockId,
        otherwise: BlockId,
    },
    /// `left, right →`
    Branch {
        condition: Condition,
        number: Number,
        then: BlockId,
        otherwise: BlockId,
    },
    /// `32-bit value →`
    Switch {
        targets: Vec<BlockId>,
        otherwise: BlockId,
    },
    /// `result →`
    Return,
    /// `arguments… →`: the callee takes this frame's place.
    TailCall(Call),
    /// `object →`
    Throw,
    /// Throws again what this clause caught.
    Rethrow(ClauseId),
    /// Empties the stack, runs these `finally` handlers in order, and goes on at `target`.
    Leave {
        finallys: Vec<ClauseId>,
        target: BlockId,
    },
    /// Ends a `finally` or `fault` handler.
    EndFinally(ClauseId),
    /// `verdict →`
    EndFilter,
    /// The instruction here names something that cannot be loaded, and throws to say so.
    Fail(LoadError),
    /// No path leads to this block, and it has no instructions.
    Unreachable,
}
