//! Rewrites bound C# into the few constructs that IL has.
//!
//! Lowering is a series of passes, each from a bound tree to a simpler one: see [`lower_until`]. It is given only
//! programs without errors. Each pass evaluates every operand once, in the order of the source, and no later pass
//! restores what it removed. What is left at the end is listed in [`rclr_semantics::bound`]. After any pass, [`print()`]
//! shows the tree as C#.

#![forbid(unsafe_code)]

mod branches;
mod closures;
mod handlers;
mod local;
mod machines;
mod make;
mod members;
mod print;
mod relocate;
mod search;
mod spill;
mod validate;

use make::Make;
pub use print::{PrintOptions, print};
use rclr_semantics::bound::{Body, Function};
use rclr_semantics::{BoundProgram, Compilation, MethodId, WellKnownMember as Known, WellKnownType as KnownType};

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
pub fn lower(cx: &Compilation, program: BoundProgram) -> Lowered {
    lower_until(cx, program, Pass::Branches)
}

/// Runs the passes as far as `last`.
pub fn lower_until(cx: &Compilation, program: BoundProgram, last: Pass) -> Lowered {
    let BoundProgram { bodies, synthesized, entry_point } = program;
    let mut passes = Passes { cx, bodies, last };
    let mut holders = closures::Holders::default();
    passes.run(Pass::Local, local::rewrite);
    passes.bodies.extend(synthesized.into_iter().map(|(method, kind)| members::write(cx, method, kind)));
    passes.run(Pass::AwaitInHandlers, |make, function| {
        if spill::may_be_needed(function) {
            handlers::rewrite(make, function);
            spill::rewrite(make, function, spill::Extent::Necessary);
        }
    });
    passes.run_adding(Pass::Closures, |make, function| closures::rewrite(make, &mut holders, function));
    passes.run_adding(Pass::Iterators, machines::rewrite_iterator);
    passes.run_adding(Pass::Async, machines::rewrite_async);
    passes.run(Pass::Branches, branches::rewrite);
    Lowered { bodies: passes.bodies, entry_point, pass: last }
}

struct Passes<'c> {
    cx: &'c Compilation,
    bodies: Vec<Body>,
    last: Pass,
}

impl Passes<'_> {
    fn run(&mut self, pass: Pass, rewrite: impl Fn(&Make, &mut Function)) {
        self.run_adding(pass, |make, function| {
            rewrite(make, function);
            Vec::new()
        });
    }

    /// Rewrites every body. `rewrite` returns the bodies of the methods that it adds.
    fn run_adding(&mut self, pass: Pass, mut rewrite: impl FnMut(&Make, &mut Function) -> Vec<Body>) {
        if pass > self.last || self.cx.has_errors() {
            return;
        }
        let mut added = Vec::new();
        for body in &mut self.bodies {
            let make = Make::new(self.cx, std::mem::take(&mut body.tables), body.function.span);
            added.extend(rewrite(&make, &mut body.function));
            body.tables = make.tables.take();
        }
        self.bodies.append(&mut added);
        if cfg!(debug_assertions) && !self.cx.has_errors() {
            self.bodies.iter().for_each(|body| validate::check(self.cx, body, pass));
        }
    }
}
