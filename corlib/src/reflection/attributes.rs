//! Turning a custom attribute's stored arguments into objects.

use rclr_loader::{ArgumentType, AttributeValue, Primitive, Token};
use rclr_vm::types::Generics;
use rclr_vm::{Array, Assembly, Fault, Method, Obj, Result, Thread, Ty};

use super::type_names;

pub fn constructor(assembly: Assembly, attribute: Token) -> Option<Method> {
    assembly.resolve_method(assembly.module.custom_attribute(attribute).constructor, Generics::default()).ok()
}

/// The constructor's arguments, and then a name and a value for each named one.
pub fn arguments(t: &Thread, assembly: Assembly, attribute: Token) -> Result<Array<Option<Obj>>> {
    let module = assembly.module();
    let underlying_type = |stored: &ArgumentType| resolve(assembly, stored)?.primitive();
    let stored = module.attribute_arguments(&module.custom_attribute(attribute), &underlying_type).ok();
    let (stored, constructor) = stored.zip(constructor(assembly, attribute)).ok_or_else(|| malformed(t))?;

    let parameters = t.loaded(constructor.signature())?.declared();
    let mut values: Vec<_> = parameters.iter().copied().zip(stored.positional).collect();
    for named in stored.named {
        values.push((t.vm().primitive(Primitive::String), AttributeValue::String(named.name)));
        values.push((resolve(assembly, &named.declared_type).ok_or_else(|| malformed(t))?, named.value));
    }
    let array = t.new_array(t.vm().primitive(Primitive::Object), values.len())?;
    for (index, (ty, value)) in values.iter().enumerate() {
        array.set(index, object(t, assembly, *ty, value)?);
    }
    Ok(array)
}

pub fn object(t: &Thread, assembly: Assembly, ty: Ty, value: &AttributeValue) -> Result<Option<Obj>> {
    Ok(match *value {
        AttributeValue::Null => None,
        // SAFETY: the type holds no references, and is no wider than the bytes given, low ones first.
        AttributeValue::Integer(value) if ty.kind.number().is_some_and(|it| !it.is_float()) && ty.is_value_type() => unsafe {
            t.box_value(ty, value.to_le_bytes().as_ptr())?
        },
        AttributeValue::Integer(_) => return Err(malformed(t)),
        AttributeValue::Real(value) if ty.size() == 4 => Some(t.new_box(ty, value as f32)?),
        AttributeValue::Real(value) => Some(t.new_box(ty, value)?),
        AttributeValue::String(text) => Some(t.new_string(text)?.into()),
        AttributeValue::Type(name) => {
            Some(t.type_object(type_names::find(assembly, name).ok_or_else(|| malformed(t))?)?)
        }
        AttributeValue::Boxed(ref stored, ref value) => {
            object(t, assembly, resolve(assembly, stored).ok_or_else(|| malformed(t))?, value)?
        }
        AttributeValue::Array(ref items) => {
            let element = ty.element().ok_or_else(|| malformed(t))?;
            let array = t.new_grid(ty, &[(0, items.len() as i32)])?;
            for (index, item) in items.iter().enumerate() {
                t.set_element(array, index, object(t, assembly, element, item)?)?;
            }
            Some(array)
        }
    })
}

fn resolve(assembly: Assembly, stored: &ArgumentType) -> Option<Ty> {
    match stored {
        ArgumentType::Primitive(primitive) => Some(assembly.vm.primitive(*primitive)),
        ArgumentType::SystemType => assembly.vm.corlib().find_type("System", "Type").ok(),
        ArgumentType::Enum(token) => assembly.resolve_type(*token, Generics::default()).ok(),
        ArgumentType::EnumByName(name) => type_names::find(assembly, name),
        ArgumentType::Array(element) => resolve(assembly, element).map(Ty::vector),
    }
}

fn malformed(t: &Thread) -> rclr_vm::Thrown {
    t.throw(Fault::Format, "Binary format of the specified custom attribute was invalid.")
}
