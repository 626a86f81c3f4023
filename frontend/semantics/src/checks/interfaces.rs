//! Whether a type implements its interfaces (§19.6). Checking this also decides which methods become virtual.

use rclr_syntax::{Diagnostic, Span};

use super::{Checker, first_violation};
use crate::declare::Implementation;
use crate::{Accessibility, Member, MethodRef, SymbolFlags, TypeId, TypeKind, TypeMap, TypeParamId};

impl Checker<'_> {
    pub(super) fn check_interfaces_are_implemented(&self) {
        let cx = self.cx;
        let interfaces = cx.own_interfaces(self.ty);
        self.check_interfaces_stay_distinct(&interfaces);
        for interface in interfaces {
            let members = cx.def_of(interface).map_or(&[][..], |def| cx.members(def));
            for &member in members {
                let header = cx.header(member);
                let is_accessor = member.as_method().is_some_and(|method| cx.method(method).associated.get().is_some());
                if member.as_type().is_none()
                    && header.is_dispatched()
                    && !is_accessor
                    && !header.has(SymbolFlags::EXPLICIT_IMPLEMENTATION)
                {
                    self.check_interface_member(member, interface);
                }
            }
        }
    }

    fn check_interface_member(&self, member: Member, interface: TypeId) {
        let cx = self.cx;
        let slots = cx.accessors(member).into_iter().chain([member.as_method()]).flatten();
        for slot in slots.filter(|&slot| cx.header(slot).is_dispatched()).map(|slot| MethodRef::new(slot, interface)) {
            match cx.implementation_from(self.ty, slot) {
                Implementation::Implicit(body) => {
                    self.check_implicit_implementation(slot, body);
                    cx.connect_implementation(self.def, slot, body);
                }
                Implementation::Explicit(body)
                    if body.owner != self.ty
                        && self.definition.header.has(SymbolFlags::REF)
                        && !cx.header(body.def).is_static() =>
                {
                    let message =
                        format!("a ref struct cannot rely on the default body of `{}`", cx.display_method(slot));
                    cx.error(9245, self.listing_span(interface), message);
                }
                Implementation::Explicit(_) | Implementation::Imported => {}
                Implementation::Ambiguous(first, second) => {
                    let (shown, first, second) =
                        (cx.display_member_of(member, interface), cx.display(first), cx.display(second));
                    return cx.error(
                        8705,
                        self.listing_span(interface),
                        format!("`{first}` and `{second}` both implement `{shown}`, and neither is more specific"),
                    );
                }
                Implementation::Missing if cx.has_unknown_base(self.ty) => return,
                Implementation::Missing => return self.report_missing(member, slot),
            }
        }
    }

    /// The entry of the base list through which the type has `interface`.
    fn listing_span(&self, interface: TypeId) -> Span {
        let cx = self.cx;
        let listed = cx.source_type(self.def).map_or_else(Vec::new, |source| source.listed_bases.borrow().clone());
        let direct = listed.iter().find(|&&(base, _)| base == interface);
        let entry = direct
            .or_else(|| listed.iter().find(|&&(base, _)| cx.is_interface(base) && cx.implements(base, interface)));
        entry.map_or(self.definition.header.span, |&(_, span)| span)
    }

    /// Says that `member` is not implemented, and if something comes close, what is wrong with it.
    fn report_missing(&self, member: Member, slot: MethodRef) {
        let cx = self.cx;
        let wanted = (member, slot.owner);
        let near_miss = cx.self_and_bases(self.ty).find_map(|class| {
            let mut namesakes = cx.namesakes(cx.def_of(class)?, member).iter().map(|&candidate| (candidate, class));
            namesakes.find(|&candidate| {
                std::mem::discriminant(&candidate.0) == std::mem::discriminant(&member)
                    && cx.same_parameters(wanted, candidate)
            })
        });
        let is_static = cx.header(member).is_static();
        let (result_ref, result) = cx.result_like(wanted, near_miss.map_or(member, |(candidate, _)| candidate));
        let result = cx.display(result);
        let reason = near_miss.and_then(|candidate @ (found, _)| {
            let header = cx.header(found);
            let has_accessor = cx
                .accessors(found)
                .into_iter()
                .flatten()
                .any(|accessor| cx.method(accessor).kind == cx.method(slot.def).kind);
            first_violation! {
                header.is_static() && !is_static => 736, "it must not be static";
                !header.is_static() && is_static => 8928, "it must be static";
                header.access != Accessibility::Public => 737, "it must be public";
                cx.result_like(candidate, found).0 != result_ref =>
                    8152, "it must return by reference exactly as the interface does";
                !cx.same_result(candidate, wanted) => 738, "its type must be `{result}`";
                has_accessor => 277, "its accessor must be public";
            }
        });
        let has_part = near_miss.is_some() && member.as_method().is_none();
        let shown = if has_part { cx.display_method(slot) } else { cx.display_member_of(member, slot.owner) };
        let (code, hint) = reason.map_or((535, None), |(code, reason)| {
            (code, Some(format!("there is a member of that name, but {reason}")))
        });
        let error = Diagnostic::error(
            code,
            self.listing_span(slot.owner),
            format!("`{}` does not implement `{shown}`", self.definition.header.name),
        );
        cx.report(Diagnostic { hint, ..error });
    }

    fn check_implicit_implementation(&self, slot: MethodRef, body: MethodRef) {
        let cx = self.cx;
        let (wanted, actual) = (&cx.method(slot.def).type_params, &cx.method(body.def).type_params);
        let span = if body.owner == self.ty { cx.header(body.def).span } else { self.listing_span(slot.owner) };
        let (slot_map, body_map) =
            (cx.method_map(slot.with_type_args(cx.param_types(actual))), cx.type_map(body.owner));
        let constraints = |param, map| cx.substitute_constraints(cx.constraints(param), map);
        let differs = wanted
            .iter()
            .zip(actual)
            .any(|(&a, &b)| !cx.same_constraints(&constraints(a, &slot_map), &constraints(b, &body_map)));
        let violation = first_violation! {
            !cx.same_tuple_names((body.def.into(), body.owner), (slot.def.into(), slot.owner)) =>
                8141, "an implementation cannot rename the elements of a tuple";
            differs => 425, "an implementation must have the same constraints as the interface's method";
            !cx.conditional_symbols(body.def).is_empty() =>
                629, "a `[Conditional]` method cannot implement an interface's";
        };
        self.report(span, violation);
        if cx.is_init_only(slot.def) != cx.is_init_only(body.def) {
            cx.error(
                8854,
                self.listing_span(slot.owner),
                format!("`{}` is implemented only by the same kind of accessor", cx.display_method(slot)),
            );
        }
    }

    pub(super) fn check_explicit_implementation(&self, member: Member) {
        let cx = self.cx;
        let Some(explicit) = cx.explicit_interface(member).filter(|explicit| !explicit.interface.is_error()) else {
            return;
        };
        let (header, interface, name) = (cx.header(member), cx.display(explicit.interface), explicit.name);
        let is_listed = cx.own_interfaces(self.ty).iter().any(|&own| cx.is_identical(own, explicit.interface));
        let violation = first_violation! {
            !cx.is_interface(explicit.interface) => 538, "`{interface}` is not an interface";
            !is_listed => 540, "this type does not list `{interface}` among its interfaces";
        };
        if self.report(explicit.span, violation) {
            return;
        }
        let Some((implemented, _)) = cx.explicitly_implemented(member) else {
            let signature = cx.signature_like(member, self.ty, member);
            let violation = first_violation! {
                cx.explicit_candidates(member).is_empty() =>
                    539, "`{interface}` has no member `{name}` with this signature to implement";
                member.as_method().is_some() => 9334, "the return type must be that of `{name}` in `{interface}`";
                true => 9333, "the type must be that of `{name}` in `{interface}`";
            };
            self.report(
                header.span,
                violation.filter(|_| !signature.is_some_and(|signature| signature.has_unknown_params())),
            );
            return;
        };
        let has_params =
            |member| cx.signature_like(member, self.ty, member).is_some_and(|signature| signature.has_params());
        if has_params(member) && !has_params(implemented) {
            cx.error(466, header.span, "this cannot have a `params` parameter, since the interface's member has none");
        }
        for pair in cx.accessors(member).into_iter().zip(cx.accessors(implemented)) {
            match pair {
                (Some(extra), None) => {
                    cx.error(550, cx.header(extra).span, format!("`{interface}.{name}` has no such accessor"))
                }
                (None, Some(slot)) if cx.header(slot).is_dispatched() => {
                    cx.error(551, header.span, format!("this lacks an accessor that `{interface}.{name}` has"))
                }
                (Some(own), Some(slot)) if cx.is_init_only(own) != cx.is_init_only(slot) => {
                    cx.error(8855, cx.header(own).span, "`init` implements only `init`, and `set` only `set`")
                }
                _ => {}
            }
        }
    }

    /// No choice of type arguments may turn two of the interfaces into one (§19.6.3).
    fn check_interfaces_stay_distinct(&self, interfaces: &[TypeId]) {
        let cx = self.cx;
        for (index, &a) in interfaces.iter().enumerate() {
            for &b in interfaces[..index].iter().filter(|&&b| cx.def_of(a) == cx.def_of(b)) {
                let (first, second) = (|| cx.display(b), || cx.display(a));
                if cx.is_identical(a, b) {
                    cx.error(
                        8140,
                        self.definition.header.span,
                        format!("`{}` and `{}` differ only in tuple names", first(), second()),
                    );
                } else if self.unify(cx.erase(a), cx.erase(b), &mut Vec::new()) {
                    let message =
                        format!("`{}` and `{}` could be the same interface for some type arguments", first(), second());
                    cx.error(695, self.definition.header.span, message);
                }
            }
        }
    }

    /// Whether some substitution that extends `chosen` makes the two types equal.
    fn unify(&self, a: TypeId, b: TypeId, chosen: &mut Vec<(TypeParamId, TypeId)>) -> bool {
        let cx = self.cx;
        let resolve =
            |ty| chosen.iter().fold(ty, |ty, &(param, arg)| cx.substitute(ty, &TypeMap::new(&[param], &[arg])));
        let (a, b) = (resolve(a), resolve(b));
        match (cx.kind(a), cx.kind(b)) {
            _ if a == b => true,
            (TypeKind::Param(param), _) => {
                chosen.push((param, b));
                !cx.type_contains(b, &mut |part| part == a) && !cx.is_pointer(b)
            }
            (_, TypeKind::Param(_)) => self.unify(b, a, chosen),
            (TypeKind::Named { def, args, .. }, TypeKind::Named { def: other, args: others, .. }) => {
                def == other && args.into_iter().zip(others).all(|(x, y)| self.unify(x, y, chosen))
            }
            (TypeKind::Array { element, rank }, TypeKind::Array { element: other, rank: other_rank }) => {
                rank == other_rank && self.unify(element, other, chosen)
            }
            _ => false,
        }
    }
}
