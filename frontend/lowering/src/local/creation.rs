//! Object initializers, collection initializers and `with`.
//!
//! ```text
//! new C { P = 1, Items = { 2 } }    =>    t = new C(); t.P = 1; t.Items.Add(2); t
//! r with { P = 1 }                  =>    t = r.<Clone>$(); t.P = 1; t
//! ```

use rclr_semantics::bound::*;

use super::Rewriter;
use crate::make::Steps;

impl Rewriter<'_> {
    pub(super) fn initializer(&self, object: Expr, placeholder: PlaceholderId, members: Vec<Expr>) -> Expr {
        let mut steps = Steps::default();
        let object = self.store(&mut steps, "created", self.lower(object));
        self.bind(placeholder, object.clone());
        for member in members {
            steps.push(self.effect(member));
        }
        steps.then(object)
    }
}
