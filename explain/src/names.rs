//! Types and members, named as C# would name them.

use rclr_assembler::text::Names;
use rclr_loader::{Metadata, Primitive, Table, Token, TypeSig};
use rclr_vm::types::Shape;
use rclr_vm::{Method, Ty};

/// Without namespaces: `List<int>`, `double[,]`, `ref Point`, `(int, string)`.
pub fn ty(of: Ty) -> String {
    if let Some(value) = of.nullable_value() {
        return ty(value) + "?";
    }
    match (of.element(), of.rank(), of.definition()) {
        (Some(element), Some(rank), _) => format!("{}[{}]", ty(element), ",".repeat(rank as usize - 1)),
        (Some(target), None, _) if matches!(of.shape, Shape::ByRef(_)) => format!("ref {}", ty(target)),
        (Some(target), None, _) => ty(target) + "*",
        (None, _, Some(definition)) if definition.namespace == "System" && definition.assembly.is_corlib() => {
            let keyword =
                Primitive::ALL.iter().find(|each| each.type_name() == definition.name).and_then(|&each| keyword(each));
            match definition.name {
                "Decimal" => "decimal".into(),
                name if name.starts_with("ValueTuple`") => format!("({})", list(of.arguments())),
                name => keyword.map_or_else(|| generic(name, of.arguments()), String::from),
            }
        }
        (None, _, Some(definition)) => match of.enclosing() {
            // What the compiler made is known by its own name; `Enumerator` alone would say too little.
            Some(outer) if !definition.name.starts_with('<') => {
                let inherited = outer.definition().map_or(0, |outer| outer.parameters.len());
                let (outer_arguments, own) = of.arguments().split_at(inherited.min(of.arguments().len()));
                let outer = generic(outer.definition().map_or("", |outer| outer.name), outer_arguments);
                format!("{outer}.{}", generic(definition.name, own))
            }
            _ => generic(definition.name, of.arguments()),
        },
        (None, _, None) => of.name(),
    }
}

/// `Program.Fib`, `List<int>.Add`.
pub fn method(method: Method) -> String {
    format!("{}.{}", ty(method.owner), generic(method.name, method.arguments))
}

/// A field as its author knows it: the storage of a property, of a parameter or of a hoisted local goes by that name.
pub fn field(name: &str) -> &str {
    match name.strip_prefix('<').and_then(|rest| rest.split_once('>')) {
        Some(("", "4__this")) => "this",
        Some((original, _)) if !original.is_empty() => original,
        _ => name,
    }
}

fn generic(name: &str, arguments: &[Ty]) -> String {
    let name = name.split('`').next().unwrap_or(name);
    if arguments.is_empty() { name.into() } else { format!("{name}<{}>", list(arguments)) }
}

fn list(types: &[Ty]) -> String {
    types.iter().map(|&each| ty(each)).collect::<Vec<_>>().join(", ")
}

fn keyword(primitive: Primitive) -> Option<&'static str> {
    use Primitive::*;
    Some(match primitive {
        Void | Bool | Char | String | Object => primitive.il_name(),
        I1 => "sbyte",
        U1 => "byte",
        I2 => "short",
        U2 => "ushort",
        I4 => "int",
        U4 => "uint",
        I8 => "long",
        U8 => "ulong",
        I => "nint",
        U => "nuint",
        R4 => "float",
        R8 => "double",
        TypedByRef => return None,
    })
}

/// A type or a member that an instruction names, in brief: `List<int>.Add`.
pub fn token(metadata: &Metadata<'_>, of: Token) -> String {
    let member = |owner: Token, name: &str| match token(metadata, owner) {
        owner if owner == "<Module>" => name.into(),
        owner => format!("{owner}.{}", field(name)),
    };
    match of.table() {
        Some(Table::TypeDef | Table::TypeRef) => named(metadata, of, &[]),
        Some(Table::TypeSpec) => metadata
            .type_signature(metadata.type_spec(of).signature)
            .map(|sig| signature(metadata, &sig))
            .unwrap_or_default(),
        Some(Table::Field) => member(metadata.owner(of), metadata.member_name(of)),
        Some(Table::MethodDef) => format!("{}.{}", token(metadata, metadata.owner(of)), metadata.member_name(of)),
        Some(Table::MemberRef) if metadata.is_field_ref(of) => {
            member(metadata.member_ref(of).parent, metadata.member_ref(of).name)
        }
        Some(Table::MemberRef) => {
            format!("{}.{}", token(metadata, metadata.member_ref(of).parent), metadata.member_ref(of).name)
        }
        Some(Table::MethodSpec) => {
            let spec = metadata.method_spec(of);
            token(metadata, spec.method)
                + &signatures(metadata, &metadata.type_arguments(spec.arguments).unwrap_or_default())
        }
        _ => format!("{of:?}"),
    }
}

fn named(metadata: &Metadata<'_>, class: Token, arguments: &[TypeSig]) -> String {
    let (namespace, name) = metadata.type_name(class).unwrap_or_default();
    let primitive = Primitive::ALL.iter().find(|each| namespace == "System" && each.type_name() == name);
    primitive.and_then(|&each| keyword(each)).map_or_else(|| generic(name, &[]), String::from)
        + &signatures(metadata, arguments)
}

fn signatures(metadata: &Metadata<'_>, arguments: &[TypeSig]) -> String {
    let names: Vec<_> = arguments.iter().map(|each| signature(metadata, each)).collect();
    if names.is_empty() { String::new() } else { format!("<{}>", names.join(", ")) }
}

fn signature(metadata: &Metadata<'_>, sig: &TypeSig) -> String {
    match sig.unmodified() {
        TypeSig::Primitive(primitive) => keyword(*primitive).unwrap_or(primitive.type_name()).into(),
        TypeSig::Named { token, arguments, .. } => named(metadata, *token, arguments),
        TypeSig::Vector(item) => signature(metadata, item) + "[]",
        TypeSig::Array(item, shape) => {
            format!("{}[{}]", signature(metadata, item), ",".repeat(shape.rank as usize - 1))
        }
        TypeSig::Pointer(target) => signature(metadata, target) + "*",
        other => Names { metadata }.type_sig(other).unwrap_or_default(),
    }
}
