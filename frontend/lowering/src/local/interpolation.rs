//! Interpolated strings.
//!
//! ```text
//! $"x = {x,5:F1}"    =>    h = new DefaultInterpolatedStringHandler(4, 1);
//!                          h.AppendLiteral("x = "); h.AppendFormatted(x, 5, "F1");
//!                          h.ToStringAndClear()
//! $"{name}!"         =>    string.Concat(name, "!")            (a few parts, all strings)
//! $"{await t}"       =>    string.Format("{0}", await t)       (the handler is a ref struct)
//! ```

use rclr_semantics::bound::*;
use rclr_semantics::{Constant, SpecialType};

use super::{Rewriter, lifting};
use crate::make::Steps;
use crate::search::Code;
use crate::{Known, KnownType};

/// The most strings that an overload of `string.Concat` takes without an array.
const MOST_CONCATENATED: usize = 4;

impl Rewriter<'_> {
    pub(super) fn interpolation(&self, parts: Vec<InterpolationPart>) -> Expr {
        let is_plain_string = |part: &InterpolationPart| match part {
            InterpolationPart::Text(_) => true,
            InterpolationPart::Hole { value, alignment, format } => {
                alignment.is_none() && format.is_none() && self.cx.is_special(value.ty, SpecialType::String)
            }
        };
        let awaits =
            |part: &InterpolationPart| matches!(part, InterpolationPart::Hole { value, .. } if value.has_await());
        if parts.len() <= MOST_CONCATENATED && parts.iter().all(is_plain_string) {
            let values =
                parts.into_iter().map(|(InterpolationPart::Text(value) | InterpolationPart::Hole { value, .. })| value);
            return self.concatenation(values.collect());
        }
        if self.is_async.get() && parts.iter().any(awaits) {
            self.format_call(parts)
        } else {
            self.default_handler(parts)
        }
    }

    fn default_handler(&self, parts: Vec<InterpolationPart>) -> Expr {
        let texts =
            || parts.iter().filter_map(|part| if let InterpolationPart::Text(text) = part { Some(text) } else { None });
        let sizes = [texts().map(|text| units(text).len()).sum(), parts.len() - texts().count()];
        let mut steps = Steps::default();
        let handler =
            self.store(&mut steps, "handler", self.known(Known::NewHandler, sizes.map(|n| self.int(n as i32))));
        for part in parts {
            let append = match part {
                InterpolationPart::Text(text) => self.known(Known::AppendLiteral, [handler.clone(), self.lower(text)]),
                InterpolationPart::Hole { value, alignment, format } => {
                    let [alignment, format] =
                        [alignment, format].map(|detail| detail.map(|detail| self.lower(*detail)));
                    self.append_hole(handler.clone(), self.lower(value), alignment, format)
                }
            };
            steps.push(self.run(append));
        }
        steps.then(self.known(Known::HandlerToString, [handler]))
    }

    fn append_hole(&self, handler: Expr, value: Expr, alignment: Option<Expr>, format: Option<Expr>) -> Expr {
        let ty = value.ty;
        if let Some(element) = self.cx.span_element(ty) {
            let span = self.span_conversion(value, self.known_type(KnownType::ReadOnlySpan, &[element]));
            let format = format.unwrap_or_else(|| self.null(self.cx.string()));
            return self.known(Known::AppendSpan, [handler, span, alignment.unwrap_or_else(|| self.int(0)), format]);
        }
        let overload = match (&alignment, &format) {
            (None, None) if self.cx.is_special(ty, SpecialType::String) => {
                return self.known(Known::AppendString, [handler, value]);
            }
            (None, None) => Known::AppendValue,
            (Some(_), None) => Known::AppendAligned,
            (None, Some(_)) => Known::AppendWithFormat,
            (Some(_), Some(_)) => Known::AppendAlignedWithFormat,
        };
        self.known_generic(overload, &[ty], [handler, value].into_iter().chain(alignment).chain(format))
    }

    fn format_call(&self, parts: Vec<InterpolationPart>) -> Expr {
        let mut pattern: Vec<u16> = Vec::new();
        let mut values = Vec::new();
        let is_brace = |unit: u16| unit == u16::from(b'{') || unit == u16::from(b'}');
        for part in parts {
            match part {
                InterpolationPart::Text(text) => pattern.extend(
                    units(&text).iter().flat_map(|&unit| std::iter::repeat_n(unit, 1 + is_brace(unit) as usize)),
                ),
                InterpolationPart::Hole { value, alignment, format } => {
                    let width = alignment.and_then(|width| width.constant?.as_integer());
                    let width = width.map_or(String::new(), |width| format!(",{width}"));
                    let colon = if format.is_some() { ":" } else { "" };
                    pattern.extend(format!("{{{}{width}{colon}", values.len()).encode_utf16());
                    pattern.extend(format.iter().flat_map(|format| units(format)));
                    pattern.push(b'}'.into());
                    values.push(self.upcast(self.lower(value), self.cx.object()));
                }
            }
        }
        let pattern = Expr::literal(Constant::String(pattern.into()), self.cx.string(), self.span());
        self.known(Known::StringFormat, [pattern, self.array(self.cx.object(), values)])
    }

    /// A handler of the user's choice may refuse the rest: by an `out bool`, or by returning `false` from an append.
    pub(super) fn handler(&self, handler: Handler) -> Expr {
        let mut steps = Steps::default();
        let proceed = handler.proceed.map(|placeholder| {
            let proceed = self.declare(&mut steps, "proceed", self.cx.bool());
            self.bind(placeholder, proceed.clone());
            proceed
        });
        let value = self.store(&mut steps, "handler", self.lower(handler.create));
        self.bind(handler.placeholder, value.clone());
        let mut appends = self.lower_all(handler.appends);
        if appends.first().is_some_and(|append| !self.cx.is_void(append.ty)) {
            appends = lifting::all(appends).into_iter().collect();
        }
        let appends = appends.into_iter().map(|append| self.run(append)).collect();
        match proceed {
            Some(proceed) => steps.push(self.when(proceed, appends)),
            None => steps.statements.extend(appends),
        }
        steps.then(value)
    }
}

fn units(text: &Expr) -> &[u16] {
    if let Some(Constant::String(units)) = &text.constant { units } else { &[] }
}
