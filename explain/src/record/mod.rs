//! Watches a run, and tells what each instruction did.
//!
//! ```text
//! VM ── observer::Step ──► Recorder ── Moment ──► an Audience: the trace, or a Timeline for the stepper and the page
//! ```
//!
//! The VM's views last only for one step, so the recorder turns them into text at once, and passes on what has changed.

mod code;
mod objects;
mod recorder;
mod values;

use std::sync::Arc;

pub use code::{Code, CodeLine, Instruction};
pub use recorder::{Options, Recorder};
use serde::Serialize;

/// A value as C# would write it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Shown {
    pub text: String,
    /// The number of the heap object that it refers to.
    pub object: Option<u32>,
}

impl From<String> for Shown {
    fn from(text: String) -> Self {
        Self { text, object: None }
    }
}

/// What an object holds: its fields or its elements, by name.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct ObjectState {
    pub title: String,
    pub parts: Vec<(String, Shown)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Event {
    /// A method has been entered.
    Enter,
    /// An instruction has been carried out. For a call, the callee has returned.
    Step,
    /// An instruction is running other watched code, whose moments come next.
    Call,
    /// A `ret`, with the result still on the stack.
    Return,
    /// An instruction, or something that it called, has thrown the exception on top of the stack.
    Throw,
    /// A handler or a filter is about to run.
    Handle,
}

pub struct Moment<'a> {
    pub event: Event,
    pub code: &'a Arc<Code>,
    pub offset: u32,
    /// Numbers for the thread and for this call of the method, in order of appearance.
    pub thread: usize,
    pub frame: usize,
    pub caller: Option<usize>,
    /// How many watched calls are beneath this one.
    pub depth: usize,
    pub stack: &'a [Shown],
    /// The arguments, then the locals.
    pub variables: &'a [Shown],
    /// Which of those differ from the frame's last moment.
    pub changed: &'a [usize],
    /// What else the instruction assigned: a field, an element or the target of a reference.
    pub stored: Option<&'a (String, Shown)>,
    /// The objects within reach that are new or have changed.
    pub objects: &'a [(u32, ObjectState)],
}

/// Whoever is told about the run.
pub trait Audience: Send {
    fn moment(&mut self, moment: &Moment<'_>);

    /// The program has written to the console.
    fn output(&mut self, text: &str, is_error: bool);

    /// The limit on steps has been reached, and no more moments will come.
    fn cut(&mut self, steps: u64);
}
