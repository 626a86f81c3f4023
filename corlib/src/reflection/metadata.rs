//! Reading an assembly's tables by token, for the members that the VM itself has no handles for.

use rclr_loader::{Primitive, Table, Token, TypeSig};
use rclr_vm::types::Generics;
use rclr_vm::{Array, Assembly, Method, Native, Obj, Result, Thread, Ty, natives};

use super::{Handles, attributes, handles};
use crate::arrays::new_array_of;

pub static NATIVES: &[Native] = natives! {
    "System.Reflection.Metadata::NameOf" => name,
    "System.Reflection.Metadata::FlagsOf" => flags,
    "System.Reflection.Metadata::ConstantOf" => constant,
    "System.Reflection.Metadata::Children" => children,
    "System.Reflection.Metadata::SequenceOf" => |assembly: Assembly, token: u32| i32::from(assembly.module.param(Token(token)).sequence),
    "System.Reflection.Metadata::ModifiersOf" => modifiers,
    "System.Reflection.Metadata::AccessorOf" => accessor,
    "System.Reflection.Metadata::PackingOf" => |assembly: Assembly, token: u32| layout(assembly, token).0,
    "System.Reflection.Metadata::DeclaredSizeOf" => |assembly: Assembly, token: u32| layout(assembly, token).1,
    "System.Reflection.Metadata::NativeTypeOf" => native_type,
    "System.Reflection.Metadata::AttributeConstructor" => |assembly: Assembly, token: u32| attributes::constructor(assembly, Token(token)),
    "System.Reflection.Metadata::AttributeArguments" => |t: &Thread, assembly: Assembly, token: u32| attributes::arguments(t, assembly, Token(token)),
};

fn name(assembly: Assembly, token: u32) -> Option<String> {
    let (module, token) = (assembly.module(), Token(token).non_nil()?);
    let name = match token.table()? {
        Table::Assembly if assembly.is_corlib() => "System.Private.CoreLib",
        Table::Assembly => assembly.name(),
        Table::AssemblyRef => module.assembly_ref(token).name,
        Table::Module => module.module_row(token).name,
        Table::Param => module.param(token).name,
        Table::Property => module.property(token).name,
        Table::Event => module.event(token).name,
        _ => module.member_name(token),
    };
    Some(name.to_owned())
}

fn flags(assembly: Assembly, token: u32) -> u32 {
    let (module, token) = (assembly.module(), Token(token));
    match token.table() {
        Some(Table::TypeDef) => module.type_def(token).flags.bits(),
        Some(Table::MethodDef) => module.method_def(token).flags.bits().into(),
        Some(Table::Field) => module.field(token).flags.bits().into(),
        Some(Table::Param) => module.param(token).flags.bits().into(),
        Some(Table::Property) => module.property(token).flags.into(),
        Some(Table::Event) => module.event(token).flags.into(),
        Some(Table::GenericParam) => module.generic_param(token).flags.bits().into(),
        _ => 0,
    }
}

fn constant(t: &Thread, assembly: Assembly, token: u32) -> Result<Option<Obj>> {
    let Some(row) = assembly.module().constant_of(Token(token)) else { return Ok(None) };
    match (row.primitive(), row.number()) {
        (Some(Primitive::String), _) => Ok(Some(t.new_string_utf16(&row.utf16())?.into())),
        (Some(primitive), Some(number)) => attributes::object(t, assembly, t.vm().primitive(primitive), &number),
        _ => Ok(None),
    }
}

fn children(t: &Thread, assembly: Assembly, parent: u32, table: i32) -> Result<Array<i32>> {
    let (module, parent) = (assembly.module(), Token(parent));
    let rows = match Table::from_number(table as u8) {
        Some(Table::Property) => module.properties(parent),
        Some(Table::Event) => module.events(parent),
        Some(Table::Param) => module.params(parent),
        Some(Table::AssemblyRef) => module.tokens(Table::AssemblyRef),
        _ => module.rows_for(Table::CustomAttribute, parent),
    };
    new_array_of(t, &rows.map(|token| token.0 as i32).collect::<Vec<_>>())
}

/// The custom modifiers on a field, or on a method's parameter; a negative `position` is its result.
fn modifiers(t: &Thread, assembly: Assembly, token: u32, position: i32, wants_required: bool) -> Handles {
    let (module, token) = (assembly.module(), Token(token));
    let mut signature = match token.table() {
        Some(Table::Field) => module.field_signature(module.field(token).signature).ok(),
        _ => module.method_signature(module.method_def(token).signature).ok().and_then(|method| {
            usize::try_from(position).map_or(Some(method.returns), |index| method.params.into_iter().nth(index))
        }),
    };
    let mut found = Vec::new();
    while let Some(TypeSig::Modified { required, modifier, inner }) = signature {
        if required == wants_required {
            found.push(t.loaded(assembly.resolve_type(modifier, Generics::default()))?);
        }
        signature = Some(*inner);
    }
    handles(t, found)
}

fn accessor(ty: Ty, owner: u32, role: i32) -> Option<Method> {
    let mut accessors = ty.definition()?.module().accessors(Token(owner));
    accessors.find(|row| i32::from(row.role.bits()) == role).map(|row| ty.method(row.method))
}

/// The packing and the size that a type asks for, each 0 if it does not.
fn layout(assembly: Assembly, token: u32) -> (u32, u32) {
    assembly.module().layout_of(Token(token)).map_or((0, 0), |row| (row.packing.into(), row.size))
}

fn native_type(t: &Thread, assembly: Assembly, token: u32) -> Result<Array<u8>> {
    let module = assembly.module();
    let row = module.rows_for(Table::FieldMarshal, Token(token)).next();
    new_array_of(t, row.map(|row| module.field_marshal(row).native_type).unwrap_or_default())
}
