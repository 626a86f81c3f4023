//! The bodies of members that the language dictates: automatic accessors, records, anonymous types, the entry point.

mod accessors;
mod records;
mod regex;
mod values;

use rclr_semantics::bound::*;
use rclr_semantics::{Compilation, FieldId, MethodId, MethodRef, Synthesized, TypeId};

use crate::make::Make;

/// Writes a body that needs no local rewrites.
pub(crate) fn write(cx: &Compilation, method: MethodId, kind: Synthesized) -> Body {
    let make = Make::new(cx, Tables::default(), cx.header(method).span);
    let function = make.function(cx.method_ref(method), |parameters| {
        let member = Member { make: &make, method, ty: cx.self_type(cx.owner(method)), parameters };
        let code = match kind {
            Synthesized::AutoAccessor(field) => member.property_accessor(field),
            Synthesized::EventAccessor(field) => member.event_accessor(field),
            Synthesized::Record(which) => member.record(which),
            Synthesized::Anonymous(which) => member.anonymous(which),
            Synthesized::Bridge(target) => member.bridge(target),
            Synthesized::EntryPoint(main) => member.entry_point(main),
            Synthesized::GeneratedRegex(marked) => member.generated_regex(marked),
        };
        make.block(Vec::new(), vec![code])
    });
    Body { tables: make.tables.take(), function }
}

/// The member being written.
struct Member<'a> {
    make: &'a Make<'a>,
    method: MethodId,
    /// The type that declares it.
    ty: TypeId,
    parameters: &'a [Expr],
}

impl Member<'_> {
    fn this(&self) -> Expr {
        self.make.expr(ExprKind::This, self.ty)
    }

    fn own_field(&self, field: FieldId) -> Expr {
        let receiver = (!self.make.cx.header(field).is_static()).then(|| self.this());
        self.make.field(receiver, self.make.cx.field_ref(field))
    }

    /// Calls the nearest method of this name that takes exactly these values.
    fn call(&self, receiver: Expr, name: &str, values: Vec<Expr>) -> Expr {
        self.call_in(receiver.ty, Some(receiver), name, values, Dispatch::Normal)
    }

    fn call_in(
        &self,
        owner: TypeId,
        receiver: Option<Expr>,
        name: &str,
        values: Vec<Expr>,
        dispatch: Dispatch,
    ) -> Expr {
        let (make, cx) = (self.make, self.make.cx);
        let fits = |method: &MethodRef| {
            let params = &cx.signature(*method).params;
            params.len() == values.len()
                && params.iter().zip(&values).all(|(param, value)| cx.is_identical(param.ty, value.ty))
        };
        match cx.self_and_bases(owner).find_map(|class| cx.methods_named(class, name).find(fits)) {
            Some(method) => make.dispatch(receiver, method, make.arguments(method, values), dispatch),
            None => make.unsupported(&format!("code that needs {}.{name}", cx.display(owner))),
        }
    }

    fn bridge(&self, target: MethodRef) -> Stmt {
        let cx = self.make.cx;
        let target = target.with_type_args(cx.method_ref(self.method).type_args);
        let receiver = (!cx.header(target.def).is_static()).then(|| self.this());
        self.make.give_result(self.make.call(receiver, target, self.parameters.to_vec()))
    }

    /// `Main(args).GetAwaiter().GetResult()`
    fn entry_point(&self, main: MethodRef) -> Stmt {
        let awaiter = self.call(self.make.call(None, main, self.parameters.to_vec()), "GetAwaiter", Vec::new());
        self.make.give_result(self.call(awaiter, "GetResult", Vec::new()))
    }
}
