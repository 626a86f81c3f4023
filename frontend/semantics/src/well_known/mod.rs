//! The library types and members that the compiler itself relies on, each spelled once.

mod members;
mod types;

use std::cell::OnceCell;

pub use members::WellKnownMember;
use rclr_syntax::{Diagnostic, Name, Span};
pub use types::WellKnownType;

use crate::{Compilation, Member, MethodId, MethodRef, Param, RefKind, SpecialType, TypeDefId, TypeId, TypeKind};

pub(crate) struct WellKnownCache {
    types: Vec<OnceCell<Option<TypeDefId>>>,
    members: Vec<OnceCell<Option<Member>>>,
    markers: Vec<OnceCell<Option<MethodRef>>>,
}

impl Default for WellKnownCache {
    fn default() -> Self {
        Self {
            types: vec![OnceCell::new(); WellKnownType::ALL.len()],
            members: vec![OnceCell::new(); WellKnownMember::ALL.len()],
            markers: vec![OnceCell::new(); WellKnownType::ALL.len()],
        }
    }
}

/// Splits the metadata name ``List`1`` into `List` and 1.
pub(crate) const fn split_arity(name: &str) -> (&str, usize) {
    let (bytes, mut digits_start) = (name.as_bytes(), name.len());
    while digits_start > 0 && bytes[digits_start - 1].is_ascii_digit() {
        digits_start -= 1;
    }
    if digits_start > 0
        && bytes[digits_start - 1] == b'`'
        && let Ok(arity) = usize::from_str_radix(name.split_at(digits_start).1, 10)
    {
        return (name.split_at(digits_start - 1).0, arity);
    }
    (name, 0)
}

impl WellKnownType {
    /// The name without its arity.
    pub fn name(self) -> &'static str {
        self.name_and_arity().0
    }

    pub fn arity(self) -> usize {
        self.name_and_arity().1
    }
}

impl Compilation {
    #[inline]
    pub fn find_well_known_type(&self, known: WellKnownType) -> Option<TypeDefId> {
        self.well_known.types[known as usize].get().copied().unwrap_or_else(|| self.look_up_well_known_type(known))
    }

    #[cold]
    fn look_up_well_known_type(&self, known: WellKnownType) -> Option<TypeDefId> {
        let found = self.find_library_type(known.namespace(), known.name(), known.arity());
        *self.well_known.types[known as usize].get_or_init(|| found)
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
    #[inline]
    pub fn is_well_known(&self, ty: TypeId, known: WellKnownType) -> bool {
        self.def_of(ty).is_some_and(|def| self.def_is_well_known(def, known))
    }

    pub(crate) fn def_is_well_known(&self, def: TypeDefId, known: WellKnownType) -> bool {
        let (def, (name, arity)) = (self.type_def(def), known.name_and_arity());
        def.arity == arity
            && def.header.name == name
            && def.header.owner.is_none()
            && self.namespace(def.namespace).full_name == known.namespace()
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

    /// The parameterless constructor of the attribute `known`.
    pub(crate) fn marker_constructor(&self, known: WellKnownType) -> Option<MethodRef> {
        *self.well_known.markers[known as usize].get_or_init(|| {
            let class = self.self_type(self.find_well_known_type(known)?);
            self.constructors(class).find(|&constructor| self.signature(constructor).params.is_empty())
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
        let count = param_count(signature);
        self.members_named(owner, Name::new(name)).iter().copied().find(|&member| match member {
            Member::Method(method) => {
                self.arity(member) == arity
                    && self.argument_counts(method).contains(&count)
                    && self.fits_pattern(method, signature)
            }
            _ => signature.is_empty(),
        })
    }

    fn fits_pattern(&self, method: MethodId, pattern: &str) -> bool {
        let signature = self.method_signature(method);
        let param = |rest, param: &Param| {
            let by_ref = if param.ref_kind == RefKind::None { "" } else { "ref " };
            self.strip_type(str::strip_prefix(rest, by_ref)?, param.ty)
        };
        strip_list(pattern, ('(', ')'), &signature.params, param).is_some_and(|rest| {
            rest.strip_prefix(" -> ")
                .is_none_or(|returned| self.strip_type(returned, signature.return_type) == Some(""))
        })
    }

    /// What is left of `pattern`, if it starts with the spelling of `ty`.
    fn strip_type<'p>(&self, pattern: &'p str, ty: TypeId) -> Option<&'p str> {
        match self.kind(ty) {
            TypeKind::Named { def, args, .. } if !args.is_empty() => {
                let rest = pattern.strip_prefix(self.header(def).name.as_str())?;
                strip_list(rest, ('<', '>'), &args, |rest, &arg| self.strip_type(rest, arg))
            }
            TypeKind::Array { element, rank: 1 } => self.strip_type(pattern, element)?.strip_prefix("[]"),
            TypeKind::Pointer(pointee) => self.strip_type(pattern, pointee)?.strip_prefix('*'),
            TypeKind::Param(param) => {
                let param = self.type_param(param);
                let rest = pattern.strip_prefix(if param.of_method { "!!" } else { "!" })?;
                rest.strip_prefix(char::from_digit(param.index as u32, 10)?)
            }
            _ => match self.special_type(ty).and_then(SpecialType::keyword) {
                Some(keyword) => pattern.strip_prefix(keyword),
                None => pattern.strip_prefix(&self.display(ty)),
            },
        }
    }
}

/// How many parameters a pattern such as `(int, Func<!0, bool>) -> void` has.
fn param_count(pattern: &str) -> usize {
    let (mut count, mut depth) = (0, 0);
    for byte in pattern.bytes().skip(1).take_while(|&byte| byte != b')') {
        match byte {
            b'<' => depth += 1,
            b'>' => depth -= 1,
            b',' if depth == 0 => count += 1,
            _ => count = count.max(1),
        }
    }
    count
}

/// What is left of `pattern`, if it starts with `items` between the brackets.
fn strip_list<'p, T>(
    pattern: &'p str,
    (open, close): (char, char),
    items: &[T],
    strip_item: impl Fn(&'p str, &T) -> Option<&'p str>,
) -> Option<&'p str> {
    let mut rest = pattern.strip_prefix(open)?;
    for (index, item) in items.iter().enumerate() {
        rest = strip_item(if index == 0 { rest } else { rest.strip_prefix(", ")? }, item)?;
    }
    rest.strip_prefix(close)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_digits_after_a_backtick_are_an_arity() {
        assert_eq!(split_arity("Func`17"), ("Func", 17));
        for plain in ["Int32", "Odd`", "Odd`1x", "7", ""] {
            assert_eq!(split_arity(plain), (plain, 0));
        }
    }

    #[test]
    fn commas_between_type_arguments_separate_no_parameters() {
        let counts = ["", "()", "() -> Pair<!0, !1>", "(int)", "(Func<!0, Pair<!0, !1>>, ref int)"].map(param_count);
        assert_eq!(counts, [0, 0, 0, 1, 2]);
    }
}
