//! What may be done with an expression: read it, assign it, or refer to it (§9.5, §12.2).
//!
//! An expression is a value, a property or a variable, and a variable may be read-only. A field of a struct is only as
//! much of a variable as the struct is.

use rclr_syntax::Diagnostic;

use super::scope::LocalName;
use super::{Binder, FunctionKind, Operand};
use crate::bound::{Dispatch, Expr, ExprKind, LocalId, LocalKind, PropertyAccess};
use crate::overloads::Candidate;
use crate::{FieldRef, MethodKind, MethodRef, RefKind, TypeDefId, WellKnownType};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Use {
    Read,
    Assign,
    /// A compound assignment.
    ReadWrite,
    Increment,
    /// A reference through which the variable can be changed.
    Ref,
    Out,
    ReadonlyRef,
    /// The left side of `= ref`.
    RefAssign,
    AddressOf,
}

impl Use {
    fn is_assignment(self) -> bool {
        matches!(self, Self::Assign | Self::ReadWrite | Self::Increment)
    }

    fn changes(self) -> bool {
        self.is_assignment() || matches!(self, Self::Ref | Self::Out)
    }

    fn verb(self) -> &'static str {
        match self {
            Self::Read => "read",
            Self::Assign | Self::ReadWrite | Self::Increment | Self::RefAssign => "assigned",
            Self::Ref | Self::Out | Self::ReadonlyRef => "used by reference",
            Self::AddressOf => "pointed to",
        }
    }
}

/// What an expression is, as far as changing it goes.
enum Storage {
    Writable,
    /// The codes are for assigning it, for a reference to it, and for the same two done to one of its fields.
    Readonly([u16; 4], String),
    Value,
}

impl Binder<'_> {
    /// Gives `operand` back if it can be read.
    pub(super) fn readable(&mut self, operand: Operand) -> Operand {
        match operand {
            Operand::Event(event) => self.event_storage(*event).into(),
            Operand::Discard(span) => self.fail(103, span, "nothing called `_` is in scope here").into(),
            Operand::Typed(expr) if self.is_movable_buffer(&expr) => {
                self.fail(1666, expr.span, "this buffer can move, so a pointer to it needs a `fixed` statement").into()
            }
            Operand::Typed(expr) if !self.check_use(&expr, Use::Read) => self.bad(expr.span).into(),
            other => other,
        }
    }

    /// Gives `operand` back, with its own type, if it can serve `purpose`.
    pub(super) fn place(&mut self, operand: Operand, purpose: Use) -> Expr {
        let expr = match operand {
            Operand::MethodGroup(group) if purpose.changes() => {
                let code = if purpose.is_assignment() { 1656 } else { 1657 };
                return self.fail(
                    code,
                    group.span,
                    format!("`{}` is a method, so it cannot be {}", group.name, purpose.verb()),
                );
            }
            Operand::Event(event) => self.event_storage(*event),
            other if other.ty(self.cx).is_none() => Expr::new(ExprKind::Default, self.cx.object(), other.span()),
            other => self.natural(other),
        };
        if self.check_use(&expr, purpose) { expr } else { self.bad(expr.span) }
    }

    /// Reports why `expr` cannot serve `purpose`, if that is so.
    pub(super) fn check_use(&mut self, expr: &Expr, purpose: Use) -> bool {
        let obstacle = self.obstacle(expr, purpose);
        let is_allowed = obstacle.is_none();
        self.diagnostics.extend(obstacle.map(|(code, message)| Diagnostic::error(code, expr.span, message)));
        is_allowed
    }

    pub(super) fn allows(&self, expr: &Expr, purpose: Use) -> bool {
        self.obstacle(expr, purpose).is_none()
    }

    fn obstacle(&self, expr: &Expr, purpose: Use) -> Option<(u16, String)> {
        match &expr.kind {
            _ if expr.ty.is_error() => None,
            _ if purpose.changes() && self.is_range_variable(expr) => {
                Some((if purpose.is_assignment() { 1947 } else { 1939 }, "a range variable cannot be changed".into()))
            }
            _ if purpose == Use::RefAssign => self.obstacle_to_ref_assignment(expr),
            ExprKind::ImplicitIndexer(indexer) => self.obstacle(&indexer.access.expr, purpose),
            ExprKind::Property(access) if !self.returns_by_ref(access) => self.obstacle_to_property(access, purpose),
            _ if purpose == Use::Read => None,
            ExprKind::ArrayLength(_) if purpose.is_assignment() => {
                Some((200, "the length of an array cannot change".into()))
            }
            _ => self.obstacle_to_variable(expr, purpose, false),
        }
    }

    fn is_range_variable(&self, expr: &Expr) -> bool {
        let name = match &expr.kind {
            ExprKind::Local(local) if self.tables[*local].kind == LocalKind::Parameter => self.tables[*local].name,
            ExprKind::Property(access) if self.cx.is_anonymous(access.property.owner) => {
                self.cx.header(access.property.def).name
            }
            _ => return false,
        };
        matches!(self.find_local(name), Some((LocalName::RangeVariable(_), _)))
    }

    /// `is_container` says that it is a member of the struct `expr` that the purpose applies to.
    fn obstacle_to_variable(&self, expr: &Expr, purpose: Use, is_container: bool) -> Option<(u16, String)> {
        let verb = purpose.verb();
        match self.storage(expr) {
            Ok(Storage::Writable) => None,
            Ok(Storage::Readonly(..)) if !purpose.changes() => None,
            Ok(Storage::Readonly(codes, what)) => {
                let code = codes[usize::from(!purpose.is_assignment()) + 2 * usize::from(is_container)];
                Some((code, format!("{what}, so {} cannot be {verb}", if is_container { "its members" } else { "it" })))
            }
            Ok(Storage::Value) => Some(self.not_a_variable(expr, purpose, is_container)),
            Err(container) => rclr_syntax::with_stack(|| self.obstacle_to_variable(container, purpose, true)),
        }
    }

    fn not_a_variable(&self, expr: &Expr, purpose: Use, is_container: bool) -> (u16, String) {
        let verb = purpose.verb();
        let code = match (&expr.kind, purpose) {
            (_, Use::AddressOf) => 211,
            (_, Use::ReadonlyRef) => 8156,
            (ExprKind::Property(_) | ExprKind::Call(_) | ExprKind::ImplicitIndexer(_), _) if is_container => {
                let ty = self.cx.display(expr.ty);
                return (1612, format!("this changes a copy of the `{ty}`, which is then lost; keep it in a variable"));
            }
            (ExprKind::Convert { conversion: crate::bound::Conversion::Unbox, .. }, _) => 445,
            (_, Use::Increment) => 1059,
            (_, Use::Ref | Use::Out) => 1510,
            _ => 131,
        };
        (code, format!("this is a value and not a variable, so it cannot be {verb}"))
    }

    /// What `expr` is; or, if it is part of a struct, that struct.
    fn storage<'e>(&self, expr: &'e Expr) -> Result<Storage, &'e Expr> {
        let cx = self.cx;
        let returned = |method: MethodRef| match cx.signature(method).return_ref {
            RefKind::None => Storage::Value,
            kind => reference(kind, || format!("the result of `{}`", cx.display_method(method))),
        };
        let is_slice = |index: &Expr| cx.is_well_known(index.ty, WellKnownType::Range);
        Ok(match &expr.kind {
            _ if expr.constant.is_some() => Storage::Value,
            ExprKind::Local(local) => self.local_storage(*local),
            ExprKind::This if !cx.is_value_type(expr.ty) || self.this_is_readonly() => {
                Storage::Readonly([1604, 1605, 1604, 1605], "`this` is read-only here".into())
            }
            ExprKind::Field { receiver, field } => return self.field_storage(receiver.as_deref(), *field),
            ExprKind::InlineArrayElement { array, index } if !is_slice(index) => return Err(array),
            ExprKind::ArrayElement { indices, .. } if !indices.iter().any(is_slice) => Storage::Writable,
            ExprKind::Call(call) => returned(call.method),
            ExprKind::Property(access) => access.getter.map_or(Storage::Value, returned),
            ExprKind::ImplicitIndexer(indexer) => return self.storage(&indexer.access.expr),
            ExprKind::PointerCall { pointer, .. } => match cx.kind(pointer.ty) {
                crate::TypeKind::FunctionPointer(it) if it.return_ref.is_by_ref() => {
                    reference(it.return_ref, || "the result".into())
                }
                _ => Storage::Value,
            },
            ExprKind::Conditional { then, otherwise, is_ref: true, .. } => {
                return self.storage(if self.allows(then, Use::Ref) { otherwise } else { then });
            }
            // The `a` of `a?.b` is a copy of what a `T?` holds.
            ExprKind::Placeholder(id) if self.present_receivers.contains(id) && cx.is_struct(expr.ty) => Storage::Value,
            ExprKind::RefAssign { target: value, .. } | ExprKind::Aliased { value, .. } => return self.storage(value),
            ExprKind::This
            | ExprKind::Indirection(_)
            | ExprKind::Referenced(_)
            | ExprKind::Placeholder(_)
            | ExprKind::Discard
            | ExprKind::Error(_) => Storage::Writable,
            _ => Storage::Value,
        })
    }

    fn local_storage(&self, local: LocalId) -> Storage {
        let local = &self.tables[local];
        let keyword = match local.kind {
            _ if local.is_ref() => return reference(local.ref_kind, || format!("`{}`", local.name)),
            LocalKind::Foreach => "foreach",
            LocalKind::Using => "using",
            LocalKind::Fixed => "fixed",
            _ => return Storage::Writable,
        };
        Storage::Readonly([1656, 1657, 1654, 1655], format!("`{}` belongs to a `{keyword}` statement", local.name))
    }

    fn field_storage<'e>(&self, receiver: Option<&'e Expr>, field: FieldRef) -> Result<Storage, &'e Expr> {
        let cx = self.cx;
        let name = || format!("`{}`", cx.header(cx.field(field.def).associated.get().unwrap_or(field.def.into())).name);
        let ref_kind = cx.field_signature(field.def).ref_kind;
        if ref_kind.is_by_ref() {
            return Ok(reference(ref_kind, name));
        }
        if self.is_frozen(receiver, field) {
            if let Some(parameter) = cx.header(field.def).name.strip_prefix('<').and_then(|it| it.strip_suffix(">P")) {
                return Ok(Storage::Readonly(
                    [9114, 9116, 9117, 9119],
                    format!("`{parameter}` is a parameter of a `readonly` struct"),
                ));
            }
            let codes = if receiver.is_some() { [191, 192, 1648, 1649] } else { [198, 199, 1650, 1651] };
            return Ok(Storage::Readonly(codes, format!("{} is `readonly` outside the constructors", name())));
        }
        receiver.filter(|it| cx.is_value_type(it.ty)).map_or(Ok(Storage::Writable), Err)
    }

    fn is_frozen(&self, receiver: Option<&Expr>, field: FieldRef) -> bool {
        let is_own = self.context.names.ty.is_some_and(|def| self.cx.self_type(def) == field.owner);
        self.cx.field(field.def).is_readonly() && !(is_own && self.is_initializing(receiver, self.cx.owner(field.def)))
    }

    /// Whether this code is constructing `receiver`, or the static part of `owner` if there is no receiver.
    fn is_initializing(&self, receiver: Option<&Expr>, owner: TypeDefId) -> bool {
        let Some(method) =
            self.member.and_then(|it| it.as_method()).filter(|_| self.function.kind == FunctionKind::Method)
        else {
            return false;
        };
        match (receiver.map(|it| &it.kind), self.cx.method(method).kind) {
            (None, kind) => kind == MethodKind::StaticConstructor && self.cx.owner(method) == owner,
            (Some(ExprKind::This), kind) => kind == MethodKind::Constructor || self.cx.is_init_only(method),
            _ => false,
        }
    }

    /// Whether `receiver` is the object of an initializer or a `with`.
    fn is_under_construction(&self, receiver: &Expr) -> bool {
        matches!(receiver.kind, ExprKind::Placeholder(id) if !self.present_receivers.contains(&id))
    }

    fn this_is_readonly(&self) -> bool {
        self.member.and_then(|it| it.as_method()).is_some_and(|method| self.cx.is_readonly_method(method))
    }

    fn obstacle_to_ref_assignment(&self, expr: &Expr) -> Option<(u16, String)> {
        match &expr.kind {
            ExprKind::Local(local)
                if self.tables[*local].is_ref() && self.tables[*local].kind == LocalKind::Foreach =>
            {
                Some((1656, "the variable of a `foreach` cannot be made to refer to something else".into()))
            }
            ExprKind::Local(local) if self.tables[*local].is_ref() => None,
            ExprKind::Field { receiver, field } if self.cx.field_signature(field.def).ref_kind.is_by_ref() => {
                match self.is_frozen(receiver.as_deref(), *field) {
                    true => Some((191, "this field is `readonly` outside the constructors".into())),
                    false => self.obstacle_to_variable(receiver.as_deref()?, Use::Assign, true),
                }
            }
            _ => Some((8373, "only a `ref` variable can be on the left of `= ref`".into())),
        }
    }

    fn returns_by_ref(&self, access: &PropertyAccess) -> bool {
        self.cx.declared_property_signature(access.property.def).return_ref.is_by_ref()
    }

    fn obstacle_to_property(&self, access: &PropertyAccess, purpose: Use) -> Option<(u16, String)> {
        let cx = self.cx;
        let problem = |code, what: &str| {
            Some((
                code,
                format!("`{}` {what}", cx.display_member_of(access.property.def.into(), access.property.owner)),
            ))
        };
        let through = access.receiver.as_ref().filter(|_| access.dispatch != Dispatch::Direct).map(|it| it.ty);
        let is_hidden = |accessor: MethodRef| !self.can_access(Candidate::from(accessor), through);
        let receiver = access.receiver.as_ref();
        let needs_own_type =
            |accessor: MethodRef| is_hidden(accessor) && self.can_access(Candidate::from(accessor), None);
        let used =
            [access.getter.filter(|_| purpose != Use::Assign), access.setter.filter(|_| purpose.is_assignment())];
        if used.into_iter().flatten().any(needs_own_type) {
            return problem(1540, "has a protected accessor, which this class can use only on its own kind");
        }
        match (purpose, access.getter) {
            (Use::Ref | Use::Out, _) => {
                return problem(206, "is a property, not a variable, so it cannot be passed by reference");
            }
            (Use::ReadonlyRef, _) => return problem(8156, "is a property, not a variable, so nothing can refer to it"),
            (Use::AddressOf, _) => return problem(211, "is a property, not a variable, so it has no address"),
            (Use::Assign, _) => {}
            (_, None) => return problem(154, "has no `get`, so it cannot be read"),
            (_, Some(getter)) if is_hidden(getter) => {
                return problem(271, "has a `get` that is not accessible from here");
            }
            (Use::Read, _) => return None,
            _ => {}
        }
        let (owner, has_storage) =
            (cx.owner(access.property.def), cx.property(access.property.def).backing_field.is_some());
        let is_initializing = self.is_initializing(receiver, owner);
        match access.setter {
            None if has_storage
                && is_initializing
                && self.context.names.ty == Some(owner)
                && self.member_kind() != Some(MethodKind::Setter) =>
            {
                None
            }
            None => problem(200, "has no `set`, so it cannot be assigned"),
            Some(setter) if is_hidden(setter) => problem(272, "has a `set` that is not accessible from here"),
            Some(setter)
                if cx.is_init_only(setter.def)
                    && !is_initializing
                    && !receiver.is_some_and(|it| self.is_under_construction(it)) =>
            {
                problem(8852, "is `init` only, so it can be assigned only while its object is being created")
            }
            Some(setter) if cx.is_readonly_method(setter.def) => None,
            // An extension property has its receiver for an argument.
            Some(_) => {
                let extended = || access.arguments.first().map(|it| &it.value);
                self.obstacle_to_variable(
                    receiver.or_else(extended).filter(|it| cx.is_value_type(it.ty))?,
                    purpose,
                    true,
                )
            }
        }
    }
}

fn reference(kind: RefKind, name: impl FnOnce() -> String) -> Storage {
    match kind.is_readonly() {
        true => Storage::Readonly([8331, 8329, 8332, 8330], format!("{} is a read-only reference", name())),
        false => Storage::Writable,
    }
}
