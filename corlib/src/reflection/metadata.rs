//! Reading an assembly's tables by token, for the members that the VM itself has no handles for.

use rclr_loader::{Primitive, Table, Token};
use rclr_vm::{Array, Assembly, Method, Native, Obj, Result, Thread, Ty, natives};

use super::attributes;
use crate::arrays::new_array_of;

pub static NATIVES: &[Native] = natives! {
    "System.Reflection.Metadata::NameOf" => name,
    "System.Reflection.Metadata::FlagsOf" => flags,
    "System.Reflection.Metadata::ConstantOf" => constant,
    "System.Reflection.Metadata::Children" => children,
    "System.Reflection.Metadata::SequenceOf" => |assembly: Assembly, token: u32| i32::from(assembly.module.param(Token(token)).sequence),
    "System.Reflection.Metadata::AccessorOf" => accessor,
    "System.Reflection.Metadata::AttributeConstructor" => |assembly: Assembly, token: u32| attributes::constructor(assembly, Token(token)),
    "System.Reflection.Metadata::AttributeArguments" => |t: &Thread, assembly: Assembly, token: u32| attributes::arguments(t, assembly, Token(token)),
};

fn name(assembly: Assembly, token: u32) -> Option<String> {
    let (module, token) = (assembly.module(), Token(token).non_nil()?);
    let name = match token.table()? {
        Table::Assembly if assembly.is_corlib() => "System.Private.CoreLib",
        Table::Assembly => assembly.name(),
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
        _ => module.rows_for(Table::CustomAttribute, parent),
    };
    new_array_of(t, &rows.map(|token| token.0 as i32).collect::<Vec<_>>())
}

fn accessor(ty: Ty, owner: u32, role: i32) -> Option<Method> {
    let mut accessors = ty.definition()?.module().accessors(Token(owner));
    accessors.find(|row| i32::from(row.role.bits()) == role).map(|row| ty.method(row.method))
}
