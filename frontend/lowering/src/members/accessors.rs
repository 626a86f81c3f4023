//! Automatic properties and field-like events.
//!
//! ```text
//! int P { get; set; }    =>    get { return <P>k__BackingField; }   set { <P>k__BackingField = value; }
//!
//! event Action E;        =>    add { seen = E;
//!                                    do { old = seen; seen = Interlocked.CompareExchange(ref E, old + value, old); }
//!                                    while (seen != old); }
//! ```

use rclr_semantics::bound::*;
use rclr_semantics::{FieldId, MethodKind};

use super::Member;
use crate::Known;
use crate::make::Steps;

impl Member<'_> {
    pub(super) fn property_accessor(&self, field: FieldId) -> Stmt {
        match self.parameters.last() {
            Some(value) => self.make.set(self.own_field(field), value.clone()),
            None => self.make.give(self.own_field(field)),
        }
    }

    /// Tries again until no other thread has changed the field between the read and the write.
    pub(super) fn event_accessor(&self, field: FieldId) -> Stmt {
        let (make, field) = (self.make, self.own_field(field));
        let is_adder = make.cx.method(self.method).kind == MethodKind::Adder;
        let mut steps = Steps::default();
        let seen = make.store(&mut steps, "seen", field.clone());
        let old = make.declare(&mut steps, "old", field.ty);
        let change = if is_adder { Known::DelegateCombine } else { Known::DelegateRemove };
        let changed = make.downcast(make.known(change, [old.clone(), self.parameters[0].clone()]), field.ty);
        let exchange = make.known_generic(Known::CompareExchange, &[field.ty], [field, changed, old.clone()]);
        let body = make.block(Vec::new(), vec![make.set(old.clone(), seen.clone()), make.set(seen.clone(), exchange)]);
        let mut retry = make.repeat(make.binary(BinaryOp::NotEqual, seen, old), Vec::new(), body, make.loop_exits());
        if let StmtKind::Loop(repeat) = &mut retry.kind {
            repeat.tests_first = false;
        }
        steps.push(retry);
        make.finish(steps)
    }
}
