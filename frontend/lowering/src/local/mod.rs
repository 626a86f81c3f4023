//! The first pass: rewrites each construct that can be understood without looking at the rest of the method.
//!
//! This file only dispatches. Each construct has a module, which opens with a sketch of its rewrite. What needs the
//! whole method (lambdas, local functions, `await`, `yield`) is left for the later passes.

mod assignments;
mod calls;
mod collections;
mod concatenation;
mod conversions;
mod creation;
mod foreach;
mod indexing;
mod interpolation;
mod lifting;
mod null_operators;
mod operators;
mod patterns;
mod pointers;
mod resources;
mod tuples;

use std::cell::{Cell, RefCell};

pub(crate) use operators::operator_name;
use rclr_semantics::bound::*;
use rclr_semantics::{Constant, TypeId};
use rustc_hash::FxHashMap;

use crate::Known;
use crate::make::{Make, Steps};

pub(crate) fn rewrite(make: &Make, function: &mut Function) {
    let rewriter =
        Rewriter { make, placeholders: RefCell::default(), is_async: Cell::new(false), storage: RefCell::default() };
    rewriter.function(function);
}

struct Rewriter<'m> {
    make: &'m Make<'m>,
    /// The lowered expression that each placeholder stands for.
    placeholders: RefCell<FxHashMap<PlaceholderId, Expr>>,
    is_async: Cell<bool>,
    /// Temporaries that a span or a reference may point into, which last as long as the current function.
    storage: RefCell<Vec<LocalId>>,
}

impl<'m> std::ops::Deref for Rewriter<'m> {
    type Target = Make<'m>;

    fn deref(&self) -> &Make<'m> {
        self.make
    }
}

/// Whether anything reads an expression's value. If nothing does, its lowered form may have any type.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Usage {
    Value,
    Effect,
}

impl Rewriter<'_> {
    fn function(&self, function: &mut Function) {
        let outer_is_async = self.is_async.replace(function.is_async);
        let outer_storage = self.storage.take();
        function.code = self.statement(function.code.take());
        let storage = self.storage.replace(outer_storage);
        match &mut function.code.kind {
            StmtKind::Block { locals, .. } => locals.extend(storage),
            _ => function.code = Stmt::block(storage, vec![function.code.take()], function.span),
        }
        self.is_async.set(outer_is_async);
    }

    fn statement(&self, mut stmt: Stmt) -> Stmt {
        self.at(stmt.span, || match stmt.kind {
            StmtKind::Block { locals, statements } => self.block(locals, self.statements(statements)),
            StmtKind::Expr(expr) => self.effect(expr),
            StmtKind::Foreach(each) => self.foreach(*each),
            StmtKind::Switch(switch) => self.switch_statement(*switch),
            StmtKind::Using { resources, body } => self.using(resources, self.statement(*body)),
            StmtKind::UsingDeclaration(resources) => self.using(resources, Stmt::empty(self.span())),
            StmtKind::Lock { object, body } => self.lock(object, *body),
            StmtKind::Fixed { pins, body } => self.fixed(pins, *body),
            _ => {
                Children(self).walk_stmt(&mut stmt);
                if let StmtKind::Loop(repeat) = &mut stmt.kind
                    && !repeat.locals.is_empty()
                {
                    self.open_loop(repeat);
                }
                stmt
            }
        })
    }

    /// Lowers a list of statements, in which `using var` takes all that follows it as its body.
    fn statements(&self, statements: Vec<Stmt>) -> Vec<Stmt> {
        self.remaining_statements(&mut statements.into_iter())
    }

    fn remaining_statements(&self, rest: &mut std::vec::IntoIter<Stmt>) -> Vec<Stmt> {
        let using = rest.as_slice().iter().position(|stmt| matches!(stmt.kind, StmtKind::UsingDeclaration(_)));
        let mut lowered = Vec::with_capacity(using.map_or(rest.len(), |position| position + 1));
        while let Some(stmt) = rest.next() {
            lowered.push(match stmt.kind {
                StmtKind::UsingDeclaration(resources) => self
                    .at(stmt.span, || self.using(resources, self.block(Vec::new(), self.remaining_statements(rest)))),
                _ => self.statement(stmt),
            });
        }
        lowered
    }

    fn lower(&self, expr: Expr) -> Expr {
        self.lower_for(Usage::Value, expr)
    }

    fn lower_in_place(&self, expr: &mut Expr) {
        if expr.constant.is_some() || !matches!(expr.kind, ExprKind::Local(_) | ExprKind::This) {
            *expr = self.lower(expr.take());
        }
    }

    fn lower_all(&self, exprs: Vec<Expr>) -> Vec<Expr> {
        exprs.into_iter().map(|expr| self.lower(expr)).collect()
    }

    fn effect(&self, expr: Expr) -> Stmt {
        self.run(self.lower_for(Usage::Effect, expr))
    }

    fn lower_for(&self, usage: Usage, mut expr: Expr) -> Expr {
        self.at(expr.span, || match expr.constant.take() {
            Some(constant) => self.constant(constant, expr.ty),
            None => self.lower_variable_or_operation(usage, expr),
        })
    }

    fn lower_variable_or_operation(&self, usage: Usage, mut expr: Expr) -> Expr {
        use ExprKind::*;
        let ty = expr.ty;
        match expr.kind {
            Local(_) | This => expr,
            Placeholder(id) => self.placeholders.borrow().get(&id).cloned().unwrap_or(expr),
            Let { bindings, body } => self.bindings(bindings, |_| self.lower_for(usage, *body)),
            Aliased { value, .. } => self.lower(*value),
            Discard => self.lasting_temporary("discard", ty),
            Call(call) if self.cx.is_call_omitted(call.method.def, expr.span) => self.nothing(),
            Call(call) => self.method_call(call, ty),
            New { constructor, arguments } => self.constructor_call(constructor, arguments, ty),
            Property(_) | ImplicitIndexer(_) => self.property_read(expr),
            ArrayElement { array, indices } => self.array_access(*array, indices),
            InlineArrayElement { array, index } => self.inline_array_access(*array, *index, ty),
            Indirection(pointer) => self.indirection(*pointer, ty),
            FromEnd(operand) => self.index_from_end(*operand, ty),
            Range { start, end } => self.range(start, end, ty),
            Convert { operand, conversion, is_checked, .. } => self.conversion(*operand, conversion, is_checked, ty),
            IsType { operand, tested } => self.is_type(self.lower(*operand), tested),
            As(operand) => self.try_cast(self.lower(*operand), ty),
            Unary { op, operator, operand } => self.unary_operator(op, operator, *operand, ty),
            Binary { op, operator, left, right } => self.binary_operator(op, operator, *left, *right, ty),
            UserLogical { left, decides, combine } => self.user_logical(*left, *decides, *combine),
            Assign { target, value } => self.assignment(usage, *target, *value),
            CompoundAssign { target, update, is_postfix } => self.compound(usage, *target, *update, is_postfix),
            InPlaceAssign { target, call } => self.in_place(*target, *call),
            CoalesceAssign { target, value } => self.coalesce_assignment(usage, *target, *value),
            Coalesce { left, when_present, right } => self.coalesce(*left, *when_present, *right),
            ConditionalAccess { receiver, access } => self.conditional_access(usage, *receiver, *access, ty),
            Deconstruct { value, unpack } => self.deconstruction(usage, *value, *unpack, ty),
            IsPattern { operand, pattern } => self.is_pattern(*operand, *pattern),
            Switch { operand, arms } => self.switch_expression(*operand, arms, ty),
            Tuple(elements) => self.new_tuple(self.lower_all(elements), ty),
            Initialize { object, placeholder, steps } => self.initializer(*object, placeholder, steps),
            NewTypeParameter => self.known_generic(Known::CreateInstance, &[ty], []),
            Collection(collection) => self.collection(*collection, ty),
            StackAllocArray { element, count, elements } => self.stack_alloc(element, *count, elements, ty),
            Interpolation(parts) => self.interpolation(parts),
            Handler(handler) => self.handler(*handler),
            TypeOf(named) => self.type_of(named),
            Error(_) => self.unsupported("this expression"),
            _ => {
                Children(self).walk_expr(&mut expr);
                expr
            }
        }
    }

    fn constant(&self, value: Constant, ty: TypeId) -> Expr {
        match value {
            Constant::Decimal(number) => self.wrap(self.decimal_literal(number), ty),
            Constant::Null if !self.cx.is_reference_type(ty) || self.cx.is_type_param(ty) => self.default(ty),
            _ => self.wrap(Expr::literal(value, self.cx.strip_nullable(ty), self.span()), ty),
        }
    }

    fn bind(&self, placeholder: PlaceholderId, lowered: Expr) {
        self.placeholders.borrow_mut().insert(placeholder, lowered);
    }

    /// Lowers the template, with a lowered expression as its input.
    fn apply(&self, template: Template, input: Expr) -> Expr {
        self.apply_for(Usage::Value, template, input)
    }

    fn apply_for(&self, usage: Usage, template: Template, input: Expr) -> Expr {
        self.bind(template.input, input);
        self.lower_for(usage, template.expr)
    }

    fn bindings(&self, bindings: Vec<(PlaceholderId, Expr)>, body: impl FnOnce(&mut Steps) -> Expr) -> Expr {
        let mut steps = Steps::default();
        for (placeholder, value) in bindings {
            self.bind(placeholder, self.save(&mut steps, self.lower(value)));
        }
        let value = body(&mut steps);
        steps.then(value)
    }

    /// A temporary whose address may outlive the expression that makes it.
    fn lasting_temporary(&self, name: &str, ty: TypeId) -> Expr {
        let local = self.temporary(name, ty);
        self.storage.borrow_mut().push(local);
        self.local(local)
    }
}

/// Lowers the children of a node that itself stays.
struct Children<'r, 'm>(&'r Rewriter<'m>);

impl VisitorMut for Children<'_, '_> {
    fn visit_expr(&mut self, expr: &mut Expr) {
        self.0.lower_in_place(expr);
    }

    fn visit_stmt(&mut self, stmt: &mut Stmt) {
        *stmt = self.0.statement(stmt.take());
    }

    fn visit_catch(&mut self, catch: &mut Catch) {
        catch.filter.iter().for_each(|filter| self.0.forbid_spreads(filter));
        self.walk_catch(catch);
    }

    fn visit_function(&mut self, function: &mut Function) {
        self.0.function(function);
    }
}
