//! Task types (§15.15.1): `Task`, `Task<T>`, and any type that names a builder for async functions to use.

use crate::{Compilation, TypeId, WellKnownType};

impl Compilation {
    /// What an async function that returns the task type `ty` gives to `return`: `void` for a plain task.
    pub(crate) fn awaited_type(&self, ty: TypeId) -> Option<TypeId> {
        let def = self.def_of(ty)?;
        let is_task = self.is_well_known(ty, WellKnownType::Task)
            || self.is_well_known(ty, WellKnownType::TaskT)
            || self.has_attribute(def, WellKnownType::AsyncMethodBuilderAttribute);
        match self.type_def(def).arity {
            0 if is_task => Some(self.void()),
            1 if is_task => self.type_args(ty).last().copied(),
            _ => None,
        }
    }

    /// The `T` of `Task<T>`, or of another generic task type.
    pub(crate) fn task_result(&self, ty: TypeId) -> Option<TypeId> {
        self.def_of(ty).filter(|&def| self.type_def(def).arity == 1).and_then(|_| self.awaited_type(ty))
    }

    /// `ty` with `Task` or `Task<T>` in the place of every task type, which is how overloads are compared.
    pub(crate) fn with_plain_tasks(&self, ty: TypeId) -> TypeId {
        let ty = self.map_parts(ty, |part| self.with_plain_tasks(part));
        let plain = |known, args: &[TypeId]| Some(self.named_type(self.find_well_known_type(known)?, args));
        let task = self.awaited_type(ty).and_then(|result| match self.is_void(result) {
            true => plain(WellKnownType::Task, &[]),
            false => plain(WellKnownType::TaskT, &[result]),
        });
        task.unwrap_or(ty)
    }
}
