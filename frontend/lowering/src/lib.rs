//! Rewrites bound C# into the few constructs that IL has.
//!
//! Lowering is a series of passes, each from a bound tree to a simpler one: see [`lower_until`]. What is left at the end is
//! listed in [`rclr_semantics::bound`]. After any pass, [`print`] shows the tree as C#.

#![forbid(unsafe_code)]

mod branches;
mod closures;
mod handlers;
mod known;
mod local;
mod machines;
mod make;
mod members;
mod print;
mod relocate;
mod search;
mod spill;
mod validate;

pub use known::{Known, KnownType};
use make::{Library, Make};
pub use print::{PrintOptions, print};
use rclr_semantics::bound::{Body, Function};
use rclr_semantics::{BoundProgram, Compilation, MethodId};

/// The passes, in the order in which they run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Pass {
    /// `foreach`, `using`, patterns, properties, operators, and all else that can be rewritten where it stands.
    Local,
    /// Moves `await` out of `catch` and `finally`, and then out of expressions.
    AwaitInHandlers,
    /// Lambdas and local functions become methods, and what they capture becomes fields.
    Closures,
    Iterators,
    /// Async methods and async iterators.
    Async,
    /// `if` and loops become jumps. Emit takes the result of this pass.
    Branches,
}

/// A program's code after some pass, with the members that the language implies and those that the passes added.
pub struct Lowered {
    pub bodies: Vec<Body>,
    pub entry_point: Option<MethodId>,
    /// The last pass that ran.
    pub pass: Pass,
}

/// Runs every pass. Errors go to the compilation, and if there are any the result must not be emitted.
pub fn lower(comp: &Compilation, program: BoundProgram) -> Lowered {
    lower_until(comp, program, Pass::Branches)
}

/// Runs the passes as far as `last`.
pub fn lower_until(comp: &Compilation, program: BoundProgram, last: Pass) -> Lowered {
    let BoundProgram { mut bodies, synthesized, entry_point } = program;
    let library = Library::new(comp);
    let mut holders = closures::Holders::default();
    let run = |pass: Pass, bodies: &mut Vec<Body>, rewrite: &mut dyn FnMut(&Make, &mut Function) -> Vec<Body>| {
        if pass <= last && library.errors.borrow().is_empty() {
            run_pass(&library, pass, bodies, rewrite);
        }
    };
    run(Pass::Local, &mut bodies, &mut in_place(local::rewrite));
    bodies.extend(synthesized.iter().map(|&(method, kind)| members::write(&library, method, kind)));
    run(
        Pass::AwaitInHandlers,
        &mut bodies,
        &mut in_place(|make, function| {
            handlers::rewrite(make, function);
            spill::rewrite(make, function, spill::Extent::Necessary);
        }),
    );
    run(Pass::Closures, &mut bodies, &mut |make, function| closures::rewrite(make, &mut holders, function));
    run(Pass::Iterators, &mut bodies, &mut machines::rewrite_iterator);
    run(Pass::Async, &mut bodies, &mut machines::rewrite_async);
    run(Pass::Branches, &mut bodies, &mut in_place(branches::rewrite));
    comp.report_all(library.errors.take());
    Lowered { bodies, entry_point, pass: last }
}

/// Adapts a pass that adds no methods.
fn in_place(rewrite: impl Fn(&Make, &mut Function)) -> impl FnMut(&Make, &mut Function) -> Vec<Body> {
    move |make, function| {
        rewrite(make, function);
        Vec::new()
    }
}

fn run_pass<'c>(
    library: &'c Library<'c>,
    pass: Pass,
    bodies: &mut Vec<Body>,
    rewrite: &mut dyn FnMut(&Make, &mut Function) -> Vec<Body>,
) {
    let mut added = Vec::new();
    for body in bodies.iter_mut() {
        let make = Make::new(library, std::mem::take(&mut body.tables), body.function.span);
        added.extend(rewrite(&make, &mut body.function));
        body.tables = make.tables.take();
    }
    bodies.append(&mut added);
    if cfg!(debug_assertions) && library.errors.borrow().is_empty() {
        bodies.iter().for_each(|body| validate::check(library.comp, body, pass));
    }
}
