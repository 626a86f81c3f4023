//! Variance safety (§19.2.3.2): an `out` type parameter may only be produced, and an `in` one only consumed.

use rclr_syntax::Span;

use super::Checker;
use crate::{Member, RefKind, Signature, TypeDefKind, TypeId, TypeKind, Variance};

/// Which ways values of a type flow at the place where it is written.
#[derive(Clone, Copy)]
struct Flow {
    outward: bool,
    inward: bool,
}

impl Flow {
    const OUT: Self = Self { outward: true, inward: false };
    const IN: Self = Self { outward: false, inward: true };
    const BOTH: Self = Self { outward: true, inward: true };

    /// What is passed by reference can be both read and written.
    fn passed(self, ref_kind: RefKind) -> Self {
        if ref_kind.is_by_ref() { Self::BOTH } else { self }
    }
}

impl Checker<'_> {
    fn has_variant_params(&self) -> bool {
        self.definition.all_type_params.iter().any(|&param| self.cx.type_param(param).variance != Variance::Invariant)
    }

    pub(super) fn check_interface_variance(&self) {
        let cx = self.cx;
        if !self.has_variant_params() {
            return;
        }
        for interface in cx.interfaces(self.ty) {
            self.check_flow(interface, Flow::OUT, self.definition.header.span);
        }
        for nested in cx.nested_types(self.def).iter().map(|&nested| cx.type_def(nested)) {
            if !matches!(nested.kind, TypeDefKind::Interface | TypeDefKind::Delegate) {
                cx.error(
                    8427,
                    nested.header.span,
                    "an interface with `in` or `out` type parameters cannot hold a class, a struct or an enum",
                );
            }
        }
    }

    pub(super) fn check_variance(&self, member: Member) {
        let cx = self.cx;
        let header = cx.header(member);
        if !self.is(TypeDefKind::Interface)
            || !self.has_variant_params()
            || (header.is_static() && !header.is_dispatched())
        {
            return;
        }
        match member {
            Member::Method(method) => {
                self.check_signature_variance(cx.method_signature(method), header.span);
                let bounds = cx.method(method).type_params.iter().flat_map(|&param| &cx.constraints(param).types);
                bounds.for_each(|&bound| self.check_flow(bound, Flow::IN, header.span));
            }
            Member::Property(property) => {
                let (definition, signature) = (cx.property(property), cx.declared_property_signature(property));
                let flow = Flow { outward: definition.getter.is_some(), inward: definition.setter.is_some() };
                self.check_flow(signature.return_type, flow.passed(signature.return_ref), header.span);
                self.check_param_flows(signature);
            }
            Member::Event(event) => self.check_flow(cx.declared_event_type(event), Flow::IN, header.span),
            Member::Field(_) | Member::Type(_) => {}
        }
    }

    pub(super) fn check_signature_variance(&self, signature: &Signature, span: Span) {
        self.check_flow(signature.return_type, Flow::OUT.passed(signature.return_ref), span);
        self.check_param_flows(signature);
    }

    fn check_param_flows(&self, signature: &Signature) {
        for param in &signature.params {
            self.check_flow(param.ty, Flow::IN.passed(param.ref_kind), self.cx.param(param.id).span);
        }
    }

    fn check_flow(&self, ty: TypeId, flow: Flow, span: Span) {
        let cx = self.cx;
        match cx.kind(ty) {
            TypeKind::Param(param) => {
                let param = cx.type_param(param);
                let fault = match param.variance {
                    Variance::Covariant if flow.inward => "`out`, but here a value of it could be passed in",
                    Variance::Contravariant if flow.outward => "`in`, but here a value of it could be handed out",
                    _ => return,
                };
                cx.error(1961, span, format!("`{}` is declared {fault}", param.name));
            }
            TypeKind::Array { element, .. } => self.check_flow(element, flow, span),
            TypeKind::Named { def, args, .. } => {
                for (&param, arg) in cx.type_def(def).all_type_params.iter().zip(args) {
                    let inner = match cx.type_param(param).variance {
                        Variance::Covariant => flow,
                        Variance::Contravariant => Flow { outward: flow.inward, inward: flow.outward },
                        Variance::Invariant => Flow::BOTH,
                    };
                    self.check_flow(arg, inner, span);
                }
            }
            _ => {}
        }
    }
}
