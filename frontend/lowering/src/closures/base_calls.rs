//! Only a class itself may call its base class's version of a virtual method. Code that is about to move into a
//! display class or a state machine therefore calls a wrapper that stays behind.
//!
//! ```text
//! () => base.M(x)    =>    () => this.<>n__0(x)        R <>n__0(T x) => base.M(x);
//! ```

use rclr_semantics::bound::*;
use rclr_semantics::{Accessibility, MethodKind, MethodRef, Signature, SymbolFlags, TypeDefId};

use crate::make::Make;

/// Returns the bodies of the wrappers.
pub(super) fn rewrite(make: &Make, owner: TypeDefId, function: &mut Function) -> Vec<Body> {
    let will_move = function.is_async || function.yields.is_some();
    let mut wrapper = Wrapper { make, owner, will_move, bodies: Vec::new() };
    wrapper.visit_stmt(&mut function.code);
    wrapper.bodies
}

struct Wrapper<'m> {
    make: &'m Make<'m>,
    owner: TypeDefId,
    will_move: bool,
    bodies: Vec<Body>,
}

impl Wrapper<'_> {
    fn wrap(&mut self, method: &mut MethodRef, dispatch: &mut Dispatch) {
        let (make, cx) = (self.make, self.make.cx);
        if *dispatch != Dispatch::Direct || cx.method(method.def).kind == MethodKind::Constructor {
            return;
        }
        let (home, type_params) = (make.existing_type(self.owner), &cx.method(method.def).type_params);
        let target = method.with_type_args(cx.param_types(type_params));
        let declared = cx.signature(target);
        let params = declared.params.iter().map(|param| make.param(&param.name, param.ty, param.ref_kind)).collect();
        let signature = Signature { return_ref: declared.return_ref, ..Signature::new(params, declared.return_type) };
        let name = format!("<>n__{}", cx.all_members(self.owner).len() - cx.members(self.owner).len());
        let header = (name.as_str(), Accessibility::Private, SymbolFlags::COMPILER_GENERATED);
        // The copied constraints may mention the base class's type parameters.
        let wrapper = make.add_method(&home.seeing(cx.type_map(method.owner)), header, type_params, &signature);
        let function = make.function(wrapper.reference, |values| {
            let this = Some(make.expr(ExprKind::This, home.ty));
            make.give_result(make.dispatch(this, target, make.arguments(target, values.to_vec()), Dispatch::Direct))
        });
        self.bodies.push(make.define(&wrapper, function));
        (*method, *dispatch) = (wrapper.reference.with_type_args(method.type_args), Dispatch::Normal);
    }
}

impl VisitorMut for Wrapper<'_> {
    fn visit_expr(&mut self, expr: &mut Expr) {
        match &mut expr.kind {
            _ if !self.will_move || self.make.cx.type_def(self.owner).is_value_type() => {}
            ExprKind::Call(call) => self.wrap(&mut call.method, &mut call.dispatch),
            ExprKind::NewDelegate { method, dispatch, .. } | ExprKind::MethodGroup { method, dispatch, .. } => {
                self.wrap(method, dispatch)
            }
            _ => {}
        }
        self.walk_expr(expr);
    }

    fn visit_function(&mut self, function: &mut Function) {
        let outer = std::mem::replace(&mut self.will_move, true);
        self.visit_stmt(&mut function.code);
        self.will_move = outer;
    }
}
