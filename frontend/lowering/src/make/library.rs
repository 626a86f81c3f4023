//! Calls of known library members.

use std::cell::RefCell;

use rclr_semantics::bound::*;
use rclr_semantics::{Compilation, MethodId, MethodKind, MethodRef, TypeDefId, TypeId};
use rclr_syntax::Diagnostic;
use rustc_hash::FxHashMap;

use super::Make;
use crate::{Known, KnownType};

/// What all bodies share: the library members found so far, and the errors.
pub(crate) struct Library<'c> {
    pub comp: &'c Compilation,
    types: RefCell<FxHashMap<KnownType, Option<TypeDefId>>>,
    members: RefCell<FxHashMap<(Known, TypeDefId), Option<MethodId>>>,
    pub errors: RefCell<Vec<Diagnostic>>,
}

impl<'c> Library<'c> {
    pub fn new(comp: &'c Compilation) -> Self {
        Library { comp, types: RefCell::default(), members: RefCell::default(), errors: RefCell::default() }
    }

    /// Records an error, unless it only follows from the one before.
    pub fn report(&self, error: Diagnostic) {
        let mut errors = self.errors.borrow_mut();
        if errors.last().is_none_or(|last| last.span != error.span && last.message != error.message) {
            errors.push(error);
        }
    }

    pub fn find_type(&self, known: KnownType) -> Option<TypeDefId> {
        *self.types.borrow_mut().entry(known).or_insert_with(|| known.find(self.comp))
    }

    pub fn find_member(&self, owner: TypeId, known: Known) -> Option<MethodRef> {
        let comp = self.comp;
        let def = comp.def_of(owner)?;
        let find = || known.find_in(comp, comp.self_type(def)).map(|method| method.def);
        let method = (*self.members.borrow_mut().entry((known, def)).or_insert_with(find))?;
        Some(MethodRef::new(method, comp.find_ancestor(owner, comp.owner(method))?))
    }
}

impl Make<'_> {
    pub fn known_type(&self, known: KnownType, args: &[TypeId]) -> TypeId {
        match self.library.find_type(known) {
            Some(def) => self.comp.named_type(def, args),
            None => {
                let (namespace, name, _) = known.spelling();
                self.unsupported(&format!("code that needs {namespace}.{name}")).ty
            }
        }
    }

    pub fn is_known(&self, ty: TypeId, known: KnownType) -> bool {
        let is_named_so = |def: &TypeDefId| self.comp.header(*def).name == known.spelling().1;
        self.comp.def_of(ty).filter(is_named_so).is_some_and(|def| self.library.find_type(known) == Some(def))
    }

    /// Calls a member that is not generic. The first value is the receiver, if the member takes one; a member of a
    /// generic type is looked for in the receiver's type.
    pub fn known(&self, known: Known, values: impl IntoIterator<Item = Expr>) -> Expr {
        let mut values = values.into_iter().peekable();
        let owner = match (known.spelling().0, values.peek()) {
            (owner, Some(receiver)) if owner.spelling().2 > 0 => receiver.ty,
            (owner, _) => self.known_type(owner, &[]),
        };
        self.known_in(owner, known, &[], values)
    }

    /// Calls a generic method of a type that is not generic.
    pub fn known_generic(&self, known: Known, type_args: &[TypeId], values: impl IntoIterator<Item = Expr>) -> Expr {
        self.known_in(self.known_type(known.spelling().0, &[]), known, type_args, values)
    }

    /// Calls a member of `owner`; if it is a constructor, makes a new object.
    pub fn known_in(
        &self,
        owner: TypeId,
        known: Known,
        type_args: &[TypeId],
        values: impl IntoIterator<Item = Expr>,
    ) -> Expr {
        let Some(method) = self.known_method(owner, known) else {
            return self.expr(ExprKind::Error(Vec::new()), TypeId::ERROR);
        };
        let method = method.with_type_args(self.comp.type_list(type_args));
        let definition = self.comp.method(method.def);
        if definition.kind == MethodKind::Constructor {
            return self.construct(method, values);
        }
        let mut values = values.into_iter();
        let receiver = if definition.header.is_static() { None } else { values.next() };
        self.call(receiver, method, values)
    }

    /// Finds a member of `owner`, or reports that it is missing.
    pub fn known_method(&self, owner: TypeId, known: Known) -> Option<MethodRef> {
        let found = self.library.find_member(owner, known);
        if found.is_none() && !self.comp.has_error(owner) {
            let (_, name, parameters) = known.spelling();
            self.unsupported(&format!("code that needs {}.{name}({parameters})", self.comp.display(owner)));
        }
        found
    }

    pub fn type_of(&self, ty: TypeId) -> Expr {
        let token = self.expr(ExprKind::TypeToken(ty), self.known_type(KnownType::RuntimeTypeHandle, &[]));
        self.known(Known::TypeFromHandle, [token])
    }

    /// `value.ToString()`, by a direct call where the value is a primitive.
    pub fn text_of(&self, value: Expr) -> Expr {
        let is_primitive = self.comp.special_type(value.ty).is_some_and(|special| special.is_numeric());
        self.known_in(if is_primitive { value.ty } else { self.comp.object() }, Known::ToString, &[], [value])
    }

    /// `base()` in a class that derives from `object`.
    pub fn object_constructor(&self, this: Expr) -> Stmt {
        match self.known_method(self.comp.object(), Known::ObjectConstructor) {
            Some(constructor) => self.run(self.dispatch(Some(this), constructor, Vec::new(), Dispatch::Direct)),
            None => Stmt::empty(self.span()),
        }
    }
}
