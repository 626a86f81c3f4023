//! The bodies of members that the language dictates: automatic accessors, records, anonymous types, the entry point.

mod accessors;
mod records;
mod regex;
mod values;

use rclr_semantics::bound::*;
use rclr_semantics::{FieldId, MethodId, MethodRef, Synthesized, TypeId};

use crate::make::{Library, Make};

/// Writes a body that needs no local rewrites.
pub(crate) fn write<'c>(library: &'c Library<'c>, method: MethodId, kind: Synthesized) -> Body {
    let comp = library.comp;
    let make = Make::new(library, Tables::default(), comp.header(method).span);
    let function = make.function(comp.method_ref(method), |parameters| {
        let member = Member { make: &make, method, ty: comp.self_type(comp.owner(method)), parameters };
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
        let receiver = (!self.make.comp.header(field).is_static()).then(|| self.this());
        self.make.field(receiver, self.make.comp.field_ref(field))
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
        let (make, comp) = (self.make, self.make.comp);
        let fits = |method: &MethodRef| {
            let params = &comp.signature(*method).params;
            params.len() == values.len()
                && params.iter().zip(&values).all(|(param, value)| comp.is_identical(param.ty, value.ty))
        };
        match comp.self_and_bases(owner).find_map(|class| comp.methods_named(class, name).find(fits)) {
            Some(method) => make.dispatch(receiver, method, make.arguments(method, values), dispatch),
            None => make.unsupported(&format!("code that needs {}.{name}", comp.display(owner))),
        }
    }

    fn bridge(&self, target: MethodRef) -> Stmt {
        let comp = self.make.comp;
        let target = target.with_type_args(comp.method_ref(self.method).type_args);
        let receiver = (!comp.header(target.def).is_static()).then(|| self.this());
        self.make.give_result(self.make.call(receiver, target, self.parameters.to_vec()))
    }

    /// `Main(args).GetAwaiter().GetResult()`
    fn entry_point(&self, main: MethodRef) -> Stmt {
        let awaiter = self.call(self.make.call(None, main, self.parameters.to_vec()), "GetAwaiter", Vec::new());
        self.make.give_result(self.call(awaiter, "GetResult", Vec::new()))
    }
}
