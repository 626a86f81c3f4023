//! Object and collection initializers (§12.8.17.3, §12.8.17.4), and `with`.
//!
//! ```csharp
//! new C { A = 1, B = { 2, 3 } }      // becomes:  c = new C(); c.A = 1; c.B.Add(2); c.B.Add(3); c
//! ```

use rclr_syntax::{Name, Span, ast};

use crate::bind::operators::bind_to_placeholder;
use crate::bind::{Argument, Binder, Use};
use crate::bound::*;
use crate::{TypeId, WellKnownType};

impl Binder<'_> {
    pub(super) fn initialize(&mut self, object: Expr, initializer: &'static ast::Initializer, span: Span) -> Expr {
        let (ty, placeholder) = (object.ty, PlaceholderId::fresh());
        let steps = self.initializer_steps(&Expr::placeholder(placeholder, ty, object.span), initializer);
        Expr::new(ExprKind::Initialize { object: Box::new(object), placeholder, steps }, ty, span)
    }

    /// `original with { A = 1 }` initializes a copy.
    pub(crate) fn bind_with(
        &mut self,
        original: &'static ast::Expr,
        initializer: &'static ast::Initializer,
        span: Span,
    ) -> Expr {
        let cx = self.cx;
        let original = self.bind_value(original);
        let ty = original.ty;
        let copy = if cx.is_anonymous(ty) {
            return self.anonymous_with(original, initializer, span);
        } else if ty.is_error() || cx.is_value_type(ty) {
            original.convert(Conversion::Identity, ty)
        } else if let Some(clone) = cx.clone_method(cx.effective_base_class(ty)) {
            let copy = self.call_method(Some(original), clone, Vec::new(), span);
            self.cast(copy.into(), ty, span)
        } else {
            self.fail(
                8858,
                original.span,
                format!("`with` copies a record or a struct, and `{}` is neither", cx.display(ty)),
            )
        };
        self.initialize(copy, initializer, span)
    }

    fn initializer_steps(&mut self, object: &Expr, initializer: &'static ast::Initializer) -> Vec<Expr> {
        match &initializer.kind {
            ast::InitializerKind::Object(members) => {
                self.check_each_member_is_set_once(members);
                members.iter().flat_map(|member| with_stack(|| self.member_steps(object, member))).collect()
            }
            ast::InitializerKind::Collection(elements) => {
                let mut object = object.clone();
                if !object.ty.is_error() && !self.is_enumerable(object.ty) {
                    let message = format!(
                        "`{}` does not implement `IEnumerable`, so it cannot be filled from a list",
                        self.cx.display(object.ty)
                    );
                    object = self.fail(1922, initializer.span, message);
                }
                let add = |element: &'static ast::ElementInitializer| {
                    let arguments = self.bind_arguments(&element.arguments);
                    self.call_add(&object, arguments, element.span)
                };
                elements.iter().map(add).collect()
            }
        }
    }

    pub(super) fn is_enumerable(&self, ty: TypeId) -> bool {
        let enumerable = self.known_type(WellKnownType::IEnumerable, &[]);
        ty == enumerable || self.cx.implements(ty, enumerable)
    }

    pub(super) fn call_add(&mut self, collection: &Expr, arguments: Vec<Argument>, span: Span) -> Expr {
        self.call_member(Expr { span, ..collection.clone() }, Name::new("Add"), &[], arguments, span)
    }

    pub(super) fn check_each_member_is_set_once(&mut self, members: &[ast::MemberInitializer]) {
        let mut seen = rustc_hash::FxHashSet::default();
        for member in members {
            if let ast::InitializerTarget::Member(target) = member.target
                && !seen.insert(target.name)
            {
                self.error(1912, target.span, format!("`{}` is already set by this initializer", target.name));
            }
        }
    }

    fn member_steps(&mut self, object: &Expr, member: &'static ast::MemberInitializer) -> Vec<Expr> {
        let mut target = match &member.target {
            ast::InitializerTarget::Member(name) => self.initialized_member(object, *name),
            ast::InitializerTarget::Index { arguments, span } => {
                let arguments = self.bind_arguments(arguments);
                self.access_element(Expr { span: *span, ..object.clone() }, arguments, *span)
            }
        };
        let nested = match &member.value {
            ast::InitializerValue::Expr(value) => return vec![self.assign(target, None, value, member.span)],
            ast::InitializerValue::Nested(nested) => nested,
        };
        if !self.check_use(&target, Use::Read) {
            target = self.bad(target.span);
        } else if self.cx.is_value_type(target.ty) && !self.allows(&target, Use::Ref) {
            let code = if matches!(target.kind, ExprKind::Field { .. }) { 1917 } else { 1918 };
            target =
                self.fail(code, target.span, "this gives a copy of a struct, so setting its members would do nothing");
        }
        // The member is read again for each step, but its indices are evaluated only once.
        let bindings = evaluate_indices_once(&mut target);
        let steps = self.initializer_steps(&target, nested);
        if bindings.is_empty() {
            return steps;
        }
        let statements = steps.into_iter().map(Expr::into_stmt).collect();
        let body = Expr::sequence(Vec::new(), statements, self.count_literal(0, member.span));
        vec![Expr::new(ExprKind::Let { bindings, body: Box::new(body) }, self.cx.int(), member.span)]
    }

    pub(super) fn initialized_member(&mut self, object: &Expr, ast::Ident { name, span }: ast::Ident) -> Expr {
        let object = Expr { span, ..object.clone() };
        self.recoding(&[176], 1914, span, |binder| {
            binder.recoding(&[1061], 117, span, |binder| binder.access_member(object, name, span))
        })
    }
}

fn evaluate_indices_once(target: &mut Expr) -> Vec<(PlaceholderId, Expr)> {
    let indices: Vec<&mut Expr> = match &mut target.kind {
        ExprKind::Property(access) => access
            .arguments
            .iter_mut()
            .skip(usize::from(access.receiver.is_none()))
            .map(|argument| &mut argument.value)
            .collect(),
        ExprKind::ArrayElement { indices, .. } => indices.iter_mut().collect(),
        ExprKind::ImplicitIndexer(access) => vec![&mut access.argument],
        ExprKind::InlineArrayElement { index, .. } => vec![index],
        _ => Vec::new(),
    };
    let mut bindings = Vec::new();
    for index in indices.into_iter().filter(|index| index.constant.is_none()) {
        *index = bind_to_placeholder(index.take(), &mut bindings);
    }
    bindings
}
