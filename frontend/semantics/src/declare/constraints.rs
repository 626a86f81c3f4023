//! Type parameters, their `where` clauses (§15.2.5), and whether type arguments satisfy them (§8.4.5).

use rclr_syntax::ast::{self, ConstraintKind};
use rclr_syntax::{Diagnostic, Span};

use super::Scope;
use crate::conversions::satisfies_constraint;
use crate::{
    Accessibility, Compilation, Constraints, Lazy, Member, MethodId, MethodRef, Origin, SpecialType, SymbolFlags,
    TypeDefKind, TypeId, TypeMap, TypeParamDef, TypeParamId, Variance,
};

#[derive(Clone)]
pub(super) struct SourceTypeParam {
    owner: Member,
    /// Its clause in each part of the declaration that has one.
    clauses: Vec<(Scope, &'static ast::ConstraintClause)>,
}

impl Compilation {
    pub(super) fn new_source_type_params(
        &self,
        syntax: &[ast::TypeParameter],
        first_index: usize,
        of_method: bool,
    ) -> Vec<TypeParamId> {
        let declare = |(offset, param): (usize, &ast::TypeParameter)| {
            let ast::Ident { name, span } = param.name;
            let variance = match param.variance {
                ast::Variance::Invariant => Variance::Invariant,
                ast::Variance::In => Variance::Contravariant,
                ast::Variance::Out => Variance::Covariant,
            };
            let (origin, index, constraints) = (Origin::Source, first_index + offset, Lazy::default());
            self.push_type_param(TypeParamDef { name, span, origin, of_method, index, variance, constraints })
        };
        syntax.iter().enumerate().map(declare).collect()
    }

    /// Gives `params` the attributes and the clauses that one declaration of `owner` has for them.
    pub(super) fn attach_type_params(
        &self,
        params: &[TypeParamId],
        owner: Member,
        scope: Scope,
        syntax: &'static [ast::TypeParameter],
        clauses: &'static [ast::ConstraintClause],
    ) {
        let mut sources = self.declarations.type_params.borrow_mut();
        for (&param, declaration) in params.iter().zip(syntax) {
            self.attach_attributes(scope, &declaration.attributes, param.into(), &["typevar"]);
            let clause = clauses.iter().find(|clause| clause.parameter.name == declaration.name.name);
            let source = sources.entry(param).or_insert_with(|| {
                self.declarations.unchecked_type_params.borrow_mut().push((param, owner));
                SourceTypeParam { owner, clauses: Vec::new() }
            });
            source.clauses.extend(clause.map(|clause| (scope, clause)));
        }
        for (index, clause) in clauses.iter().enumerate() {
            let ast::Ident { name, span } = clause.parameter;
            if params.is_empty() {
                self.error(80, clause.span, "only a generic declaration can have constraints");
            } else if syntax.iter().all(|param| param.name.name != name) {
                self.error(699, span, format!("this declaration has no type parameter `{name}`"));
            } else if clauses[..index].iter().any(|earlier| earlier.parameter.name == name) {
                self.error(409, span, format!("`{name}` already has a `where` clause"));
            }
        }
    }

    /// The method that `owner` is, if it takes its constraints from the one that it overrides or implements.
    fn inheriting_method(&self, owner: Member) -> Option<MethodId> {
        owner
            .as_method()
            .filter(|&method| self.header(method).has(SymbolFlags::OVERRIDE | SymbolFlags::EXPLICIT_IMPLEMENTATION))
    }

    /// Whether `T?` is `Nullable<T>`. Signatures and constraints need this before the constraints are bound, so it goes
    /// by their syntax; in the signature of an override, `T?` is `Nullable<T>` unless a clause says otherwise.
    pub(super) fn question_mark_means_nullable(&self, param: TypeParamId) -> bool {
        let Some(source) = self.declarations.type_params.borrow().get(&param).cloned() else {
            return self.is_value_type(self.param_type(param));
        };
        let mut kinds =
            source.clauses.iter().flat_map(|(_, clause)| &clause.constraints).map(|constraint| &constraint.kind);
        match self.inheriting_method(source.owner) {
            Some(method) if self.method(method).signature.get().is_some() => self.is_value_type(self.param_type(param)),
            Some(_) => !kinds.any(|kind| matches!(kind, ConstraintKind::Class | ConstraintKind::Default)),
            None => kinds.any(|kind| match kind {
                ConstraintKind::Type(ty) => ty.as_ident().is_some_and(|ident| ident.name == "unmanaged"),
                _ => matches!(kind, ConstraintKind::Struct),
            }),
        }
    }

    pub(crate) fn declare_constraints(&self, param: TypeParamId) -> Constraints {
        let Some(source) = self.declarations.type_params.borrow().get(&param).cloned() else {
            return Constraints::default();
        };
        if let Some(method) = self.inheriting_method(source.owner) {
            let inherited = self.inherited_constraints(param, method).unwrap_or_default();
            source.clauses.iter().for_each(|(_, clause)| self.check_restated_constraints(clause, &inherited));
            return inherited;
        }
        let mut bound = source.clauses.iter().map(|&(scope, clause)| self.bind_clause(param, scope, clause));
        let first = bound.next().unwrap_or_default();
        if bound.any(|other| !self.same_constraints(&first, &other)) {
            let (header, name) = (self.header(source.owner), self.type_param(param).name);
            self.error(
                265,
                header.span,
                format!("the parts of `{}` disagree about the constraints on `{name}`", header.name),
            );
        }
        first
    }

    fn inherited_constraints(&self, param: TypeParamId, method: MethodId) -> Option<Constraints> {
        let own = self.method_ref(method);
        let original = self.overridden_method(own).or_else(|| {
            let (member, interface) = self.explicitly_implemented(method.into())?;
            Some(MethodRef { def: member.as_method()?, owner: interface, type_args: own.type_args })
        })?;
        let counterpart = *self.method(original.def).type_params.get(self.type_param(param).index)?;
        let mut inherited = self.substitute_constraints(self.constraints(counterpart), &self.method_map(original));
        let says_nothing =
            |bound| bound == self.object() || inherited.value_type && self.is_special(bound, SpecialType::ValueType);
        inherited.types.retain(|&bound| !says_nothing(bound));
        Some(inherited)
    }

    fn check_restated_constraints(&self, clause: &ast::ConstraintClause, inherited: &Constraints) {
        for ast::Constraint { kind, span } in &clause.constraints {
            let admits_values = |class| {
                matches!(
                    self.special_type(class),
                    Some(SpecialType::Object | SpecialType::ValueType | SpecialType::Enum)
                )
            };
            let classes = inherited.types.iter().map(|&bound| self.effective_base_class(bound));
            let is_reference = inherited.reference_type
                || classes
                    .filter(|&ty| self.is_reference_type(ty))
                    .any(|ty| !self.is_interface(ty) && !admits_values(ty));
            let (code, message) = match kind {
                ConstraintKind::Class if !is_reference => (8665, "the original type parameter is not a reference type"),
                ConstraintKind::Struct if !inherited.value_type => {
                    (8666, "the original type parameter is not a value type")
                }
                ConstraintKind::Default if is_reference || inherited.value_type => {
                    (8822, "`default` is for a type parameter that is known to be neither a class nor a struct")
                }
                ConstraintKind::Class | ConstraintKind::Struct | ConstraintKind::Default => continue,
                _ => {
                    (460, "an override or an explicit implementation inherits its constraints and cannot restate them")
                }
            };
            self.error(code, *span, message);
        }
    }

    pub(crate) fn same_constraints(&self, a: &Constraints, b: &Constraints) -> bool {
        let flags = |c: &Constraints| {
            (c.reference_type, c.value_type, c.unmanaged, c.constructor && !c.value_type, c.allows_ref_struct)
        };
        let covers = |these: &Constraints, those: &Constraints| {
            let has = |&bound: &TypeId| {
                bound == self.object() || these.types.iter().any(|&own| self.is_identical(own, bound))
            };
            those.types.iter().all(has)
        };
        flags(a) == flags(b) && covers(a, b) && covers(b, a)
    }

    fn bind_clause(&self, param: TypeParamId, scope: Scope, clause: &ast::ConstraintClause) -> Constraints {
        let mut constraints = Constraints::default();
        for (index, ast::Constraint { kind, span }) in clause.constraints.iter().enumerate() {
            let later = &clause.constraints[index + 1..];
            match kind {
                ConstraintKind::Class => constraints.reference_type = true,
                ConstraintKind::Struct => constraints.value_type = true,
                ConstraintKind::Default => {
                    self.error(8823, *span, "`default` is only for overrides and explicit implementations")
                }
                ConstraintKind::Type(ty) if self.is_contextual_keyword(scope, ty, "notnull") => {}
                ConstraintKind::Type(ty) if self.is_contextual_keyword(scope, ty, "unmanaged") => {
                    (constraints.value_type, constraints.unmanaged) = (true, true);
                }
                ConstraintKind::Type(ty) => {
                    let bound = self.bind_declared_type(scope, ty);
                    if self.check_bound(param, bound, &constraints, *span) {
                        constraints.types.push(bound);
                    }
                    continue;
                }
                ConstraintKind::New => {
                    if constraints.value_type {
                        self.error(
                            if constraints.unmanaged { 8375 } else { 451 },
                            *span,
                            "a value type already has `new()`",
                        );
                    } else if later.iter().any(|next| !matches!(next.kind, ConstraintKind::AllowsRefStruct)) {
                        self.error(401, *span, "`new()` must come after the other constraints");
                    }
                    constraints.constructor = true;
                    continue;
                }
                ConstraintKind::AllowsRefStruct => {
                    if constraints.reference_type {
                        self.error(9243, *span, "a reference type cannot be a ref struct");
                    } else if !later.is_empty() {
                        self.error(9242, *span, "`allows` must come last");
                    }
                    constraints.allows_ref_struct = true;
                    continue;
                }
            }
            if index > 0 {
                self.error(
                    449,
                    *span,
                    "`class`, `struct`, `unmanaged` or `notnull` must come first, and only one of them",
                );
            }
        }
        constraints
    }

    /// Whether `bound` may follow the constraints that `param` has `so_far`. If not, this says why.
    fn check_bound(&self, param: TypeParamId, bound: TypeId, so_far: &Constraints, span: Span) -> bool {
        let (special, is_class) = (self.special_type(bound), self.is_class(bound));
        let admits_references =
            matches!(special, Some(SpecialType::Enum | SpecialType::Delegate | SpecialType::MulticastDelegate));
        let has_primary = so_far.reference_type || (so_far.value_type && special != Some(SpecialType::Enum));
        let shown = self.display(bound);
        let (code, message) = match self.as_type_param(bound) {
            _ if bound.is_error() => return false,
            _ if so_far.types.contains(&bound) => (405, format!("`{shown}` is already a constraint here")),
            Some(other) if self.try_constraints(other).is_none() => {
                let span = self.type_param(param).span;
                self.error(
                    454,
                    span,
                    format!("`{}` and `{shown}` are constrained to each other", self.type_param(param).name),
                );
                return false;
            }
            Some(_) => return true,
            None if self.is_interface(bound) => return true,
            None if bound == TypeId::DYNAMIC => (1967, "`dynamic` cannot be a constraint".to_owned()),
            None if self.def_of(bound).is_none() => (706, format!("`{shown}` cannot be a constraint")),
            None if matches!(special, Some(SpecialType::Object | SpecialType::ValueType | SpecialType::Array)) => {
                (702, format!("the special class `{shown}` cannot be a constraint"))
            }
            None if self.is_static_class(bound) => (717, format!("the static class `{shown}` cannot be a constraint")),
            None if self.is_sealed(bound) => {
                (701, format!("nothing derives from `{shown}`, so it cannot be a constraint"))
            }
            None if is_class && !so_far.types.is_empty() => {
                (406, format!("the class `{shown}` must come before the other types"))
            }
            None if has_primary && !(so_far.reference_type && admits_references) => (
                if so_far.unmanaged { 8380 } else { 450 },
                format!("the class `{shown}` cannot be combined with `class` or `struct`"),
            ),
            None => return true,
        };
        self.error(code, span, message);
        false
    }

    /// Whether what `map` gives for `params` satisfies their constraints. `generic` names the type or method in
    /// messages.
    pub fn check_constraints(
        &self,
        params: &[TypeParamId],
        map: &TypeMap,
        generic: &dyn Fn() -> String,
        span: Span,
        errors: &mut Vec<Diagnostic>,
    ) -> bool {
        let mut all_satisfied = true;
        for &param in params {
            let Some(arg) = map.get(param).filter(|&arg| !self.has_error(arg)) else { continue };
            if let Some((code, reason)) = self.violated_constraint(self.constraints(param), arg, map) {
                let (arg, name) = (self.display(arg), self.type_param(param).name);
                errors.push(Diagnostic::error(
                    code,
                    span,
                    format!("`{arg}` cannot be the `{name}` of `{}`: {reason}", generic()),
                ));
                all_satisfied = false;
            }
        }
        all_satisfied
    }

    fn violated_constraint(&self, constraints: &Constraints, arg: TypeId, map: &TypeMap) -> Option<(u16, String)> {
        let (code, reason) = if self.is_pointer(arg) || self.is_void(arg) || self.is_restricted(arg) {
            (306, "it cannot be a type argument at all")
        } else if self.is_static_class(arg) {
            (718, "a static class cannot be a type argument")
        } else if self.is_interface(arg) && self.has_static_abstract_members(arg) {
            (8920, "it is an interface with static abstract members")
        } else if !constraints.allows_ref_struct && self.may_be_ref_struct(arg) {
            (9244, "that needs `allows ref struct`")
        } else if constraints.reference_type && !self.is_reference_type(arg) {
            (452, "that must be a reference type")
        } else if constraints.unmanaged && (!self.is_unmanaged(arg) || self.is_nullable(arg)) {
            (8377, "that must be a value type with no references in it, and not nullable")
        } else if constraints.value_type && !self.is_non_nullable_value_type(arg) {
            (453, "that must be a value type, and not nullable")
        } else {
            let mut bounds = constraints.types.iter().map(|&bound| self.substitute(bound, map));
            let violated = bounds.find_map(|bound| self.violated_bound(arg, bound));
            return violated.or_else(|| self.violated_constructor_constraint(arg).filter(|_| constraints.constructor));
        };
        Some((code, reason.to_owned()))
    }

    fn violated_bound(&self, arg: TypeId, bound: TypeId) -> Option<(u16, String)> {
        if self.has_error(bound) || self.has_unknown_base(arg) {
            return None;
        }
        if satisfies_constraint(self, arg, bound) {
            return None;
        }
        let code = if self.is_reference_type(arg) {
            311
        } else if self.is_type_param(arg) {
            314
        } else if self.is_nullable(arg) && self.is_interface(bound) {
            313
        } else if self.is_nullable(arg) {
            312
        } else {
            315
        };
        let verb = if self.is_interface(bound) { "implement" } else { "derive from" };
        Some((code, format!("it does not {verb} `{}`", self.display(bound))))
    }

    fn has_static_abstract_members(&self, interface: TypeId) -> bool {
        let is_static_abstract = |&member: &Member| {
            let header = self.header(member);
            header.is_static() && header.is_abstract()
        };
        let declares = |ty| {
            let members = self.def_of(ty).into_iter().flat_map(|def| self.members(def));
            let mut slots = members.filter(|member| is_static_abstract(member)).filter_map(|member| member.as_method());
            slots.any(|slot| {
                self.find_implementation(interface, MethodRef::new(slot, ty)).is_none_or(|body| body.def == slot)
            })
        };
        declares(interface) || self.all_interfaces(interface).iter().copied().any(declares)
    }

    fn violated_constructor_constraint(&self, arg: TypeId) -> Option<(u16, String)> {
        let constructor = self.constructors(arg).find(|&constructor| self.signature(constructor).params.is_empty());
        let is_public = constructor.map(|constructor| self.header(constructor.def).access == Accessibility::Public);
        let is_constructible = match (self.as_type_param(arg), self.def_kind(arg)) {
            (Some(param), _) => self.constraints(param).constructor || self.is_value_type(arg),
            (_, Some(TypeDefKind::Struct | TypeDefKind::Enum)) => is_public.unwrap_or(true),
            (_, Some(TypeDefKind::Class)) => !self.is_abstract(arg) && is_public == Some(true),
            _ => arg == TypeId::DYNAMIC,
        };
        if !is_constructible {
            return Some((310, "`new()` needs a public constructor without parameters".to_owned()));
        }
        let sets_required = constructor.is_some_and(|constructor| self.sets_required_members(constructor.def));
        let lacks_members = !self.is_type_param(arg) && !sets_required && !self.required_members(arg).is_empty();
        lacks_members.then(|| (9040, "`new()` could not set its required members".to_owned()))
    }
}
