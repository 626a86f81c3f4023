//! Type declarations. A record is shown as the class or struct that it becomes.

use rclr_semantics::{
    Accessibility, Member, SpecialType, Symbol, SymbolFlags, TypeDefId, TypeDefKind, TypeParamId, Variance,
    WellKnownType,
};

use super::{Lines, Printer, angled, commas};
use crate::Pass;

pub(super) fn access_keyword(access: Accessibility) -> &'static str {
    match access {
        Accessibility::Private => "private ",
        Accessibility::PrivateProtected => "private protected ",
        Accessibility::Protected => "protected ",
        Accessibility::Internal => "internal ",
        Accessibility::ProtectedInternal => "protected internal ",
        Accessibility::Public => "public ",
    }
}

/// The words whose conditions hold, each followed by a space.
pub(super) fn words<const N: usize>(candidates: [(bool, &str); N]) -> String {
    candidates.iter().filter(|(applies, _)| *applies).flat_map(|(_, word)| [word, " "]).collect()
}

impl Printer<'_> {
    pub(super) fn namespaces(&self, out: &mut Lines) {
        let cx = self.cx;
        let mut types = cx.assembly_types();
        types.retain(|&def| cx.header(def).owner.is_none() && self.is_selected(def));
        let namespace_of = |def: &TypeDefId| cx.namespace(cx.type_def(*def).namespace).full_name;
        types.sort_by_key(namespace_of);
        let attributes = self.attributes(Symbol::Assembly, "assembly: ", "\n");
        if !attributes.is_empty() && self.selected.is_none() {
            out.line(attributes.trim_end());
        }
        for group in types.chunk_by(|a, b| namespace_of(a) == namespace_of(b)) {
            let declare = |out: &mut Lines| group.iter().for_each(|&def| self.type_declaration(out, def));
            match namespace_of(&group[0]).as_str() {
                "" => declare(out),
                name => {
                    out.gap();
                    out.line(&format!("namespace {}", self.namespace_name(name)));
                    out.braces(declare);
                }
            }
        }
    }

    pub(super) fn type_declaration(&self, out: &mut Lines, def: TypeDefId) {
        let (cx, definition) = (self.cx, self.cx.type_def(def));
        let keyword = match definition.kind {
            TypeDefKind::Class => "class",
            TypeDefKind::Struct => "struct",
            TypeDefKind::Interface => "interface",
            TypeDefKind::Enum => "enum",
            TypeDefKind::Delegate => "delegate",
            TypeDefKind::Extension => return,
        };
        let start = format!("{}{}{keyword}", self.attributes(def, "", "\n"), self.type_modifiers(def));
        let name = self.declared_name(def) + &self.type_params(definition.type_params());
        let constraints = self.constraints(definition.type_params());
        out.gap();
        if let Some(invoke) = cx.delegate_invoke(cx.self_type(def)) {
            let signature = cx.signature(invoke);
            return out.line(&format!(
                "{start} {} {name}({}){constraints};",
                self.result(signature),
                self.parameters(&signature.params)
            ));
        }
        if let Some((_, size)) = cx.type_layout(def).filter(|_| cx.header(def).has(SymbolFlags::FIXED)) {
            let layout = cx.well_known_type(WellKnownType::StructLayoutAttribute, &[], cx.header(def).span);
            out.line(&format!("[{}((short)0, Size = {size})]", self.ty(layout)));
        }
        out.line(&format!("{start} {name}{}{constraints}", self.bases(def)));
        out.braces(|out| {
            if definition.kind == TypeDefKind::Enum { self.enum_members(out, def) } else { self.members(out, def) }
        });
    }

    fn type_modifiers(&self, def: TypeDefId) -> String {
        let (header, kind) = (self.cx.header(def), self.cx.type_def(def).kind);
        let is_class = kind == TypeDefKind::Class && !header.is_static();
        // An unsafe context also relaxes the rules on where a reference may escape to, but it cannot `await`.
        let is_unsafe =
            header.has(SymbolFlags::UNSAFE) || (self.runnable && self.pass >= Pass::Async && header.owner.is_none());
        access_keyword(header.access).to_owned()
            + &words([
                (header.is_static(), "static"),
                (is_class && header.is_abstract(), "abstract"),
                (is_class && header.is_sealed(), "sealed"),
                (is_unsafe && kind != TypeDefKind::Enum, "unsafe"),
                (header.has(SymbolFlags::READONLY) && !self.runnable, "readonly"),
                (header.has(SymbolFlags::REF), "ref"),
            ])
    }

    fn bases(&self, def: TypeDefId) -> String {
        let (cx, ty) = (self.cx, self.cx.self_type(def));
        let class = cx.base_type(ty).filter(|&base| cx.is_class(ty) && !cx.is_special(base, SpecialType::Object));
        let underlying = cx.enum_underlying(ty).filter(|&underlying| underlying != cx.int());
        let list = commas(class.into_iter().chain(underlying).chain(cx.interfaces(ty)).map(|base| self.ty(base)));
        if list.is_empty() { list } else { format!(" : {list}") }
    }

    fn enum_members(&self, out: &mut Lines, def: TypeDefId) {
        for field in self.cx.members(def).iter().copied().filter_map(Member::as_field) {
            if let Some(value) = self.cx.constant_value(field).and_then(|value| value.as_integer()) {
                out.line(&format!("{}{} = {value},", self.attributes(field, "", " "), self.field_name(field)));
            }
        }
    }

    pub(super) fn type_params(&self, params: &[TypeParamId]) -> String {
        angled(params.iter().map(|&param| {
            let variance = self.cx.type_param(param).variance;
            self.attributes(Symbol::TypeParam(param), "", " ")
                + &words([(variance == Variance::Covariant, "out"), (variance == Variance::Contravariant, "in")])
                + &self.type_param_name(param)
        }))
    }

    pub(super) fn constraints(&self, params: &[TypeParamId]) -> String {
        let clause = |&param: &TypeParamId| {
            let constraints = self.cx.constraints(param);
            let word = |applies: bool, word: &str| applies.then(|| word.to_owned());
            let kind = word(constraints.unmanaged, "unmanaged").or(word(constraints.value_type, "struct"));
            let first = kind.or(word(constraints.reference_type, "class"));
            let last =
                [word(constraints.constructor, "new()"), word(constraints.allows_ref_struct, "allows ref struct")];
            let types = constraints.types.iter().map(|&ty| self.ty(ty));
            let list = commas(first.into_iter().chain(types).chain(last.into_iter().flatten()));
            if list.is_empty() { list } else { format!(" where {} : {list}", self.type_param_name(param)) }
        };
        params.iter().map(clause).collect()
    }
}
