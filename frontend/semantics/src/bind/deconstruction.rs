//! Deconstruction (§12.7): `(a, var (b, _)) = value`.
//!
//! The left side is a tree of targets. Each inner node takes its value apart, as a tuple or by a `Deconstruct` method,
//! and each leaf stores one part.

use rclr_syntax::{Name, Span, ast};

use super::tuples::element_names;
use super::{Argument, Binder, Operand, Use};
use crate::bound::*;
use crate::{RefKind, TypeId};

enum Target {
    Existing(Expr),
    /// A new variable, or without a name a discard. One without a type takes that of its value.
    New {
        name: Option<ast::Ident>,
        ty: Option<TypeId>,
        span: Span,
    },
    Parts {
        parts: Vec<Target>,
        names: Vec<Option<Name>>,
        span: Span,
    },
}

impl Binder<'_> {
    pub(crate) fn bind_deconstruction(
        &mut self,
        targets: &'static ast::Expr,
        value: &'static ast::Expr,
        span: Span,
    ) -> Expr {
        let target = self.bind_target(targets);
        let operand = self.bind_operand(value);
        let value = match self.type_for_literal(&target, &operand) {
            Some(ty) => self.convert(operand, ty),
            None => self.fail(8131, value.span, "this has no type, so it cannot be taken apart"),
        };
        Expr { span, ..self.deconstruct(target, value, LocalKind::Pattern) }
    }

    /// Deconstructs the element of a `foreach`.
    pub(crate) fn deconstruct_into(&mut self, targets: &'static ast::Expr, element: Expr) -> Expr {
        let target = self.bind_target(targets);
        if !target.only_declares() {
            self.error(8186, targets.span, "a `foreach` declares its variables; it cannot assign to existing ones");
        }
        self.deconstruct(target, element, LocalKind::Foreach)
    }

    fn deconstruct(&mut self, target: Target, value: Expr, kind: LocalKind) -> Expr {
        let span = value.span;
        let (unpack, ty) = self.unpack(target, value.ty, kind, span);
        Expr::new(ExprKind::Deconstruct { value: Box::new(value), unpack: Box::new(unpack) }, ty, span)
    }

    fn bind_target(&mut self, syntax: &'static ast::Expr) -> Target {
        let span = syntax.span;
        match &syntax.kind {
            ast::ExprKind::Tuple(arguments) => {
                if let Some(name) = arguments.iter().find_map(|argument| argument.name) {
                    self.error(8187, name.span, "the targets of a deconstruction take no element names");
                }
                let parts = arguments.iter().map(|argument| self.bind_target(&argument.value)).collect();
                Target::Parts { parts, names: element_names(arguments), span }
            }
            ast::ExprKind::Declaration { ty, designation, .. } => {
                let ty = self.bind_variable_type(ty);
                if ty.is_some() && matches!(designation, ast::Designation::Tuple(..)) {
                    self.error(8136, designation.span(), "only `var` can stand before a list of variables");
                }
                Target::declared(designation, ty)
            }
            _ => match self.bind_unchecked(syntax) {
                Operand::Discard(_) => Target::New { name: None, ty: None, span },
                operand => {
                    let place = self.assignable_target(operand);
                    Target::Existing(if self.check_use(&place, Use::Assign) { place } else { self.bad(span) })
                }
            },
        }
    }

    /// The elements of a tuple literal take the types of their targets, so that `(string s, int n) = (null, 1)` works.
    fn type_for_literal(&mut self, target: &Target, value: &Operand) -> Option<TypeId> {
        match (target, value) {
            (Target::Parts { parts, .. }, Operand::Tuple(literal)) if parts.len() == literal.elements.len() => {
                let part_type = |(part, element): (&Target, &Operand)| {
                    self.type_for_literal(part, element).unwrap_or_else(|| self.untyped_part(part))
                };
                let types: Vec<_> = parts.iter().zip(&literal.elements).map(part_type).collect();
                Some(if types.contains(&TypeId::ERROR) { TypeId::ERROR } else { self.cx.tuple_type(&types, &[]) })
            }
            (Target::Existing(Expr { ty, .. }) | Target::New { ty: Some(ty), .. }, _) => Some(*ty),
            _ => value.ty(self.cx),
        }
    }

    fn untyped_part(&mut self, target: &Target) -> TypeId {
        match target {
            Target::New { name: Some(name), .. } => {
                self.error(8130, name.span, format!("`{}` cannot take a type from its value", name.name))
            }
            Target::New { span, .. } => self.error(8183, *span, "this discard cannot take a type from its value"),
            Target::Parts { span, .. } | Target::Existing(Expr { span, .. }) => {
                self.error(8131, *span, "the value for this has no type, so it cannot be taken apart")
            }
        }
        TypeId::ERROR
    }

    /// How a value of type `source` gets into `target`, and the type of what is stored.
    fn unpack(&mut self, target: Target, source: TypeId, kind: LocalKind, value_span: Span) -> (Unpack, TypeId) {
        let place = match target {
            Target::Existing(place) => place,
            Target::New { name, ty, span } => {
                let ty = ty.unwrap_or(source);
                Expr::new(
                    name.map_or(ExprKind::Discard, |name| ExprKind::Local(self.declare_variable(name, ty, kind))),
                    ty,
                    span,
                )
            }
            Target::Parts { parts, names, span } => {
                let (call, sources) = self.take_apart(source, parts.len(), span, value_span);
                let (parts, types): (Vec<_>, Vec<_>) = parts
                    .into_iter()
                    .zip(sources)
                    .map(|(part, source)| self.unpack(part, source, kind, value_span))
                    .unzip();
                let ty =
                    if types.contains(&TypeId::ERROR) { TypeId::ERROR } else { self.cx.tuple_type(&types, &names) };
                return (if let Some(call) = call { Unpack::Method(call, parts) } else { Unpack::Tuple(parts) }, ty);
            }
        };
        let ty = place.ty;
        let convert = Template::new(source, place.span, |value| self.convert(value.into(), ty));
        (Unpack::Store { target: place, convert }, ty)
    }

    /// The types of the `count` parts of a `source`, and the call that gives them unless it is a tuple.
    fn take_apart(
        &mut self,
        source: TypeId,
        count: usize,
        span: Span,
        value_span: Span,
    ) -> (Option<DeconstructCall>, Vec<TypeId>) {
        match self.cx.tuple_elements(source) {
            Some(types) if types.len() == count => return (None, types),
            Some(types) => {
                self.error(8132, span, format!("a tuple of {} elements cannot go into {count} variables", types.len()))
            }
            None if source.is_error() => {}
            None if source == TypeId::DYNAMIC => {
                self.error(8133, value_span, "a `dynamic` value cannot be taken apart")
            }
            None => {
                if let Some(call) = self.deconstruct_call(source, count, value_span) {
                    let types = call.outputs.iter().map(|&(_, ty)| ty).collect();
                    return (Some(call), types);
                }
            }
        }
        (None, vec![TypeId::ERROR; count])
    }

    /// `value.Deconstruct(out _, ...)`, with a placeholder for each discard.
    pub(crate) fn deconstruct_call(&mut self, ty: TypeId, count: usize, span: Span) -> Option<DeconstructCall> {
        let arguments = vec![Argument::passed(RefKind::Out, Operand::Discard(span)); count];
        let call = Template::try_new(ty, span, |value| {
            self.try_call_member(value, Name::new("Deconstruct"), &[], arguments, span)
        });
        if let Some(mut call) = call.filter(|call| self.cx.is_void(call.expr.ty))
            && let ExprKind::Call(resolved) = &mut call.expr.kind
        {
            let outputs = name_outputs(&mut resolved.arguments);
            return Some(DeconstructCall { call, outputs });
        }
        let message =
            format!("`{}` has no `void Deconstruct` method with {count} `out` parameters", self.cx.display(ty));
        self.error(8129, span, message);
        None
    }
}

/// Replaces each `out _` by a placeholder.
pub(super) fn name_outputs(arguments: &mut [crate::bound::Argument]) -> Vec<(PlaceholderId, TypeId)> {
    let discards = arguments
        .iter_mut()
        .map(|argument| &mut argument.value)
        .filter(|value| matches!(value.kind, ExprKind::Discard));
    let name = |value: &mut Expr| {
        let id = PlaceholderId::fresh();
        value.kind = ExprKind::Placeholder(id);
        (id, value.ty)
    };
    discards.map(name).collect()
}

impl Target {
    fn declared(designation: &ast::Designation, ty: Option<TypeId>) -> Self {
        match designation {
            ast::Designation::Single(name) => Self::New { name: Some(*name), ty, span: name.span },
            ast::Designation::Discard(span) => Self::New { name: None, ty, span: *span },
            ast::Designation::Tuple(parts, span) => {
                let names = parts
                    .iter()
                    .map(|part| if let ast::Designation::Single(name) = part { Some(name.name) } else { None });
                Self::Parts {
                    parts: parts.iter().map(|part| Self::declared(part, ty)).collect(),
                    names: names.collect(),
                    span: *span,
                }
            }
        }
    }

    fn only_declares(&self) -> bool {
        match self {
            Self::Existing(place) => place.ty.is_error(),
            Self::New { .. } => true,
            Self::Parts { parts, .. } => parts.iter().all(Self::only_declares),
        }
    }
}
