//! `[GeneratedRegex]`. On .NET a source generator writes a matcher for the pattern; an ordinary `Regex`, made at first
//! use, behaves the same.
//!
//! ```csharp
//! [GeneratedRegex("a+")] static partial Regex M();
//! static Regex M() { if (<M>k__Regex == null) <M>k__Regex = new Regex("a+", options, timeout); return <M>k__Regex; }
//! ```

use rclr_semantics::bound::{BinaryOp, Expr, Stmt};
use rclr_semantics::{AttributeValue, SymbolFlags, WellKnownType};

use super::Member;

impl Member<'_> {
    pub(super) fn generated_regex(&self, marked: rclr_semantics::Member) -> Stmt {
        let (make, cx) = (self.make, self.make.cx);
        let Some(create) = self.create_regex(marked) else {
            return make
                .run(make.unsupported("`[GeneratedRegex]` without a pattern, or on a member that gives no `Regex`"));
        };
        let home = make.existing_type(cx.owner(marked));
        let name = format!("<{}>k__Regex", cx.header(marked).name);
        let cache = make.field(None, make.add_field(&home, &name, SymbolFlags::STATIC, create.ty));
        let is_missing = make.binary(BinaryOp::Equal, cache.clone(), make.null(create.ty));
        make.block(Vec::new(), vec![make.when(is_missing, vec![make.set(cache.clone(), create)]), make.give(cache)])
    }

    fn create_regex(&self, marked: rclr_semantics::Member) -> Option<Expr> {
        let (make, cx) = (self.make, self.make.cx);
        let arguments = cx.find_attribute(marked, WellKnownType::GeneratedRegexAttribute)?.args;
        let regex = cx.method_signature(self.method).return_type;
        let constructor = cx.constructors(regex).find(|&it| cx.signature(it).params.len() == 3)?;
        let params = &cx.signature(constructor).params;
        let number = |index: usize| arguments.get(index).and_then(AttributeValue::as_integer);

        let pattern = Expr::literal(arguments.first()?.as_constant()?.clone(), cx.string(), make.span());
        let options = make.integer(number(1).unwrap_or(0), params[1].ty);
        // To wait for -1 milliseconds is to wait for ever.
        let time = [0, 0, 0, 0, number(2).unwrap_or(-1) as i32].map(|part| make.int(part));
        let from_parts = cx.constructors(params[2].ty).find(|&it| cx.signature(it).params.len() == time.len())?;
        Some(make.construct(constructor, [pattern, options, make.construct(from_parts, time)]))
    }
}
