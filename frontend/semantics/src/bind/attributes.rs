//! The arguments of an attribute (§22.3), which must be values that metadata can hold.

use rclr_syntax::ast;

use super::Binder;
use super::body::with_binder;
use super::names::Query;
use crate::bound::{CollectionElement, CollectionTarget, Expr, ExprKind};
use crate::{
    Accessibility, Attribute, AttributeValue, Compilation, Member, NamedArgument, Scope, SpecialType, Symbol,
    TypeDefKind, TypeId, WellKnownType,
};

pub(crate) fn bind_attribute(
    cx: &Compilation,
    scope: Scope,
    user: Symbol,
    ty: TypeId,
    syntax: &'static ast::Attribute,
) -> Option<Attribute> {
    let member = match user {
        Symbol::Member(member) => Some(member),
        Symbol::Return(method) => Some(method.into()),
        _ => None,
    };
    with_binder(cx, scope, member, |binder| {
        binder.attribute_target = Some(user);
        let arguments = binder.bind_arguments(&syntax.arguments);
        let (constructor, mut arguments) = binder.resolve_constructor_through(ty, None, arguments, syntax.span)?;
        arguments.sort_by_key(|argument| argument.parameter);
        if let Some(param) = cx
            .signature(constructor)
            .params
            .iter()
            .find(|it| !binder.is_attribute_type(it.ty) || it.ref_kind.is_by_ref())
        {
            binder.error(
                181,
                syntax.name.span,
                format!("an attribute's parameter cannot have the type `{}`", cx.display(param.ty)),
            );
            return None;
        }
        let args: Vec<_> = arguments.iter().map(|argument| binder.attribute_value(&argument.value)).collect();
        let named: Vec<_> =
            (0..syntax.assignments.len()).map(|at| binder.bind_named_argument(ty, &syntax.assignments, at)).collect();
        let (args, named) = (args.into_iter().collect::<Option<_>>()?, named.into_iter().collect::<Option<_>>()?);
        Some(Attribute { constructor, args, named, span: syntax.span })
    })
}

impl Binder<'_> {
    /// An attribute of a method, or of one of its parameters or type parameters, may give the parameters to `nameof`.
    /// In an extension block, the receiver is one of them.
    pub(super) fn parameter_near_attribute(&self, name: rclr_syntax::Name) -> Option<TypeId> {
        let cx = self.cx;
        let signature_of = |member: Member| match member {
            Member::Method(method) => Some(cx.method_signature(method)),
            Member::Property(property) => Some(cx.declared_property_signature(property)),
            Member::Type(def) => cx.delegate_invoke(cx.self_type(def)).map(|invoke| cx.signature(invoke)),
            _ => None,
        };
        let target = self.attribute_target?;
        let block = self.context.names.ty.filter(|&def| cx.type_def(def).kind == TypeDefKind::Extension);
        if let Some(receiver) = block.map(|block| cx.extension_receiver(block)).filter(|it| it.name == name) {
            return Some(receiver.ty);
        }
        let members = self.context.names.ty.map_or(&[][..], |def| cx.members(def));
        let signature = match target {
            Symbol::TypeParam(param) => {
                let declares =
                    |member: &Member| member.as_method().is_some_and(|it| cx.method(it).type_params.contains(&param));
                members.iter().copied().find(declares).and_then(signature_of)
            }
            Symbol::Member(member) => signature_of(member),
            Symbol::Return(method) => signature_of(method.into()),
            Symbol::Param(id) => {
                let own = members
                    .iter()
                    .copied()
                    .filter_map(signature_of)
                    .find(|it| it.params.iter().any(|param| param.id == id));
                // A lambda or a local function is not among the members, so its parameters are taken on trust.
                if own.is_none() {
                    return Some(cx.object());
                }
                own
            }
            _ => None,
        };
        signature?.params.iter().find(|param| param.name == name).map(|param| param.ty)
    }

    fn bind_named_argument(
        &mut self,
        attribute: TypeId,
        all: &'static [(ast::Ident, ast::Expr)],
        at: usize,
    ) -> Option<NamedArgument> {
        let (cx, (ast::Ident { name, span }, value)) = (self.cx, (all[at].0, &all[at].1));
        if all[..at].iter().any(|(earlier, _)| earlier.name == name) {
            self.error(643, span, format!("`{name}` is set twice"));
        }
        let Some(&found) = self.lookup(attribute, Query::new(name)).members.first() else {
            self.error(246, span, format!("`{}` has no field or property called `{name}`", cx.display(attribute)));
            return None;
        };
        self.check_obsolete(found.member, span);
        let is_open =
            |member: Member| cx.header(member).access == Accessibility::Public && !cx.header(member).is_static();
        let is_settable = match (found.member, found.property()) {
            (Member::Field(field), _) => !cx.field(field).is_readonly(),
            (_, Some(property)) => {
                [cx.getter(property), cx.setter(property)].iter().all(|it| it.is_some_and(|it| is_open(it.def.into())))
            }
            _ => false,
        };
        let Some(ty) = cx.member_type(found.member, found.owner).filter(|_| is_settable && is_open(found.member))
        else {
            self.error(
                617,
                span,
                format!("`{name}` is not a public instance field or property that can be read and set"),
            );
            return None;
        };
        if !self.is_attribute_type(ty) {
            self.error(655, span, format!("an attribute cannot set a member of type `{}`", cx.display(ty)));
            return None;
        }
        let value = self.bind_converted(value, ty);
        Some(NamedArgument {
            name,
            is_field: found.member.as_field().is_some(),
            ty,
            value: self.attribute_value(&value)?,
        })
    }

    /// §22.2.4
    fn is_attribute_type(&self, ty: TypeId) -> bool {
        let cx = self.cx;
        let ty = cx.strip_enum(cx.vector_element(ty).unwrap_or(ty));
        match cx.special_type(ty) {
            Some(SpecialType::IntPtr | SpecialType::UIntPtr) => false,
            Some(special) => special.is_primitive() || matches!(special, SpecialType::String | SpecialType::Object),
            None => ty.is_error() || cx.is_well_known(ty, WellKnownType::Type),
        }
    }

    fn attribute_value(&mut self, value: &Expr) -> Option<AttributeValue> {
        let cx = self.cx;
        let mut array = |elements: Vec<&Expr>| {
            let values = elements.into_iter().map(|element| self.attribute_value(element)).collect::<Option<_>>()?;
            Some(AttributeValue::Array(cx.vector_element(value.ty)?, values))
        };
        match (&value.kind, &value.constant) {
            (ExprKind::NewArray { sizes, elements: Some(elements) }, _) if sizes.len() == 1 => {
                return array(elements.iter().collect());
            }
            (ExprKind::NewArray { sizes, .. }, _)
                if sizes.len() == 1 && sizes[0].constant.as_ref().and_then(|it| it.as_integer()) == Some(0) =>
            {
                return array(Vec::new());
            }
            (ExprKind::Collection(collection), _) if matches!(collection.target, CollectionTarget::Array) => {
                let plain = collection
                    .elements
                    .iter()
                    .map(|it| if let CollectionElement::Value(it) = it { Some(it) } else { None });
                if let Some(elements) = plain.collect() {
                    return array(elements);
                }
            }
            (_, Some(constant)) if self.is_attribute_type(value.ty) => {
                return Some(AttributeValue::Constant(value.ty, constant.clone()));
            }
            (ExprKind::TypeOf(ty), _) if cx.type_contains(*ty, &mut |part| cx.is_type_param(part)) => {
                self.error(416, value.span, "an attribute's argument cannot mention a type parameter");
                return None;
            }
            (ExprKind::TypeOf(ty), _) => {
                return Some(AttributeValue::Type(cx.unbound_definition(*ty).map_or(*ty, |def| cx.self_type(def))));
            }
            (ExprKind::Convert { operand, .. }, _) if value.ty == cx.object() && self.is_attribute_type(operand.ty) => {
                return self.attribute_value(operand);
            }
            _ if value.ty.is_error() => return None,
            _ => {}
        }
        self.error(182, value.span, "an attribute's argument must be a constant, a `typeof` or an array of those");
        None
    }
}
