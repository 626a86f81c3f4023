//! Rewrites bound C# into the few constructs that IL has.
//!
//! Lowering is a series of passes, each from a bound tree to a simpler one: see [`lower`]. What is left at the end is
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
mod relocate;
mod search;
mod spill;
mod validate;

pub use known::{Known, KnownType};
use make::{Library, Make};
use rclr_semantics::bound::{Body, Function};
use rclr_semantics::{Compilation, MethodId, Synthesized};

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

/// Lowers a program that bound without errors, as far as the pass `last`.
///
/// The result also has a body for each of the `synthesized` methods and for each method that a pass adds to the
/// compilation. Errors go to the compilation, and if there are any the result must not be emitted.
pub fn lower(comp: &Compilation, mut bodies: Vec<Body>, synthesized: &[(MethodId, Synthesized)], last: Pass) -> Vec<Body> {
    let library = Library::new(comp);
    let mut holders = closures::Holders::default();
    let mut run = |pass: Pass, bodies: &mut Vec<Body>, rewrite: &mut dyn FnMut(&Make, &mut Function) -> Vec<Body>| {
        if pass <= last && library.errors.borrow().is_empty() {
            run_pass(&library, pass, bodies, rewrite);
        }
    };
    run(Pass::Local, &mut bodies, &mut in_place(local::rewrite));
    bodies.extend(synthesized.iter().map(|&(method, kind)| members::write(&library, method, kind)));
    run(Pass::AwaitInHandlers, &mut bodies, &mut in_place(|make, function| {
        handlers::rewrite(make, function);
        spill::rewrite(make, function, spill::Extent::Necessary);
    }));
    run(Pass::Closures, &mut bodies, &mut |make, function| closures::rewrite(make, &mut holders, function));
    run(Pass::Iterators, &mut bodies, &mut machines::rewrite_iterator);
    run(Pass::Async, &mut bodies, &mut machines::rewrite_async);
    run(Pass::Branches, &mut bodies, &mut in_place(branches::rewrite));
    comp.report_all(library.errors.take());
    bodies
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
