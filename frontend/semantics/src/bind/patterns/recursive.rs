//! Positional and property patterns: `Point(0, var y) { Name.Length: > 3 }`, and `var (x, y)`.

use rclr_syntax::{Name, Span, ast};

use crate::bind::{Binder, Use};
use crate::bound::*;
use crate::{TypeId, WellKnownType};

/// How a value comes apart by position.
struct Positions {
    source: PositionalSource,
    types: Vec<TypeId>,
}

impl Binder<'_> {
    pub(super) fn bind_recursive_pattern(
        &mut self,
        syntax: &'static ast::RecursivePattern,
        input: TypeId,
        span: Span,
    ) -> Pattern {
        let ty = syntax.ty.as_ref().map_or(self.cx.strip_nullable(input), |ty| self.bind_pattern_type(ty));
        let mut narrowed = self.type_pattern(ty, input, syntax.ty.as_ref().map_or(span, |ty| ty.span)).narrowed;
        let positional = syntax.positional.as_ref().map(|subpatterns| {
            let is_bare = syntax.ty.is_none() && syntax.properties.is_none() && syntax.designation.is_none();
            let Positions { source, types } = self.positions(&mut narrowed, subpatterns.len(), is_bare, span);
            let bind = |(index, (subpattern, ty)): (usize, (&'static ast::Subpattern, TypeId))| {
                if let Some(name) = subpattern.path.first() {
                    self.check_position_name(&source, narrowed, index, *name);
                }
                self.bind_subpattern(&subpattern.pattern, ty)
            };
            let patterns = subpatterns.iter().zip(types).enumerate().map(bind).collect();
            Positional { source, patterns }
        });
        let subpatterns = syntax.properties.iter().flatten();
        let properties: Vec<_> =
            subpatterns.filter_map(|it| self.bind_property_pattern(&it.path, &it.pattern, narrowed)).collect();
        let kind = if positional.is_none() && properties.is_empty() {
            PatternKind::Type
        } else {
            PatternKind::Recursive { positional, properties }
        };
        self.designate(Pattern::new(kind, input, narrowed, span), syntax.designation.as_ref())
    }

    pub(super) fn bind_var_pattern(&mut self, designation: &ast::Designation, input: TypeId) -> Pattern {
        let span = designation.span();
        let ast::Designation::Tuple(parts, _) = designation else {
            return self.designate(Pattern::new(PatternKind::Any, input, input, span), Some(designation));
        };
        let mut narrowed = self.cx.strip_nullable(input);
        let Positions { source, types } = self.positions(&mut narrowed, parts.len(), true, span);
        let patterns = parts.iter().zip(types).map(|(part, ty)| self.bind_var_pattern(part, ty)).collect();
        let kind = PatternKind::Recursive { positional: Some(Positional { source, patterns }), properties: Vec::new() };
        Pattern::new(kind, input, narrowed, span)
    }

    /// A pattern that `is_bare` of a type and of properties may also match an `ITuple`, which then becomes `ty`.
    fn positions(&mut self, ty: &mut TypeId, count: usize, is_bare: bool, span: Span) -> Positions {
        let cx = self.cx;
        if let Some(types) = cx.tuple_elements(*ty) {
            if types.len() == count {
                return Positions { source: PositionalSource::Tuple, types };
            }
            self.error(
                8502,
                span,
                format!("`{}` has {} elements, but the pattern has {count}", cx.display(*ty), types.len()),
            );
        } else if !ty.is_error() {
            let (found, diagnostics) = self.speculate(|binder| binder.deconstruct_call(*ty, count, span));
            if found.is_none() && is_bare {
                let any_tuple = self.known_type(WellKnownType::ITuple, &[]);
                if [cx.object(), any_tuple].contains(ty) || cx.implements(*ty, any_tuple) {
                    *ty = any_tuple;
                    return Positions { source: PositionalSource::ITuple, types: vec![cx.object(); count] };
                }
            }
            self.report_all(diagnostics);
            if let Some(call) = found {
                let types = call.outputs.iter().map(|&(_, ty)| ty).collect();
                return Positions { source: PositionalSource::Method(Box::new(call)), types };
            }
        }
        *ty = TypeId::ERROR;
        Positions { source: PositionalSource::Tuple, types: vec![TypeId::ERROR; count] }
    }

    /// A name before a positional subpattern changes nothing, but it has to be the right one.
    fn check_position_name(&mut self, source: &PositionalSource, ty: TypeId, index: usize, name: ast::Ident) {
        let (code, is_right) = match source {
            PositionalSource::Tuple => {
                (8516, ty.is_error() || self.cx.tuple_element_index(ty, name.name) == Some(index))
            }
            PositionalSource::ITuple => (8522, false),
            PositionalSource::Method(method) => {
                let ExprKind::Call(call) = &method.call.expr.kind else { return };
                let params = &self.cx.signature(call.method).params;
                (8517, params[params.len() - method.outputs.len() + index].name == name.name)
            }
        };
        if !is_right {
            self.error(code, name.span, format!("the element at position {} is not called `{}`", index + 1, name.name));
        }
    }

    /// `A.B: pattern` means `A: { B: pattern }`.
    fn bind_property_pattern(
        &mut self,
        path: &[ast::Ident],
        syntax: &'static ast::Pattern,
        owner: TypeId,
    ) -> Option<PropertyPattern> {
        let Some((&ast::Ident { name, span }, rest)) = path.split_first() else {
            self.error(8503, syntax.span, "this pattern needs the name of a property or a field before it");
            return None;
        };
        let member = Template::new(owner, span, |value| self.matched_member(value, name, span));
        let input = member.expr.ty;
        let pattern = if rest.is_empty() {
            self.bind_subpattern(syntax, input)
        } else {
            let narrowed = self.cx.strip_nullable(input);
            let properties = self.bind_property_pattern(rest, syntax, narrowed).into_iter().collect();
            Pattern::new(PatternKind::Recursive { positional: None, properties }, input, narrowed, syntax.span)
        };
        Some(PropertyPattern { member, pattern })
    }

    fn matched_member(&mut self, value: Expr, name: Name, span: Span) -> Expr {
        let member = self.recoding(&[1061], 117, span, |binder| binder.access_member(value, name, span));
        if self.check_use(&member, Use::Read) { member } else { self.bad(span) }
    }
}
