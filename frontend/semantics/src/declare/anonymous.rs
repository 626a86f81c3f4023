//! Anonymous types (§12.8.17.7).
//!
//! All those with the same member names share one generic class, whose type arguments are the members' types. So
//! `new { X = 1 }` is a `<>f__AnonymousType0<int>`.

use rclr_syntax::ast::AccessorKind;
use rclr_syntax::{Name, Span};

use super::members::MemberBuilder;
use super::properties::accessor_header;
use super::{AnonymousMember, MethodCode, SourceType, Synthesized};
use crate::{
    Accessibility, Compilation, Header, Lazy, MemberTable, MethodKind, NamespaceId, Origin, PropertyDef, RefKind,
    Signature, SymbolFlags, TypeDef, TypeDefId, TypeDefKind, TypeId,
};

impl Compilation {
    /// The anonymous type with these members, in this order.
    pub fn anonymous_type(&self, members: &[(Name, TypeId)], span: Span) -> TypeId {
        let (names, types): (Vec<_>, Vec<_>) = members.iter().copied().unzip();
        let known = self.declarations.anonymous_types.borrow().get(&names).copied();
        let def = known.unwrap_or_else(|| {
            let def = self.add_anonymous_class(&names, span);
            self.declarations.anonymous_types.borrow_mut().insert(names, def);
            def
        });
        self.named_type(def, &types)
    }

    /// A top-level type whose members are still to be set.
    pub(super) fn add_anonymous_type(
        &self,
        name: &str,
        kind: TypeDefKind,
        flags: SymbolFlags,
        type_params: impl Iterator<Item = Name>,
        span: Span,
    ) -> TypeDefId {
        let all_type_params: Vec<_> =
            type_params.enumerate().map(|(index, name)| self.new_type_param(name, index, false, span)).collect();
        let (access, flags) = (Accessibility::Internal, flags | SymbolFlags::SEALED | SymbolFlags::COMPILER_GENERATED);
        let header = Header { name: Name::new(name), owner: None, access, flags, span, origin: Origin::Synthesized };
        let arity = all_type_params.len();
        let def =
            self.push_type_def(TypeDef { all_type_params, arity, ..TypeDef::new(header, kind, NamespaceId::GLOBAL) });
        self.declarations.top_level_types.borrow_mut().push(def);
        def
    }

    fn add_anonymous_class(&self, names: &[Name], span: Span) -> TypeDefId {
        let name = format!("<>f__AnonymousType{}", self.declarations.anonymous_types.borrow().len());
        let type_params = names.iter().map(|name| Name::new(&format!("<{name}>j__TPar")));
        let def = self.add_anonymous_type(&name, TypeDefKind::Class, SymbolFlags::ANONYMOUS, type_params, span);
        let source = SourceType::default();
        let mut builder = MemberBuilder::new(self, def, &source);
        let members: Vec<_> = names.iter().copied().zip(self.type_args(self.self_type(def))).collect();
        members.iter().for_each(|&(name, ty)| builder.anonymous_property(name, ty));
        builder.anonymous_methods(&members);
        self.type_def(def).members.set(MemberTable::new(self, builder.members));
        def
    }
}

impl MemberBuilder<'_> {
    fn anonymous_property(&mut self, name: Name, ty: TypeId) {
        let cx = self.cx;
        let header = self.implied_header(&name, Accessibility::Public, SymbolFlags::empty());
        let field = cx.new_field(
            self.implied_header(&format!("<{name}>i__Field"), Accessibility::Private, SymbolFlags::READONLY),
            ty,
        );
        let getter =
            cx.new_method(accessor_header(&header, AccessorKind::Get, header.span), MethodKind::Getter, Vec::new());
        let definition = PropertyDef {
            header,
            getter: Some(getter),
            setter: None,
            backing_field: Some(field),
            signature: Lazy::default(),
        };
        let property = cx.push_property(definition);
        cx.associate(property.into(), [Some(getter), None], Some(field));
        let signature = Signature::new(Vec::new(), ty);
        self.add_property(property, signature.clone());
        self.add_accessor(getter, &signature, MethodCode::Synthesized(Synthesized::AutoAccessor(field)));
    }

    fn anonymous_methods(&mut self, members: &[(Name, TypeId)]) {
        let cx = self.cx;
        let span = self.owner_header().span;
        let values = members.iter().map(|(name, ty)| cx.new_param(name, *ty, RefKind::None, span)).collect();
        let constructor = Synthesized::Anonymous(AnonymousMember::Constructor);
        self.add_synthesized(
            self.implied_constructor_header(),
            MethodKind::Constructor,
            Signature::new(values, cx.void()),
            constructor,
        );
        let overrides = [
            (
                AnonymousMember::Equals,
                "Equals",
                vec![cx.new_param("value", cx.object(), RefKind::None, span)],
                cx.bool(),
            ),
            (AnonymousMember::GetHashCode, "GetHashCode", Vec::new(), cx.int()),
            (AnonymousMember::ToString, "ToString", Vec::new(), cx.string()),
        ];
        for (role, name, params, returns) in overrides {
            let header = self.implied_header(name, Accessibility::Public, SymbolFlags::OVERRIDE);
            self.add_synthesized(
                header,
                MethodKind::Ordinary,
                Signature::new(params, returns),
                Synthesized::Anonymous(role),
            );
        }
    }
}
