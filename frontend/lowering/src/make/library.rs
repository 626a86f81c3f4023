//! Calls of known library members.

use rclr_semantics::bound::*;
use rclr_semantics::{MethodKind, MethodRef, TypeId};

use super::Make;
use crate::{Known, KnownType};

impl Make<'_> {
    pub fn known_type(&self, known: KnownType, args: &[TypeId]) -> TypeId {
        self.cx.well_known_type(known, args, self.span())
    }

    pub fn is_known(&self, ty: TypeId, known: KnownType) -> bool {
        self.cx.is_well_known(ty, known)
    }

    /// Looks for a member that fits the table's entry in `owner` and its base classes.
    pub fn find_known(&self, owner: TypeId, known: Known) -> Option<MethodRef> {
        let cx = self.cx;
        cx.self_and_bases(owner).find_map(|class| {
            let member = match cx.is_well_known(class, known.owner()) {
                true => cx.find_well_known_member(known),
                false => cx.find_member(cx.def_of(class)?, known.pattern()),
            };
            Some(MethodRef::new(member?.as_method()?, class))
        })
    }

    /// Calls a member that is not generic. The first value is the receiver, if the member takes one; a member of a
    /// generic type is looked for in the receiver's type.
    pub fn known(&self, known: Known, values: impl IntoIterator<Item = Expr>) -> Expr {
        if known.owner().arity() == 0 {
            return self.known_in(self.known_type(known.owner(), &[]), known, &[], values);
        }
        let mut values = values.into_iter().peekable();
        let owner = values.peek().map_or_else(|| self.known_type(known.owner(), &[]), |receiver| receiver.ty);
        self.known_in(owner, known, &[], values)
    }

    /// Calls a generic method of a type that is not generic.
    pub fn known_generic(&self, known: Known, type_args: &[TypeId], values: impl IntoIterator<Item = Expr>) -> Expr {
        self.known_in(self.known_type(known.owner(), &[]), known, type_args, values)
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
        let method = method.with_type_args(self.cx.type_list(type_args));
        let definition = self.cx.method(method.def);
        if definition.kind == MethodKind::Constructor {
            return self.construct(method, values);
        }
        let mut values = values.into_iter();
        let receiver = if definition.header.is_static() { None } else { values.next() };
        self.call(receiver, method, values)
    }

    /// Finds a member of `owner`, or reports that it is missing.
    pub fn known_method(&self, owner: TypeId, known: Known) -> Option<MethodRef> {
        let found = self.find_known(owner, known);
        if found.is_none() && !self.cx.has_error(owner) {
            self.unsupported(&format!("code that needs {}.{}", self.cx.display(owner), known.pattern()));
        }
        found
    }

    pub fn type_of(&self, ty: TypeId) -> Expr {
        let token = self.expr(ExprKind::TypeToken(ty), self.known_type(KnownType::RuntimeTypeHandle, &[]));
        self.known(Known::TypeFromHandle, [token])
    }

    /// `value.ToString()`, by a direct call where the value is a primitive.
    pub fn text_of(&self, value: Expr) -> Expr {
        let is_primitive = self.cx.special_type(value.ty).is_some_and(|special| special.is_numeric());
        self.known_in(if is_primitive { value.ty } else { self.cx.object() }, Known::ToString, &[], [value])
    }

    /// `base()` in a class that derives from `object`.
    pub fn object_constructor(&self, this: Expr) -> Stmt {
        match self.known_method(self.cx.object(), Known::ObjectConstructor) {
            Some(constructor) => self.run(self.dispatch(Some(this), constructor, Vec::new(), Dispatch::Direct)),
            None => Stmt::empty(self.span()),
        }
    }
}
