//! Objects whose type is known only at run time: boxes, enums, delegates, and structs compared field by field.

use rclr_loader::{AttributeValue, Primitive};
use rclr_vm::types::{Kind, Shape};
use rclr_vm::{Array, ByRef, Fault, Field, Method, Native, Obj, Result, Thread, Ty, natives};

use crate::arrays::{new_array_of, new_string_array};

pub static NATIVES: &[Native] = natives! {
    "System.Object::MemberwiseClone" => Thread::clone_object,
    "System.Runtime.CompilerServices.RuntimeHelpers::GetHashCode" => |object: Option<Obj>| object.map_or(0, Obj::identity_hash),
    "System.Runtime.CompilerServices.RuntimeHelpers::FieldData" => field_data,
    "System.Runtime.CompilerServices.RuntimeHelpers::InitializeType" => Thread::initialize,
    "System.Runtime.CompilerServices.RuntimeHelpers::Allocate" => allocate,
    "System.Runtime.CompilerServices.RuntimeHelpers::Box" => box_value,
    "System.ValueType::FieldCount" => |object: Obj| object.ty().instance_fields().count() as i32,
    "System.ValueType::FieldValue" => field_value,
    "System.Collections.Generic.DefaultComparers::Create" => default_comparer,
    "System.Delegate::MulticastStub" => Ty::multicast_stub,
    "System.Delegate::MethodOf" => Method::unwrapped,
    "System.Delegate::Bind" => bind_delegate,
    "System.Enum::BoxedBits" => boxed_bits,
    "System.EnumTable::NamesOf" => |t: &Thread, ty: Ty| new_string_array(t, &enum_members(ty).1),
    "System.EnumTable::ValuesOf" => |t: &Thread, ty: Ty| -> Result<Array<i64>> { new_array_of(t, &enum_members(ty).0) },
    "System.EnumTable::HasFlagsAttribute" => has_flags_attribute,
    "System.EnumTable::UnderlyingTypeOf" => |ty: Ty| ty.primitive().map(|primitive| ty.vm.primitive(primitive)),
};

/// A virtual method is resolved now if there is a target, and otherwise at each call.
fn bind_delegate(t: &Thread, ty: Ty, target: Option<Obj>, method: Method) -> Result<Obj> {
    let method = match target {
        Some(target) if !method.is_static() => t.loaded(target.ty().resolve_virtual(method))?,
        _ => method,
    };
    t.new_delegate(ty, target, t.loaded(ty.bind(method))?.code)
}

fn field_data(t: &Thread, field: Field, size: ByRef<i32>) -> Result<*const u8> {
    let data =
        t.loaded(field.initial_data())?.ok_or_else(|| t.throw(Fault::Argument, "The field has no initial data."))?;
    size.set(data.len() as i32);
    Ok(data.as_ptr())
}

/// An instance on which no constructor has run.
fn allocate(t: &Thread, ty: Ty) -> Result<Option<Obj>> {
    if ty.is_abstract() || ty.is_open || ty.definition().is_none() || ty.primitive() == Some(Primitive::String) {
        return Err(t.throw(Fault::Argument, format!("An uninitialized instance of '{ty}' cannot be created.")));
    }
    ty.nullable_value().is_none().then(|| t.new_object(ty)).transpose()
}

fn box_value(t: &Thread, ty: Ty, value: ByRef<u8>) -> Result<Option<Obj>> {
    // SAFETY: the method is internal, and its callers pass a reference to a value of that type.
    unsafe { t.box_value(ty, value.as_ptr()) }
}

fn field_value(t: &Thread, object: Obj, index: u32) -> Result<Option<Obj>> {
    let Some(field) = object.ty().instance_fields().nth(index as usize) else { return Ok(None) };
    t.get_field(field, Some(object))
}

/// The comparers have no fields, so they need no constructor.
fn default_comparer(t: &Thread, ty: Ty, ability: Ty, with_ability: Ty, for_nullable: Ty, otherwise: Ty) -> Result<Obj> {
    let comparer = match ty.nullable_value() {
        Some(value) => for_nullable.instantiate(&[value]),
        None if ability.instantiate(&[ty]).is_ok_and(|it| ty.is_assignable_to(it)) => with_ability.instantiate(&[ty]),
        None => otherwise.instantiate(&[ty]),
    };
    t.new_object(t.loaded(comparer)?)
}

/// The value of a boxed integer or enum, sign-extended.
fn boxed_bits(boxed: Obj) -> i64 {
    let bits = match (boxed.ty().kind, boxed.ty().primitive()) {
        (Kind::I8, _) => boxed.unbox::<i8>().map(i64::from),
        (Kind::U8, _) => boxed.unbox::<u8>().map(i64::from),
        (Kind::I16, _) => boxed.unbox::<i16>().map(i64::from),
        (Kind::U16, _) => boxed.unbox::<u16>().map(i64::from),
        (_, Some(Primitive::U4)) => boxed.unbox::<u32>().map(i64::from),
        (Kind::I32, _) => boxed.unbox::<i32>().map(i64::from),
        _ => boxed.unbox(),
    };
    bits.unwrap_or(0)
}

/// The values and the names, in the order of the values taken as unsigned.
fn enum_members(ty: Ty) -> (Vec<i64>, Vec<&'static str>) {
    let member = |field: &Field| match ty.definition()?.module().constant_of(field.token)?.number()? {
        AttributeValue::Integer(value) => Some((value as i64, field.name)),
        _ => None,
    };
    let mut members: Vec<_> = ty.fields().iter().filter_map(member).collect();
    members.sort_by_key(|&(value, _)| value as u64);
    members.into_iter().unzip()
}

fn has_flags_attribute(ty: Ty) -> bool {
    let Shape::Named { definition, .. } = ty.shape else { return false };
    definition.module().find_attribute(definition.token, "System", "FlagsAttribute").is_some()
}
