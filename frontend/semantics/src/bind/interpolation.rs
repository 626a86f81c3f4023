//! Interpolated strings (§12.8.3).
//!
//! What `$"x = {x:F2}"` becomes depends on where it goes: a `string`; a `FormattableString`, which keeps the format and
//! the values apart; or a handler, a struct whose `AppendLiteral` and `AppendFormatted` methods are called in turn.

use rclr_syntax::{Name, Span, ast};

use super::deconstruction::name_outputs;
use super::{Argument, Binder, Operand};
use crate::bound::*;
use crate::{Constant, RefKind, TypeId, WellKnownMember};

#[derive(Clone)]
pub(crate) struct UnboundInterpolation {
    parts: Vec<Part>,
    /// Every hole is a constant string, so the whole is one too.
    pub constant: bool,
    pub span: Span,
}

#[derive(Clone)]
enum Part {
    Text(Expr),
    Hole { value: Operand, alignment: Option<Box<Expr>>, format: Option<Box<Expr>> },
}

impl UnboundInterpolation {
    pub fn append(&mut self, other: Self) {
        self.parts.extend(other.parts);
        self.constant &= other.constant;
        self.span = self.span.to(other.span);
    }
}

impl Part {
    /// What this part adds to the string, if that is known already.
    fn constant_text(&self) -> Option<&[u16]> {
        match self {
            Part::Text(text) | Part::Hole { value: Operand::Typed(text), alignment: None, format: None } => {
                text_of(text)
            }
            Part::Hole { .. } => None,
        }
    }
}

fn text_of(value: &Expr) -> Option<&[u16]> {
    if let Some(Constant::String(text)) = &value.constant { Some(text) } else { None }
}

impl Binder<'_> {
    pub(crate) fn bind_interpolation(&mut self, parts: &'static [ast::InterpolationPart], span: Span) -> Operand {
        let bind = |part: &'static ast::InterpolationPart| match part {
            ast::InterpolationPart::Text { text, span } => Part::Text(self.text_literal(text, *span)),
            ast::InterpolationPart::Hole(hole) => self.bind_hole(hole),
        };
        let parts: Vec<_> = parts.iter().map(bind).collect();
        let constant = parts.iter().all(|part| part.constant_text().is_some());
        Operand::Interpolated(Box::new(UnboundInterpolation { parts, constant, span }))
    }

    fn text_literal(&self, text: &[u16], span: Span) -> Expr {
        self.literal(Constant::String(text.into()), span)
    }

    fn bind_hole(&mut self, hole: &'static ast::Interpolation) -> Part {
        let mut value = self.bind_operand(&hole.value);
        if matches!(value, Operand::Interpolated(_)) {
            value = self.natural(value).into();
        }
        let alignment = hole.alignment.as_ref().map(|syntax| {
            let alignment = self.bind_converted(syntax, self.cx.int());
            if alignment.constant.is_none() && !alignment.ty.is_error() {
                self.error(150, syntax.span, "the width of a hole must be a constant");
            }
            Box::new(alignment)
        });
        let format = hole.format.as_ref().map(|format| Box::new(self.text_literal(format, hole.span)));
        Part::Hole { value, alignment, format }
    }

    /// Converts to `string`, `FormattableString` or `IFormattable`.
    pub(crate) fn convert_interpolation(&mut self, unbound: UnboundInterpolation, ty: TypeId) -> Expr {
        if ty != self.cx.string() {
            let formattable = self.formattable_string(unbound);
            return self.convert(formattable.into(), ty);
        }
        let text = || unbound.parts.iter().filter_map(Part::constant_text).flatten().copied().collect();
        let constant = unbound.constant.then(|| Constant::String(text()));
        let convert = |part| match part {
            Part::Text(text) => InterpolationPart::Text(text),
            Part::Hole { value, alignment, format } => {
                InterpolationPart::Hole { value: self.hole_value(value), alignment, format }
            }
        };
        Expr {
            kind: ExprKind::Interpolation(unbound.parts.into_iter().map(convert).collect()),
            ty,
            span: unbound.span,
            constant,
        }
    }

    fn hole_value(&mut self, value: Operand) -> Expr {
        let cx = self.cx;
        let is_text = |ty| cx.span_element(ty).is_some_and(|element| cx.is_special(element, crate::SpecialType::Char));
        match value.ty(self.cx) {
            Some(ty) if cx.is_pointer(ty) || cx.may_be_ref_struct(ty) && !is_text(ty) => {
                let code = if cx.is_pointer(ty) { 306 } else { 9244 };
                self.fail(code, value.span(), format!("a value of type `{}` cannot be formatted", cx.display(ty)))
            }
            Some(ty) if cx.is_void(ty) => self.fail(1503, value.span(), "this gives no value to format"),
            Some(_) => self.natural(value),
            None => self.convert(value, cx.object()),
        }
    }

    /// `FormattableStringFactory.Create("x = {0:F2}", x)`
    fn formattable_string(&mut self, unbound: UnboundInterpolation) -> Expr {
        let (cx, span) = (self.cx, unbound.span);
        let (mut format, mut values) = (Vec::new(), Vec::new());
        for part in unbound.parts {
            match part {
                Part::Text(text) => {
                    let copies = |unit: u16| if b"{}".map(u16::from).contains(&unit) { 2 } else { 1 };
                    format.extend(
                        text_of(&text)
                            .unwrap_or_default()
                            .iter()
                            .flat_map(|&unit| std::iter::repeat_n(unit, copies(unit))),
                    );
                }
                Part::Hole { value, alignment, format: specifier } => {
                    let width =
                        alignment.and_then(|it| it.constant).map(|width| format!(",{width}")).unwrap_or_default();
                    format.extend(format!("{{{}{width}", values.len()).encode_utf16());
                    if let Some(specifier) = specifier.as_deref().and_then(text_of) {
                        format.extend([u16::from(b':')].iter().chain(specifier));
                    }
                    format.push(b'}'.into());
                    values.push(self.convert(value, cx.object()));
                }
            }
        }
        let Some(create) = cx.well_known_method(WellKnownMember::FormattableStringCreate, &[], span) else {
            return self.bad(span);
        };
        let arguments = vec![self.text_literal(&format, span), self.vector_of(cx.object(), values, span)];
        self.call_method(None, create, arguments, span)
    }

    /// `extra` are the other arguments of the call that the handler's constructor asks for.
    pub(crate) fn convert_to_handler(
        &mut self,
        unbound: UnboundInterpolation,
        ty: TypeId,
        extra: Vec<Argument>,
    ) -> Expr {
        let span = unbound.span;
        let texts =
            || unbound.parts.iter().filter_map(|part| if let Part::Text(text) = part { text_of(text) } else { None });
        let counts = [texts().map(<[u16]>::len).sum(), unbound.parts.len() - texts().count()];
        let arguments =
            counts.into_iter().map(|count| Argument::value(self.count_literal(count, span))).chain(extra).collect();
        let Some((create, proceed)) = self.create_handler(ty, arguments, span) else { return self.bad(span) };

        let placeholder = PlaceholderId::fresh();
        let appends: Vec<_> =
            unbound.parts.into_iter().map(|part| self.append_to_handler(placeholder, ty, part)).collect();
        for call in appends.iter().filter(|call| !call.ty.is_error()) {
            if call.ty != self.cx.bool() && !self.cx.is_void(call.ty) {
                return self.fail(8941, call.span, "a handler's `Append` methods must return `void` or `bool`");
            } else if call.ty != appends[0].ty && !appends[0].ty.is_error() {
                return self.fail(8942, call.span, "a handler's `Append` methods must all return the same type");
            }
        }
        Expr::new(ExprKind::Handler(Box::new(Handler { create, proceed, placeholder, appends })), ty, span)
    }

    /// The constructor may take one more argument, an `out bool` by which it declines to have the string built.
    fn create_handler(
        &mut self,
        ty: TypeId,
        arguments: Vec<Argument>,
        span: Span,
    ) -> Option<(Expr, Option<PlaceholderId>)> {
        let mut with_flag = arguments.clone();
        with_flag.push(Argument::passed(RefKind::Out, Expr::new(ExprKind::Discard, self.cx.bool(), span)));
        let (plain, diagnostics) = self.speculate(|binder| binder.resolve_constructor(ty, arguments, span));
        let Some((constructor, mut arguments)) =
            plain.or_else(|| self.speculate(|binder| binder.resolve_constructor(ty, with_flag, span)).0)
        else {
            self.report_all(diagnostics);
            return None;
        };
        let proceed = name_outputs(&mut arguments).pop().map(|(id, _)| id);
        Some((Expr::new(ExprKind::New { constructor, arguments }, ty, span), proceed))
    }

    fn append_to_handler(&mut self, handler: PlaceholderId, ty: TypeId, part: Part) -> Expr {
        let (method, arguments) = match part {
            Part::Text(text) => ("AppendLiteral", vec![Argument::value(text)]),
            Part::Hole { value, alignment, format } => {
                let named = |name: &str, value: Box<Expr>| Argument {
                    name: Some(ast::Ident { name: Name::new(name), span: value.span }),
                    ..Argument::value(*value)
                };
                let options = [alignment.map(|it| named("alignment", it)), format.map(|it| named("format", it))];
                ("AppendFormatted", [Argument::value(value)].into_iter().chain(options.into_iter().flatten()).collect())
            }
        };
        let span = arguments[0].span;
        self.call_member(Expr::placeholder(handler, ty, span), Name::new(method), &[], arguments, span)
    }
}
