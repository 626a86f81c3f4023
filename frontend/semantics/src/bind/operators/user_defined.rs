//! Finds the operators that types and extension blocks declare (§12.4.6).

use rclr_syntax::{Name, Span};

use super::{Candidate, Op};
use crate::bind::{Argument, Binder, Operand};
use crate::bound::{BinaryOp, Expr, Operands, PlaceholderId, Template, UnaryOp};
use crate::{Compilation, MethodKind, MethodRef, RefKind, TypeId};

impl Op {
    /// The operator's name in metadata, after `op_` or `op_Checked`.
    fn stem(self) -> &'static str {
        match self {
            Op::Truth(true) => "True",
            Op::Truth(false) => "False",
            Op::Unary(UnaryOp::Plus) => "UnaryPlus",
            Op::Unary(UnaryOp::Negate) => "UnaryNegation",
            Op::Unary(UnaryOp::Not) => "LogicalNot",
            Op::Unary(UnaryOp::Complement) => "OnesComplement",
            Op::Unary(UnaryOp::Increment) => "Increment",
            Op::Unary(UnaryOp::Decrement) => "Decrement",
            Op::Binary(BinaryOp::Add) => "Addition",
            Op::Binary(BinaryOp::Subtract) => "Subtraction",
            Op::Binary(BinaryOp::Multiply) => "Multiply",
            Op::Binary(BinaryOp::Divide) => "Division",
            Op::Binary(BinaryOp::Remainder) => "Modulus",
            Op::Binary(BinaryOp::And) => "BitwiseAnd",
            Op::Binary(BinaryOp::Or) => "BitwiseOr",
            Op::Binary(BinaryOp::Xor) => "ExclusiveOr",
            Op::Binary(BinaryOp::ShiftLeft) => "LeftShift",
            Op::Binary(BinaryOp::ShiftRight) => "RightShift",
            Op::Binary(BinaryOp::UnsignedShiftRight) => "UnsignedRightShift",
            Op::Binary(BinaryOp::Equal) => "Equality",
            Op::Binary(BinaryOp::NotEqual) => "Inequality",
            Op::Binary(BinaryOp::Less) => "LessThan",
            Op::Binary(BinaryOp::LessOrEqual) => "LessThanOrEqual",
            Op::Binary(BinaryOp::Greater) => "GreaterThan",
            Op::Binary(BinaryOp::GreaterOrEqual) => "GreaterThanOrEqual",
        }
    }

    /// The same for the instance operator that changes its receiver: `+=`, or `++`.
    fn in_place_stem(self) -> String {
        let stem = if self == Op::Binary(BinaryOp::Multiply) { "Multiplication" } else { self.stem() };
        format!("{stem}Assignment")
    }
}

/// Whether the operators of `ty` are the program's own. Those that `string` and `decimal` declare stand for
/// predefined ones.
fn may_declare_operators(cx: &Compilation, ty: TypeId) -> bool {
    cx.special_type(ty).is_none()
        && (cx.is_class(ty) || cx.is_struct(ty) || cx.is_interface(ty) || cx.is_type_param(ty))
}

/// The interfaces whose operators an operand of type `ty` offers.
fn operator_interfaces(cx: &Compilation, ty: TypeId) -> Vec<TypeId> {
    if !cx.is_interface(ty) && !cx.is_type_param(ty) {
        return Vec::new();
    }
    cx.is_interface(ty).then_some(ty).into_iter().chain(cx.all_interfaces(ty).iter().copied()).collect()
}

fn candidate(cx: &Compilation, method: MethodRef, constrained_to: Option<TypeId>) -> Candidate {
    let signature = cx.signature(method);
    let params: Vec<_> = signature.params.iter().map(|param| param.ty).collect();
    Candidate::new(&params, signature.return_type, Operands::UserDefined { method, constrained_to })
}

/// Whether `a` wins over `b` on other grounds than conversions: by its priority, or, where both take the same types,
/// by naming those outright instead of through a type parameter, or by taking them by value instead of by `in`.
fn outranks(cx: &Compilation, a: &Candidate, b: &Candidate) -> bool {
    let (Operands::UserDefined { method: first, .. }, Operands::UserDefined { method: second, .. }) =
        (a.operands, b.operands)
    else {
        return false;
    };
    let vagueness = |method: MethodRef| {
        let params = &cx.method_signature(method.def).params;
        (
            params.iter().filter(|it| cx.is_type_param(it.ty)).count(),
            params.iter().filter(|it| it.ref_kind.is_by_ref()).count(),
        )
    };
    let by_priority = cx.overload_priority(first.def).cmp(&cx.overload_priority(second.def));
    first.owner == second.owner
        && (by_priority.is_gt() || by_priority.is_eq() && a.params == b.params && vagueness(first) < vagueness(second))
}

impl Binder<'_> {
    /// The applicable operators that the operands' types declare: their classes' first, or else their interfaces'.
    pub(super) fn declared_operators(&mut self, op: Op, operands: &[&Operand]) -> Vec<Candidate> {
        let cx = self.cx;
        let types = operands.iter().filter_map(|operand| operand.ty(self.cx)).map(|ty| cx.strip_nullable(ty));
        let mut types: Vec<_> = types.filter(|&ty| may_declare_operators(cx, ty)).collect();
        types.dedup();

        let mut found: Vec<(TypeId, Vec<Candidate>)> = Vec::new();
        for &ty in &types {
            let mut classes = cx
                .self_and_bases(cx.effective_base_class(ty))
                .filter(|&ty| may_declare_operators(cx, ty) && !cx.is_interface(ty));
            let nearest = classes.find_map(|class| self.applicable_operators(op, operands, class, None));
            found.extend(nearest.filter(|(class, _)| found.iter().all(|(other, _)| other != class)));
        }
        if found.is_empty() {
            for &ty in &types {
                for interface in operator_interfaces(cx, ty) {
                    if found.iter().all(|&(other, _)| other != interface) {
                        found.extend(self.applicable_operators(
                            op,
                            operands,
                            interface,
                            cx.is_type_param(ty).then_some(ty),
                        ));
                    }
                }
            }
            let owners: Vec<_> = found.iter().map(|&(owner, _)| owner).collect();
            found
                .retain(|&(owner, _)| !owners.iter().any(|&derived| derived != owner && cx.implements(derived, owner)));
        }

        let mut candidates: Vec<_> = found.into_iter().flat_map(|(_, candidates)| candidates).collect();
        let unlifted: Vec<_> = candidates.iter().filter(|it| !it.is_lifted).map(|it| it.params.clone()).collect();
        candidates.retain(|candidate| !candidate.is_lifted || !unlifted.contains(&candidate.params));
        if candidates.len() > 1 {
            let all = candidates.clone();
            candidates.retain(|candidate| !all.iter().any(|other| outranks(cx, other, candidate)));
        }
        candidates
    }

    /// `owner` and those of its own operators that apply, if there are any.
    fn applicable_operators(
        &mut self,
        op: Op,
        operands: &[&Operand],
        owner: TypeId,
        through: Option<TypeId>,
    ) -> Option<(TypeId, Vec<Candidate>)> {
        let cx = self.cx;
        let mut applicable = Vec::new();
        for method in self.operators_named(op.stem(), |name| cx.methods_named(owner, name).collect()) {
            let header = cx.header(method.def);
            let is_usable = header.is_static() && (through.is_some() || !header.is_dispatched());
            if !is_usable
                || cx.method(method.def).kind != MethodKind::Operator
                || cx.signature(method).params.len() != operands.len()
            {
                continue;
            }
            let plain = candidate(cx, method, through.filter(|_| header.is_dispatched()));
            let forms = plain.lifted(cx, op).into_iter().chain([plain]);
            applicable.extend(forms.filter(|form| self.is_applicable(operands, &form.params)));
        }
        (!applicable.is_empty()).then_some((owner, applicable))
    }

    /// What `lookup` finds for an operator. In a checked context a `checked` operator takes the place of its twin.
    fn operators_named(&self, stem: &str, lookup: impl Fn(&str) -> Vec<MethodRef>) -> Vec<MethodRef> {
        let mut methods = lookup(&format!("op_{stem}"));
        if self.is_checked() {
            let checked = lookup(&format!("op_Checked{stem}"));
            let identity = |method: &MethodRef| (method.def.into(), method.owner);
            let are_twins =
                |a: &MethodRef, b: &MethodRef| a.owner == b.owner && self.cx.same_parameters(identity(a), identity(b));
            methods.retain(|method| !checked.iter().any(|twin| are_twins(method, twin)));
            methods.extend(checked);
        }
        methods
    }

    /// The best extension operator of the innermost scope that has an applicable one.
    fn resolve_extension_operator(&mut self, stem: &str, arguments: &[Argument]) -> Option<MethodRef> {
        let cx = self.cx;
        let plain = self.extension_scopes(Name::new(&format!("op_{stem}")));
        let checked = self.extension_scopes(Name::new(&format!("op_Checked{stem}")));
        plain.iter().find_map(|scope| {
            let twins = checked
                .iter()
                .flatten()
                .filter(|&&twin| scope.iter().any(|&method| cx.owner(method) == cx.owner(twin)));
            let all: Vec<_> = scope.iter().chain(twins).map(|&method| cx.method_ref(method)).collect();
            let named = |name: &str| all.iter().copied().filter(|method| cx.header(method.def).name == name).collect();
            let methods = self.operators_named(stem, named);
            self.resolve_quietly(&methods, arguments)
        })
    }

    pub(super) fn extension_operator(&mut self, op: Op, operands: &[&Operand]) -> Option<Candidate> {
        let cx = self.cx;
        let arguments: Vec<_> = operands.iter().map(|&operand| Argument::value(operand.clone())).collect();
        if let Some(method) = self.resolve_extension_operator(op.stem(), &arguments) {
            return Some(candidate(cx, method, None));
        }
        let unwrapped = |operand: &&Operand| match operand.ty(self.cx).and_then(|ty| cx.nullable_underlying(ty)) {
            Some(ty) => Argument::value(Expr::placeholder(PlaceholderId::fresh(), ty, operand.span())),
            None => Argument::value((*operand).clone()),
        };
        let arguments: Vec<_> = operands.iter().map(unwrapped).collect();
        candidate(cx, self.resolve_extension_operator(op.stem(), &arguments)?, None).lifted(cx, op)
    }

    /// A call of the instance operator for `op` that `ty` declares or inherits.
    pub(super) fn in_place_operator(
        &mut self,
        op: Op,
        ty: TypeId,
        value: Option<&Operand>,
        span: Span,
    ) -> Option<Template> {
        let cx = self.cx;
        if !may_declare_operators(cx, ty) {
            return None;
        }
        let stem = op.in_place_stem();
        let owners = cx.self_and_bases(cx.effective_base_class(ty)).chain(operator_interfaces(cx, ty));
        let method = owners.into_iter().find_map(|owner| {
            let mut methods = self.operators_named(&stem, |name| cx.methods_named(owner, name).collect());
            methods.retain(|method| !cx.header(method.def).is_static() && !cx.header(method.def).is_override());
            if methods.is_empty() {
                return None;
            }
            self.resolve_quietly(&methods, Vec::from_iter(value.cloned().map(Argument::value)).as_slice())
        })?;
        let arguments = self.last_argument(method, value);
        Some(Template::new(ty, span, |target| self.call_method(Some(target), method, arguments, span)))
    }

    /// A call of an instance operator for `op` that an extension block adds to `ty`.
    pub(super) fn in_place_extension(
        &mut self,
        op: Op,
        ty: TypeId,
        value: Option<&Operand>,
        span: Span,
    ) -> Option<Template> {
        Template::try_new(ty, span, |target| {
            let mut receiver = Argument::value(target.clone());
            if self.cx.is_value_type(ty) {
                receiver.ref_kind = RefKind::Ref;
            }
            let arguments: Vec<_> = [receiver].into_iter().chain(value.cloned().map(Argument::value)).collect();
            let method = self.resolve_extension_operator(&op.in_place_stem(), &arguments)?;
            let mut arguments = vec![self.convert(target.into(), self.cx.signature(method).params[0].ty)];
            arguments.extend(self.last_argument(method, value));
            Some(self.call_method(None, method, arguments, span))
        })
    }

    fn last_argument(&mut self, method: MethodRef, value: Option<&Operand>) -> Vec<Expr> {
        let param = self.cx.signature(method).params.last();
        value.zip(param).map(|(value, param)| self.convert(value.clone(), param.ty)).into_iter().collect()
    }
}
