//! Element access (§12.8.12): arrays, indexers, pointers, inline arrays, and `^1` and `1..2` on anything countable.

use rclr_syntax::{Name, Span, ast};

use super::calls::{Callee, Receiver, Site};
use super::names::Query;
use super::{Argument, Binder, Operand, Use};
use crate::bound::{Expr, ExprKind, ImplicitIndexer, PlaceholderId, Template};
use crate::overloads::{self, Failure, Request};
use crate::{MemberTable, SpecialType, TypeId, TypeKind, WellKnownType};

impl Binder<'_> {
    pub(super) fn bind_element_access(
        &mut self,
        target: &'static ast::Expr,
        arguments: &'static [ast::Argument],
        span: Span,
    ) -> Expr {
        if matches!(target.kind, ast::ExprKind::Base) {
            let (base, arguments) = (self.bind_base(target.span), self.bind_arguments(arguments));
            return self.access_indexer(Receiver::Base(Box::new(base)), arguments, span);
        }
        let receiver = match self.bind_unchecked(target) {
            value @ (Operand::MethodGroup(_) | Operand::Null(_) | Operand::Lambda(_)) => {
                self.fail(21, span, format!("{} cannot be indexed", self.describe(&value)))
            }
            Operand::Typed(buffer) if self.is_movable_buffer(&buffer) => buffer,
            value => self.receiver_value(value, "[]"),
        };
        let arguments = self.bind_arguments(arguments);
        self.access_element(receiver, arguments, span)
    }

    /// `receiver[arguments]`, whether or not it can be read.
    pub(super) fn access_element(&mut self, receiver: Expr, arguments: Vec<Argument>, span: Span) -> Expr {
        let cx = self.cx;
        let is_built_in = cx.is_array(receiver.ty) || cx.pointee(receiver.ty).is_some();
        if is_built_in && let Some(name) = arguments.iter().find_map(|it| it.name) {
            return self.fail(1742, name.span, "the index of an array or a pointer has no name");
        }
        if is_built_in && let Some(argument) = arguments.iter().find(|it| it.ref_kind.is_by_ref()) {
            return self.fail(1615, argument.span, "an index cannot be passed by reference");
        }
        match cx.kind(receiver.ty) {
            TypeKind::Array { element, rank } => self.access_array(receiver, (element, rank), arguments, span),
            TypeKind::Pointer(_) => self.access_pointer_element(receiver, arguments, span),
            TypeKind::Dynamic => self.fail_on_dynamic(span),
            _ if let ([only], Some(buffer)) = (&arguments[..], cx.inline_array(receiver.ty))
                && let Some(index) = self.position_type(&only.value, true) =>
            {
                let index = self.convert(only.value.clone(), index);
                self.access_inline_array(receiver, buffer, index, span)
            }
            _ => self.access_indexer(Receiver::Value(Box::new(receiver)), arguments, span),
        }
    }

    fn access_array(
        &mut self,
        array: Expr,
        (element, rank): (TypeId, u32),
        arguments: Vec<Argument>,
        span: Span,
    ) -> Expr {
        if arguments.len() != rank as usize {
            return self.fail(
                22,
                span,
                format!("this array takes {rank} {}", if rank == 1 { "index" } else { "indices" }),
            );
        }
        let convert = |argument: Argument| match self.integer_index_type(&argument.value) {
            None if rank == 1
                && let Some(ty) = self.position_type(&argument.value, false) =>
            {
                self.convert(argument.value, ty)
            }
            ty => self.convert(argument.value, ty.unwrap_or(self.cx.int())),
        };
        let indices: Vec<_> = arguments.into_iter().map(convert).collect();
        for index in
            indices.iter().filter(|it| it.constant.as_ref().and_then(|it| it.as_integer()).is_some_and(|it| it < 0))
        {
            self.warning(251, index.span, "this index is negative, but arrays start at 0");
        }
        let ty = if self.cx.is_well_known(indices[0].ty, WellKnownType::Range) { array.ty } else { element };
        Expr::new(ExprKind::ArrayElement { array: Box::new(array), indices }, ty, span)
    }

    /// The first of `int`, `uint`, `long` and `ulong` that an index or a size converts to.
    pub(super) fn integer_index_type(&mut self, value: &Operand) -> Option<TypeId> {
        let (cx, types) = (self.cx, [SpecialType::Int32, SpecialType::UInt32, SpecialType::Int64, SpecialType::UInt64]);
        types.into_iter().map(|special| cx.special(special)).find(|&ty| self.implicit_conversion(value, ty).is_some())
    }

    /// `Index` or `Range`, if the value converts to one; before those `int`, if that is allowed.
    fn position_type(&mut self, value: &Operand, allows_int: bool) -> Option<TypeId> {
        let cx = self.cx;
        let library =
            [WellKnownType::Index, WellKnownType::Range].into_iter().filter_map(|known| cx.find_well_known_type(known));
        let mut types = allows_int.then(|| cx.int()).into_iter().chain(library.map(|def| cx.self_type(def)));
        types.find(|&ty| self.implicit_conversion(value, ty).is_some())
    }

    fn access_inline_array(&mut self, array: Expr, (element, length): (TypeId, u32), index: Expr, span: Span) -> Expr {
        let cx = self.cx;
        let constant = |index: &Expr| index.constant.as_ref()?.as_integer();
        let position = match &index.kind {
            ExprKind::FromEnd(offset) => constant(offset).map(|offset| i128::from(length) - offset),
            _ => constant(&index),
        };
        if position.is_some_and(|position| !(0..length.into()).contains(&position)) {
            return self.fail(9166, index.span, format!("this inline array has only {length} elements"));
        }
        let ty = if !cx.is_well_known(index.ty, WellKnownType::Range) {
            element
        } else if self.check_use(&array, Use::ReadonlyRef) {
            let kind = if self.allows(&array, Use::Ref) { WellKnownType::Span } else { WellKnownType::ReadOnlySpan };
            cx.well_known_type(kind, &[element], span)
        } else {
            return self.bad(span);
        };
        Expr::new(ExprKind::InlineArrayElement { array: Box::new(array), index: Box::new(index) }, ty, span)
    }

    fn access_indexer(&mut self, receiver: Receiver, arguments: Vec<Argument>, span: Span) -> Expr {
        let (cx, ty) = (self.cx, receiver.ty().unwrap_or(TypeId::ERROR));
        if cx.has_error(ty) {
            return self.abandon(arguments, span);
        }
        let through = matches!(receiver, Receiver::Value(_)).then_some(ty);
        let found = self.lookup(ty, Query { through, ..Query::new(Name::new(MemberTable::INDEXER)) });
        let request = Request::new(&arguments);
        let form = match overloads::resolve(self, &found.members, request) {
            Ok(form) => form,
            Err(Failure::Rejected(_)) if let Some(access) = self.implicit_indexer(&receiver, &arguments, span) => {
                return access;
            }
            Err(_) if found.members.is_empty() => {
                return match found.near_miss {
                    Some(miss) => self.fail_on_near_miss(miss, through, span),
                    None => self.fail(21, span, format!("`{}` has no indexer", cx.display(ty))),
                };
            }
            Err(failure) => {
                self.report_failure(Callee::Indexer, failure, request, span);
                return self.bad(span);
            }
        };
        let (member, owner) = (form.candidate.member, form.candidate.owner);
        self.check_obsolete(member, span);
        let Some((property, (mut receiver, dispatch))) =
            form.candidate.property().zip(self.receiver_for(receiver, member, owner, span))
        else {
            return self.bad(span);
        };
        let arguments =
            self.pass_arguments(&form, arguments, Site { receiver: &mut receiver, is_extension: false, span });
        self.access_property(receiver, property, arguments, dispatch, span)
    }

    /// An `Index` on a type with an `int` indexer, or a `Range` on one with a `Slice` method.
    fn implicit_indexer(&mut self, receiver: &Receiver, arguments: &[Argument], span: Span) -> Option<Expr> {
        let cx = self.cx;
        let ([argument], Some(receiver)) = (arguments, receiver.value()) else { return None };
        if argument.name.is_some() || argument.value.ty(cx).is_none_or(|ty| ty == cx.int() || ty.is_error()) {
            return None;
        }
        let position = self.position_type(&argument.value, false)?;
        let length = self.length_of(receiver.ty, span)?;
        let start = PlaceholderId::fresh();
        let count = cx.is_well_known(position, WellKnownType::Range).then(PlaceholderId::fresh);
        let bounds =
            [start].into_iter().chain(count).map(|id| Argument::value(Expr::placeholder(id, cx.int(), span))).collect();
        let slice = Name::new(if cx.is_special(receiver.ty, SpecialType::String) { "Substring" } else { "Slice" });
        let access = Template::try_new(receiver.ty, span, |input| match count {
            Some(_) => self.try_call_instance(input, slice, &[], bounds, span),
            None => self.attempt(|binder| binder.access_indexer(Receiver::Value(Box::new(input)), bounds, span)),
        })?;
        let passed = match &access.expr.kind {
            ExprKind::Call(call) => &call.arguments,
            ExprKind::Property(indexer) => &indexer.arguments,
            _ => return None,
        };
        if !passed.iter().all(|it| matches!(it.value.kind, ExprKind::Placeholder(_))) {
            return None;
        }
        let (ty, argument) = (access.expr.ty, self.convert(argument.value.clone(), position));
        let indexer = ImplicitIndexer { receiver: receiver.clone(), argument, length, access, start, count };
        Some(Expr::new(ExprKind::ImplicitIndexer(Box::new(indexer)), ty, span))
    }
}
