//! The JIT: compiles the methods that the VM finds hot.
//!
//! ```text
//!   the VM's analysis ── build ──► graph ── passes ──► graph ── backend ──► Cranelift ──► machine code
//! ```
//!
//! Cranelift selects instructions and allocates registers, but it knows nothing of objects, so it cannot inline a
//! virtual call or remove a bounds check. All optimisation is done first, on a graph of our own.
//!
//! Nothing is speculative: compiled code is right for ever, and never has to return to the interpreter.

mod abi;
mod backend;
mod build;
mod frames;
mod graph;
mod layout;
mod lifetimes;
mod listing;
mod passes;
mod runtime;

use std::ops::ControlFlow;
use std::sync::atomic::Ordering;
use std::sync::{Mutex, PoisonError};

use rclr_vm::analysis::{BlockId, Exit};
use rclr_vm::runtime::ActiveFrame;
use rclr_vm::tiering::{Compiled, CompiledCode, Refusal};
use rclr_vm::types::LoadError;
use rclr_vm::{Jit, Method, Thread};

use abi::Shape;
pub use backend::Target;
use backend::{Backend, BackendError};
use frames::CodeMap;
use graph::Graph;
pub use listing::{Checks, Listing, Origin, listing};

/// The time and the memory that compiling takes grow faster than the code does. In bytes of IL, and in nodes as built:
const LONGEST_METHOD: usize = 60_000;
const LARGEST_GRAPH: usize = 100_000;

/// The JIT, for [`rclr_vm::Config::jit`]. It costs nothing until it first compiles.
pub fn new() -> Box<dyn Jit> {
    Box::new(Compiler::default())
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Load(#[from] LoadError),
    #[error("{0}")]
    Backend(#[from] BackendError),
    #[error("{0}")]
    Unsuited(&'static str),
}

/// Leaves to the interpreter what compiled code would get wrong, or would not repay.
fn check_suitability(method: Method, from_loop: Option<BlockId>) -> Result<(), Error> {
    if from_loop.is_none() && method.il_size() > LONGEST_METHOD {
        return Err(Error::Unsuited("it is too long to be worth compiling, but for its hot loops"));
    }
    let body = method.body()?;
    if lifetimes::needs_exact_frame(method, body) {
        return Err(Error::Unsuited("it calls GC.Collect, and a compiled frame could keep dead objects alive"));
    }
    let needs_frame =
        |exit: &Exit| matches!(exit, Exit::TailCall(call) if Shape::of(call.signature).borrows_from_caller());
    if body.blocks.iter().any(|block| needs_frame(&block.exit)) {
        return Err(Error::Unsuited("a tail call passes a large struct, which would keep the frame alive"));
    }
    Ok(())
}

fn build_graph(method: Method, from_loop: Option<BlockId>) -> Result<(Graph, &'static Shape), LoadError> {
    Ok(match from_loop {
        Some(header) => (build::resumed(method, header)?, Shape::of_resumption()),
        None => (build::called(method)?, Shape::of(method.signature()?)),
    })
}

#[derive(Default)]
struct Compiler {
    backend: Mutex<Option<Backend>>,
    code: CodeMap,
}

impl Compiler {
    fn try_compile(&self, method: Method, from_loop: Option<BlockId>) -> Result<Compiled, Error> {
        check_suitability(method, from_loop)?;
        let (mut graph, shape) = build_graph(method, from_loop)?;
        if graph.nodes.len() > LARGEST_GRAPH {
            return Err(Error::Unsuited("it would take too long to compile"));
        }
        passes::optimize(&mut graph, &mut |_, _| {});
        if graph.slots.iter().map(|slot| slot.size as usize).sum::<usize>() > Thread::LARGEST_FRAME {
            return Err(Error::Unsuited("its frame could reach past the end of the stack"));
        }

        let mut backend = self.backend.lock().unwrap_or_else(PoisonError::into_inner);
        let backend = match &mut *backend {
            Some(backend) => backend,
            unstarted => unstarted.insert(Backend::new(Target::host())?),
        };
        let output = backend.compile(&graph, shape, from_loop.is_none().then_some(method))?;
        let addresses = output.info.addresses.clone();
        for (callee, adapter) in output.adapters {
            // A cell that is not empty has this adapter already, or the method's own code.
            let _ = callee.entry.compare_exchange(0, adapter, Ordering::Release, Ordering::Relaxed);
        }
        // A walk must be able to find the code before anything can run it.
        self.code.add(output.info);
        if from_loop.is_none() {
            method.entry.store(addresses.start, Ordering::Release);
        }
        // SAFETY: an entrance is a C function of a thread and its slots, and code is never freed.
        let code = unsafe { std::mem::transmute::<usize, CompiledCode>(output.entrance) };
        Ok(Compiled { code, size: addresses.len() })
    }
}

impl Jit for Compiler {
    fn compile(&self, method: Method, from_loop: Option<BlockId>) -> Result<Compiled, Refusal> {
        self.try_compile(method, from_loop).map_err(|error| match error {
            Error::Unsuited(reason) => Refusal::Unsuited(reason),
            other => Refusal::Failed(other.to_string()),
        })
    }

    fn walk(&self, exit_frame: usize, visit: &mut dyn FnMut(ActiveFrame) -> ControlFlow<()>) -> ControlFlow<()> {
        // SAFETY: the VM passes the exit frame that a running bridge stored.
        unsafe { self.code.walk(exit_frame, visit) }
    }
}
