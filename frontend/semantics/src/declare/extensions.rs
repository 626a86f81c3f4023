//! Extension blocks, and the search for extension members.
//!
//! ```text
//! static class E {                                      static class E {
//!     extension<T>(List<T> list) {                          public static bool get_IsEmpty<T>(List<T> list) => ...;
//!         public bool IsEmpty => ...;          becomes      public static void Shuffle<T>(this List<T> list) { ... }
//!         public void Shuffle() { ... }                 }
//!     }
//! }
//! ```
//!
//! The members of the block are only faces for lookup; the code belongs to the static methods. An instance method
//! needs no face, since its static method is an ordinary extension method.

use rclr_syntax::ast::{self, MemberKind};
use rclr_syntax::{Name, Span};

use super::members::{MemberBuilder, SourceMember};
use super::{MethodCode, NamespaceOrType, Scope, SourceType};
use crate::{
    Accessibility, Compilation, Header, Member, MethodId, MethodKind, MethodRef, Origin, Param, ParamFlags, Symbol,
    SymbolFlags, TypeDef, TypeDefId, TypeDefKind, TypeMap,
};

impl Compilation {
    pub(super) fn declare_extension_block(&self, member: &'static ast::Member, outer: Scope) -> Option<TypeDefId> {
        let MemberKind::Extension(syntax) = &member.kind else { return None };
        let class = self.type_def(outer.ty?);
        let own = self.new_source_type_params(&syntax.type_parameters, class.all_type_params.len(), false);
        let (access, flags, span) = (Accessibility::Public, SymbolFlags::empty(), syntax.keyword);
        let header =
            Header { name: Name::new("<extension>"), owner: outer.ty, access, flags, span, origin: Origin::Source };
        let def = self.push_type_def(TypeDef {
            all_type_params: [&class.all_type_params[..], &own].concat(),
            arity: own.len(),
            ..TypeDef::new(header, TypeDefKind::Extension, class.namespace)
        });
        let scope = Scope { ty: Some(def), ..outer };
        self.allow_modifiers(member.modifiers, ast::Modifiers::empty(), "an extension block", span);
        self.attach_type_params(&own, def.into(), scope, &syntax.type_parameters, &syntax.constraints);
        self.add_declared_type(def, SourceType { extension: Some((syntax, scope)), ..SourceType::default() });
        Some(def)
    }

    /// The receiver of an extension block, in terms of the block's type parameters.
    pub fn extension_receiver(&self, block: TypeDefId) -> Param {
        let source = self.source_type(block).expect("extension blocks come from source");
        let (syntax, scope) = source.extension.expect("it is an extension block");
        source
            .receiver
            .get_or_init(|| self.bind_params(scope, std::slice::from_ref(&syntax.receiver), &["param"]).remove(0))
            .clone()
    }

    /// The static method behind a method or accessor of a constructed extension block. It takes the receiver of an
    /// instance member first.
    pub fn extension_implementation(&self, member: MethodRef) -> MethodRef {
        let class = self.owner(self.owner(member.def));
        self.members(class);
        let def = self.declarations.extension_implementations.borrow()[&member.def];
        let block_args = self.type_args(member.owner);
        let own_args = &block_args[self.type_def(class).all_type_params.len()..];
        MethodRef {
            def,
            owner: self.self_type(class),
            type_args: self.type_list(&[own_args, &member.type_args].concat()),
        }
    }

    /// For each enclosing level, innermost first: the extension methods and the members of extension blocks that are
    /// called `name`. Levels without any are left out.
    pub fn extension_members(&self, scope: Scope, name: Name) -> Vec<Vec<Member>> {
        let span = scope.ty.map(|def| self.header(def).span).unwrap_or_default();
        let mut groups = Vec::new();
        for level in self.levels(scope) {
            // Those that a namespace declares come before those that its usings import.
            let (mut own, mut imported) = (Vec::new(), Vec::new());
            self.add_extensions_in(NamespaceOrType::Namespace(level.namespace), name, span, &mut own);
            self.imported(level).for_each(|container| self.add_extensions_in(container, name, span, &mut imported));
            groups.extend([own, imported].into_iter().filter(|group| !group.is_empty()));
        }
        groups
    }

    fn add_extensions_in(&self, container: NamespaceOrType, name: Name, from: Span, group: &mut Vec<Member>) {
        let classes = match container {
            NamespaceOrType::Namespace(namespace) => self.extension_classes(namespace, name),
            NamespaceOrType::Type(ty) => &Vec::from_iter(self.def_of(ty)),
        };
        for &class in classes.iter().filter(|&&class| self.is_visible_in_file(class, from)) {
            self.add_extension_members(class, name, group);
        }
    }

    fn add_extension_members(&self, class: TypeDefId, name: Name, group: &mut Vec<Member>) {
        let extends = |member: &Member| member.as_method().is_some_and(|method| self.is_extension_method(method));
        let methods = self.members_named(class, name).iter().copied().filter(extends);
        let blocks = self.source_type(class).map_or(&[][..], |_| self.nested_types(class));
        let blocks = blocks.iter().filter(|&&block| self.type_def(block).kind == TypeDefKind::Extension);
        let faces = blocks.flat_map(|&block| self.members_named(block, name)).copied();
        for member in methods.chain(faces.filter(|&member| !self.is_instance_method(member))) {
            if !group.contains(&member) {
                group.push(member);
            }
        }
    }

    fn is_instance_method(&self, member: Member) -> bool {
        member.as_method().is_some_and(|method| self.method(method).kind == MethodKind::Ordinary)
            && !self.header(member).is_static()
    }
}

impl MemberBuilder<'_> {
    pub fn extension_block_members(&mut self) {
        let Some((syntax, scope)) = self.source.extension else { return };
        self.cx.extension_receiver(self.owner);
        for member in &syntax.members {
            match &member.kind {
                MemberKind::Method(_) | MemberKind::Operator(_) => self.member(scope, member),
                MemberKind::Property(property) if property.parameters.is_none() => self.member(scope, member),
                _ => {
                    self.cx.error(9282, member.span, "an extension block holds only methods, properties and operators")
                }
            }
        }
    }

    pub fn extension_implementations(&mut self, block: TypeDefId) {
        for face in self.cx.members(block).iter().filter_map(|member| member.as_method()) {
            let implementation = self.extension_implementation(block, face);
            self.cx.declarations.extension_implementations.borrow_mut().insert(face, implementation);
        }
    }

    fn extension_implementation(&mut self, block: TypeDefId, face: MethodId) -> MethodId {
        let cx = self.cx;
        let definition = cx.method(face);
        let originals = [cx.type_def(block).type_params(), &definition.type_params].concat();
        let (type_params, map) = cx.copy_method_type_params(&originals, TypeMap::default());
        let mut signature = cx.method_signature(face).clone();
        if !definition.header.is_static() {
            let mut receiver = cx.extension_receiver(block);
            receiver.flags.set(ParamFlags::THIS, cx.is_instance_method(face.into()));
            signature.params.insert(0, receiver);
        }
        let header = Header {
            owner: Some(self.owner),
            flags: definition.header.flags | SymbolFlags::STATIC,
            ..definition.header
        };
        let method = cx.new_method(header, MethodKind::Ordinary, type_params);

        // The copied type parameters keep their names, so the body finds them in place of the originals.
        let type_params = cx.param_types(&cx.method(method).type_params);
        let scope =
            Scope { ty: Some(self.owner), member: Some(method.into()), type_params, ..cx.member_scope(face.into()) };
        cx.declarations.members.borrow_mut().insert(method.into(), SourceMember { scope, syntax: None });
        cx.share_attributes(face.into(), method.into());
        cx.share_attributes(Symbol::Return(face), Symbol::Return(method));
        let code = match cx.method_code(face) {
            // An extension property has no storage: that has been reported.
            MethodCode::Synthesized(_) => MethodCode::None,
            code => code,
        };
        self.add_method(method, cx.substitute_signature(&signature, &map), code);
        method
    }
}
