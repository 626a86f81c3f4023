//! The last stage of the front end, and the function that runs all of them.
//!
//! ```text
//! text ─ Sources ─ syntax trees ─ bind ─ bound trees ─ lower ─ simple trees ─ emit ─ PE bytes
//! ```
//!
//! Text goes in, and bytes or diagnostics come out; reading and writing files is left to the caller. A stage runs only
//! if those before it found no error, and the same text always gives the same bytes.

#![forbid(unsafe_code)]

mod attributes;
mod definitions;
mod method;
mod passes;
mod sources;
mod static_data;
mod tokens;

use std::rc::Rc;

use rclr_loader::Module;
use rclr_semantics::{BoundProgram, Compilation};
use rclr_syntax::{Diagnostic, SourceMap, with_stack_for_source};
pub use sources::{Sources, console_options};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Configuration {
    /// Every local keeps its slot.
    Debug,
    /// A local that is used once stays on the evaluation stack.
    Release,
}

/// A PE image, and the portable PDB that maps it to its source.
pub struct Assembly {
    pub image: Vec<u8>,
    pub pdb: Vec<u8>,
}

/// What came of some source: a result unless there was an error, and whatever there is to tell the user.
pub struct Outcome<T> {
    pub result: Option<T>,
    pub diagnostics: Vec<Diagnostic>,
    pub sources: Rc<SourceMap>,
}

/// Compiles a program against the assemblies that it may use.
pub fn compile(sources: Sources, references: Vec<Module<'static>>, configuration: Configuration) -> Outcome<Assembly> {
    analyze(sources, references, |cx, program| {
        let lowered = rclr_lowering::lower(cx, program);
        let emit = || definitions::write_assembly(cx, lowered.bodies, lowered.entry_point, configuration);
        (!cx.has_errors()).then(emit)
    })
}

/// Binds a program and, if it has no errors, hands it to `finish`.
pub fn analyze<T>(
    sources: Sources,
    references: Vec<Module<'static>>,
    finish: impl FnOnce(&Compilation, BoundProgram) -> Option<T>,
) -> Outcome<T> {
    let Sources { map, units, options, diagnostics } = sources;
    let sources = Rc::new(map);
    // After a syntax error the tree is partly guessed, and binding it would only add confusion.
    if diagnostics.iter().any(Diagnostic::is_error) {
        return Outcome { result: None, diagnostics, sources };
    }
    // Like its names and types, the compilation lasts as long as the process: freeing it would only delay the program.
    let cx = &*Box::leak(Box::new(Compilation::new(options, sources.clone(), units, references)));
    cx.report_all(diagnostics);
    let longest = sources.files().iter().map(|file| file.text.len()).max().unwrap_or(0);
    let result = with_stack_for_source(longest, || cx.bind_program().and_then(|program| finish(cx, program)));
    let result = result.filter(|_| !cx.has_errors());
    Outcome { result, diagnostics: cx.take_diagnostics(), sources }
}
