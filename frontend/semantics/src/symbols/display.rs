//! Types and members as a message shows them: in C# syntax, without namespaces.

use super::{
    FunctionPointer, Member, MethodKind, MethodRef, Param, PropertyRef, SymbolFlags, TypeDefId, TypeId, TypeKind,
};
use crate::Compilation;

fn comma_separated(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().collect::<Vec<_>>().join(", ")
}

impl Compilation {
    pub fn display(&self, ty: TypeId) -> String {
        match self.kind(ty) {
            TypeKind::Named { def, args, .. } => self.display_named(ty, def, &args),
            TypeKind::Array { .. } => self.display_array(ty),
            TypeKind::Pointer(pointee) => format!("{}*", self.display(pointee)),
            TypeKind::FunctionPointer(signature) => self.display_function_pointer(signature),
            TypeKind::Param(param) => self.type_param(param).name.to_string(),
            TypeKind::Dynamic => "dynamic".to_owned(),
            TypeKind::Error => "?".to_owned(),
        }
    }

    /// Types separated by commas.
    pub fn display_list(&self, types: &[TypeId]) -> String {
        comma_separated(types.iter().map(|&ty| self.display(ty)))
    }

    fn display_type_args(&self, args: &[TypeId]) -> String {
        if args.is_empty() { String::new() } else { format!("<{}>", self.display_list(args)) }
    }

    fn display_named(&self, ty: TypeId, def: TypeDefId, args: &[TypeId]) -> String {
        let definition = self.type_def(def);
        if let Some(keyword) = definition.special.and_then(|special| special.keyword()) {
            return keyword.to_owned();
        }
        if let Some(underlying) = self.nullable_underlying(ty) {
            return format!("{}?", self.display(underlying));
        }
        if let Some(elements) = self.tuple_elements(ty).filter(|elements| elements.len() > 1) {
            let element = |(index, &element): (usize, &TypeId)| match self.tuple_names(ty).get(index) {
                Some(Some(name)) => format!("{} {name}", self.display(element)),
                _ => self.display(element),
            };
            return format!("({})", comma_separated(elements.iter().enumerate().map(element)));
        }
        if definition.header.has(SymbolFlags::ANONYMOUS) {
            let properties = self.members(def).iter().filter_map(|member| member.as_property());
            let property = |(def, &ty)| format!("{} {}", self.display(ty), self.header(def).name);
            return format!("{{ {} }}", comma_separated(properties.zip(args).map(property)));
        }
        let outer = self.containing_type(ty).map(|outer| self.display(outer) + ".").unwrap_or_default();
        let own_args = &args[args.len().saturating_sub(definition.arity)..];
        format!("{outer}{}{}", definition.header.name, self.display_type_args(own_args))
    }

    /// C# writes the outermost rank first: `int[][,]` is a vector of two-dimensional arrays.
    fn display_array(&self, mut ty: TypeId) -> String {
        let mut ranks = String::new();
        while let TypeKind::Array { element, rank } = self.kind(ty) {
            ranks += &format!("[{}]", ",".repeat(rank as usize - 1));
            ty = element;
        }
        self.display(ty) + &ranks
    }

    fn display_function_pointer(&self, signature: &FunctionPointer) -> String {
        let parts = signature.params.iter().copied().chain([(signature.return_ref, signature.return_type)]);
        let unmanaged = if signature.convention == super::CallingConvention::Managed { "" } else { " unmanaged" };
        let parts = comma_separated(parts.map(|(ref_kind, ty)| ref_kind.prefix().to_owned() + &self.display(ty)));
        format!("delegate*{unmanaged}<{parts}>")
    }

    fn display_params(&self, params: &[Param]) -> String {
        comma_separated(params.iter().map(|param| {
            let prefix = if param.is_params() { "params " } else { param.ref_kind.prefix() };
            prefix.to_owned() + &self.display(param.ty)
        }))
    }

    /// For instance `List<int>.Add(int)`.
    pub fn display_method(&self, method: MethodRef) -> String {
        let definition = self.method(method.def);
        let params = self.display_params(&self.signature(method).params);
        let owner = self.display(method.owner);
        let type_name = self.header(self.owner(method.def)).name;
        let own_params = self.param_types(&definition.type_params);
        let type_args =
            self.display_type_args(if method.type_args.is_empty() { &own_params } else { &method.type_args });
        let name = definition.header.name;
        match (definition.kind, definition.associated.get()) {
            (_, Some(associated)) => {
                let accessor = name.as_str().rsplit('.').next().and_then(|name| name.split('_').next()).unwrap_or("");
                format!("{}.{accessor}", self.display_member_of(associated, method.owner))
            }
            (MethodKind::Constructor | MethodKind::StaticConstructor, _) => format!("{owner}.{type_name}({params})"),
            (MethodKind::Destructor, _) => format!("{owner}.~{type_name}()"),
            (MethodKind::Lambda, _) => "lambda expression".to_owned(),
            (MethodKind::LocalFunction, _) => format!("{name}{type_args}({params})"),
            _ => format!("{owner}.{name}{type_args}({params})"),
        }
    }

    /// A member as its own type declares it.
    pub fn display_member(&self, member: impl Into<Member>) -> String {
        match member.into() {
            Member::Type(def) => self.display(self.self_type(def)),
            member => self.display_member_of(member, self.self_type(self.owner(member))),
        }
    }

    /// A member as seen through the type `owner`.
    pub fn display_member_of(&self, member: Member, owner: TypeId) -> String {
        match member {
            Member::Method(def) => self.display_method(MethodRef::new(def, owner)),
            Member::Property(def) if self.property(def).is_indexer() => {
                let params = &self.property_signature(PropertyRef { def, owner }).params;
                format!("{}.this[{}]", self.display(owner), self.display_params(params))
            }
            _ => format!("{}.{}", self.display(owner), self.header(member).name),
        }
    }

    /// A type with its namespace, for a message about two types of one name.
    pub fn display_qualified(&self, ty: TypeId) -> String {
        let definition = self.def_of(ty).map(|def| self.type_def(def)).filter(|def| def.special.is_none());
        match definition.map(|def| self.namespace(def.namespace).full_name.as_str()) {
            None | Some("") => self.display(ty),
            Some(namespace) => format!("{namespace}.{}", self.display(ty)),
        }
    }
}
