//! Rules for user-defined operators and conversions (§15.10).

use rclr_syntax::ast::{self, BinaryOp, MemberKind, OverloadableOp, UnaryOp};

use super::{Checker, Violation, first_violation};
use crate::{Accessibility, Member, MethodId, MethodKind, RefKind, SymbolFlags, TypeDefKind, TypeId, operator_name};

/// Whether the operator changes its receiver in place, as `+=` does.
fn is_instance_operator(syntax: &ast::Operator) -> bool {
    match syntax.op {
        OverloadableOp::Compound(_) => true,
        OverloadableOp::Increment(_) => syntax.parameters.is_empty(),
        _ => false,
    }
}

/// The operator that must be declared along with `op`.
fn partner(op: OverloadableOp) -> Option<OverloadableOp> {
    use BinaryOp::*;
    let pairs = [(Equal, NotEqual), (Less, Greater), (LessOrEqual, GreaterOrEqual)];
    let pairs = pairs.map(|(a, b)| (OverloadableOp::Binary(a), OverloadableOp::Binary(b)));
    let mut pairs = pairs.into_iter().chain([(OverloadableOp::True, OverloadableOp::False)]);
    pairs.find_map(|(a, b)| (op == a).then_some(b).or((op == b).then_some(a)))
}

fn can_overflow(op: OverloadableOp) -> bool {
    use BinaryOp::*;
    match op {
        OverloadableOp::Binary(op) | OverloadableOp::Compound(op) => matches!(op, Add | Subtract | Multiply | Divide),
        _ => matches!(
            op,
            OverloadableOp::Unary(UnaryOp::Minus) | OverloadableOp::Increment(_) | OverloadableOp::Explicit
        ),
    }
}

impl Checker<'_> {
    pub(super) fn operator_violation(&self, method: MethodId, syntax: &ast::Operator) -> Option<Violation> {
        let cx = self.cx;
        let (header, signature) = (cx.header(method), cx.method_signature(method));
        let (is_explicit, is_instance) =
            (header.has(SymbolFlags::EXPLICIT_IMPLEMENTATION), is_instance_operator(syntax));
        let is_conversion = matches!(syntax.op, OverloadableOp::Implicit | OverloadableOp::Explicit);
        let is_equality = matches!(syntax.op, OverloadableOp::Binary(BinaryOp::Equal | BinaryOp::NotEqual));
        let is_plain_interface_member = self.is(TypeDefKind::Interface) && !header.is_dispatched() && !is_explicit;
        let count = syntax.parameters.len();
        let wanted = match syntax.op {
            OverloadableOp::Binary(_) => 2,
            OverloadableOp::Increment(_) if is_instance => 0,
            _ => 1,
        };
        let is_public = header.access == Accessibility::Public || is_explicit;
        let violation = first_violation! {
            count != wanted && is_conversion => 1019, "a conversion takes one parameter";
            count != wanted && matches!(syntax.op, OverloadableOp::Compound(_)) =>
                9313, "a compound assignment takes one parameter";
            count == 1 && wanted == 2 => 1019, "this operator takes two operands";
            count == 2 && wanted == 1 => 1020, "this operator takes one operand";
            count != wanted && wanted == 2 => 1534, "this operator takes two operands";
            count != wanted => 1535, "this operator takes one operand";
            is_instance && header.is_static() => 106, "this operator changes its receiver, so it cannot be static";
            is_instance && !is_public => 9308, "an operator must be public";
            !is_instance && is_explicit && !header.is_static() =>
                8930, "an explicit implementation of an operator must be static";
            !is_instance && (!is_public || !header.is_static()) => 558, "an operator must be `public static`";
            is_plain_interface_member && (is_conversion || is_equality) =>
                567, "in an interface, this operator must be abstract or virtual";
            is_conversion && self.is(TypeDefKind::Extension) => 9282, "an extension block cannot declare conversions";
            syntax.is_checked && syntax.op == OverloadableOp::Implicit =>
                9024, "an implicit conversion cannot be `checked`";
            syntax.is_checked && !can_overflow(syntax.op) => 9023, "this operator has no `checked` form";
            signature.params.iter().any(|param| !matches!(param.ref_kind, RefKind::None | RefKind::In)) =>
                631, "an operator takes its operands by value or by `in`";
            signature.has_params() => 1670, "an operator cannot have a `params` parameter";
            is_instance && !cx.is_void(signature.return_type) =>
                9310, "this operator changes its receiver, so it returns `void`";
            !is_instance && cx.is_void(signature.return_type) => 590, "an operator must return a value";
        };
        let operands: Vec<_> = signature.params.iter().map(|param| param.ty).collect();
        let is_exempt =
            is_explicit || is_instance || signature.return_type.is_error() || operands.contains(&TypeId::ERROR);
        violation.or_else(|| {
            self.operand_violation(method, syntax.op, &operands, signature.return_type).filter(|_| !is_exempt)
        })
    }

    /// Whether `ty` is the type that declares the operator, or stands for it.
    fn is_own_type(&self, method: MethodId, ty: TypeId) -> bool {
        let cx = self.cx;
        if self.is(TypeDefKind::Extension) {
            return cx.is_identical(ty, cx.extension_receiver(self.def).ty);
        }
        let ty = if ty == self.ty { ty } else { cx.strip_nullable(ty) };
        cx.is_identical(ty, self.ty)
            || (cx.header(method).is_dispatched() && cx.is_type_param(ty) && cx.implements(ty, self.ty))
    }

    fn operand_violation(
        &self,
        method: MethodId,
        op: OverloadableOp,
        operands: &[TypeId],
        result: TypeId,
    ) -> Option<Violation> {
        use BinaryOp::{ShiftLeft, ShiftRight, UnsignedShiftRight};
        let cx = self.cx;
        let is_own = |ty| self.is_own_type(method, ty);
        let first = *operands.first()?;
        // Roslyn has other codes for the same mistakes in an interface's virtual operators and in extension blocks.
        let code = |plain, dispatched, extension| {
            if self.is(TypeDefKind::Extension) {
                extension
            } else if cx.header(method).is_dispatched() {
                dispatched
            } else {
                plain
            }
        };
        let returns_operand = cx.derives_from(result, first) || cx.implements(result, first);
        match op {
            OverloadableOp::Implicit | OverloadableOp::Explicit => self.conversion_violation(method, first, result),
            OverloadableOp::Binary(ShiftLeft | ShiftRight | UnsignedShiftRight) => first_violation! {
                !is_own(first) =>
                    code(564, 8925, 9320), "the first operand of a shift must be the type that declares it";
            },
            _ if operands.len() == 2 => first_violation! {
                !operands.iter().copied().any(is_own) =>
                    code(563, 8924, 9319), "one of the operands must be the type that declares the operator";
            },
            OverloadableOp::Increment(_) => first_violation! {
                !is_own(first) => code(559, 8922, 9318), "the operand must be the type that declares the operator";
                !returns_operand =>
                    code(448, 8923, 448), "`++` and `--` must return their operand's type, or one derived from it";
            },
            _ => first_violation! {
                matches!(op, OverloadableOp::True | OverloadableOp::False) && result != cx.bool() =>
                    215, "`true` and `false` must return `bool`";
                !is_own(first) => code(562, 8921, 9317), "the operand must be the type that declares the operator";
            },
        }
    }

    fn conversion_violation(&self, method: MethodId, from: TypeId, to: TypeId) -> Option<Violation> {
        let cx = self.cx;
        let (from_own, to_own) = (self.is_own_type(method, from), self.is_own_type(method, to));
        let other = cx.strip_nullable(if from_own { to } else { from });
        let is_named = cx.def_of(other).is_some();
        let foreign_code = if cx.header(method).is_dispatched() { 8931 } else { 556 };
        first_violation! {
            cx.is_interface(other) || cx.is_interface(if from_own { from } else { to }) =>
                552, "a conversion to or from an interface cannot be user-defined";
            !from_own && !to_own =>
                foreign_code, "a conversion must be to or from the type that declares it";
            from_own && to_own =>
                555, "a type already converts to itself";
            other == TypeId::DYNAMIC => 1964, "a conversion to or from `dynamic` cannot be user-defined";
            from_own != to_own && is_named && cx.derives_from(self.ty, other) =>
                553, "a conversion to or from a base class cannot be user-defined";
            from_own != to_own && is_named && cx.derives_from(other, self.ty) =>
                554, "a conversion to or from a derived class cannot be user-defined";
        }
    }

    /// Some operators come in pairs, and `==` should come with `Equals` and `GetHashCode`.
    pub(super) fn check_operator_pairs(&self) {
        let cx = self.cx;
        let mut defines_equality = false;
        for &member in self.members() {
            let Some(MemberKind::Operator(syntax)) = cx.member_syntax(member).map(|member| &member.kind) else {
                continue;
            };
            if syntax.explicit_interface.is_some() {
                continue;
            }
            defines_equality |= matches!(syntax.op, OverloadableOp::Binary(BinaryOp::Equal | BinaryOp::NotEqual));
            let lacks = |op| !self.has_operator_like(member, &operator_name(op, syntax.parameters.len(), false));
            let violation = first_violation! {
                partner(syntax.op).is_some_and(lacks) =>
                    216, "this operator needs its opposite to be declared too, with the same types";
                syntax.is_checked && can_overflow(syntax.op) && lacks(syntax.op) =>
                    9025, "a `checked` operator needs its unchecked form to be declared too";
            };
            self.report(syntax.op_span, violation);
        }
        if self.is(TypeDefKind::Class) || self.is(TypeDefKind::Struct) {
            self.check_equality_members(defines_equality);
        }
    }

    fn has_operator_like(&self, member: Member, name: &str) -> bool {
        let cx = self.cx;
        if self.is(TypeDefKind::Extension) {
            // The partner may be in another block of the class.
            return cx.methods_named(cx.self_type(cx.owner(self.def)), name).next().is_some();
        }
        cx.methods_named(self.ty, name).any(|other| {
            let (own, other_member) = ((member, self.ty), (other.def.into(), self.ty));
            cx.method(other.def).kind == MethodKind::Operator
                && cx.parameters_match(own, other_member, |_, _| true)
                && cx.same_result(own, other_member)
        })
    }

    fn check_equality_members(&self, defines_equality: bool) {
        let (cx, header) = (self.cx, &self.definition.header);
        let overrides = |name| {
            let is_objects = |method| cx.least_overridden_method(method).owner == cx.object();
            cx.methods_named(self.ty, name).any(|method| cx.header(method.def).is_override() && is_objects(method))
        };
        let (equals, hash) = (overrides("Equals"), overrides("GetHashCode"));
        let warnings = [
            (equals && !hash, 659, "overrides `Equals` but not `GetHashCode`"),
            (defines_equality && !equals, 660, "defines `==` but does not override `Equals`"),
            (defines_equality && !hash, 661, "defines `==` but does not override `GetHashCode`"),
        ];
        for (_, code, fault) in warnings.into_iter().filter(|&(applies, ..)| applies) {
            cx.warn(code, header.span, format!("`{}` {fault}", header.name));
        }
    }
}
