//! Type definitions: what `List<int>` and `List<string>` have in common.

use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;

use rclr_loader::{Module, Primitive, Token, TypeFlags};

use super::{Assembly, Shape, Ty};

handle! {
    /// A `TypeDef` row, with what all its instantiations share.
    Definition(DefinitionData)
}

pub struct DefinitionData {
    pub assembly: Assembly,
    pub token: Token,
    pub namespace: &'static str,
    pub name: &'static str,
    pub flags: TypeFlags,
    pub category: Category,
    pub parameters: Box<[Ty]>,
    ty: OnceLock<Ty>,
    /// It keeps the rules that do not depend on type arguments.
    pub(super) is_valid: AtomicBool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Category {
    Class,
    Interface,
    Delegate,
    Struct,
    /// With its underlying type.
    Enum(Primitive),
    /// One that signatures name with a single byte, `string` and `object` included.
    Primitive(Primitive),
}

impl Definition {
    pub(super) fn read(assembly: Assembly, token: Token) -> Definition {
        let row = assembly.module.type_def(token);
        let in_system = assembly.is_corlib() && row.namespace == "System";
        let primitive = Primitive::ALL.iter().find(|each| in_system && each.type_name() == row.name);
        let category = match (primitive, assembly.module.type_name(row.extends)) {
            (Some(&primitive), _) => Category::Primitive(primitive),
            _ if row.flags.contains(TypeFlags::INTERFACE) => Category::Interface,
            (_, Some(("System", "ValueType"))) if !(in_system && row.name == "Enum") => Category::Struct,
            (_, Some(("System", "Enum"))) => {
                assembly.module.enum_underlying_type(token).map_or(Category::Struct, Category::Enum)
            }
            (_, Some(("System", "MulticastDelegate"))) => Category::Delegate,
            _ => Category::Class,
        };
        let parameters = Ty::parameters_of(assembly, token);
        let (namespace, name, flags) = (row.namespace, row.name, row.flags);
        Definition::leak(DefinitionData {
            assembly,
            token,
            namespace,
            name,
            flags,
            category,
            parameters,
            ty: OnceLock::new(),
            is_valid: AtomicBool::new(false),
        })
    }

    pub fn module(self) -> &'static Module<'static> {
        self.assembly.module()
    }

    /// The type itself; if generic, with its own parameters as arguments.
    pub fn ty(self) -> Ty {
        let vm = self.assembly.vm;
        *self.ty.get_or_init(|| vm.universe.intern(vm, Shape::Named { definition: self, arguments: &self.parameters }))
    }
}
