//! Tuple types. `(A, B)` is `ValueTuple<A, B>`; from the eighth element on, the rest nest in a last type argument.

use rclr_syntax::Name;

use super::{FieldRef, Parts, TupleNames, TypeDefId, TypeId, TypeKind};
use crate::{Compilation, WellKnownType};

/// How many elements one `ValueTuple` holds before its `Rest`.
const DIRECT_ELEMENTS: usize = 7;

const VALUE_TUPLES: [WellKnownType; DIRECT_ELEMENTS + 1] = {
    use WellKnownType::*;
    [ValueTuple1, ValueTuple2, ValueTuple3, ValueTuple4, ValueTuple5, ValueTuple6, ValueTuple7, ValueTuple8]
};

impl Compilation {
    /// The tuple of one or more `elements`. `names` is empty, or has an entry for each element.
    pub fn tuple_type(&self, elements: &[TypeId], names: &[Option<Name>]) -> TypeId {
        let mut args = elements[..elements.len().min(DIRECT_ELEMENTS)].to_vec();
        if elements.len() > DIRECT_ELEMENTS {
            args.push(self.tuple_type(&elements[DIRECT_ELEMENTS..], &[]));
        }
        let Some(def) = self.find_well_known_type(VALUE_TUPLES[args.len() - 1]) else { return TypeId::ERROR };
        self.intern(TypeKind::Named { def, args: self.type_list(&args), names: self.intern_tuple_names(names) })
    }

    /// The element types of a tuple, however long.
    pub fn tuple_elements(&self, ty: TypeId) -> Option<Vec<TypeId>> {
        if !self.is_tuple(ty) {
            return None;
        }
        let args = self.type_args(ty);
        match args.get(DIRECT_ELEMENTS) {
            Some(&rest) => Some([&args[..DIRECT_ELEMENTS], &self.tuple_elements(rest)?].concat()),
            None => Some(args.to_vec()),
        }
    }

    pub fn is_tuple(&self, ty: TypeId) -> bool {
        self.has_tuple(ty) && self.def_of(ty).is_some_and(|def| self.is_value_tuple(def, &self.type_args(ty)))
    }

    /// Whether `ty` is, or is built from, a tuple.
    #[inline]
    pub fn has_tuple(&self, ty: TypeId) -> bool {
        self.has_part(ty, Parts::TUPLE)
    }

    /// Whether `def<args>` is a tuple: a `ValueTuple` whose `Rest`, if it has one, is a tuple too.
    pub(super) fn is_value_tuple(&self, def: TypeDefId, args: &[TypeId]) -> bool {
        let known = args.len().checked_sub(1).and_then(|last| VALUE_TUPLES.get(last));
        known.is_some_and(|&known| self.def_is_well_known(def, known))
            && args.get(DIRECT_ELEMENTS).is_none_or(|&rest| self.is_tuple(rest))
    }

    /// An entry for each element of a tuple, or none at all if no element is named.
    pub fn tuple_names(&self, ty: TypeId) -> TupleNames {
        if let TypeKind::Named { names, .. } = self.kind(ty) { names } else { &[] }
    }

    /// The position of the element called `name`, whether that is its own name or `ItemN`.
    pub fn tuple_element_index(&self, ty: TypeId, name: Name) -> Option<usize> {
        let count = self.tuple_elements(ty)?.len();
        let declared = self.tuple_names(ty).iter().position(|&declared| declared == Some(name));
        declared.or_else(|| Self::tuple_item_position(name).filter(|&index| index < count))
    }

    /// For the name `ItemN`, the position `N - 1`.
    pub fn tuple_item_position(name: Name) -> Option<usize> {
        let digits = name.as_str().strip_prefix("Item").filter(|digits| !digits.starts_with('0'))?;
        digits.parse::<usize>().ok()?.checked_sub(1)
    }

    /// The fields that lead to an element: any number of `Rest`, then an `ItemN`.
    pub fn tuple_element_path(&self, ty: TypeId, index: usize) -> Option<Vec<FieldRef>> {
        let mut path = Vec::new();
        let mut owner = ty;
        for _ in 0..index / DIRECT_ELEMENTS {
            path.push(self.field_named(owner, "Rest")?);
            owner = *self.type_args(owner).get(DIRECT_ELEMENTS)?;
        }
        path.push(self.field_named(owner, &format!("Item{}", index % DIRECT_ELEMENTS + 1))?);
        Some(path)
    }
}
