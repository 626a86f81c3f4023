//! The helpers: the routines of the VM that compiled code calls, as C functions of a thread and some words.
//!
//! A helper that throws leaves the exception pending in the thread, and its result is then of no account.
//!
//! # Safety
//! Only compiled code calls these, and it passes what each one's parameter types say.

use rclr_vm::types::{Literal, LoadError, MethodTable};
use rclr_vm::{Fault, Field, Method, Obj, Result, Slot, Thread, Ty};

use crate::graph::Routine;

/// Where compiled code finds the fields of its [`Thread`].
pub mod thread {
    use rclr_vm::Thread;

    pub const EXCEPTION: i32 = Thread::EXCEPTION as i32;
    pub const CATCHER: i32 = Thread::CATCHER as i32;
    pub const EXIT_FRAME: i32 = Thread::EXIT_FRAME as i32;
    pub const MUST_STOP: i32 = Thread::MUST_STOP as i32;
    pub const STACK_LIMIT: i32 = Thread::STACK_LIMIT as i32;
    pub const SCRATCH_TOP: i32 = Thread::SCRATCH_TOP as i32;
    pub const ALLOCATOR: i32 = Thread::ALLOCATOR as i32;
    /// Carries a method to its adapter, and a result back from a thunk that saves every register.
    pub const PASSING: i32 = Thread::JIT_WORDS as i32;

    /// Where the thread keeps the address of its copy of a static, for the first few that compiled code uses.
    pub fn static_address(number: usize) -> Option<i32> {
        (number + 1 < Thread::JIT_WORD_COUNT).then(|| PASSING + 8 * (number as i32 + 1))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Helper {
    Call,
    Fault(Fault),
    StackLimit,
    Poll,
    Allocate,
    AllocateArray,
    Literal,
    Initialize,
    Dispatch,
    IsInstance,
    Cast,
    Unbox,
    CheckStore,
    MarkCards,
    Routine(Routine),
}

impl Helper {
    /// Whether it is called only from cold code.
    pub fn is_rare(self) -> bool {
        match self {
            Helper::Call | Helper::MarkCards => false,
            Helper::Routine(routine) => routine.is_rare(),
            _ => true,
        }
    }

    pub fn has_result(self) -> bool {
        matches!(self, Helper::Allocate | Helper::Literal | Helper::Dispatch | Helper::IsInstance)
            || matches!(
                self,
                Helper::AllocateArray
                    | Helper::Routine(Routine::ThreadStaticAddress | Routine::LocalAlloc | Routine::TypeObject)
            )
    }

    /// A word that the thunk itself passes after the others.
    pub fn fixed_argument(self) -> Option<usize> {
        if let Helper::Fault(fault) = self { Some(fault as usize) } else { None }
    }

    /// The function's address, and how many words compiled code passes after the thread.
    pub fn function(self) -> (usize, usize) {
        let (function, arity) = match self {
            Helper::Call => (call as *const (), 2),
            Helper::Fault(_) => (raise as _, 0),
            Helper::StackLimit => (reach_stack_limit as _, 0),
            Helper::Poll => (poll as _, 0),
            Helper::Allocate => (allocate as _, 1),
            Helper::AllocateArray => (allocate_array as _, 2),
            Helper::Literal => (literal as _, 1),
            Helper::Initialize => (initialize as _, 1),
            Helper::Dispatch => (dispatch as _, 2),
            Helper::IsInstance => (is_instance as _, 2),
            Helper::Cast => (cast as _, 2),
            Helper::Unbox => (unbox as _, 2),
            Helper::CheckStore => (check_store as _, 2),
            Helper::MarkCards => (mark_cards as _, 2),
            Helper::Routine(Routine::Throw) => (throw as _, 1),
            Helper::Routine(Routine::Rethrow) => (rethrow as _, 1),
            Helper::Routine(Routine::Fail) => (fail as _, 1),
            Helper::Routine(Routine::RegisterFinalizer) => (register_finalizer as _, 1),
            Helper::Routine(Routine::ThreadStaticAddress) => (thread_static as _, 1),
            Helper::Routine(Routine::LocalAlloc) => (local_alloc as _, 1),
            Helper::Routine(Routine::TypeObject) => (type_object as _, 1),
        };
        (function as usize, arity)
    }
}

fn address(object: Result<Obj>) -> usize {
    object.map_or(0, Obj::address)
}

unsafe extern "C" fn call(thread: &Thread, method: Method, slots: *mut Slot) {
    // SAFETY: the adapter has put the arguments in slots of its own frame.
    let _ = unsafe { thread.call(method, slots) };
}

extern "C" fn raise(thread: &Thread, fault: Fault) {
    let _ = thread.raise(fault);
}

extern "C" fn reach_stack_limit(thread: &Thread) {
    thread.reach_stack_limit();
}

extern "C" fn poll(thread: &Thread) {
    thread.safepoint();
}

extern "C" fn allocate(thread: &Thread, table: &'static MethodTable) -> usize {
    address(thread.allocate(table, 0))
}

extern "C" fn allocate_array(thread: &Thread, table: &'static MethodTable, length: i64) -> usize {
    address(thread.new_vector(table, length))
}

extern "C" fn literal(thread: &Thread, literal: &'static Literal) -> usize {
    address(thread.literal(literal))
}

extern "C" fn initialize(thread: &Thread, ty: Ty) {
    let _ = thread.initialize(ty);
}

extern "C" fn dispatch(thread: &Thread, table: &MethodTable, declared: Method) -> usize {
    thread.loaded(table.dispatch(declared)).map_or(0, Method::address)
}

extern "C" fn is_instance(_: &Thread, table: &MethodTable, ty: Ty) -> usize {
    table.is_instance_of(ty).into()
}

extern "C" fn cast(thread: &Thread, object: Option<Obj>, ty: Ty) {
    let _ = thread.cast(object, ty);
}

extern "C" fn unbox(thread: &Thread, object: Option<Obj>, ty: Ty) {
    let _ = thread.unbox(object, ty);
}

extern "C" fn check_store(thread: &Thread, array: Obj, object: Option<Obj>) {
    let _ = thread.check_store(array, object);
}

extern "C" fn mark_cards(thread: &Thread, start: usize, length: usize) {
    thread.vm().heap.write_barrier_range(start, length);
}

extern "C" fn throw(thread: &Thread, exception: Option<Obj>) {
    let _ = thread.throw_object(exception);
}

extern "C" fn rethrow(thread: &Thread, exception: Obj) {
    let _ = thread.rethrow(exception);
}

extern "C" fn fail(thread: &Thread, error: &LoadError) {
    let _ = thread.throw(error.fault, &error.message);
}

extern "C" fn register_finalizer(thread: &Thread, object: Obj) {
    thread.vm().heap.register_finalizer(object);
}

extern "C" fn thread_static(thread: &Thread, field: Field) -> *mut u8 {
    thread.thread_static(field)
}

extern "C" fn local_alloc(thread: &Thread, size: usize) -> *mut u8 {
    thread.local_alloc(size)
}

extern "C" fn type_object(thread: &Thread, ty: Option<Ty>) -> usize {
    ty.map_or(0, |ty| address(thread.type_object(ty)))
}
