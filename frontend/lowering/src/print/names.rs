//! The names of types and members.

use rclr_semantics::{
    CallingConvention, FieldId, FunctionPointer, Member, MethodId, TypeDefId, TypeId, TypeKind, TypeParamId,
};

use super::{Printer, angled, commas};

impl Printer<'_> {
    pub(super) fn identifier(&self, name: &str) -> String {
        if rclr_syntax::is_keyword(name) {
            return format!("@{name}");
        }
        let is_illegal = |c: char| self.runnable && c.is_ascii() && !c.is_ascii_alphanumeric();
        name.replace(is_illegal, "_")
    }

    pub(super) fn member_name(&self, member: impl Into<Member>) -> String {
        self.identifier(&self.cx.header(member).name)
    }

    /// In a runnable listing, the entry point and nothing else is a static `Main`.
    pub(super) fn method_name(&self, method: MethodId) -> String {
        let header = self.cx.header(method);
        match self.entry_point.filter(|_| self.runnable && !header.is_imported()) {
            Some(entry_point) if entry_point == method => "Main".to_owned(),
            Some(_) if header.name == "Main" && header.is_static() => "Main_".to_owned(),
            _ => self.member_name(method),
        }
    }

    /// In metadata a field-like event and its field have one name.
    pub(super) fn field_name(&self, field: FieldId) -> String {
        let is_event = matches!(self.cx.field(field).associated.get(), Some(Member::Event(_)));
        self.member_name(field) + if is_event && self.runnable { "__handlers" } else { "" }
    }

    pub(super) fn type_param_name(&self, param: TypeParamId) -> String {
        self.identifier(&self.cx.type_param(param).name)
    }

    /// The name that a type is declared with. Files may each have a `file` type of the same name.
    pub(super) fn declared_name(&self, def: TypeDefId) -> String {
        let is_file_local = self.cx.header(def).has(rclr_semantics::SymbolFlags::FILE);
        self.member_name(def)
            + &if is_file_local && self.runnable { format!("__{}", def.index()) } else { String::new() }
    }

    pub(super) fn type_args(&self, args: &[TypeId]) -> String {
        angled(args.iter().map(|&arg| self.ty(arg)))
    }

    pub(super) fn ty(&self, ty: TypeId) -> String {
        let cx = self.cx;
        if let Some(keyword) = cx.special_type(ty).and_then(|special| special.keyword()) {
            return keyword.to_owned();
        }
        match cx.kind(ty) {
            TypeKind::Named { args, .. } if cx.is_nullable(ty) && !args.is_empty() => self.ty(args[0]) + "?",
            TypeKind::Named { def, args, .. } => self.named_type(def, &args),
            TypeKind::Array { .. } => {
                let (element, ranks) = self.array_ranks(ty);
                element + &ranks
            }
            TypeKind::Pointer(pointee) => self.ty(pointee) + "*",
            TypeKind::FunctionPointer(signature) => self.function_pointer(signature),
            TypeKind::Param(param) => self.type_param_name(param),
            TypeKind::Dynamic | TypeKind::Error => "object".to_owned(),
        }
    }

    /// The innermost element type, and the brackets that follow it.
    pub(super) fn array_ranks(&self, mut ty: TypeId) -> (String, String) {
        let mut ranks = String::new();
        while let TypeKind::Array { element, rank } = self.cx.kind(ty) {
            ranks += &format!("[{}]", ",".repeat(rank as usize - 1));
            ty = element;
        }
        (self.ty(ty), ranks)
    }

    /// A plain listing leaves out namespaces, and the types around a made-up one. With no `args` the type is unbound.
    fn named_type(&self, def: TypeDefId, args: &[TypeId]) -> String {
        let definition = self.cx.type_def(def);
        let (outer_args, own_args) = args.split_at(args.len().saturating_sub(definition.arity));
        let namespace = self.cx.namespace(definition.namespace).full_name;
        let prefix = match definition.header.owner {
            Some(_) if !self.runnable && definition.header.name.starts_with('<') => String::new(),
            Some(outer) => self.named_type(outer, outer_args) + ".",
            None if !self.runnable => String::new(),
            None if namespace.is_empty() => "global::".to_owned(),
            None => format!("global::{}.", self.namespace_name(&namespace)),
        };
        let is_unbound = args.is_empty() && definition.arity > 0;
        let args =
            if is_unbound { format!("<{}>", ",".repeat(definition.arity - 1)) } else { self.type_args(own_args) };
        prefix + &self.declared_name(def) + &args
    }

    pub(super) fn namespace_name(&self, dotted: &str) -> String {
        dotted.split('.').map(|part| self.identifier(part)).collect::<Vec<_>>().join(".")
    }

    fn function_pointer(&self, signature: &FunctionPointer) -> String {
        let convention = match signature.convention {
            CallingConvention::Managed => String::new(),
            CallingConvention::Unmanaged(_) => " unmanaged".to_owned(),
            named => format!(" unmanaged[{named:?}]"),
        };
        let parts = signature.params.iter().copied().chain([(signature.return_ref, signature.return_type)]);
        format!(
            "delegate*{convention}<{}>",
            commas(parts.map(|(passing, ty)| passing.prefix().to_owned() + &self.ty(ty)))
        )
    }
}
