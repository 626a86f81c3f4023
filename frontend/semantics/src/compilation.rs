//! The compilation: the one object that owns every symbol of a program.

use std::cell::RefCell;
use std::rc::Rc;

use elsa::FrozenMap;
use rclr_loader::Module;
use rclr_syntax::{Diagnostic, Name, SourceMap, Span, ast};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::bound::Body;
use crate::declare::Declarations;
use crate::import::References;
use crate::well_known::WellKnownCache;
use crate::{
    Definitions, Member, MethodCode, MethodId, Namespace, Signature, Synthesized, TypeDefId, TypeDefKind, TypeId,
    TypeInterner, TypeList, bind, flow,
};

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
    /// The full name of the type whose `Main` starts the program, where several have one.
    pub main_type: Option<String>,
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
    pub(crate) references: References,
    pub(crate) types: TypeInterner,
    pub(crate) definitions: Definitions,
    pub(crate) declarations: Declarations,
    pub(crate) well_known: WellKnownCache,
    pub(crate) caches: Caches,
    diagnostics: RefCell<Vec<Diagnostic>>,
}

/// Answers that binding asks for again and again.
#[derive(Default)]
pub(crate) struct Caches {
    pub signatures: FrozenMap<(Member, TypeId, TypeList), Box<Signature>, FxBuildHasher>,
    /// What most names stand for in most namespaces.
    pub no_types: Rc<[TypeDefId]>,
    pub interfaces: RefCell<FxHashMap<TypeId, Rc<[TypeId]>>>,
}

/// A program without errors, ready for lowering.
pub struct BoundProgram {
    /// The code that the source spells out, and every constructor but a record's copying one.
    pub bodies: Vec<Body>,
    /// The methods whose bodies lowering must write.
    pub synthesized: Vec<(MethodId, Synthesized)>,
    /// A library has none.
    pub entry_point: Option<MethodId>,
}

impl Compilation {
    /// Without `references` this is the core library, and the special types are those that `units` declare.
    pub fn new(
        options: Options,
        sources: Rc<SourceMap>,
        units: Vec<ast::CompilationUnit>,
        references: Vec<Module<'static>>,
    ) -> Self {
        let compilation = Self {
            options,
            sources,
            units: units.leak(),
            references: References::new(references),
            types: TypeInterner::default(),
            definitions: Definitions::default(),
            declarations: Declarations::default(),
            well_known: WellKnownCache::default(),
            caches: Caches::default(),
            diagnostics: RefCell::default(),
        };
        compilation.push_namespace(Namespace::new(Name::new(""), Name::new(""), None));
        compilation.import_namespaces();
        compilation.declare_types();
        compilation
    }

    /// Checks every declaration, then binds and analyses every body. `None` if there were errors.
    pub fn bind_program(&self) -> Option<BoundProgram> {
        self.declare_all();
        self.check_declarations();
        // A faulty declaration would make its uses look faulty too.
        if self.has_errors() {
            return None;
        }
        let entry_point = self.choose_entry_point();
        let types = self.source_types();
        let bodies: Vec<_> = types.iter().flat_map(|&def| self.bind_bodies(def)).collect();
        self.check_waiting_declarations();
        types.iter().for_each(|&def| self.check_captured_parameters(def));
        if self.has_errors() {
            return None;
        }
        flow::warn_of_unused_fields(self, &types, &bodies);
        let methods = self.assembly_types().into_iter().flat_map(|def| self.methods_with_code(def));
        let synthesized = methods.filter_map(|(method, code)| match code {
            MethodCode::Synthesized(body) => Some((method, body)),
            _ => None,
        });
        Some(BoundProgram { bodies, synthesized: synthesized.collect(), entry_point })
    }

    fn bind_bodies(&self, def: TypeDefId) -> Vec<Body> {
        if self.type_def(def).kind == TypeDefKind::Extension {
            return Vec::new();
        }
        let mut methods: Vec<_> =
            self.methods_with_code(def).filter(|(_, code)| !matches!(code, MethodCode::Synthesized(_))).collect();
        // The primary constructor stores the parameters that the other members turn out to use.
        methods.sort_by_key(|(_, code)| matches!(code, MethodCode::PrimaryConstructor { .. }));
        let bind = |(method, _)| {
            let mut body = bind::bind_body(self, method);
            flow::analyze(self, &mut body);
            body
        };
        methods.into_iter().map(bind).collect()
    }

    /// Whether the preprocessor symbol is defined in the file of `span`.
    pub fn is_defined(&self, symbol: &str, span: Span) -> bool {
        self.sources
            .defines(symbol, span)
            .unwrap_or_else(|| self.options.symbols.iter().any(|&defined| defined == symbol))
    }

    pub(crate) fn error(&self, code: u16, span: Span, message: impl Into<String>) {
        self.report(Diagnostic::error(code, span, message));
    }

    pub(crate) fn warn(&self, code: u16, span: Span, message: impl Into<String>) {
        self.report(Diagnostic::warning(code, span, message));
    }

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
        diagnostics.iter_mut().for_each(|diagnostic| self.add_missing_name_hint(diagnostic));
        diagnostics
    }
}
