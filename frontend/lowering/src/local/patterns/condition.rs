//! What is left to check of a pattern, and how that shrinks as facts become known.

use std::rc::Rc;

use rclr_semantics::bound::{BinaryOp, Expr};
use rclr_semantics::{Compilation, Constant, TypeId};

/// The input, or something read from it. It indexes the plan's values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct ValueId(pub usize);

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Condition {
    Known(bool),
    /// An index into the plan's tests.
    Test(usize),
    /// Computes a value, and succeeds. `code` indexes the plan's evaluations.
    Evaluate {
        output: ValueId,
        code: usize,
    },
    All(Vec<Condition>),
    Any(Vec<Condition>),
    Not(Box<Condition>),
}

pub(super) struct Test {
    pub subject: ValueId,
    /// The subject before any cast: tests of one object are related, whichever type it is seen as.
    pub object: ValueId,
    pub kind: TestKind,
}

pub(super) enum TestKind {
    Present,
    /// If there is a `cast`, the test is made with `as`, and so computes that value too.
    Type {
        ty: TypeId,
        cast: Option<ValueId>,
    },
    Compare(BinaryOp, Expr),
}

/// A constant that a switch can jump on.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Key {
    Integer(i128),
    Text(Rc<[u16]>),
}

impl Condition {
    pub fn all(parts: impl IntoIterator<Item = Condition>) -> Condition {
        Condition::join(parts, true)
    }

    pub fn any(parts: impl IntoIterator<Item = Condition>) -> Condition {
        Condition::join(parts, false)
    }

    /// `&&` if `neutral` is true, and otherwise `||`.
    fn join(parts: impl IntoIterator<Item = Condition>, neutral: bool) -> Condition {
        let mut kept = Vec::new();
        for part in parts {
            match (part, neutral) {
                (Condition::Known(outcome), _) if outcome == neutral => {}
                (decided @ Condition::Known(_), _) => return decided,
                (Condition::All(inner), true) | (Condition::Any(inner), false) if kept.is_empty() => kept = inner,
                (Condition::All(inner), true) | (Condition::Any(inner), false) => kept.extend(inner),
                (part, _) => kept.push(part),
            }
        }
        match kept.len() {
            0 => Condition::Known(neutral),
            1 => kept.remove(0),
            _ if neutral => Condition::All(kept),
            _ => Condition::Any(kept),
        }
    }

    pub fn negate(self) -> Condition {
        match self {
            Condition::Known(outcome) => Condition::Known(!outcome),
            Condition::Not(inner) => *inner,
            _ => Condition::Not(Box::new(self)),
        }
    }

    /// The test or evaluation that comes first.
    pub fn first(&self) -> &Condition {
        match self {
            Condition::All(parts) | Condition::Any(parts) => parts[0].first(),
            Condition::Not(inner) => inner.first(),
            _ => self,
        }
    }

    /// Removes each test or evaluation whose outcome `known` gives.
    pub fn simplify(&self, known: &impl Fn(&Condition) -> Option<bool>) -> Condition {
        match self {
            Condition::All(parts) => Condition::all(parts.iter().map(|part| part.simplify(known))),
            Condition::Any(parts) => Condition::any(parts.iter().map(|part| part.simplify(known))),
            Condition::Not(inner) => inner.simplify(known).negate(),
            _ => known(self).map_or_else(|| self.clone(), Condition::Known),
        }
    }
}

impl Test {
    /// The constant, if this is a test for equality with one that a switch can jump on.
    pub fn key(&self) -> Option<Key> {
        let TestKind::Compare(BinaryOp::Equal, value) = &self.kind else { return None };
        match value.constant.as_ref()? {
            Constant::String(units) => Some(Key::Text(units.clone())),
            other => other.as_integer().map(Key::Integer),
        }
    }

    /// The outcome of `other`, if it follows from this test's.
    pub fn implies(&self, cx: &Compilation, outcome: bool, other: &Test) -> Option<bool> {
        use TestKind::*;
        let is_a = |ty, base| cx.is_identical(ty, base) || cx.derives_from(ty, base) || cx.implements(ty, base);
        match (&self.kind, &other.kind) {
            _ if self.object != other.object => None,
            (Present, Present) => Some(outcome),
            (Present, Type { .. }) => (!outcome).then_some(false),
            (Type { .. }, Present) => outcome.then_some(true),
            (&Type { ty, .. }, &Type { ty: wanted, .. }) if !outcome => is_a(wanted, ty).then_some(false),
            (&Type { ty, .. }, &Type { ty: wanted, .. }) if is_a(ty, wanted) => Some(true),
            (&Type { ty, .. }, &Type { ty: wanted, .. }) => {
                // Variance and type parameters can relate generic types at run time.
                let is_plain = |ty| (cx.is_class(ty) || cx.is_struct(ty)) && cx.type_args(ty).is_empty();
                let is_exact = is_plain(ty) && (cx.is_struct(ty) || cx.is_sealed(ty));
                let is_other = cx.is_array(wanted) || (cx.def_of(wanted).is_some() && cx.type_args(wanted).is_empty());
                let are_unrelated = is_plain(ty) && is_plain(wanted) && !is_a(wanted, ty);
                (are_unrelated || (is_exact && is_other)).then_some(false)
            }
            (Compare(op, value), Compare(other_op, other_value)) if self.subject == other.subject => {
                let known = (*op, value.constant.as_ref()?);
                comparison_implies(known, outcome, (*other_op, other_value.constant.as_ref()?))
            }
            _ => None,
        }
    }
}

type Comparison<'c> = (BinaryOp, &'c Constant);

fn comparison_implies(known: Comparison, outcome: bool, other: Comparison) -> Option<bool> {
    match (known.1, other.1) {
        (Constant::Bool(known), Constant::Bool(other)) => Some(outcome == (known == other)),
        (Constant::String(known), Constant::String(other)) => {
            (outcome || known == other).then(|| outcome && known == other)
        }
        _ => {
            let (range, (low, high)) = (satisfying(known)?, satisfying(other)?);
            let (least, most) = match range {
                _ if outcome => range,
                (i128::MIN, most) => (most + 1, i128::MAX),
                (least, i128::MAX) => (i128::MIN, least - 1),
                _ => return (range == (low, high)).then_some(false),
            };
            if low <= least && most <= high { Some(true) } else { (most < low || high < least).then_some(false) }
        }
    }
}

/// The integers that pass a comparison, from the least to the greatest.
fn satisfying((op, constant): Comparison) -> Option<(i128, i128)> {
    let value = constant.as_integer()?;
    Some(match op {
        BinaryOp::Less => (i128::MIN, value - 1),
        BinaryOp::LessOrEqual => (i128::MIN, value),
        BinaryOp::Greater => (value + 1, i128::MAX),
        BinaryOp::GreaterOrEqual => (value, i128::MAX),
        _ => (value, value),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whatever is inferred about one comparison from another must hold for every integer.
    #[test]
    fn inferences_between_comparisons_are_sound() {
        use BinaryOp::*;
        let holds = |(op, bound): (BinaryOp, i32), x: i32| match op {
            Less => x < bound,
            LessOrEqual => x <= bound,
            Greater => x > bound,
            GreaterOrEqual => x >= bound,
            _ => x == bound,
        };
        let ops = [Less, LessOrEqual, Greater, GreaterOrEqual, Equal];
        let comparisons: Vec<_> = ops.into_iter().flat_map(|op| (-2..3).map(move |bound| (op, bound))).collect();
        let mut inferences = 0;
        for (&known, &other) in comparisons.iter().flat_map(|known| comparisons.iter().map(move |other| (known, other)))
        {
            for x in -4..5 {
                let constants = [known.1, other.1].map(Constant::I32);
                let inferred = comparison_implies((known.0, &constants[0]), holds(known, x), (other.0, &constants[1]));
                assert!(inferred.is_none_or(|outcome| outcome == holds(other, x)), "{known:?} {other:?} at {x}");
                inferences += usize::from(inferred.is_some());
            }
        }
        assert!(inferences > 0);
    }
}
