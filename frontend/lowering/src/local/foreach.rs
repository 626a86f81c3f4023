//! `foreach`.
//!
//! ```text
//! foreach (var x in array) body    =>    a = array;
//!                                        for (i = 0; i < a.Length; i++) { var x = a[i]; body }
//!
//! foreach (var x in list) body     =>    e = list.GetEnumerator();
//!                                        try { while (e.MoveNext()) { var x = e.Current; body } }
//!                                        finally { e.Dispose(); }
//! ```
//!
//! The variable is declared inside the loop, so each round's lambdas capture a variable of their own.

use rclr_semantics::TypeKind;
use rclr_semantics::bound::*;

use super::{Rewriter, Usage};
use crate::Known;
use crate::make::{LoopExits, Steps};

impl Rewriter<'_> {
    pub(super) fn foreach(&self, each: Foreach) -> Stmt {
        let Foreach { collection, enumeration, locals, assign, body, break_label, continue_label } = each;
        // The loop's own machinery belongs to the collection, and not to the whole statement.
        self.at(collection.span, || {
            self.enumerate(self.lower(collection), enumeration, LoopExits { break_label, continue_label }, |element| {
                let assignment = self.run(self.apply_for(Usage::Effect, assign, element));
                self.block(locals, vec![assignment, self.statement(body)])
            })
        })
    }

    /// A loop over a lowered collection, around what `body` makes of the current element.
    pub(super) fn enumerate(
        &self,
        collection: Expr,
        enumeration: Enumeration,
        exits: LoopExits,
        body: impl FnOnce(Expr) -> Stmt,
    ) -> Stmt {
        let mut steps = Steps::default();
        let repeat = match (enumeration, self.cx.kind(collection.ty)) {
            (Enumeration::Enumerator(members), _) => {
                self.enumerator_loop(&mut steps, collection, *members, exits, body)
            }
            (_, TypeKind::Array { rank, .. }) if rank > 1 => {
                self.nested_loops(&mut steps, collection, rank, exits, body)
            }
            _ => self.index_loop(&mut steps, collection, exits, body),
        };
        steps.push(repeat);
        self.finish(steps)
    }

    fn enumerator_loop(
        &self,
        steps: &mut Steps,
        collection: Expr,
        members: Enumerator,
        exits: LoopExits,
        body: impl FnOnce(Expr) -> Stmt,
    ) -> Stmt {
        let enumerator = self.store(steps, "enumerator", self.apply(members.get_enumerator, collection));
        let body = body(self.apply(members.current, enumerator.clone()));
        let repeat = self.repeat(self.apply(members.move_next, enumerator.clone()), Vec::new(), body, exits);
        match members.dispose {
            Some(dispose) => self.try_finally(repeat, self.dispose(enumerator, dispose)),
            None => repeat,
        }
    }

    fn index_loop(
        &self,
        steps: &mut Steps,
        collection: Expr,
        exits: LoopExits,
        body: impl FnOnce(Expr) -> Stmt,
    ) -> Stmt {
        let ty = collection.ty;
        let is_inline = self.cx.inline_array(ty).is_some();
        let items =
            if is_inline { self.save_variable(steps, collection) } else { self.store(steps, "items", collection) };
        let index = self.store(steps, "index", self.int(0));
        let (length, element) = if self.cx.is_array(ty) {
            (self.array_length(items.clone()), self.element(items, vec![index.clone()]))
        } else if is_inline {
            (self.int(self.inline_array_shape(ty).1), self.inline_array_element(items, index.clone()))
        } else {
            let is_span = self.cx.span_element(ty).is_some();
            let [length, item] =
                if is_span { [Known::SpanLength, Known::SpanItem] } else { [Known::StringLength, Known::StringChar] };
            (self.known(length, [items.clone()]), self.known(item, [items, index.clone()]))
        };
        let step = self.run(self.increase(&index, self.int(1)));
        self.repeat(self.binary(BinaryOp::Less, index, length), vec![step], body(element), exits)
    }

    /// A loop for each dimension: `break` leaves the outermost, and `continue` goes on with the innermost.
    fn nested_loops(
        &self,
        steps: &mut Steps,
        array: Expr,
        rank: u32,
        exits: LoopExits,
        body: impl FnOnce(Expr) -> Stmt,
    ) -> Stmt {
        let array = self.store(steps, "items", array);
        let bound = |which, dimension: usize| self.known(which, [array.clone(), self.int(dimension as i32)]);
        let dimensions = 0..rank as usize;
        let lasts: Vec<Expr> =
            dimensions.clone().map(|d| self.store(steps, "last", bound(Known::ArrayUpperBound, d))).collect();
        let indices: Vec<Expr> = dimensions.map(|_| self.declare(steps, "index", self.cx.int())).collect();
        let mut code = body(self.element(array.clone(), indices.clone()));
        for (dimension, (index, last)) in indices.iter().zip(lasts).enumerate().rev() {
            let own = self.loop_exits();
            let exits = LoopExits {
                break_label: if dimension == 0 { exits.break_label } else { own.break_label },
                continue_label: if dimension + 1 == indices.len() { exits.continue_label } else { own.continue_label },
            };
            let condition = self.binary(BinaryOp::LessOrEqual, index.clone(), last);
            let repeat = self.repeat(condition, vec![self.run(self.increase(index, self.int(1)))], code, exits);
            code =
                self.block(Vec::new(), vec![self.set(index.clone(), bound(Known::ArrayLowerBound, dimension)), repeat]);
        }
        code
    }
}
