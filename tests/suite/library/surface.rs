//! The public surface of a library, as text that can be compared with another's.

use std::collections::BTreeMap;

use rclr_semantics::{Compilation, Member, Param, TypeDefId, TypeId, TypeKind, TypeParamId};
use rclr_syntax::Name;

/// The types by their full metadata names.
pub type Surface = BTreeMap<String, PublicType>;

pub struct PublicType {
    pub namespace: String,
    /// What must be the same on both sides: kind, type parameters and assembly.
    pub shape: String,
    /// Base classes and interfaces.
    pub ancestors: Vec<String>,
    /// Its own and inherited members, by what a reference to each names: its name and its parameters' types.
    pub members: BTreeMap<String, PublicMember>,
}

pub struct PublicMember {
    pub name: Name,
    /// The rest of what a caller depends on.
    pub details: String,
    pub is_inherited: bool,
    pub is_overridable: bool,
    pub is_obsolete: bool,
    /// The full metadata names of the types in its signature.
    pub mentions: Vec<String>,
}

/// Reads a library as the compiler sees it. Members are read only for the types that `is_wanted` accepts.
pub fn read(cx: &Compilation, is_wanted: impl Fn(&str) -> bool) -> Surface {
    let reader = Reader { cx };
    let mut pending = Vec::new();
    for namespace in cx.all_namespaces() {
        pending.extend(
            cx.type_names(namespace).into_iter().flat_map(|name| cx.types_named(namespace, Name::new(name)).to_vec()),
        );
    }
    let mut surface = Surface::new();
    while let Some(def) = pending.pop() {
        let name = reader.full_name(def);
        pending.extend(cx.nested_types(def).iter().filter(|_| is_wanted(&name)));
        surface.insert(name.clone(), reader.public_type(def, is_wanted(&name)));
    }
    surface
}

struct Reader<'c> {
    cx: &'c Compilation,
}

impl Reader<'_> {
    fn full_name(&self, def: TypeDefId) -> String {
        let (cx, definition) = (self.cx, self.cx.type_def(def));
        match definition.header.owner {
            Some(outer) => format!("{}+{}", self.full_name(outer), cx.metadata_name(def)),
            None => format!("{}.{}", cx.namespace(definition.namespace).full_name, cx.metadata_name(def)),
        }
    }

    fn public_type(&self, def: TypeDefId, with_members: bool) -> PublicType {
        let (cx, definition) = (self.cx, self.cx.type_def(def));
        let ty = cx.self_type(def);
        let ref_like = if cx.is_ref_struct(ty) { "ref " } else { "" };
        let is_static = if definition.header.is_static() { "static " } else { "" };
        let generics = self.type_params(definition.type_params());
        let classes = || cx.self_and_bases(ty).filter(|_| with_members);
        let ancestors = classes().skip(1).chain(classes().flat_map(|class| cx.all_interfaces(class).to_vec()));
        let mut members = BTreeMap::new();
        for class in classes() {
            let declared = cx.def_of(class).into_iter().flat_map(|def| cx.members(def));
            for (key, member) in declared.filter_map(|&member| self.public_member(member, class, class != ty)) {
                members.entry(key).or_insert(member);
            }
        }
        PublicType {
            namespace: cx.namespace(definition.namespace).full_name.to_string(),
            shape: format!("{is_static}{ref_like}{:?}{generics} in {}", definition.kind, cx.home_assembly(def)),
            ancestors: ancestors.map(|ancestor| self.ty(ancestor)).collect(),
            members,
        }
    }

    /// Type parameters go by position, since their names bind nothing.
    fn ty(&self, ty: TypeId) -> String {
        let cx = self.cx;
        match cx.kind(ty) {
            TypeKind::Param(param) if cx.type_param(param).of_method => format!("!!{}", cx.type_param(param).index),
            TypeKind::Param(param) => format!("!{}", cx.type_param(param).index),
            TypeKind::Named { def, args, names } if !args.is_empty() => {
                let args: Vec<_> = args.into_iter().map(|arg| self.ty(arg)).collect();
                let names: String = names.iter().flatten().map(|name| format!(" {name}")).collect();
                format!("{}<{}{names}>", cx.header(def).name, args.join(", "))
            }
            TypeKind::Array { element, rank: 1 } => self.ty(element) + "[]",
            TypeKind::Pointer(pointee) => self.ty(pointee) + "*",
            _ => cx.display(ty),
        }
    }

    fn type_params(&self, params: &[TypeParamId]) -> String {
        let describe = |&param: &TypeParamId| {
            let mut bounds: Vec<_> = self.cx.constraints(param).types.iter().map(|&bound| self.ty(bound)).collect();
            bounds.sort();
            let flags = self.cx.type_param_flags(param).iter_names().map(|(name, _)| name.to_owned());
            format!("<{}>", flags.chain(bounds).collect::<Vec<_>>().join(" "))
        };
        params.iter().map(describe).collect()
    }

    fn param(&self, param: &Param) -> String {
        let default = self.cx.default_value(param.id).map(|value| format!(" = {value}")).unwrap_or_default();
        format!("{}{}{}{default}", if param.is_params() { "params " } else { "" }, param.ref_kind.prefix(), param.name)
    }

    /// Properties and events are compared through their accessors.
    fn public_member(&self, member: Member, owner: TypeId, is_inherited: bool) -> Option<(String, PublicMember)> {
        let cx = self.cx;
        let header = Some(cx.header(member))
            .filter(|header| header.is_exported() && !(is_inherited && header.name == ".ctor"))?;
        let (key, details, types) = match member {
            Member::Method(def) => {
                let signature = cx.signature(rclr_semantics::MethodRef::new(def, owner));
                let by_ref = |param: &Param| if param.ref_kind.is_by_ref() { "&" } else { "" };
                let types: Vec<_> =
                    signature.params.iter().map(|param| self.ty(cx.erase(param.ty)) + by_ref(param)).collect();
                let params: Vec<_> = signature.params.iter().map(|param| self.param(param)).collect();
                let result = format!("{}{}", signature.return_ref.prefix(), self.ty(signature.return_type));
                let converts_to = if header.name.ends_with("plicit") { result.as_str() } else { "" };
                let generics = &cx.method(def).type_params;
                let key = format!("{}{}({}){converts_to}", header.name, "<>".repeat(generics.len()), types.join(", "));
                let marks = [(cx.is_extension_method(def), " extension"), (cx.is_init_only(def), " init")];
                let marks: String = marks.into_iter().filter_map(|(applies, mark)| applies.then_some(mark)).collect();
                let details = format!("{result} {}({}){marks}", self.type_params(generics), params.join(", "));
                (key, details, signature.params.iter().map(|param| param.ty).chain([signature.return_type]).collect())
            }
            Member::Field(def) => {
                let ty = cx.member_type(member, owner)?;
                let value = cx.constant_value(def).map(|value| format!(" = {value}")).unwrap_or_default();
                (header.name.to_string(), self.ty(ty) + &value, vec![ty])
            }
            _ => return None,
        };
        let mut mentions = Vec::new();
        for ty in types {
            cx.type_contains(ty, &mut |part| {
                mentions.extend(cx.def_of(part).map(|def| self.full_name(def)));
                false
            });
        }
        let details = format!("{:?} {}{details}", header.access, if header.is_static() { "static " } else { "" });
        let is_overridable = header.is_dispatched() && !header.is_sealed() && !cx.is_sealed(owner);
        Some((
            key,
            PublicMember {
                name: header.name,
                details,
                is_inherited,
                is_overridable,
                is_obsolete: cx.has_attribute(member, rclr_semantics::WellKnownType::ObsoleteAttribute),
                mentions,
            },
        ))
    }
}
