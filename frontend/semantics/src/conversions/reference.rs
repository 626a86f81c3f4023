//! Conversions that keep an object's identity, and boxing (§10.2.8, §10.2.9, §10.2.12, §10.3.5 to §10.3.8, §18.2.3.3).

use super::{ConversionKind, Conversions};
use crate::{SpecialType, TypeId, TypeKind, Variance, WellKnownType};

/// With `class C : I<I<C>>` and a contravariant `I`, one question about variance can lead to another for ever.
const DEEPEST_VARIANCE: u32 = 32;

impl Conversions<'_> {
    /// An implicit reference conversion, or boxing.
    pub fn upcast(self, from: TypeId, to: TypeId) -> Option<ConversionKind> {
        let cx = self.cx;
        if cx.is_value_type(to) && !cx.is_type_param(from) {
            return None;
        }
        let source = cx.strip_nullable(from);
        if !self.is_subtype(source, to, 0) || cx.may_be_ref_struct(source) {
            return None;
        }
        Some(if cx.is_reference_type(from) { ConversionKind::Reference } else { ConversionKind::Boxing })
    }

    pub fn is_reference_or_identity(self, from: TypeId, to: TypeId) -> bool {
        self.varies(from, to, 0)
    }

    fn varies(self, from: TypeId, to: TypeId, depth: u32) -> bool {
        self.is_identity(from, to) || (self.cx.is_reference_type(from) && self.is_subtype(from, to, depth))
    }

    /// Whether every value of `from`, boxed if need be, is a `to`.
    pub(super) fn is_subtype(self, from: TypeId, to: TypeId, depth: u32) -> bool {
        let cx = self.cx;
        if cx.is_pointer(from) || depth > DEEPEST_VARIANCE {
            return false;
        }
        match cx.kind(to) {
            TypeKind::Dynamic => true,
            TypeKind::Param(_) => cx.is_type_param(from) && cx.depends_on(from, to),
            TypeKind::Array { element: target, rank } => match cx.kind(cx.effective_base_class(from)) {
                TypeKind::Array { element, rank: own } => own == rank && self.varies(element, target, depth + 1),
                _ => false,
            },
            TypeKind::Named { .. } if cx.is_special(to, SpecialType::Object) => true,
            TypeKind::Named { .. } if cx.is_interface(to) => self.has_interface(from, to, depth),
            TypeKind::Named { .. } => cx.self_and_bases(from).any(|base| self.is_variance_convertible(base, to, depth)),
            TypeKind::Pointer(_) | TypeKind::FunctionPointer(_) | TypeKind::Error => false,
        }
    }

    fn has_interface(self, from: TypeId, to: TypeId, depth: u32) -> bool {
        let cx = self.cx;
        if let Some(element) = cx.vector_element(from)
            && let Some(target) = self.array_interface_element(to)
        {
            return self.varies(element, target, depth + 1);
        }
        self.is_variance_convertible(from, to, depth)
            || cx.all_interfaces(from).iter().any(|&own| self.is_variance_convertible(own, to, depth))
    }

    /// The `T` of `IList<T>` and of the other generic interfaces that `T[]` has.
    pub fn array_interface_element(self, ty: TypeId) -> Option<TypeId> {
        use WellKnownType::*;
        let interfaces = [IEnumerableT, ICollectionT, IListT, IReadOnlyCollectionT, IReadOnlyListT];
        interfaces.into_iter().find_map(|interface| self.cx.well_known_arg(ty, interface))
    }

    fn is_variance_convertible(self, from: TypeId, to: TypeId, depth: u32) -> bool {
        self.arguments_agree(from, to, |variance, from, to| match variance {
            Variance::Invariant => self.is_identity(from, to),
            Variance::Covariant => self.varies(from, to, depth + 1),
            Variance::Contravariant => self.varies(to, from, depth + 1),
        })
    }

    /// Whether the types are constructions of one definition, and `agree` accepts each pair of type arguments.
    fn arguments_agree(self, from: TypeId, to: TypeId, agree: impl Fn(Variance, TypeId, TypeId) -> bool) -> bool {
        let cx = self.cx;
        let (TypeKind::Named { def, args, .. }, TypeKind::Named { def: target, args: target_args, .. }) =
            (cx.kind(from), cx.kind(to))
        else {
            return false;
        };
        let variances = || cx.type_def(def).all_type_params.iter().map(|&param| cx.type_param(param).variance);
        def == target
            && variances()
                .zip(args.into_iter().zip(target_args))
                .all(|(variance, (from, to))| agree(variance, from, to))
    }

    /// An explicit reference conversion, or unboxing.
    pub(super) fn downcast(self, from: TypeId, to: TypeId) -> Option<ConversionKind> {
        let cx = self.cx;
        if cx.may_be_ref_struct(from) || cx.may_be_ref_struct(to) {
            return None;
        }
        let target = cx.strip_nullable(to);
        let exists = if cx.is_type_param(target) {
            cx.is_interface(from) || self.is_subtype(target, from, 0)
        } else if cx.is_type_param(from) {
            cx.is_interface(to)
        } else if cx.is_value_type(target) {
            cx.is_reference_type(from)
                && (self.is_subtype(target, from, 0) || self.has_interface_that_varies_from(target, from))
        } else {
            cx.is_reference_type(from) && cx.is_reference_type(to) && self.may_be_instance(from, to)
        };
        let keeps_reference = cx.is_reference_type(from) && cx.is_reference_type(to);
        exists.then_some(if keeps_reference { ConversionKind::ExplicitReference } else { ConversionKind::Unboxing })
    }

    fn has_interface_that_varies_from(self, ty: TypeId, interface: TypeId) -> bool {
        self.cx.all_interfaces(ty).iter().any(|&own| self.is_variance_convertible(interface, own, 0))
    }

    /// Whether there is an identity conversion, or a reference conversion of either kind.
    pub(super) fn is_castable_reference(self, from: TypeId, to: TypeId) -> bool {
        self.is_reference_or_identity(from, to)
            || matches!(self.downcast(from, to), Some(ConversionKind::ExplicitReference))
    }

    /// Whether a reference of the type `from` could point to a `to`.
    fn may_be_instance(self, from: TypeId, to: TypeId) -> bool {
        let cx = self.cx;
        if self.is_subtype(to, from, 0) {
            return true;
        }
        let elements = match (cx.kind(from), cx.kind(to)) {
            (TypeKind::Array { element, rank }, TypeKind::Array { element: target, rank: target_rank }) => {
                (rank == target_rank).then_some((element, target))
            }
            (TypeKind::Array { .. }, _) => cx.vector_element(from).zip(self.array_interface_element(to)),
            (_, TypeKind::Array { .. }) => self.array_interface_element(from).zip(cx.vector_element(to)),
            _ => return self.may_be_named_instance(from, to),
        };
        elements.is_some_and(|(from, to)| self.is_castable_reference(from, to))
    }

    fn may_be_named_instance(self, from: TypeId, to: TypeId) -> bool {
        let cx = self.cx;
        match (cx.is_interface(from), cx.is_interface(to)) {
            (true, _) => !cx.is_sealed(to) || self.has_interface_that_varies_from(to, from),
            (false, true) => !cx.is_sealed(from),
            (false, false) => self.arguments_agree(from, to, |variance, from, to| match variance {
                Variance::Invariant => self.is_identity(from, to),
                Variance::Covariant => self.is_castable_reference(from, to),
                Variance::Contravariant => {
                    self.is_identity(from, to) || (cx.is_reference_type(from) && cx.is_reference_type(to))
                }
            }),
        }
    }
}
