//! The facts behind `MethodBase` and `FieldInfo`, and calling and reading through them.

use std::ops::ControlFlow;

use rclr_vm::{Array, Field, Method, Native, Obj, Result, Thread, Ty, natives};

use super::{Handles, handles, types_in};

pub static NATIVES: &[Native] = natives! {
    "System.Reflection.MethodBase::Call" => call,
    "System.Reflection.MethodBase::Dispatch" => |method: Method, ty: Ty| ty.resolve_virtual(method).ok(),
    "System.Reflection.MethodBase::CallerAt" => caller_at,
    "System.Reflection.MethodBase::Instantiate" => |t: &Thread, method: Method, arguments: Array<usize>| t.loaded(method.instantiate(&types_in(arguments))),
    "System.Reflection.MethodBase::TokenOf" => |method: Method| method.source().map_or(0, |(_, token)| token.0),
    "System.Reflection.MethodBase::ImplementationFlagsOf" => |method: Method| i32::from(method.impl_flags.bits()),
    "System.Reflection.MethodBase::OwnerOf" => |method: Method| method.owner,
    "System.Reflection.MethodBase::DefinitionOf" => Method::generic_definition,
    "System.Reflection.MethodBase::RootOf" => Method::root,
    "System.Reflection.MethodBase::ResultOf" => |t: &Thread, method: Method| t.loaded(method.signature()).map(|it| it.returns),
    "System.Reflection.MethodBase::ParametersOf" => parameters,
    "System.Reflection.MethodBase::ArgumentsOf" => |t: &Thread, method: Method| handles(t, method.arguments.iter().copied()),
    "System.Reflection.FieldInfo::TokenOf" => |field: Field| field.token.0,
    "System.Reflection.FieldInfo::OwnerOf" => |field: Field| field.owner,
    "System.Reflection.FieldInfo::TypeOf" => |t: &Thread, field: Field| t.loaded(field.ty()),
    "System.Reflection.FieldInfo::OffsetOf" => |t: &Thread, field: Field| t.loaded(field.offset()),
    "System.Reflection.FieldInfo::Load" => Thread::get_field,
    "System.Reflection.FieldInfo::Store" => Thread::set_field,
};

/// A constructor that is given no target makes one, and returns it.
fn call(t: &Thread, method: Method, target: Option<Obj>, arguments: Array<Option<Obj>>) -> Result<Option<Obj>> {
    if method.is_static() || target.is_some() {
        return t.invoke_with_array(method, target, arguments);
    }
    let object = Some(t.new_object(method.owner)?);
    t.invoke_with_array(method, object, arguments).map(|_| object)
}

fn parameters(t: &Thread, method: Method) -> Handles {
    handles(t, t.loaded(method.signature())?.declared().iter().copied())
}

/// The method so many frames above the one that calls this.
fn caller_at(t: &Thread, depth: u32) -> Option<Method> {
    let mut methods = Vec::new();
    t.walk_frames(|frame| {
        methods.extend(Some(frame.method).filter(|method| method.source().is_some() && method.native().is_none()));
        if methods.len() > depth as usize { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    methods.get(depth as usize).copied()
}
