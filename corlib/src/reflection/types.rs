//! The facts behind `System.Type` and `System.Reflection.Assembly`.

use rclr_loader::{Primitive, Table, Token};
use rclr_vm::types::{Category, Generics, Shape};
use rclr_vm::{Array, Assembly, Method, Native, Obj, Result, Str, Thread, Ty, natives};

use super::{Handles, assemblies, handles, type_names, types_in};

pub static NATIVES: &[Native] = natives! {
    "System.Type::Of" => |t: &Thread, ty: Option<Ty>| -> Result<Option<Obj>> { ty.map(|ty| t.type_object(ty)).transpose() },
    "System.Type::ShapeOf" => |ty: Ty| shape(ty) as i32,
    "System.Type::IsOpen" => |ty: Ty| ty.is_open,
    "System.Type::IsAssignable" => Ty::is_assignable_to,
    "System.Type::Derive" => derive,
    "System.Type::Instantiate" => |t: &Thread, ty: Ty, arguments: Array<usize>| t.loaded(ty.instantiate(&types_in(arguments))),
    "System.Type::TextOf" => |ty: Ty| ty.to_string(),
    "System.Type::NameOf" => Ty::name,
    "System.Type::NamespaceOf" => |ty: Ty| Some(ty.definition()?.namespace.to_owned()).filter(|it| !it.is_empty()),
    "System.Type::SizeOf" => |t: &Thread, ty: Ty| t.loaded(ty.sized()).map(Ty::size),
    "System.Type::TokenOf" => |ty: Ty| source(ty).map_or(0, |(_, token)| token.0),
    "System.Type::AssemblyOf" => |ty: Ty| source(ty).map_or(ty.vm.corlib(), |(assembly, _)| assembly),
    "System.Type::RankOf" => |ty: Ty| ty.rank().unwrap_or(0),
    "System.Type::PositionOf" => |ty: Ty| source(ty).map_or(0, |(it, token)| i32::from(it.module.generic_param(token).number)),
    "System.Type::EnclosingOf" => |ty: Ty| ty.enclosing().or_else(|| Some(parameter_scope(ty)?.0)),
    "System.Type::DeclaringMethodOf" => declaring_method,
    "System.Type::BaseOf" => Ty::base,
    "System.Type::ElementOf" => Ty::element,
    "System.Type::DefinitionOf" => Ty::generic_definition,
    "System.Type::ArgumentsOf" => |t: &Thread, ty: Ty| handles(t, ty.arguments().iter().copied()),
    "System.Type::PartsOf" => |t: &Thread, ty: Ty| handles(t, ty.parts()),
    "System.Type::InterfacesOf" => |t: &Thread, ty: Ty| handles(t, ty.interfaces().iter().copied().filter(|&it| it != ty)),
    "System.Type::FieldsOf" => |t: &Thread, ty: Ty| handles(t, ty.fields().iter().copied()),
    "System.Type::MethodsOf" => |t: &Thread, ty: Ty| handles(t, ty.methods()),
    "System.Type::ConstraintsOf" => constraints,
    "System.Type::NestedTypesOf" => nested_types,
    "System.Reflection.Assembly::Entry" => |t: &Thread| t.vm().assemblies().first().copied(),
    "System.Reflection.Assembly::VersionOf" => assemblies::version,
    "System.Reflection.Assembly::TypesOf" => |t: &Thread, assembly: Assembly| handles(t, assembly.types().flatten().filter(|ty| ty.name() != "<Module>")),
    "System.Reflection.Assembly::Find" => |assembly: Assembly, name: Str| type_names::find(assembly, &name.to_string()),
    "System.Reflection.Assembly::Named" => |t: &Thread, name: Str| t.vm().assembly_named(&name.to_string()).ok(),
    "System.Reflection.Assembly::LoadImage" => assemblies::load,
    "System.Reflection.Assembly::EntryPointOf" => |assembly: Assembly| assembly.entry_point()?.ok(),
    "System.Reflection.Assembly::LocationOf" => assemblies::location,
};

/// Numbered as `System.TypeShape` is.
enum TypeShape {
    Class,
    Interface,
    Struct,
    Enum,
    Primitive,
    Vector,
    Grid,
    Pointer,
    ByRef,
    Parameter,
    FunctionPointer,
    UnmanagedFunctionPointer,
}

fn shape(ty: Ty) -> TypeShape {
    match ty.shape {
        Shape::Named { definition, .. } => match definition.category {
            Category::Class | Category::Delegate => TypeShape::Class,
            Category::Primitive(Primitive::String | Primitive::Object) => TypeShape::Class,
            Category::Struct | Category::Primitive(Primitive::Void | Primitive::TypedByRef) => TypeShape::Struct,
            Category::Primitive(_) => TypeShape::Primitive,
            Category::Interface => TypeShape::Interface,
            Category::Enum(_) => TypeShape::Enum,
        },
        Shape::Vector(_) => TypeShape::Vector,
        Shape::Grid { .. } => TypeShape::Grid,
        Shape::Pointer(_) => TypeShape::Pointer,
        Shape::ByRef(_) => TypeShape::ByRef,
        Shape::Parameter { .. } => TypeShape::Parameter,
        Shape::FunctionPointer { is_unmanaged: false, .. } => TypeShape::FunctionPointer,
        Shape::FunctionPointer { .. } => TypeShape::UnmanagedFunctionPointer,
    }
}

fn derive(t: &Thread, ty: Ty, shape: i32, rank: u32) -> Result<Ty> {
    t.loaded(ty.check_limits())?;
    Ok(match shape {
        _ if shape == TypeShape::Vector as i32 => ty.vector(),
        _ if shape == TypeShape::Grid as i32 => ty.grid(rank),
        _ if shape == TypeShape::Pointer as i32 => ty.pointer(),
        _ => ty.by_ref(),
    })
}

/// The row that declares a type or a type parameter.
fn source(ty: Ty) -> Option<(Assembly, Token)> {
    match ty.shape {
        Shape::Named { definition, .. } => Some((definition.assembly, definition.token)),
        Shape::Parameter { assembly, token } => Some((assembly, token)),
        _ => None,
    }
}

fn declaring_method(parameter: Ty) -> Option<Method> {
    let Shape::Parameter { assembly, token } = parameter.shape else { return None };
    let owner = Some(assembly.module.generic_param(token).owner).filter(|owner| owner.is(Table::MethodDef))?;
    assembly.resolve_method(owner, Generics::default()).ok()
}

/// The type in which a type parameter is declared, and all the parameters that are in scope there.
fn parameter_scope(parameter: Ty) -> Option<(Ty, Generics)> {
    let Shape::Parameter { assembly, token } = parameter.shape else { return None };
    if let Some(method) = declaring_method(parameter) {
        return Some((method.owner, method.generics()));
    }
    let owner = assembly.module.generic_param(token).owner;
    assembly.resolve_type(owner, Generics::default()).ok().map(|ty| (ty, Generics::of_type(ty)))
}

fn resolved(t: &Thread, assembly: Assembly, tokens: impl Iterator<Item = Token>, generics: Generics) -> Handles {
    let types = tokens.map(|token| t.loaded(assembly.resolve_type(token, generics)));
    handles(t, types.collect::<Result<Vec<_>>>()?)
}

fn constraints(t: &Thread, parameter: Ty) -> Handles {
    let Some(((assembly, token), (_, generics))) = source(parameter).zip(parameter_scope(parameter)) else {
        return handles(t, None::<Ty>);
    };
    resolved(t, assembly, assembly.module().constraints(token), generics)
}

fn nested_types(t: &Thread, ty: Ty) -> Handles {
    let Some(definition) = ty.definition() else { return handles(t, None::<Ty>) };
    let nested = definition.module().nested_types(definition.token).iter().copied();
    resolved(t, definition.assembly, nested, Generics::default())
}
