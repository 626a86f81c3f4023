//! The attributes written in source (§22.3): which symbol each belongs to, its class, and its arguments.

use std::rc::Rc;

use rclr_syntax::{Diagnostic, Name, Span, ast};

use super::Scope;
use crate::bind::bind_attribute;
use crate::{Attribute, Compilation, Lazy, Member, Symbol, TypeId, WellKnownType};

const TARGETS: [&str; 10] =
    ["assembly", "module", "type", "method", "field", "property", "event", "param", "return", "typevar"];

/// An attribute as written. Its class is found apart from its arguments, which may themselves depend on attributes.
pub(crate) struct AttributeUse {
    pub syntax: &'static ast::Attribute,
    scope: Scope,
    class: Lazy<TypeId>,
    bound: Lazy<Option<Attribute>>,
}

impl Compilation {
    /// Gives `symbol` the attributes that name no target or the first of `targets`, and warns of any that name a target
    /// not listed. The caller attaches those for the other targets.
    pub(super) fn attach_attributes(
        &self,
        scope: Scope,
        attributes: &'static [ast::Attribute],
        symbol: Symbol,
        targets: &[&str],
    ) {
        for attribute in attributes {
            match attribute.target {
                Some(ast::Ident { name, span }) if !targets.contains(&name.as_str()) => {
                    let code = if TARGETS.contains(&name.as_str()) { 657 } else { 658 };
                    let message = format!(
                        "`{name}` is no target here, so the attribute is ignored; the targets are: {}",
                        targets.join(", ")
                    );
                    self.warn(code, span, message);
                }
                Some(target) if target.name != targets[0] => {}
                _ => self.attach(scope, attribute, symbol),
            }
        }
    }

    /// Gives `symbol` the attributes that name `target`.
    pub(super) fn attach_targeted(
        &self,
        scope: Scope,
        attributes: &'static [ast::Attribute],
        target: &str,
        symbol: Symbol,
    ) {
        let targeted = attributes.iter().filter(|attribute| attribute.target.is_some_and(|named| named.name == target));
        targeted.for_each(|attribute| self.attach(scope, attribute, symbol));
    }

    /// Gives a lambda's method the attributes written before it.
    pub fn attach_lambda_attributes(
        &self,
        scope: Scope,
        attributes: &'static [ast::Attribute],
        method: crate::MethodId,
    ) {
        self.attach_attributes(scope, attributes, method.into(), &["method", "return"]);
        self.attach_targeted(scope, attributes, "return", Symbol::Return(method));
    }

    fn attach(&self, scope: Scope, syntax: &'static ast::Attribute, symbol: Symbol) {
        let attribute = Rc::new(AttributeUse { syntax, scope, class: Lazy::default(), bound: Lazy::default() });
        self.declarations.attributes.borrow_mut().entry(symbol).or_default().push(attribute);
        self.declarations.unchecked_attributes.borrow_mut().insert(symbol);
    }

    /// Gives `to` the attributes of `from` as well.
    pub fn share_attributes(&self, from: Symbol, to: Symbol) {
        let shared = self.attribute_uses(from);
        if !shared.is_empty() {
            self.declarations.attributes.borrow_mut().entry(to).or_default().splice(..0, shared);
        }
    }

    pub(super) fn move_attributes(&self, from: Symbol, to: Symbol) {
        self.share_attributes(from, to);
        self.declarations.attributes.borrow_mut().remove(&from);
        self.declarations.unchecked_attributes.borrow_mut().insert(to);
    }

    pub(crate) fn attribute_uses(&self, symbol: Symbol) -> Vec<Rc<AttributeUse>> {
        self.declarations.attributes.borrow().get(&symbol).cloned().unwrap_or_default()
    }

    pub(crate) fn attribute_class(&self, attribute: &AttributeUse) -> TypeId {
        let class = attribute.class.force(|| self.find_attribute_class(attribute.scope, &attribute.syntax.name));
        class.copied().unwrap_or(TypeId::ERROR)
    }

    /// `[A]` may mean `A` or `AAttribute`, whichever is an attribute class.
    fn find_attribute_class(&self, scope: Scope, syntax: &ast::Type) -> TypeId {
        let plain = self.try_declared_type(scope, syntax);
        let suffixed = with_attribute_suffix(syntax).map(|longer| self.try_declared_type(scope, &longer));
        let is_class = |ty: &TypeId| self.is_attribute_class(*ty);
        match (plain.as_ref().ok().copied(), suffixed.as_ref().and_then(|found| found.as_ref().ok().copied())) {
            (Some(short), Some(long)) if is_class(&short) && is_class(&long) && short != long => {
                let message = format!("this could mean `{}` or `{}`", self.display(short), self.display(long));
                self.report(
                    Diagnostic::error(1614, syntax.span, message)
                        .with_hint("write `@` before the name, or spell it in full"),
                );
            }
            (Some(class), _) if is_class(&class) => return class,
            (_, Some(class)) if is_class(&class) => return class,
            (Some(TypeId::ERROR), _) => {}
            (Some(ty), _) | (_, Some(ty)) => {
                self.error(616, syntax.span, format!("`{}` is not an attribute class", self.display(ty)))
            }
            (None, None) if plain.as_ref().is_err_and(|errors| errors[0].code == rclr_syntax::Code::Cs(118)) => {
                self.error(616, syntax.span, "this is a namespace, not an attribute class");
            }
            (None, None) => {
                let is_specific = |errors: &Vec<Diagnostic>| {
                    errors.iter().all(|error| !matches!(error.code, rclr_syntax::Code::Cs(246 | 234 | 426)))
                };
                let longer = suffixed.and_then(Result::err).filter(|errors| is_specific(errors));
                self.report_all(longer.or(plain.err()).unwrap_or_default());
            }
        }
        TypeId::ERROR
    }

    pub(crate) fn is_attribute_class(&self, ty: TypeId) -> bool {
        self.lookup_ancestors(ty)
            .into_iter()
            .chain([ty])
            .any(|class| self.is_well_known(class, WellKnownType::Attribute))
    }

    pub(crate) fn bind_attribute_use(&self, attribute: &AttributeUse, symbol: Symbol) -> Option<Attribute> {
        let class = Some(self.attribute_class(attribute)).filter(|class| !class.is_error())?;
        attribute.bound.force(|| bind_attribute(self, attribute.scope, symbol, class, attribute.syntax))?.clone()
    }

    /// Where the source puts the attribute `known` on `symbol`, if it does.
    pub(crate) fn attribute_span(&self, symbol: Symbol, known: WellKnownType) -> Option<Span> {
        let uses = self.declarations.attributes.borrow().get(&symbol).cloned()?;
        Some(uses.iter().find(|attribute| self.is_well_known(self.attribute_class(attribute), known))?.syntax.span)
    }

    pub(crate) fn find_declared_attributes(&self, symbol: Symbol, known: WellKnownType) -> Vec<Attribute> {
        let uses = self.attribute_uses(symbol);
        let wanted = uses.iter().filter(|attribute| self.is_well_known(self.attribute_class(attribute), known));
        wanted.filter_map(|attribute| self.bind_attribute_use(attribute, symbol)).collect()
    }

    /// Every attribute written on `symbol`.
    pub fn declared_attributes(&self, symbol: Symbol) -> Vec<Attribute> {
        self.attribute_uses(symbol).iter().filter_map(|attribute| self.bind_attribute_use(attribute, symbol)).collect()
    }

    /// Reports the use of an `[Obsolete]` member from inside `user`, unless that is itself obsolete.
    pub fn check_obsolete(&self, used: Member, user: Option<Member>, span: Span, errors: &mut Vec<Diagnostic>) {
        // An override is only as obsolete as the member that it overrides.
        if !self.has_attribute(used, WellKnownType::ObsoleteAttribute) || self.header(used).is_override() {
            return;
        }
        let outward = |&member: &Member| {
            let associated = member.as_method().and_then(|method| self.method(method).associated.get());
            associated.or(self.header(member).owner.map(Member::Type))
        };
        let is_excused =
            std::iter::successors(user, outward).any(|user| self.has_attribute(user, WellKnownType::ObsoleteAttribute));
        let Some(obsolete) = self.obsolete(used).filter(|_| !is_excused) else { return };
        let shown = self.display_member(used);
        errors.push(match obsolete.message {
            Some(reason) if obsolete.is_error => {
                Diagnostic::error(619, span, format!("`{shown}` is obsolete: {reason}"))
            }
            Some(reason) => Diagnostic::warning(618, span, format!("`{shown}` is obsolete: {reason}")),
            None => Diagnostic::warning(612, span, format!("`{shown}` is obsolete")),
        });
    }
}

/// The same name with `Attribute` on the end. A name written with `@` means only itself.
fn with_attribute_suffix(syntax: &ast::Type) -> Option<ast::Type> {
    let mut longer = syntax.clone();
    let (ast::TypeKind::Name(name)
    | ast::TypeKind::Qualified { right: name, .. }
    | ast::TypeKind::AliasQualified { name, .. }) = &mut longer.kind
    else {
        return None;
    };
    let ident = &mut name.ident;
    let is_verbatim = (ident.span.end - ident.span.start) as usize == ident.name.len() + 1;
    ident.name = Name::new(&format!("{}Attribute", ident.name));
    (!is_verbatim).then_some(longer)
}
