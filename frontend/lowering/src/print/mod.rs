//! Prints a lowered program as C#.
//!
//! A plain listing keeps the compiler's own names, such as `<>c__DisplayClass0_0`, and jumps wherever IL may. A
//! *runnable* one is a program that any C# compiler accepts: names are made legal, locals are declared where every
//! jump can see them, and what C# cannot say at all is reported as an error.

mod calls;
mod constructors;
mod expressions;
mod literals;
mod members;
mod names;
mod prepare;
mod selection;
mod statements;
mod types;

use std::cell::RefCell;

use rclr_semantics::bound::{Body, Tables};
use rclr_semantics::{Compilation, Member, MethodId};
use rclr_syntax::{Diagnostic, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::make::Make;
use crate::{Lowered, Pass};

#[derive(Clone, Debug, Default)]
pub struct PrintOptions {
    /// Shows only the methods with this name (`Run`, or `Worker.Run`), and what lowering made for them.
    pub method: Option<String>,
    pub runnable: bool,
}

pub struct Printed {
    pub text: String,
    /// For each line of the text, the source that it came from, or `Span::NONE`.
    pub origins: Vec<Span>,
}

/// Returns `None` if no method has the name that was asked for. Errors go to the compilation.
pub fn print(cx: &Compilation, program: Lowered, options: &PrintOptions) -> Option<Printed> {
    let bodies = program.bodies.into_iter().filter_map(|body| Some((body.function.method?, body))).collect();
    let selected = match &options.method {
        Some(name) => Some(selection::select(cx, &bodies, name)?),
        None => None,
    };
    let (runnable, pass, entry_point) = (options.runnable, program.pass, program.entry_point);
    let printer = Printer { cx, runnable, pass, entry_point, bodies, selected, initializers: RefCell::default() };
    let mut out = Lines::default();
    printer.namespaces(&mut out);
    Some(Printed { text: out.text, origins: out.origins })
}

struct Printer<'c> {
    cx: &'c Compilation,
    runnable: bool,
    pass: Pass,
    entry_point: Option<MethodId>,
    bodies: FxHashMap<MethodId, Body>,
    /// What to show, unless that is everything.
    selected: Option<FxHashSet<Member>>,
    /// The initializers that have been moved back from constructors to their fields.
    initializers: RefCell<FxHashMap<rclr_semantics::FieldId, String>>,
}

impl<'c> Printer<'c> {
    fn make(&self, tables: &Tables, span: Span) -> Make<'c> {
        Make::new(self.cx, tables.clone(), span)
    }

    fn is_selected(&self, member: impl Into<Member>) -> bool {
        self.selected.as_ref().is_none_or(|selected| selected.contains(&member.into()))
    }

    /// Notes something that IL can say and C# cannot. A plain listing shows it anyway.
    fn inexpressible(&self, span: Span, what: &str) {
        if self.runnable {
            self.cx.report(Diagnostic::unsupported(span, format!("a runnable listing of {what}")));
        }
    }
}

/// A long chain of `?.` lowers to `if`s nested as deep, and the text would grow with the square of that.
const DEEPEST_INDENT: usize = 40;

/// Indented text.
#[derive(Default)]
struct Lines {
    text: String,
    origins: Vec<Span>,
    depth: usize,
    /// The origin of the next lines.
    origin: Span,
}

impl Lines {
    /// Adds a line, or several.
    fn line(&mut self, text: &str) {
        for line in text.split('\n') {
            self.text.extend(std::iter::repeat_n("    ", self.depth.min(DEEPEST_INDENT)).chain([line, "\n"]));
            self.origins.push(self.origin);
        }
    }

    /// Adds a line one level further out, as for a label.
    fn outdented(&mut self, text: &str) {
        self.depth -= 1;
        self.line(text);
        self.depth += 1;
    }

    /// Adds an empty line, except at the start of a block.
    fn gap(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with("{\n") {
            self.text.push('\n');
            self.origins.push(Span::NONE);
        }
    }

    fn braces(&mut self, inside: impl FnOnce(&mut Lines)) {
        self.line("{");
        self.depth += 1;
        let origin = self.origin;
        inside(self);
        self.origin = origin;
        self.depth -= 1;
        self.line("}");
    }
}

fn commas(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().collect::<Vec<_>>().join(", ")
}

/// `<A, B>`, or nothing for an empty list.
fn angled(items: impl IntoIterator<Item = String>) -> String {
    let list = commas(items);
    if list.is_empty() { list } else { format!("<{list}>") }
}
