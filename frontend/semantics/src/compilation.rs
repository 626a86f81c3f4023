//! The compilation: the one object that owns every symbol of a program.

use std::cell::RefCell;
use std::rc::Rc;

use elsa::FrozenMap;
use rclr_syntax::{Diagnostic, Name, SourceMap, ast};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::declare::Declarations;
use crate::well_known::WellKnownCache;
use crate::{Definitions, Member, Signature, TypeId, TypeInterner, TypeList};

/// What the caller decides about a compilation.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub assembly_name: String,
    /// The preprocessor symbols defined in every file, which also decide `[Conditional]` calls.
    pub symbols: Vec<Name>,
    /// The namespaces that every file imports.
    pub implicit_usings: Vec<String>,
    /// A library needs no entry point.
    pub is_library: bool,
    /// Whether integer arithmetic outside `checked` and `unchecked` is checked.
    pub check_overflow: bool,
}

/// A program's source, the modules that it references, and all that has been worked out about them so far.
///
/// It is used through `&self` on one thread. Syntax trees and modules are `'static`, like names: they last as long as
/// the process, which keeps lifetimes out of every symbol.
pub struct Compilation {
    pub options: Options,
    pub sources: Rc<SourceMap>,
    pub units: &'static [ast::CompilationUnit],
    pub(crate) types: TypeInterner,
    pub(crate) definitions: Definitions,
    pub(crate) declarations: Declarations,
    pub(crate) well_known: WellKnownCache,
    pub(crate) caches: Caches,
    diagnostics: RefCell<Vec<Diagnostic>>,
}

/// Answers about constructed types, kept because overload resolution asks for them again and again.
#[derive(Default)]
pub(crate) struct Caches {
    pub signatures: FrozenMap<(Member, TypeId, TypeList), Box<Signature>, FxBuildHasher>,
    pub interfaces: RefCell<FxHashMap<TypeId, Rc<[TypeId]>>>,
}

impl Compilation {
    pub fn report(&self, diagnostic: Diagnostic) {
        self.diagnostics.borrow_mut().push(diagnostic);
    }

    pub fn report_all(&self, diagnostics: impl IntoIterator<Item = Diagnostic>) {
        diagnostics.into_iter().for_each(|diagnostic| self.report(diagnostic));
    }

    pub fn has_errors(&self) -> bool {
        self.diagnostics.borrow().iter().any(Diagnostic::is_error)
    }

    /// Everything reported so far, in source order, without repeats and without what `#pragma warning` silences.
    pub fn take_diagnostics(&self) -> Vec<Diagnostic> {
        let mut diagnostics = self.diagnostics.take();
        diagnostics.retain(|diagnostic| diagnostic.is_error() || !self.sources.is_suppressed(diagnostic));
        diagnostics.sort_by(|a, b| (a.span.start, a.code, &a.message).cmp(&(b.span.start, b.code, &b.message)));
        diagnostics.dedup();
        diagnostics
    }
}
