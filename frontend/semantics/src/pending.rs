//! Stand-ins for the binder, conversions and flow analysis until they are part of the crate.
#![allow(unused_variables, dead_code)]
pub mod bind {
    use crate::*;
    use rclr_syntax::ast;
    pub fn bind_body(cx: &Compilation, method: MethodId) -> bound::Body { unreachable!() }
    pub fn bind_constant(cx: &Compilation, scope: Scope, user: Option<Member>, value: &'static ast::Expr, target: TypeId) -> Option<(TypeId, Constant)> { None }
    pub fn bind_default_value(cx: &Compilation, scope: Scope, syntax: &'static ast::Parameter, ty: TypeId) -> Option<Constant> { None }
    pub fn bind_attribute(cx: &Compilation, scope: Scope, user: Symbol, ty: TypeId, syntax: &'static ast::Attribute) -> Option<Attribute> { None }
}
pub mod conversions {
    use crate::*;
    pub fn satisfies_constraint(cx: &Compilation, from: TypeId, to: TypeId) -> bool { true }
}
pub mod flow {
    use crate::*;
    pub fn analyze(cx: &Compilation, body: &mut bound::Body) {}
    pub fn warn_of_unused_fields(cx: &Compilation, types: &[TypeDefId], bodies: &[bound::Body]) {}
}
