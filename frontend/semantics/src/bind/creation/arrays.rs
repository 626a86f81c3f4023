//! Array creation (§12.8.17.5) and array initializers (§17.7).

use rclr_syntax::{Span, ast};

use crate::bind::{Binder, Operand};
use crate::bound::*;
use crate::{TypeId, TypeKind};

/// The nested braces of an initializer, taken apart.
struct Flattened {
    /// For each dimension, as soon as a size or a pair of braces has fixed it.
    lengths: Vec<Option<usize>>,
    /// In row-major order.
    elements: Vec<Operand>,
}

impl Binder<'_> {
    pub(crate) fn bind_array_creation(&mut self, syntax: &'static ast::ArrayCreation, span: Span) -> Expr {
        let declared = syntax.element.as_ref().map(|element| {
            let ty = self.bind_type(element);
            self.check_element_type(ty, element.span)
        });
        let sizes: Vec<_> = syntax.sizes.iter().map(|size| self.bind_array_size(size)).collect();
        let Some(initializer) = &syntax.initializer else {
            let Some(element) = declared.filter(|element| !element.is_error()) else { return self.bad(span) };
            return Expr::new(
                ExprKind::NewArray { sizes, elements: None },
                self.cx.array_type(element, syntax.rank),
                span,
            );
        };
        let mut lengths: Vec<_> = sizes.iter().map(|size| self.constant_length(size)).collect();
        lengths.resize(syntax.rank as usize, None);
        let flattened = self.flatten(initializer, lengths);
        let element = declared.unwrap_or_else(|| {
            let inferred = self.infer_element_type(&flattened.elements, span);
            self.check_element_type(inferred, span)
        });
        self.filled_array(element, flattened, span)
    }

    /// The `{ ... }` after `=` in a declaration.
    pub(crate) fn bind_array_initializer(&mut self, initializer: &'static ast::Expr, ty: TypeId) -> Expr {
        match self.cx.kind(ty) {
            TypeKind::Array { element, rank } => {
                let flattened = self.flatten(initializer, vec![None; rank as usize]);
                self.filled_array(element, flattened, initializer.span)
            }
            TypeKind::Error => self.bad(initializer.span),
            _ => self.fail(
                622,
                initializer.span,
                format!(
                    "`{{ ... }}` alone makes an array, and `{}` is not one; write `new` before it",
                    self.cx.display(ty)
                ),
            ),
        }
    }

    /// `new T[] { elements }`
    pub(crate) fn vector_of(&self, element: TypeId, elements: Vec<Expr>, span: Span) -> Expr {
        let sizes = vec![self.count_literal(elements.len(), span)];
        Expr::new(ExprKind::NewArray { sizes, elements: Some(elements) }, self.cx.array_of(element), span)
    }

    fn check_element_type(&mut self, ty: TypeId, span: Span) -> TypeId {
        let cx = self.cx;
        let code = match () {
            _ if cx.is_void(ty) => 1547,
            _ if cx.is_static_class(ty) => 719,
            _ if cx.may_be_ref_struct(ty) => 611,
            _ => return ty,
        };
        self.fail(code, span, format!("there are no arrays of `{}`", cx.display(ty))).ty
    }

    fn bind_array_size(&mut self, syntax: &'static ast::Expr) -> Expr {
        let operand = self.bind_operand(syntax);

        let ty = self.integer_index_type(&operand).unwrap_or(self.cx.int());
        let size = self.convert(operand, ty);
        if size.constant.as_ref().and_then(|size| size.as_integer()).is_some_and(|size| size < 0) {
            return self.fail(248, syntax.span, "an array cannot have a negative size");
        }
        size
    }

    /// A size that comes with an initializer.
    pub(super) fn constant_length(&mut self, size: &Expr) -> Option<usize> {
        if size.constant.is_none() && !size.ty.is_error() {
            self.error(150, size.span, "where the elements are listed, the size must be a constant");
        }
        usize::try_from(size.constant.as_ref()?.as_integer()?).ok()
    }

    pub(super) fn infer_element_type(&mut self, elements: &[Operand], span: Span) -> TypeId {
        if elements.iter().any(|element| element.is_error(self.cx)) {
            return TypeId::ERROR;
        }
        let best = self.best_common_type(&elements.iter().collect::<Vec<_>>()).filter(|&ty| !self.cx.is_void(ty));
        best.unwrap_or_else(|| {
            self.fail(826, span, "the elements have no type in common; write the element type before `[]`").ty
        })
    }

    fn flatten(&mut self, initializer: &'static ast::Expr, lengths: Vec<Option<usize>>) -> Flattened {
        let mut flattened = Flattened { lengths, elements: Vec::new() };
        self.flatten_into(initializer, 0, &mut flattened);
        flattened
    }

    fn flatten_into(&mut self, syntax: &'static ast::Expr, depth: usize, out: &mut Flattened) {
        match (&syntax.kind, out.lengths.get_mut(depth)) {
            (ast::ExprKind::ArrayInitializer(items), Some(length)) => {
                let expected = *length.get_or_insert(items.len());
                if items.len() != expected {
                    self.error(
                        847,
                        syntax.span,
                        format!("this list has {} elements, but the array needs {expected}", items.len()),
                    );
                }
                items.iter().for_each(|item| self.flatten_into(item, depth + 1, out));
            }
            (_, Some(_)) => {
                self.error(846, syntax.span, "the array has another dimension, so this must be a list in braces")
            }
            (_, None) => out.elements.push(self.bind_operand(syntax)),
        }
    }

    fn filled_array(&mut self, element: TypeId, flattened: Flattened, span: Span) -> Expr {
        let ty = if element.is_error() { element } else { self.cx.array_type(element, flattened.lengths.len() as u32) };
        let sizes = flattened.lengths.iter().map(|length| self.count_literal(length.unwrap_or(0), span)).collect();
        let elements = flattened.elements.into_iter().map(|value| self.convert(value, element)).collect();
        Expr::new(ExprKind::NewArray { sizes, elements: Some(elements) }, ty, span)
    }
}
