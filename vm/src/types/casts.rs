//! When an object of one type may stand for another (ECMA-335 I.8.7).

use rclr_loader::{GenericParamFlags, Primitive};

use super::{Category, Kind, KnownType, Shape, Ty, with_enough_stack};

impl Ty {
    /// Whether an object of this type, boxed if need be, is an instance of `target`.
    pub fn is_assignable_to(self, target: Ty) -> bool {
        if self == target {
            return true;
        }
        match (self.shape, target.shape) {
            (Shape::Vector(from), Shape::Vector(to))
            | (Shape::Vector(from), Shape::Grid { element: to, rank: 1 })
            | (Shape::Pointer(from), Shape::Pointer(to))
            | (Shape::ByRef(from), Shape::ByRef(to)) => with_enough_stack(|| from.is_element_compatible_with(to)),
            (Shape::Grid { element: from, rank }, Shape::Grid { element: to, rank: target_rank }) => {
                rank == target_rank && with_enough_stack(|| from.is_element_compatible_with(to))
            }
            (_, Shape::Named { .. }) if target.is_interface() => self.implements(target),
            (_, Shape::Named { .. }) if self.is_interface() => target.is(KnownType::Object),
            (_, Shape::Named { .. }) => self.lineage().any(|class| class.is_variant_of(target)),
            _ => false,
        }
    }

    fn implements(self, interface: Ty) -> bool {
        let matches = |candidate: &Ty| candidate.is_variant_of(interface);
        matches(&self)
            || self.listed_like(interface).any(|listed| matches(&listed))
            || self.is_vector_of(interface)
            || self.interfaces().iter().any(matches)
    }

    /// An array has the list interfaces of every element type that it could be cast to an array of, variant or not.
    pub(super) fn is_vector_of(self, interface: Ty) -> bool {
        let (Shape::Vector(element), &[wanted]) = (self.shape, interface.arguments()) else { return false };
        let same_interface = |each: &Ty| each.definition() == interface.definition();
        element.is_element_compatible_with(wanted) && self.declared_interfaces().iter().any(same_interface)
    }

    /// Whether an array of this type may be used as an array of `target`.
    pub fn is_element_compatible_with(self, target: Ty) -> bool {
        match (self.kind, self.reduced()) {
            (Kind::Object, _) => target.kind == Kind::Object && self.is_assignable_to(target),
            (_, Some(reduced)) => target.reduced() == Some(reduced),
            _ => self == target,
        }
    }

    /// The primitive type, without regard to sign or to being an enum.
    fn reduced(self) -> Option<Primitive> {
        Some(match self.primitive()? {
            Primitive::U1 => Primitive::I1,
            Primitive::U2 => Primitive::I2,
            Primitive::U4 => Primitive::I4,
            Primitive::U8 => Primitive::I8,
            Primitive::U => Primitive::I,
            other => other,
        })
    }

    /// Whether a box of this type may be unboxed as `target`: an enum and its underlying type are interchangeable.
    pub fn unboxes_as(self, target: Ty) -> bool {
        self == target || (self.is_value_type() && self.primitive().is_some_and(|it| target.primitive() == Some(it)))
    }

    fn variances(self) -> impl Iterator<Item = GenericParamFlags> {
        let may_vary = matches!(self.category(), Some(Category::Interface | Category::Delegate));
        self.generic_definition().arguments().iter().map(move |parameter| match parameter.shape {
            Shape::Parameter { assembly, token } if may_vary => {
                assembly.module.generic_param(token).flags
                    & (GenericParamFlags::COVARIANT | GenericParamFlags::CONTRAVARIANT)
            }
            _ => GenericParamFlags::empty(),
        })
    }

    /// Whether this is an interface or a delegate with an `in` or `out` type parameter.
    pub fn has_variance(self) -> bool {
        self.variances().any(|variance| !variance.is_empty())
    }

    /// Whether the two are the same type, or differ only as their `in` and `out` parameters allow.
    pub(super) fn is_variant_of(self, target: Ty) -> bool {
        if self == target || self.definition() != target.definition() {
            return self == target;
        }
        let converts = |from: Ty, to: Ty| {
            from.kind == Kind::Object && self.bounded(|| Ok(from.is_assignable_to(to))).unwrap_or(false)
        };
        self.variances().zip(self.arguments().iter().zip(target.arguments())).all(|(variance, (&from, &to))| {
            from == to
                || (variance == GenericParamFlags::COVARIANT && converts(from, to))
                || (variance == GenericParamFlags::CONTRAVARIANT && converts(to, from))
        })
    }
}
