//! The library types and members that the compiler itself relies on, each spelled once.

mod members;
mod types;

use std::cell::OnceCell;

pub use members::WellKnownMember;
use rclr_syntax::{Diagnostic, Name, Span};
pub use types::WellKnownType;

use crate::{Compilation, Member, MethodId, MethodRef, RefKind, TypeDefId, TypeId, TypeKind};

pub(crate) struct WellKnownCache {
    types: Vec<OnceCell<Option<TypeDefId>>>,
    members: Vec<OnceCell<Option<Member>>>,
}

impl Default for WellKnownCache {
    fn default() -> Self {
        Self {
            types: vec![OnceCell::new(); WellKnownType::ALL.len()],
            members: vec![OnceCell::new(); WellKnownMember::ALL.len()],
        }
    }
}

/// Splits the metadata name ``List`1`` into `List` and 1.
pub(crate) fn split_arity(name: &str) -> (&str, usize) {
    let split = name.rsplit_once('`').and_then(|(plain, arity)| Some((plain, arity.parse().ok()?)));
    split.unwrap_or((name, 0))
}

impl WellKnownType {
    /// The name without its arity.
    pub fn name(self) -> &'static str {
        split_arity(self.metadata_name()).0
    }

    pub fn arity(self) -> usize {
        split_arity(self.metadata_name()).1
    }
}

impl Compilation {
    pub fn find_well_known_type(&self, known: WellKnownType) -> Option<TypeDefId> {
        let cell = &self.well_known.types[known as usize];
        cell.get().copied().unwrap_or_else(|| {
            let found = self.find_library_type(known.namespace(), known.name(), known.arity());
            *cell.get_or_init(|| found)
        })
    }

    /// `known<args>`. If the library lacks it, this reports so at `span` and gives the error type.
    pub fn well_known_type(&self, known: WellKnownType, args: &[TypeId], span: Span) -> TypeId {
        let Some(def) = self.find_well_known_type(known) else {
            self.report(Diagnostic::unsupported(span, format!("the type {}.{}", known.namespace(), known.name())));
            return TypeId::ERROR;
        };
        self.named_type(def, args)
    }

    /// Whether `ty` is `known`, or a construction of it. This imports nothing.
    pub fn is_well_known(&self, ty: TypeId, known: WellKnownType) -> bool {
        self.def_of(ty).map(|def| self.type_def(def)).is_some_and(|def| {
            let (name, arity) = (known.metadata_name(), def.arity);
            name.starts_with(def.header.name.as_str())
                && split_arity(name) == (def.header.name.as_str(), arity)
                && def.header.owner.is_none()
                && self.namespace(def.namespace).full_name == known.namespace()
        })
    }

    /// The `T` of `ty`, if that is `known<T>`.
    pub fn well_known_arg(&self, ty: TypeId, known: WellKnownType) -> Option<TypeId> {
        self.type_args(ty).first().copied().filter(|_| self.is_well_known(ty, known))
    }

    pub fn find_well_known_member(&self, known: WellKnownMember) -> Option<Member> {
        let cell = &self.well_known.members[known as usize];
        cell.get().copied().unwrap_or_else(|| {
            let found = self.find_well_known_type(known.owner()).and_then(|def| self.find_member(def, known.pattern()));
            *cell.get_or_init(|| found)
        })
    }

    fn require_member(&self, known: WellKnownMember, span: Span) -> Option<Member> {
        let member = self.find_well_known_member(known);
        if member.is_none() {
            self.report(Diagnostic::unsupported(
                span,
                format!("the member {}.{}", known.owner().name(), known.pattern()),
            ));
        }
        member
    }

    /// The method `known`, with `args`: first those for its type's parameters, then those for its own. If the library
    /// lacks it, this reports so at `span`.
    pub fn well_known_method(&self, known: WellKnownMember, args: &[TypeId], span: Span) -> Option<MethodRef> {
        Some(self.construct_method(self.require_member(known, span)?.as_method()?, args))
    }

    /// `def` with `args`: first those for its type's parameters, then those for its own.
    pub fn construct_method(&self, def: MethodId, args: &[TypeId]) -> MethodRef {
        let owner = self.owner(def);
        let (owner_args, own_args) = args.split_at(self.type_def(owner).all_type_params.len());
        MethodRef { def, owner: self.named_type(owner, owner_args), type_args: self.type_list(own_args) }
    }

    /// The member of `owner` that `pattern` describes: see [`WellKnownMember`] for the notation.
    pub fn find_member(&self, owner: TypeDefId, pattern: &str) -> Option<Member> {
        let (name, signature) = pattern.split_at(pattern.find('(').unwrap_or(pattern.len()));
        let (name, arity) = split_arity(name);
        self.members_named(owner, Name::new(name)).iter().copied().find(|&member| match member {
            Member::Method(method) => self.arity(member) == arity && self.fits_pattern(method, signature),
            _ => signature.is_empty(),
        })
    }

    fn fits_pattern(&self, method: MethodId, pattern: &str) -> bool {
        let signature = self.method_signature(method);
        let params = signature.params.iter().map(|param| {
            let by_ref = if param.ref_kind == RefKind::None { "" } else { "ref " };
            by_ref.to_owned() + &self.type_pattern(param.ty)
        });
        let params = format!("({})", params.collect::<Vec<_>>().join(", "));
        pattern.strip_prefix(&params).is_some_and(|rest| {
            rest.strip_prefix(" -> ").is_none_or(|returned| returned == self.type_pattern(signature.return_type))
        })
    }

    fn type_pattern(&self, ty: TypeId) -> String {
        match self.kind(ty) {
            TypeKind::Named { def, args, .. } if !args.is_empty() => {
                let args: Vec<_> = args.into_iter().map(|arg| self.type_pattern(arg)).collect();
                format!("{}<{}>", self.header(def).name, args.join(", "))
            }
            TypeKind::Array { element, rank: 1 } => self.type_pattern(element) + "[]",
            TypeKind::Pointer(pointee) => self.type_pattern(pointee) + "*",
            TypeKind::Param(param) => {
                let param = self.type_param(param);
                format!("{}{}", if param.of_method { "!!" } else { "!" }, param.index)
            }
            _ => self.display(ty),
        }
    }
}
