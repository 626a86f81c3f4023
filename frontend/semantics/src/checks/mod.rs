//! The rules that declarations must obey, checked once every symbol is known.
//!
//! Each module holds one family of rules. Most are written as a table of conditions in order of precedence, of which
//! only the first that holds is reported, so that one mistake gives one message.

mod accessibility;
mod attributes;
mod duplicates;
mod extensions;
mod fields;
mod inheritance;
mod interfaces;
mod methods;
mod operators;
mod parameters;
mod properties;
mod records;
mod types;
mod variance;

use rclr_syntax::Span;
use rclr_syntax::ast::Modifiers;

use crate::{Compilation, Member, Origin, TypeDef, TypeDefId, TypeDefKind, TypeId};

/// Checks one type and its members.
struct Checker<'c> {
    cx: &'c Compilation,
    def: TypeDefId,
    definition: &'c TypeDef,
    ty: TypeId,
}

/// A broken rule: Roslyn's code for it, and what to say.
type Violation = (u16, String);

/// The first of a list of `condition => code, "message"` rules whose condition holds.
macro_rules! first_violation {
    ($($condition:expr => $code:expr, $message:literal;)*) => {
        $(if $condition { Some(($code, format!($message))) } else)* { None::<super::Violation> }
    };
}
use first_violation;

impl Compilation {
    pub(crate) fn check_declarations(&self) {
        for def in self.source_types() {
            Checker::new(self, def).check_all();
        }
        self.check_waiting_declarations();
    }

    /// Checks what only the bodies can tell: which parameters of its primary constructor a struct has to store.
    pub(crate) fn check_captured_parameters(&self, def: TypeDefId) {
        if self.type_def(def).kind == TypeDefKind::Struct && self.primary_constructor(def).is_some() {
            Checker::new(self, def).check_layout();
        }
    }

    /// Checks the local functions, type parameters, attributes and uses of types declared since the last call.
    pub(crate) fn check_waiting_declarations(&self) {
        for function in self.declarations.local_functions.take() {
            Checker::new(self, self.owner(function)).check_local_function(function);
        }
        for (param, owner) in self.declarations.unchecked_type_params.take() {
            Checker::new(self, owner.as_type().unwrap_or_else(|| self.owner(owner))).check_type_param(param, owner);
        }
        self.declarations
            .unchecked_attributes
            .take()
            .into_iter()
            .for_each(|symbol| attributes::check_attributes(self, symbol));
        self.check_declared_type_uses();
    }
}

impl<'c> Checker<'c> {
    fn new(cx: &'c Compilation, def: TypeDefId) -> Self {
        Self { cx, def, definition: cx.type_def(def), ty: cx.self_type(def) }
    }

    fn check_all(&self) {
        self.check_type();
        self.check_duplicates();
        for &member in self.members() {
            self.check_member(member);
        }
        self.check_operator_pairs();
        if matches!(self.definition.kind, TypeDefKind::Class | TypeDefKind::Struct) {
            self.check_abstract_members_are_implemented();
            self.check_interfaces_are_implemented();
        }
    }

    fn check_member(&self, member: Member) {
        // Accessors are checked with their property, and an extension block's members in the block.
        if self.cx.member_syntax(member).is_some() {
            self.check_placement(member);
            self.check_exposed_types(member);
            self.check_variance(member);
            self.check_explicit_implementation(member);
        }
        match member {
            Member::Method(method) => self.check_method(method),
            Member::Field(field) => self.check_field(field),
            Member::Property(property) => self.check_property(property),
            Member::Event(event) => self.check_event(event),
            Member::Type(_) => {}
        }
        if self.cx.header(member).origin == Origin::Source || member.as_property().is_some() {
            self.check_against_inherited(member);
        }
    }

    fn members(&self) -> &'c [Member] {
        self.cx.members(self.def)
    }

    fn is(&self, kind: TypeDefKind) -> bool {
        self.definition.kind == kind
    }

    /// The modifiers that `member` spells, as opposed to those it has by implication.
    fn written(&self, member: impl Into<Member>) -> Modifiers {
        self.cx.member_syntax(member).map_or(Modifiers::empty(), |syntax| syntax.modifiers)
    }

    /// Reports the violation, if there is one, and says whether there was.
    fn report(&self, span: Span, violation: Option<Violation>) -> bool {
        violation.map(|(code, message)| self.cx.error(code, span, message)).is_some()
    }
}
