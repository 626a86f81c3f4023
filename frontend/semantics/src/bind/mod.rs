//! The binder: syntax in, bound tree out.
//!
//! One [`Binder`] serves one member's code. It holds the tree of local scopes, a small [`Context`] that says what is
//! allowed here, and the state of the innermost function. Each family of constructs has a module of its own.
//!
//! A failed binding still gives an expression, of the error type, about which nothing complains again. Binding has no
//! effect but its result and its diagnostics, so that a lambda can be tried against a delegate type and then forgotten.

mod attributes;
mod awaiting;
mod body;
mod calls;
mod conditional_access;
mod constructors;
mod convert;
mod creation;
mod deconstruction;
mod elements;
mod expr;
mod interpolation;
mod lambda;
mod names;
mod operand;
mod operators;
pub(crate) mod patterns;
mod pointers;
mod query;
mod scope;
mod statements;
mod support;
mod tuples;
mod typed_references;
mod value_checks;

pub(crate) use attributes::bind_attribute;
pub(crate) use body::{bind_body, bind_constant, bind_default_value};
pub(crate) use calls::MethodGroup;
pub(crate) use creation::CollectionElement;
use creation::{UnboundCollection, UnboundNew, UnboundStackAlloc};
use interpolation::UnboundInterpolation;
pub(crate) use lambda::UnboundLambda;
pub(crate) use operand::{Argument, EventAccess, LambdaResult, Meaning, Operand, Oracle};
use operators::UnboundConditional;
use patterns::UnboundSwitch;
pub(crate) use pointers::pointer_signature;
use rclr_syntax::{Code, Diagnostic, Name, Span, ast};
use rustc_hash::FxHashMap;
use rustc_hash::FxHashSet;
use scope::{Boundary, LocalScope, ScopeId};
use smallvec::SmallVec;
use tuples::UnboundTuple;
use value_checks::Use;

use crate::bound::{Expr, ExprKind, LabelId, LocalId, PlaceholderId, Tables};
use crate::conversions::Conversions;
use crate::overloads::Best;
use crate::{Compilation, Member, RefKind, Scope, Symbol, TypeId};

pub(crate) struct Binder<'c> {
    cx: &'c Compilation,
    /// The member whose code this is.
    member: Option<Member>,
    /// The field whose initializer is being bound, as part of a constructor.
    initialized: Option<Member>,
    /// What the attribute that is being bound is applied to.
    attribute_target: Option<Symbol>,
    context: Context,
    function: FunctionState,
    tables: Tables,
    scopes: Vec<LocalScope>,
    scope: ScopeId,
    /// The scopes in which each name has been declared. Most names are in none, and need no walk through the tree.
    declaring_scopes: FxHashMap<Name, SmallVec<[ScopeId; 2]>>,
    diagnostics: Vec<Diagnostic>,
    /// The `a` of `a?.b`, on its way to the start of `.b`.
    conditional_receiver: Option<Expr>,
    /// The `out var`s of the argument lists that are being bound, which have no types yet.
    pending_out_variables: Vec<LocalId>,
    /// The stand-ins for the receivers of the `?.` that are being bound.
    present_receivers: Vec<PlaceholderId>,
    /// The collection types whose construction is being worked out, since that may call for another of the same.
    open_collections: creation::OpenCollections,
    /// The locals that a lambda or a local function uses from outside, and those whose address is taken, with where.
    captured: FxHashSet<LocalId>,
    addressed: Vec<(LocalId, Span)>,
    /// How many bodies have been bound since the outermost lambda was met.
    lambda_trials: u32,
}

/// What is true of the place in the code that is being bound.
#[derive(Clone, Copy)]
struct Context {
    /// Where the names of types are looked up.
    names: Scope,
    this: This,
    overflow: Overflow,
    is_unsafe: bool,
    in_nameof: bool,
    in_catch: bool,
    in_finally: bool,
    in_try_with_catch: bool,
    in_filter: bool,
    in_lock: bool,
    in_query: bool,
    /// A loop or a switch is around this place, but outside the lambda that it is in.
    in_lambda_in_loop: bool,
    break_label: Option<LabelId>,
    continue_label: Option<LabelId>,
}

/// Whether there is an instance to work on, or why not.
#[derive(Clone, Copy, PartialEq, Eq)]
enum This {
    Available,
    Static,
    InFieldInitializer,
    InConstructorInitializer,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Overflow {
    Default,
    Checked,
    Unchecked,
}

/// The innermost method, lambda or local function.
struct FunctionState {
    kind: FunctionKind,
    /// As declared. `None` while a lambda's is still open, and `returns` collects what it gives.
    return_type: Option<TypeId>,
    return_ref: RefKind,
    is_async: bool,
    is_static: bool,
    is_iterator: bool,
    returns: lambda::Returns,
    /// The enclosing `switch` statements, innermost last.
    switches: Vec<statements::SwitchTargets>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum FunctionKind {
    Method,
    Lambda,
    LocalFunction,
    /// An expression outside any function: a constant, a default value, an attribute's argument.
    Initializer,
}

impl Context {
    fn new(names: Scope, this: This) -> Self {
        Self {
            names,
            this,
            overflow: Overflow::Default,
            is_unsafe: names.is_unsafe,
            in_nameof: false,
            in_catch: false,
            in_finally: false,
            in_try_with_catch: false,
            in_filter: false,
            in_lock: false,
            in_query: false,
            in_lambda_in_loop: false,
            break_label: None,
            continue_label: None,
        }
    }

    /// What still holds inside a lambda or a local function.
    fn inside_function(self, is_lambda: bool) -> Self {
        let in_lambda_in_loop = is_lambda && (self.break_label.is_some() || self.in_lambda_in_loop);
        Self {
            overflow: self.overflow,
            is_unsafe: self.is_unsafe,
            in_lambda_in_loop,
            ..Self::new(self.names, self.this)
        }
    }
}

impl FunctionState {
    fn new(kind: FunctionKind, return_type: Option<TypeId>, return_ref: RefKind) -> Self {
        let (returns, switches) = (lambda::Returns::default(), Vec::new());
        Self { kind, return_type, return_ref, is_async: false, is_static: false, is_iterator: false, returns, switches }
    }
}

impl<'c> Binder<'c> {
    fn new(cx: &'c Compilation, member: Option<Member>, context: Context) -> Self {
        Self {
            cx,
            member,
            initialized: None,
            attribute_target: None,
            context,
            function: FunctionState::new(FunctionKind::Initializer, None, RefKind::None),
            tables: Tables::default(),
            scopes: vec![LocalScope::default()],
            declaring_scopes: FxHashMap::default(),
            scope: ScopeId::ROOT,
            diagnostics: Vec::new(),
            conditional_receiver: None,
            pending_out_variables: Vec::new(),
            present_receivers: Vec::new(),
            open_collections: creation::OpenCollections::default(),
            captured: FxHashSet::default(),
            addressed: Vec::new(),
            lambda_trials: 0,
        }
    }

    fn conversions(&self) -> Conversions<'c> {
        Conversions::new(self.cx)
    }

    fn with_context<R>(&mut self, context: Context, bind: impl FnOnce(&mut Self) -> R) -> R {
        let outer = std::mem::replace(&mut self.context, context);
        let result = bind(self);
        self.context = outer;
        result
    }

    /// Runs `bind` inside a nested function, in a new scope for its parameters. No jump or handler reaches into it.
    fn in_function<R>(&mut self, function: FunctionState, bind: impl FnOnce(&mut Self) -> R) -> (R, FunctionState) {
        let boundary = Boundary { is_static: function.is_static, is_lambda: function.kind == FunctionKind::Lambda };
        let outer = std::mem::replace(&mut self.function, function);
        let (result, _) = self.in_scope(|binder| {
            binder.mark_function(boundary);
            binder.with_context(binder.context.inside_function(boundary.is_lambda), bind)
        });
        (result, std::mem::replace(&mut self.function, outer))
    }

    /// Whether arithmetic here is tested for overflow at run time.
    fn is_checked(&self) -> bool {
        match self.context.overflow {
            Overflow::Default => self.cx.options.check_overflow,
            explicit => explicit == Overflow::Checked,
        }
    }

    /// Constant expressions are checked unless the code says otherwise.
    fn constants_are_checked(&self) -> bool {
        self.context.overflow != Overflow::Unchecked
    }

    fn type_scope(&self) -> Scope {
        Scope { is_unsafe: self.context.is_unsafe, ..self.context.names }
    }

    fn bind_type(&mut self, syntax: &ast::Type) -> TypeId {
        if syntax.is_void() {
            return self.fail(1547, syntax.span, "`void` is not a type that anything can have").ty;
        }
        let ty = self.cx.bind_type(self.type_scope(), syntax, &mut self.diagnostics);
        if ty.is_error()
            && let Some(name) = syntax.as_ident().filter(|it| self.find_local(it.name).is_some())
            && let Some(error) =
                self.diagnostics.last_mut().filter(|it| it.code == Code::Cs(246) && it.span == name.span)
        {
            *error =
                Diagnostic::error(118, name.span, format!("`{}` is a variable, but a type is needed here", name.name));
        }
        ty
    }

    fn is_var(&self, syntax: &ast::Type) -> bool {
        self.cx.is_var(self.type_scope(), syntax)
    }

    /// Runs `bind`, and hands over its diagnostics instead of reporting them.
    fn speculate<R>(&mut self, bind: impl FnOnce(&mut Self) -> R) -> (R, Vec<Diagnostic>) {
        let outer = std::mem::take(&mut self.diagnostics);
        let result = bind(self);
        (result, std::mem::replace(&mut self.diagnostics, outer))
    }

    /// Keeps the result of `bind`, and its warnings, only if it binds without an error.
    fn attempt(&mut self, bind: impl FnOnce(&mut Self) -> Expr) -> Option<Expr> {
        let (expr, diagnostics) = self.speculate(bind);
        let succeeded = !expr.ty.is_error() && !diagnostics.iter().any(Diagnostic::is_error);
        succeeded.then(|| self.diagnostics.extend(diagnostics)).map(|()| expr)
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }

    fn error(&mut self, code: u16, span: Span, message: impl Into<String>) {
        self.report(Diagnostic::error(code, span, message));
    }

    fn warning(&mut self, code: u16, span: Span, message: impl Into<String>) {
        self.report(Diagnostic::warning(code, span, message));
    }

    /// Stands for an expression whose error has been reported.
    fn bad(&self, span: Span) -> Expr {
        Expr::new(ExprKind::Error(Vec::new()), TypeId::ERROR, span)
    }

    fn fail(&mut self, code: u16, span: Span, message: impl Into<String>) -> Expr {
        self.fail_with(Diagnostic::error(code, span, message))
    }

    fn fail_with(&mut self, diagnostic: Diagnostic) -> Expr {
        let bad = self.bad(diagnostic.span);
        self.report(diagnostic);
        bad
    }

    fn fail_on_dynamic(&mut self, span: Span) -> Expr {
        self.fail_with(Diagnostic::unsupported(span, "operations on `dynamic`"))
    }
}
