//! The first layer: a symbol for every namespace and type in source, with the parts of partial types brought together.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeMap;

use rclr_syntax::ast::{self, Modifiers, TypeDeclarationKind};
use rclr_syntax::{Name, Span};
use rustc_hash::FxHashMap;

use super::modifiers::{ACCESS, flags_of};
use super::{ImportsId, Initializer, Scope};
use crate::{
    Accessibility, Bases, Compilation, FieldId, Header, Lazy, MethodId, NamespaceId, Origin, Param, SpecialType,
    Symbol, SymbolFlags, TypeDef, TypeDefId, TypeDefKind,
};

/// One declaration of a type; a partial type has several.
#[derive(Clone, Copy)]
pub(crate) struct TypePart {
    pub member: &'static ast::Member,
    pub syntax: &'static ast::TypeDeclaration,
    pub scope: Scope,
}

/// What only a type in source has.
#[derive(Default)]
pub(crate) struct SourceType {
    pub parts: Vec<TypePart>,
    /// The syntax of an extension block, and the scope inside it.
    pub extension: Option<(&'static ast::Extension, Scope)>,
    pub(super) receiver: OnceCell<Param>,
    /// For `Program`: the file with the top-level statements.
    pub(super) top_level: Cell<Option<(&'static ast::CompilationUnit, ImportsId)>>,
    /// The base list as written, which may be circular.
    pub(super) written_bases: Lazy<Bases>,
    /// Each entry of the base lists, with where it is written.
    pub listed_bases: RefCell<Vec<(crate::TypeId, Span)>>,
    pub(super) initializers: OnceCell<Vec<Initializer>>,
    pub(super) primary_constructor: Cell<Option<MethodId>>,
    /// The primary constructor's parameters that members use, by position.
    pub captures: RefCell<BTreeMap<usize, FieldId>>,
}

/// The top-level type declarations of each namespace, in order of first appearance.
#[derive(Default)]
struct NamespaceContents {
    order: Vec<NamespaceId>,
    parts: FxHashMap<NamespaceId, Vec<TypePart>>,
}

fn type_parts(members: &'static [ast::Member], scope: Scope) -> impl Iterator<Item = TypePart> {
    members.iter().filter_map(move |member| match &member.kind {
        ast::MemberKind::Type(syntax) => {
            Some(TypePart { member, syntax, scope: scope.with_modifiers(member.modifiers) })
        }
        _ => None,
    })
}

impl Compilation {
    pub(crate) fn source_type(&self, def: TypeDefId) -> Option<&SourceType> {
        self.declarations.types.get(&def)
    }

    pub(crate) fn declare_types(&self) {
        self.units.iter().for_each(|unit| self.declare_namespaces(&unit.body, NamespaceId::GLOBAL));
        let usings = self.units.iter().flat_map(|unit| &unit.body.usings);
        let shared = self.add_imports(None, NamespaceId::GLOBAL, usings.filter(|using| using.is_global), None);
        let mut contents = NamespaceContents::default();
        let mut programs = Vec::new();
        for unit in self.units {
            let usings = unit.body.usings.iter().filter(|using| !using.is_global);
            let imports = self.add_imports(None, NamespaceId::GLOBAL, usings, Some(shared));
            self.gather_types(&unit.body, imports, &mut contents);
            self.attach_attributes(Scope::new(imports), &unit.attributes, Symbol::Assembly, &["assembly", "module"]);
            self.attach_targeted(Scope::new(imports), &unit.attributes, "module", Symbol::Module);
            programs.extend((!unit.statements.is_empty()).then_some((unit, imports)));
        }
        for namespace in contents.order {
            self.declare_type_group(namespace, None, &contents.parts[&namespace]);
        }
        self.declare_program_class(&programs);
    }

    fn declare_namespaces(&self, body: &ast::NamespaceBody, outer: NamespaceId) {
        for declaration in &body.namespaces {
            let namespace = declaration.name.iter().fold(outer, |outer, part| {
                let namespace = self.add_namespace(outer, part.name);
                self.namespace(namespace).is_in_source.set(true);
                namespace
            });
            rclr_syntax::with_stack(|| self.declare_namespaces(&declaration.body, namespace));
        }
    }

    fn gather_types(&self, body: &'static ast::NamespaceBody, imports: ImportsId, contents: &mut NamespaceContents) {
        let namespace = self.imports(imports).namespace;
        for alias in &body.extern_aliases {
            self.error(430, alias.span, format!("no referenced assembly has the alias `{}`", alias.name));
        }
        if !contents.parts.contains_key(&namespace) {
            contents.order.push(namespace);
        }
        contents.parts.entry(namespace).or_default().extend(type_parts(&body.types, Scope::new(imports)));
        for declaration in &body.namespaces {
            // `namespace A.B` is `namespace A { namespace B`, with the usings on the innermost.
            let mut level = imports;
            for (index, part) in declaration.name.iter().enumerate() {
                let usings = declaration.body.usings.iter().filter(|_| index + 1 == declaration.name.len());
                level = self.add_imports(
                    Some(level),
                    self.add_namespace(self.imports(level).namespace, part.name),
                    usings,
                    None,
                );
            }
            rclr_syntax::with_stack(|| self.gather_types(&declaration.body, level, contents));
        }
    }

    /// Declares the types of one namespace, or those nested in one type.
    fn declare_type_group(
        &self,
        namespace: NamespaceId,
        owner: Option<TypeDefId>,
        parts: &[TypePart],
    ) -> Vec<TypeDefId> {
        let mut types: Vec<Vec<TypePart>> = Vec::new();
        let mut by_name = FxHashMap::default();
        for &part in parts {
            let name = part.syntax.name;
            let is_local = part.member.modifiers.contains(Modifiers::FILE);
            let file = self.sources.file_of(name.span).filter(|_| is_local).map(|file| file.id);
            let index = *by_name.entry((name.name, part.syntax.type_parameters.len(), file)).or_insert(types.len());
            match types.get_mut(index) {
                Some(earlier) if self.continues_partial_type(earlier, part, owner) => earlier.push(part),
                _ => types.push(vec![part]),
            }
        }
        types.into_iter().map(|parts| self.declare_type(namespace, owner, parts)).collect()
    }

    /// Whether `part` belongs with the `earlier` declarations of its name. If not, this says why.
    fn continues_partial_type(&self, earlier: &[TypePart], part: TypePart, owner: Option<TypeDefId>) -> bool {
        let first = earlier[0];
        let ast::Ident { name, span } = part.syntax.name;
        let is_partial = |part: TypePart| part.member.modifiers.contains(Modifiers::PARTIAL);
        let can_be_partial = !matches!(part.syntax.kind, TypeDeclarationKind::Enum | TypeDeclarationKind::Delegate);
        let same_kind = (first.syntax.kind, first.syntax.is_record) == (part.syntax.kind, part.syntax.is_record);
        match (earlier.iter().copied().any(is_partial), is_partial(part)) {
            (true, true) if same_kind => return true,
            (true, true) => self.error(261, span, format!("the parts of `{name}` must all be the same kind of type")),
            (true, false) | (false, true) if same_kind && can_be_partial => {
                let plain = if is_partial(part) { first.syntax.name.span } else { span };
                self.error(
                    260,
                    plain,
                    format!("another declaration of `{name}` is `partial`, so this one must be too"),
                );
                return true;
            }
            _ if name.is_empty() => {}
            _ => match owner {
                Some(owner) => {
                    self.error(102, span, format!("`{}` already has a member `{name}`", self.header(owner).name))
                }
                None if part.member.modifiers.contains(Modifiers::FILE) => {
                    self.error(9071, span, format!("this file already has a type `{name}`"));
                }
                None => self.error(101, span, format!("this namespace already has a type `{name}`")),
            },
        }
        false
    }

    fn declare_type(&self, namespace: NamespaceId, owner: Option<TypeDefId>, mut parts: Vec<TypePart>) -> TypeDefId {
        let first = parts[0].syntax;
        let inherited = owner.map_or(&[][..], |owner| &self.type_def(owner).all_type_params);
        if first.kind == TypeDeclarationKind::Enum && !first.type_parameters.is_empty() {
            self.error(7002, first.name.span, "an enum cannot be generic");
        }
        let own = self.new_source_type_params(&first.type_parameters, inherited.len(), false);
        let is_core = owner.is_none() && self.references.is_empty() && self.namespace(namespace).full_name == "System";
        let kind = match first.kind {
            TypeDeclarationKind::Class => TypeDefKind::Class,
            TypeDeclarationKind::Struct => TypeDefKind::Struct,
            TypeDeclarationKind::Interface => TypeDefKind::Interface,
            TypeDeclarationKind::Enum => TypeDefKind::Enum,
            TypeDeclarationKind::Delegate => TypeDefKind::Delegate,
        };
        let def = self.push_type_def(TypeDef {
            all_type_params: [inherited, &own].concat(),
            arity: own.len(),
            special: is_core.then(|| SpecialType::named(first.name.name, own.len())).flatten(),
            ..TypeDef::new(self.type_header(owner, &parts), kind, namespace)
        });
        for part in &mut parts {
            part.scope.ty = Some(def);
            let header_scope = Scope { in_base_list: true, ..part.scope };
            self.attach_type_params(
                &own,
                def.into(),
                header_scope,
                &part.syntax.type_parameters,
                &part.syntax.constraints,
            );
            let targets: &[_] = match part.syntax.parameters {
                Some(_) if kind == TypeDefKind::Delegate => &["type", "return"],
                Some(_) => &["type", "method"],
                None => &["type"],
            };
            self.attach_attributes(part.scope, &part.member.attributes, def.into(), targets);
        }
        let nested_parts: Vec<_> = parts.iter().flat_map(|part| type_parts(&part.syntax.members, part.scope)).collect();
        self.add_declared_type(def, SourceType { parts: parts.clone(), ..SourceType::default() });
        let mut nested = rclr_syntax::with_stack(|| self.declare_type_group(namespace, Some(def), &nested_parts));
        for part in &parts {
            nested.extend(
                part.syntax.members.iter().filter_map(|member| self.declare_extension_block(member, part.scope)),
            );
        }
        self.type_def(def).nested_types.set(nested);
        def
    }

    pub(super) fn add_declared_type(&self, def: TypeDefId, source: SourceType) {
        self.declarations.types.insert(def, Box::new(source));
        self.declarations.source_types.borrow_mut().push(def);
        if self.header(def).owner.is_none() {
            self.add_source_type(def);
        }
    }

    /// The modifiers of all parts together.
    fn type_header(&self, owner: Option<TypeDefId>, parts: &[TypePart]) -> Header {
        let first = parts[0].syntax;
        let ast::Ident { name, span } = first.name;
        let (allowed, what, mut flags) = type_modifier_rules(first);
        let allowed =
            allowed | ACCESS | Modifiers::FILE | if owner.is_some() { Modifiers::NEW } else { Modifiers::empty() };
        let mut access = None;
        for part in parts {
            let modifiers = self.allow_modifiers(part.member.modifiers, allowed, what, part.syntax.name.span);
            flags |= flags_of(modifiers);
            match (access, self.written_access(modifiers, part.syntax.name.span)) {
                (Some(earlier), Some(written)) if earlier != written => {
                    self.error(262, span, format!("the parts of `{name}` disagree about its accessibility"));
                }
                (_, written) => access = access.or(written),
            }
        }
        flags.set(SymbolFlags::RECORD, first.is_record);
        let default_access = match owner {
            Some(owner) if self.type_def(owner).is_interface() => Accessibility::Public,
            Some(_) => Accessibility::Private,
            None => Accessibility::Internal,
        };
        Header { name, owner, access: access.unwrap_or(default_access), flags, span, origin: Origin::Source }
    }

    /// Top-level statements go in a class `Program`, of which the source may declare more parts.
    fn declare_program_class(&self, programs: &[(&'static ast::CompilationUnit, ImportsId)]) {
        let Some(&program) = programs.first() else { return };
        for (unit, _) in &programs[1..] {
            self.error(8802, unit.statements[0].span, "only one file of a program may have top-level statements");
        }
        let name = Name::new("Program");
        let mut declared = self.namespace(NamespaceId::GLOBAL).source_types_named(name).into_iter();
        let declared = declared.find(|&def| self.type_def(def).arity == 0 && !self.header(def).has(SymbolFlags::FILE));
        let def = match declared.map(|def| (def, self.type_def(def))) {
            Some((def, definition))
                if definition.kind == TypeDefKind::Class && !definition.header.has(SymbolFlags::RECORD) =>
            {
                if !definition.header.has(SymbolFlags::PARTIAL) {
                    self.error(
                        260,
                        definition.header.span,
                        "top-level statements are part of `Program`, so it must be `partial`",
                    );
                }
                def
            }
            other => {
                if let Some((_, definition)) = other {
                    self.error(101, definition.header.span, "top-level statements already declare a class `Program`");
                }
                self.add_program_class(name, program.0.statements[0].span)
            }
        };
        self.source_type(def).inspect(|source| source.top_level.set(Some(program)));
    }

    fn add_program_class(&self, name: Name, span: Span) -> TypeDefId {
        let (access, flags) = (Accessibility::Internal, SymbolFlags::PARTIAL | SymbolFlags::COMPILER_GENERATED);
        let header = Header { name, owner: None, access, flags, span, origin: Origin::Source };
        let def = self.push_type_def(TypeDef::new(header, TypeDefKind::Class, NamespaceId::GLOBAL));
        self.add_declared_type(def, SourceType::default());
        def
    }
}

/// The modifiers that a kind of type may have beside its accessibility, its name in messages, and the flags it implies.
fn type_modifier_rules(syntax: &ast::TypeDeclaration) -> (Modifiers, &'static str, SymbolFlags) {
    use Modifiers as M;
    let usual = M::UNSAFE | M::PARTIAL;
    match (syntax.kind, syntax.is_record) {
        (TypeDeclarationKind::Class, false) => {
            (usual | M::ABSTRACT | M::SEALED | M::STATIC, "a class", SymbolFlags::empty())
        }
        (TypeDeclarationKind::Class, true) => (usual | M::ABSTRACT | M::SEALED, "a record", SymbolFlags::empty()),
        (TypeDeclarationKind::Struct, false) => (usual | M::READONLY | M::REF, "a struct", SymbolFlags::SEALED),
        (TypeDeclarationKind::Struct, true) => (usual | M::READONLY, "a record struct", SymbolFlags::SEALED),
        (TypeDeclarationKind::Interface, _) => (usual, "an interface", SymbolFlags::ABSTRACT),
        (TypeDeclarationKind::Enum, _) => (M::empty(), "an enum", SymbolFlags::SEALED),
        (TypeDeclarationKind::Delegate, _) => (M::UNSAFE, "a delegate", SymbolFlags::SEALED),
    }
}
