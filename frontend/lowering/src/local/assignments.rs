//! Properties and assignments. A compound assignment evaluates the parts of its target only once.
//!
//! ```text
//! F().P = v       =>    F().set_P(v)
//! F()[G()] += v   =>    r = F(); i = G(); r.set_Item(i, r.get_Item(i) + v)
//! y = x++         =>    old = x; x = old + 1; y = old
//! ```

use rclr_semantics::bound::*;
use rclr_semantics::{FieldRef, MethodRef};

use super::calls::Inputs;
use super::{Rewriter, Usage};
use crate::make::Steps;
use crate::search::Code;

/// Something that can be read or assigned, with its parts lowered.
#[derive(Clone)]
pub(super) enum Place {
    Variable(Expr),
    Property { inputs: Inputs, getter: Option<MethodRef>, setter: Option<MethodRef>, dispatch: Dispatch },
    Discard,
}

/// How often, and how late, a place will be used.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reuse {
    /// Once, before anything else is evaluated.
    Once,
    Repeatedly,
}

impl Rewriter<'_> {
    pub(super) fn property_read(&self, property: Expr) -> Expr {
        let mut steps = Steps::default();
        let place = self.place(&mut steps, property, Reuse::Once);
        steps.then(self.read(place))
    }

    pub(super) fn assignment(&self, usage: Usage, target: Expr, value: Expr) -> Expr {
        let mut steps = Steps::default();
        let place = self.place(&mut steps, target, Reuse::Once);
        let assignment = self.write_for(usage, &mut steps, place, self.lower(value));
        steps.then(assignment)
    }

    pub(super) fn compound(&self, usage: Usage, target: Expr, update: Template, is_postfix: bool) -> Expr {
        let mut steps = Steps::default();
        let place = self.updated_place(&mut steps, target, &update);
        let old = self.read(place.clone());
        if is_postfix && usage == Usage::Value {
            let old = self.store(&mut steps, "old", old);
            steps.push(self.run(self.write(place, self.apply(update, old.clone()))));
            return steps.then(old);
        }
        let assignment = self.write_for(usage, &mut steps, place, self.apply(update, old));
        steps.then(assignment)
    }

    /// `x += y` by an instance operator: `x.op_AdditionAssignment(y)`, and then `x` again.
    pub(super) fn in_place(&self, target: Expr, call: Template) -> Expr {
        let mut steps = Steps::default();
        let target = self.save_receiver(&mut steps, self.lower(target));
        steps.push(self.run(self.apply(call, target.clone())));
        steps.then(target)
    }

    /// The target of a compound assignment, with as few temporaries as will do.
    fn updated_place(&self, steps: &mut Steps, target: Expr, update: &Template) -> Place {
        let is_field_path =
            !target.has_expr(|part| !matches!(part.kind, ExprKind::Local(_) | ExprKind::This | ExprKind::Field { .. }));
        let has_one_object = match &target.kind {
            ExprKind::Field { receiver: Some(receiver), .. } => !matches!(receiver.kind, ExprKind::Field { .. }),
            _ => true,
        };
        if is_field_path && has_one_object && !update.expr.has_expr(may_assign) {
            return Place::Variable(self.lower(target));
        }
        // One `ldelema` serves both the load and the store, but would throw for a covariant array of references.
        if matches!(target.kind, ExprKind::ArrayElement { .. })
            && self.cx.is_value_type(target.ty)
            && !self.is_async.get()
        {
            return Place::Variable(self.save_address(steps, self.lower(target)));
        }
        self.place(steps, target, Reuse::Repeatedly)
    }

    pub(super) fn place(&self, steps: &mut Steps, target: Expr, reuse: Reuse) -> Place {
        let variable = match target.kind {
            ExprKind::Discard => return Place::Discard,
            ExprKind::ImplicitIndexer(indexer) => {
                let access = self.implicit_indexer(steps, *indexer);
                return self.place(steps, access, reuse);
            }
            ExprKind::Property(access) => {
                let PropertyAccess { receiver, property, getter, setter, arguments, dispatch } = *access;
                let returns_variable = self.cx.declared_property_signature(property.def).return_ref.is_by_ref();
                let inputs = match reuse {
                    Reuse::Repeatedly if !returns_variable => self.saved_inputs(steps, receiver, arguments),
                    _ => self.inputs(steps, receiver, arguments),
                };
                let place = Place::Property { inputs, getter, setter, dispatch };
                if !returns_variable {
                    return place;
                }
                self.read(place)
            }
            _ => self.lower(target),
        };
        Place::Variable(if reuse == Reuse::Once { variable } else { self.save_variable(steps, variable) })
    }

    pub(super) fn read(&self, place: Place) -> Expr {
        match place {
            Place::Variable(variable) => variable,
            Place::Property { inputs, getter: Some(getter), dispatch, .. } => {
                self.dispatch(inputs.receiver, getter, inputs.arguments, dispatch)
            }
            Place::Property { .. } | Place::Discard => self.unsupported("reading what has no getter"),
        }
    }

    /// Assigns to the place. The result is only good for its effect.
    pub(super) fn write(&self, place: Place, value: Expr) -> Expr {
        match place {
            Place::Variable(variable) => variable.assign(value),
            Place::Discard => value,
            Place::Property { inputs: Inputs { receiver, mut arguments }, setter: Some(setter), dispatch, .. } => {
                arguments.push(Argument { value, ref_kind: Default::default(), parameter: arguments.len() });
                self.dispatch(receiver, setter, arguments, dispatch)
            }
            // A constructor may assign to an automatic property that has only a getter.
            Place::Property { inputs, getter, .. } => match getter.and_then(|getter| self.backing_field(getter)) {
                Some(field) => self.field(inputs.receiver, field).assign(value),
                None => self.unsupported("assigning to what has no setter"),
            },
        }
    }

    fn backing_field(&self, accessor: MethodRef) -> Option<FieldRef> {
        let property = self.cx.method(accessor.def).associated.get()?.as_property()?;
        Some(FieldRef { def: self.cx.property(property).backing_field?, owner: accessor.owner })
    }

    /// Assigns to the place, and gives the assigned value if that is wanted.
    pub(super) fn write_for(&self, usage: Usage, steps: &mut Steps, place: Place, value: Expr) -> Expr {
        if usage == Usage::Effect || !matches!(place, Place::Property { .. }) {
            return self.write(place, value);
        }
        let assigned = self.declare(steps, "assigned", value.ty);
        let call = self.write(place, assigned.clone().assign(value));
        Expr::sequence(Vec::new(), vec![self.run(call)], assigned)
    }
}

/// Whether this node, apart from its children, may run code that assigns to a variable.
fn may_assign(expr: &Expr) -> bool {
    use ExprKind::*;
    match &expr.kind {
        _ if expr.constant.is_some() => false,
        Local(_) | This | Field { .. } | ArrayElement { .. } | ArrayLength(_) | Placeholder(_) | Default => false,
        Unary { operator, .. } | Binary { operator, .. } => !matches!(operator.operands, Operands::Primitive),
        Convert { conversion, .. } => !matches!(conversion, Conversion::Identity | Conversion::Numeric),
        _ => true,
    }
}
