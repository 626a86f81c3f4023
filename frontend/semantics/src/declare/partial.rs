//! Partial methods, properties, events and constructors (§15.6.9).
//!
//! The two halves become one symbol: the implementation, with the parameter names, default values and attributes of
//! the definition.

use rclr_syntax::Span;
use rclr_syntax::ast::{self, MemberKind, Modifiers};

use super::Scope;
use super::members::MemberBuilder;
use super::modifiers::ACCESS;
use crate::{
    Compilation, Member, MethodCode, MethodId, MethodKind, Param, ParamFlags, Signature, Symbol, SymbolFlags,
    Synthesized, TypeId, TypeMap, WellKnownType,
};

pub(super) struct PartialDefinition {
    member: Member,
    syntax: &'static ast::Member,
    /// The member with its accessors.
    symbols: Vec<Member>,
    is_implemented: bool,
}

/// Whether `member` is the half of a partial member that has no code.
pub(super) fn is_definition(member: &ast::Member) -> bool {
    member.modifiers.contains(Modifiers::PARTIAL)
        && !member.modifiers.contains(Modifiers::EXTERN)
        && match &member.kind {
            MemberKind::Method(method) => method.body.is_none(),
            MemberKind::Constructor(constructor) => constructor.body.is_none(),
            MemberKind::Property(property) => property.accessors.iter().all(|accessor| accessor.body.is_none()),
            MemberKind::EventField(_) => true,
            _ => false,
        }
}

/// The codes for a definition without an implementation, the reverse, two definitions, and two implementations.
fn pairing_codes(member: &ast::Member) -> [u16; 4] {
    match member.kind {
        MemberKind::Method(_) => [8795, 759, 756, 757],
        MemberKind::Property(_) => [9248, 9249, 9250, 9251],
        _ => [9275, 9276, 9277, 9278],
    }
}

fn same_tuple_names(cx: &Compilation, a: &Signature, b: &Signature) -> bool {
    let types = |it: &Signature| it.params.iter().map(|param| param.ty).chain([it.return_type]).collect::<Vec<_>>();
    let has_dynamic = |ty| cx.type_contains(ty, &mut |part| part == TypeId::DYNAMIC);
    types(a).into_iter().zip(types(b)).all(|(a, b)| a == b || has_dynamic(a) || has_dynamic(b))
}

/// What a definition may not have, because that belongs to the code: the error's code, and where it is.
fn misplaced_initializer(definition: &ast::Member) -> Option<(u16, Span)> {
    match &definition.kind {
        MemberKind::Constructor(constructor) => Some((9280, constructor.initializer.as_ref()?.span)),
        MemberKind::EventField(events) => {
            Some((9279, events.declarators.iter().find(|it| it.initializer.is_some())?.span))
        }
        _ => None,
    }
}

impl MemberBuilder<'_> {
    pub fn partial_definition(&mut self, scope: Scope, syntax: &'static ast::Member) {
        let cx = self.cx;
        if let Some((code, span)) = misplaced_initializer(syntax) {
            cx.error(code, span, "the definition of a partial member takes no initializer");
        }
        let start = self.members.len();
        self.member(scope, syntax);
        let symbols = self.members.split_off(start);
        for group in symbols.chunk_by(|_, &next| cx.member_syntax(next).is_none()) {
            let member = group[0];
            let params =
                cx.signature_like(member, self.self_type(), member).map_or(&[][..], |signature| &signature.params);
            if self.find_definition(member, params).is_some() {
                cx.error(pairing_codes(syntax)[2], cx.header(member).span, "this partial member is already defined");
            } else {
                self.partial_definitions.push(PartialDefinition {
                    member,
                    syntax,
                    symbols: group.to_vec(),
                    is_implemented: false,
                });
            }
        }
    }

    /// The definition's signature, in terms of the type parameters of `member`.
    fn definition_signature(&self, definition: Member, member: Member) -> Option<&Signature> {
        self.cx.signature_like(definition, self.self_type(), member)
    }

    fn find_definition(&self, member: Member, params: &[Param]) -> Option<usize> {
        let cx = self.cx;
        let same = |(a, b): (&Param, &Param)| a.ref_kind == b.ref_kind && cx.is_identical(a.ty, b.ty);
        self.partial_definitions.iter().position(|definition| {
            let (header, other) = (cx.header(member), cx.header(definition.member));
            let declared = || self.definition_signature(definition.member, member).map_or(&[][..], |s| &s.params);
            std::mem::discriminant(&definition.member) == std::mem::discriminant(&member)
                && (header.name == other.name || (header.flags & other.flags).contains(SymbolFlags::INDEXER))
                && cx.arity(definition.member) == cx.arity(member)
                && declared().len() == params.len()
                && declared().iter().zip(params).all(same)
        })
    }

    /// If `member` is the implementation of a partial member, merges the definition into it, and gives its syntax.
    pub fn join_partial_definition(
        &mut self,
        member: Member,
        signature: &mut Signature,
    ) -> Option<&'static ast::Member> {
        let cx = self.cx;
        let header = cx.header(member);
        let syntax =
            cx.member_syntax(member).filter(|syntax| header.has(SymbolFlags::PARTIAL) && !is_definition(syntax))?;
        let Some(index) = self.find_definition(member, &signature.params) else {
            cx.error(pairing_codes(syntax)[1], header.span, "this partial member has no defining declaration");
            return None;
        };
        if std::mem::replace(&mut self.partial_definitions[index].is_implemented, true) {
            cx.error(pairing_codes(syntax)[3], header.span, "this partial member is already implemented");
        }
        let definition = &self.partial_definitions[index];
        self.check_halves_agree(definition, member, syntax, signature);
        let declared = self.definition_signature(definition.member, member).map_or(&[][..], |s| &s.params);
        for (param, defined) in signature.params.iter_mut().zip(declared) {
            param.name = defined.name;
            param.flags.set(ParamFlags::OPTIONAL, defined.is_optional());
            let mut defaults = cx.declarations.default_values.borrow_mut();
            if let Some(value) = defaults.remove(&defined.id) {
                defaults.insert(param.id, value);
            }
            cx.move_attributes(defined.id.into(), param.id.into());
        }
        cx.move_member_attributes(definition.member, member);
        Some(definition.syntax)
    }

    fn check_halves_agree(
        &self,
        definition: &PartialDefinition,
        member: Member,
        syntax: &ast::Member,
        signature: &Signature,
    ) {
        let cx = self.cx;
        let differing = definition.syntax.modifiers ^ syntax.modifiers;
        let declared = self.definition_signature(definition.member, member);
        let is_method = member.as_method().is_some();
        let is_initialized =
            |it: &ast::Member| matches!(&it.kind, MemberKind::Property(it) if it.initializer.is_some());
        let accessors = cx.accessors(definition.member).into_iter().zip(cx.accessors(member));
        let is_init = |method: Option<MethodId>| method.map(|method| cx.header(method).has(SymbolFlags::INIT));
        let unpaired = accessors.map(|(a, b)| (is_init(a), is_init(b))).find(|(a, b)| a != b);
        let (code, what) = match declared {
            _ if matches!(unpaired, Some((_, None))) => (9252, "their accessors"),
            _ if matches!(unpaired, Some((None, _))) => (9253, "their accessors"),
            _ if unpaired.is_some() => (9254, "`set` and `init`"),
            _ if is_initialized(definition.syntax) && is_initialized(syntax) => {
                (9263, "which of them has the initializer")
            }
            _ if differing.contains(Modifiers::STATIC) => (763, "being static"),
            _ if differing.intersects(ACCESS) => (8799, "their accessibility"),
            _ if differing
                .intersects(Modifiers::VIRTUAL | Modifiers::OVERRIDE | Modifiers::SEALED | Modifiers::NEW) =>
            {
                (8800, "`virtual`, `override`, `sealed` and `new`")
            }
            _ if differing.contains(Modifiers::READONLY) => (8663, "being `readonly`"),
            _ if differing.contains(Modifiers::UNSAFE) => (764, "being `unsafe`"),
            _ if differing.contains(Modifiers::REQUIRED) => (9257, "being `required`"),
            Some(declared) if !cx.is_identical(declared.return_type, signature.return_type) => {
                (if is_method { 8817 } else { 9255 }, "their type")
            }
            Some(declared) if declared.return_ref != signature.return_ref => (8818, "returning by reference"),
            Some(declared) if declared.has_params() != signature.has_params() => (758, "`params`"),
            Some(declared) if declared.has_receiver() != signature.has_receiver() => (755, "`this`"),
            Some(declared) if !same_tuple_names(cx, declared, signature) => (8142, "the names in their tuples"),
            _ if !cx.same_method_constraints(definition.member, member) => (761, "their constraints"),
            _ => return,
        };
        cx.error(code, cx.header(member).span, format!("the two halves of a partial member must agree about {what}"));
    }

    /// A definition alone is allowed only for a private `void` method, whose calls then vanish, and for a
    /// `[GeneratedRegex]`, whose implementation the compiler supplies.
    pub fn keep_unimplemented_partials(&mut self) {
        let cx = self.cx;
        for definition in std::mem::take(&mut self.partial_definitions).into_iter().filter(|d| !d.is_implemented) {
            let may_vanish = matches!(definition.syntax.kind, MemberKind::Method(_))
                && !definition.syntax.modifiers.intersects(ACCESS);
            let code_owner = match definition.member {
                Member::Property(property) => cx.property(property).getter,
                member => member.as_method(),
            };
            if let Some(method) = code_owner
                && cx.has_attribute(definition.member, WellKnownType::GeneratedRegexAttribute)
            {
                cx.set_code(method, MethodCode::Synthesized(Synthesized::GeneratedRegex(definition.member)));
            } else if !may_vanish {
                let header = cx.header(definition.member);
                cx.error(pairing_codes(definition.syntax)[0], header.span, "this partial member has no implementation");
            }
            self.members.extend(definition.symbols);
        }
    }
}

impl Compilation {
    /// Whether `method` is a partial method that was never implemented. Calls to it are dropped, arguments and all.
    pub fn is_unimplemented_partial(&self, method: MethodId) -> bool {
        let definition = self.method(method);
        definition.kind == MethodKind::Ordinary
            && definition.header.flags & (SymbolFlags::PARTIAL | SymbolFlags::EXTERN) == SymbolFlags::PARTIAL
            && matches!(self.method_code(method), MethodCode::None)
    }

    fn same_method_constraints(&self, a: Member, b: Member) -> bool {
        let (Member::Method(a), Member::Method(b)) = (a, b) else { return true };
        let (these, those) = (&self.method(a).type_params, &self.method(b).type_params);
        let map = TypeMap::new(these, &self.param_types(those));
        let agree = |(&x, &y)| {
            self.same_constraints(&self.substitute_constraints(self.constraints(x), &map), self.constraints(y))
        };
        self.header(a).is_override() || these.iter().zip(those).all(agree)
    }

    fn move_member_attributes(&self, from: Member, to: Member) {
        self.move_attributes(from.into(), to.into());
        if let (Member::Method(from), Member::Method(to)) = (from, to) {
            self.move_attributes(Symbol::Return(from), Symbol::Return(to));
            for (&from, &to) in self.method(from).type_params.iter().zip(&self.method(to).type_params) {
                self.move_attributes(from.into(), to.into());
            }
        }
        for (from, to) in self.accessors(from).into_iter().zip(self.accessors(to)) {
            if let Some((from, to)) = from.zip(to) {
                self.move_member_attributes(from.into(), to.into());
            }
        }
    }
}
