//! `foreach` (§13.9.5).
//!
//! A collection is whatever offers an enumerator, in this order: it is an array or the like; it has a `GetEnumerator`
//! method; it implements `IEnumerable<T>` or `IEnumerable`; an extension gives it a `GetEnumerator`.

use rclr_syntax::{Name, Span, ast};

use crate::bind::{Binder, Operand, Use};
use crate::bound::*;
use crate::{Accessibility, Compilation, RefKind, SpecialType, TypeId, WellKnownType};

/// How to go through a collection, and what comes out.
#[derive(Clone)]
pub(crate) struct Iteration {
    pub enumeration: Enumeration,
    pub element_type: TypeId,
}

/// The names in which `foreach` and `await foreach` differ.
struct Protocol {
    get_enumerator: &'static str,
    move_next: &'static str,
    interface: WellKnownType,
    is_async: bool,
}

const SYNC: Protocol = Protocol {
    get_enumerator: "GetEnumerator",
    move_next: "MoveNext",
    interface: WellKnownType::IEnumerableT,
    is_async: false,
};
const ASYNC: Protocol = Protocol {
    get_enumerator: "GetAsyncEnumerator",
    move_next: "MoveNextAsync",
    interface: WellKnownType::IAsyncEnumerable,
    is_async: true,
};

/// Why a type cannot be gone through.
enum Obstacle {
    NoEnumerator,
    SeveralInterfaces,
    /// `GetEnumerator` returns this, which lacks `Current` or `MoveNext`.
    UnfitEnumerator(TypeId),
}

impl Binder<'_> {
    pub(super) fn bind_foreach(&mut self, syntax: &'static ast::Foreach, span: Span) -> Stmt {
        let (foreach, locals) = self.in_scope(|binder| {
            let (collection, iteration) =
                binder.bind_collection_to_iterate(&syntax.collection, if syntax.is_await { &ASYNC } else { &SYNC });
            let ((assign, (body, break_label, continue_label)), locals) = binder.in_scope(|binder| {
                let element = iteration.element_type;
                let assign = Template::new(element, collection.span, |element| {
                    binder.bind_iteration_variable(&syntax.variable, element, span)
                });
                (assign, binder.bind_loop_body(&syntax.body))
            });
            if let ast::ForeachVariable::Single { ref_kind, .. } = syntax.variable
                && ref_kind.is_by_ref()
            {
                binder.check_elements_are_variables(&collection, &iteration.enumeration, ref_kind);
            }
            Foreach {
                collection,
                enumeration: iteration.enumeration,
                locals,
                assign,
                body,
                break_label,
                continue_label,
            }
        });
        let statement = Stmt::new(StmtKind::Foreach(Box::new(foreach)), span);
        if locals.is_empty() { statement } else { Stmt::block(locals, vec![statement], span) }
    }

    fn bind_iteration_variable(&mut self, variable: &'static ast::ForeachVariable, element: Expr, span: Span) -> Expr {
        match variable {
            ast::ForeachVariable::Deconstruction(targets) => self.deconstruct_into(targets, element),
            ast::ForeachVariable::Single { is_scoped, ref_kind, ty, name } => {
                let ty = self.bind_variable_type(ty).unwrap_or(element.ty);
                let local = self.declare_variable(*name, ty, LocalKind::Foreach);
                self.qualify_local(local, *ref_kind, *is_scoped);
                let target = Expr::local(local, ty, name.span);
                if ref_kind.is_by_ref() {
                    self.has_exact_type(&element, ty, 8173);
                    return target.assign_ref(element);
                }
                target.assign(if element.ty == ty { element } else { self.cast(element.into(), ty, span.first_byte()) })
            }
        }
    }

    fn check_elements_are_variables(&mut self, collection: &Expr, enumeration: &Enumeration, ref_kind: RefKind) {
        let (cx, span) = (self.cx, collection.span);
        let wanted = if ref_kind.is_readonly() { Use::ReadonlyRef } else { Use::Ref };
        match enumeration {
            Enumeration::Enumerator(enumerator) => _ = self.check_use(&enumerator.current.expr, wanted),
            Enumeration::Indexed if cx.inline_array(collection.ty).is_some() => _ = self.check_use(collection, wanted),
            Enumeration::Indexed
                if cx.is_well_known(collection.ty, WellKnownType::ReadOnlySpan) && !ref_kind.is_readonly() =>
            {
                self.error(8331, span, "the elements of a read-only span need `ref readonly`");
            }
            Enumeration::Indexed if cx.span_element(collection.ty).is_none() && !collection.ty.is_error() => {
                self.error(1510, span, "`foreach` gives copies of these elements, so they cannot be taken by `ref`");
            }
            Enumeration::Indexed => {}
        }
    }

    /// The operand of `..` in a collection expression.
    pub(crate) fn bind_spread_source(&mut self, syntax: &'static ast::Expr) -> (Expr, Iteration) {
        self.recoding(&[1579], 9212, syntax.span, |binder| binder.bind_collection_to_iterate(syntax, &SYNC))
    }

    fn bind_collection_to_iterate(&mut self, syntax: &'static ast::Expr, protocol: &Protocol) -> (Expr, Iteration) {
        let span = syntax.span;
        let mut collection = match self.bind_operand(syntax) {
            Operand::Null(_) => self.fail(186, span, "`null` is not a collection"),
            Operand::Lambda(_) | Operand::MethodGroup(_) => {
                self.fail(446, span, "a function is not a collection; call it to get one")
            }
            operand if operand.ty(self.cx) == Some(TypeId::DYNAMIC) => self.fail_on_dynamic(span),
            operand => self.natural(operand),
        };
        let mut found = if collection.ty.is_error() {
            Err(Obstacle::NoEnumerator)
        } else {
            self.iteration(collection.ty, protocol, span)
        };
        if let (Err(Obstacle::NoEnumerator), Some(underlying)) = (&found, self.cx.nullable_underlying(collection.ty)) {
            collection = collection.convert(Conversion::Unwrap, underlying);
            found = self.iteration(underlying, protocol, span);
        }
        let iteration = found.unwrap_or_else(|obstacle| {
            if !collection.ty.is_error() {
                self.report_obstacle(obstacle, &collection, protocol);
            }
            Iteration { enumeration: Enumeration::Indexed, element_type: TypeId::ERROR }
        });
        (collection, iteration)
    }

    fn report_obstacle(&mut self, obstacle: Obstacle, collection: &Expr, protocol: &Protocol) {
        let Protocol { get_enumerator, move_next, is_async, .. } = *protocol;
        let (ty, span) = (self.cx.display(collection.ty), collection.span);
        let other = if is_async { &SYNC } else { &ASYNC };
        let ([sync_code, async_code], message) = match obstacle {
            Obstacle::NoEnumerator
                if self.speculate(|binder| binder.iteration(collection.ty, other, span).is_ok()).0 =>
            {
                let needed = if is_async { "foreach" } else { "await foreach" };
                ([8414, 8415], format!("going through `{ty}` takes `{needed}`"))
            }
            Obstacle::NoEnumerator => {
                ([1579, 8411], format!("`{ty}` is not a collection: it has no public `{get_enumerator}` method"))
            }
            Obstacle::SeveralInterfaces => {
                ([1640, 8413], format!("`{ty}` is a collection of more than one type; cast it to one interface"))
            }
            Obstacle::UnfitEnumerator(enumerator) if self.cx.has_error(enumerator) => return,
            Obstacle::UnfitEnumerator(enumerator) => {
                let enumerator = self.cx.display(enumerator);
                (
                    [202, 8412],
                    format!(
                        "the enumerator `{enumerator}` needs a public `{move_next}` method and a `Current` property"
                    ),
                )
            }
        };
        self.error(if is_async { async_code } else { sync_code }, span, message);
    }

    /// The type of the elements that `foreach` would find in `ty` without the help of an extension.
    pub(crate) fn iteration_type(&mut self, ty: TypeId) -> Option<TypeId> {
        let (found, _) = self.speculate(|binder| {
            let get_enumerator = binder.own_get_enumerator(ty, &SYNC, Span::NONE).ok()?;
            Some(binder.enumerator_current(get_enumerator.expr.ty, Span::NONE)?.expr.ty)
        });
        found
    }

    fn iteration(&mut self, ty: TypeId, protocol: &Protocol, span: Span) -> Result<Iteration, Obstacle> {
        if let Some(element_type) = indexed_element(self.cx, ty).filter(|_| !protocol.is_async) {
            return Ok(Iteration { enumeration: Enumeration::Indexed, element_type });
        }
        let get_enumerator = match self.own_get_enumerator(ty, protocol, span) {
            Err(Obstacle::NoEnumerator) => {
                let name = Name::new(protocol.get_enumerator);
                let extension =
                    Template::try_new(ty, span, |value| self.try_call_member(value, name, &[], Vec::new(), span));
                extension
                    .filter(|it| matches!(&it.expr.kind, ExprKind::Call(call) if call.receiver.is_none()))
                    .ok_or(Obstacle::NoEnumerator)?
            }
            own => own?,
        };
        let enumerator = get_enumerator.expr.ty;
        let current = self.enumerator_current(enumerator, span).ok_or(Obstacle::UnfitEnumerator(enumerator))?;
        let move_next = Template::try_new(enumerator, span, |value| {
            let call = self.pattern_call(value, protocol.move_next, protocol.is_async)?;
            let moved = if protocol.is_async { self.bind_await_of(call, span) } else { call };
            (moved.ty == self.cx.bool() || moved.ty.is_error()).then_some(moved)
        });
        let move_next = move_next.ok_or(Obstacle::UnfitEnumerator(enumerator))?;
        let dispose = self.enumerator_disposal(enumerator, protocol, span);
        let element_type = current.expr.ty;
        Ok(Iteration {
            enumeration: Enumeration::Enumerator(Box::new(Enumerator { get_enumerator, move_next, current, dispose })),
            element_type,
        })
    }

    fn own_get_enumerator(&mut self, ty: TypeId, protocol: &Protocol, span: Span) -> Result<Template, Obstacle> {
        let cx = self.cx;
        if let Some(own) =
            Template::try_new(ty, span, |value| self.pattern_call(value, protocol.get_enumerator, protocol.is_async))
        {
            return Ok(own);
        }
        let interfaces = cx.all_interfaces(ty);
        let implemented =
            |known| interfaces.iter().copied().filter(|&it| cx.is_well_known(it, known)).collect::<Vec<_>>();
        let interface = match implemented(protocol.interface)[..] {
            [only] => only,
            [] if !protocol.is_async => implemented(WellKnownType::IEnumerable).pop().ok_or(Obstacle::NoEnumerator)?,
            [] => return Err(Obstacle::NoEnumerator),
            _ => return Err(Obstacle::SeveralInterfaces),
        };
        self.interface_call(ty, interface, protocol.get_enumerator, span).ok_or(Obstacle::NoEnumerator)
    }

    fn enumerator_current(&mut self, enumerator: TypeId, span: Span) -> Option<Template> {
        Template::try_new(enumerator, span, |value| self.try_property(value, Name::new("Current"), span))
    }

    fn enumerator_disposal(&mut self, enumerator: TypeId, protocol: &Protocol, span: Span) -> Option<Template> {
        if protocol.is_async {
            return self.async_disposal(enumerator, span);
        }
        // An enumerator of a derived type might be disposable even if this one is not.
        let disposable = self.known_type(WellKnownType::IDisposable, &[]);
        let may_be = !self.cx.is_sealed(enumerator) && !self.cx.may_be_ref_struct(enumerator);
        self.disposal(enumerator, span)
            .or_else(|| self.interface_call(disposable, disposable, "Dispose", span).filter(|_| may_be))
    }

    /// A call of the public instance method `name`, with no arguments; `allows_optional` lets it have parameters.
    fn pattern_call(&mut self, receiver: Expr, name: &str, allows_optional: bool) -> Option<Expr> {
        let span = receiver.span;
        let found = self.try_call_instance(receiver.clone(), Name::new(name), &[], Vec::new(), span)?;
        let ExprKind::Call(call) = &found.kind else { return None };
        let header = self.cx.header(call.method.def);
        if !allows_optional && !call.arguments.is_empty() {
            // A method with optional parameters does not hide an inherited one that has none.
            let base = self.cx.base_type(call.method.owner).filter(|_| self.cx.is_class(receiver.ty))?;
            return self.pattern_call(receiver.convert(Conversion::Upcast, base), name, allows_optional);
        }
        (header.access == Accessibility::Public && header.name == name).then_some(found)
    }
}

/// The element type of a collection that is gone through by index.
fn indexed_element(cx: &Compilation, ty: TypeId) -> Option<TypeId> {
    let characters = || cx.is_special(ty, SpecialType::String).then(|| cx.special(SpecialType::Char));
    cx.array_element(ty).or_else(characters).or_else(|| cx.span_element(ty)).or_else(|| Some(cx.inline_array(ty)?.0))
}
