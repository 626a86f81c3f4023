//! List patterns: `[first, .. var middle, last]`. They work on whatever has a length and takes an `Index`.

use rclr_syntax::{Name, Span, ast};

use crate::bind::{Argument, Binder, Use};
use crate::bound::*;
use crate::{TypeId, WellKnownType};

impl Binder<'_> {
    pub(super) fn bind_list_pattern(
        &mut self,
        elements: &'static [ast::Pattern],
        input: TypeId,
        span: Span,
    ) -> Pattern {
        let ty = self.cx.strip_nullable(input);
        let length = self.length_of(ty, span);
        if length.is_none() && !ty.is_error() {
            self.error(
                8985,
                span,
                format!("a list pattern needs a `Length` or a `Count`, and `{}` has neither", self.cx.display(ty)),
            );
        }
        let narrowed = if length.is_some() { ty } else { TypeId::ERROR };
        let length = length.unwrap_or_else(|| Template::new(ty, span, |_| self.bad(span)));
        let element = self.list_access(narrowed, WellKnownType::Index, span);
        let element_type = element.access.expr.ty;

        let mut list =
            ListPattern { length, element: None, before: Vec::new(), has_rest: false, slice: None, after: Vec::new() };
        for syntax in elements {
            match &syntax.kind {
                ast::PatternKind::Slice(inner) if !list.has_rest => {
                    list.has_rest = true;
                    list.slice = inner.as_deref().map(|inner| {
                        let slice = self.list_access(narrowed, WellKnownType::Range, syntax.span);
                        let pattern = self.bind_subpattern(inner, slice.access.expr.ty);
                        (slice, pattern)
                    });
                }
                _ if list.has_rest => list.after.push(self.bind_subpattern(syntax, element_type)),
                _ => list.before.push(self.bind_subpattern(syntax, element_type)),
            }
        }
        list.element = Some(element).filter(|_| !list.before.is_empty() || !list.after.is_empty());
        Pattern::new(PatternKind::List(Box::new(list)), input, narrowed, span)
    }

    /// Reads the `int` property `Length`, or else `Count`.
    pub(crate) fn length_of(&mut self, ty: TypeId, span: Span) -> Option<Template> {
        ["Length", "Count"].into_iter().find_map(|name| {
            let length = Template::try_new(ty, span, |value| self.try_property(value, Name::new(name), span));
            length.filter(|length| length.expr.ty == self.cx.int())
        })
    }

    /// `list[argument]`, where the argument is an `Index` or a `Range`.
    fn list_access(&mut self, list: TypeId, argument_type: WellKnownType, span: Span) -> ListAccess {
        let argument = PlaceholderId::fresh();
        let index = Expr::placeholder(argument, self.known_type(argument_type, &[]), span);
        let access = Template::new(list, span, |list| {
            let element = self.access_element(list, vec![Argument::value(index)], span);
            self.check_use(&element, Use::Read);
            element
        });
        ListAccess { argument, access }
    }
}
