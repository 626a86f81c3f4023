//! Choosing a conversion operator (§10.5).
//!
//! A user-defined conversion has up to three steps: a standard conversion, the operator, and another standard
//! conversion. Of the operators that could serve, the one whose parameter is closest to the source and whose result is
//! closest to the target wins. A type *encompasses* another if that one has a standard implicit conversion to it.

use std::sync::LazyLock;

use rclr_syntax::Name;
use smallvec::SmallVec;

use super::{ConversionKind, Conversions};
use crate::{MethodRef, SpecialType, TypeId};

/// A conversion operator, as chosen for one use.
#[derive(Clone, Copy, Debug)]
pub struct UserDefined {
    pub method: MethodRef,
    /// The type parameter through which a static abstract operator was found.
    pub constrained_to: Option<TypeId>,
    /// The operator is skipped for null.
    pub is_lifted: bool,
    /// The types of the parameter and the result, made nullable where the use calls for that.
    pub from: TypeId,
    pub to: TypeId,
}

/// What is being converted.
pub(crate) struct Source<'a> {
    pub ty: Option<TypeId>,
    /// Whether it has a standard implicit conversion to a type.
    pub converts: &'a mut dyn FnMut(TypeId) -> bool,
}

static OPERATOR_NAMES: LazyLock<[Name; 3]> =
    LazyLock::new(|| ["op_CheckedExplicit", "op_Explicit", "op_Implicit"].map(Name::new));

type Operators = SmallVec<[UserDefined; 4]>;

impl Conversions<'_> {
    pub(crate) fn implicit_user_defined(self, source: Source<'_>, target: TypeId) -> Option<ConversionKind> {
        let declared = self.declared_operators(source.ty, target, &OPERATOR_NAMES[2..]);
        if declared.is_empty() {
            return None;
        }
        let mut applicable = Operators::new();
        for operator in declared {
            if self.encompasses(target, operator.to) && (source.converts)(operator.from) {
                applicable.push(UserDefined { to: self.nullable_like(operator.to, target), ..operator });
            } else if let Some(lifted) = self.lifted(operator, source.ty, target)
                && self.encompasses(target, lifted.to)
                && (source.converts)(lifted.from)
            {
                applicable.push(lifted);
            }
        }
        let (froms, tos) = end_types(&applicable);
        let from = source.ty.filter(|&ty| self.is_among(ty, &froms)).or_else(|| self.most_encompassed(&froms));
        let to = Some(target).filter(|&ty| self.is_among(ty, &tos)).or_else(|| self.most_encompassing(&tos));
        self.most_specific(&applicable, from, to)
    }

    pub(crate) fn explicit_user_defined(
        self,
        source: Source<'_>,
        target: TypeId,
        is_checked: bool,
    ) -> Option<ConversionKind> {
        let cx = self.cx;
        let is_related = |a, b| self.encompasses(a, b) || self.encompasses(b, a);
        let is_near = |ty, end| is_related(ty, end) || is_related(cx.strip_nullable(ty), end);
        let mut applicable = Operators::new();
        for operator in self.declared_operators(source.ty, target, &OPERATOR_NAMES[usize::from(!is_checked)..]) {
            let takes_source =
                source.ty.is_some_and(|ty| is_near(ty, operator.from)) || (source.converts)(operator.from);
            if takes_source && is_near(target, operator.to) {
                applicable.push(self.lifted(operator, source.ty, target).unwrap_or_else(|| UserDefined {
                    from: source.ty.map_or(operator.from, |ty| self.nullable_like(operator.from, ty)),
                    to: self.nullable_like(operator.to, target),
                    ..operator
                }));
            }
        }
        let (froms, tos) = end_types(&applicable);
        let from = source.ty.filter(|&ty| self.is_among(ty, &froms)).or_else(|| {
            let wider: Vec<_> = froms.iter().copied().filter(|&from| (source.converts)(from)).collect();
            if wider.is_empty() { self.most_encompassing(&froms) } else { self.most_encompassed(&wider) }
        });
        let to = Some(target).filter(|&ty| self.is_among(ty, &tos)).or_else(|| {
            let narrower: Vec<_> = tos.iter().copied().filter(|&to| self.encompasses(target, to)).collect();
            if narrower.is_empty() { self.most_encompassed(&tos) } else { self.most_encompassing(&narrower) }
        });
        self.most_specific(&applicable, from, to)
    }

    /// The operators with one of the `names` that the two types declare or inherit. Of two with one signature in one
    /// type only the first is listed, which is how a `checked` operator replaces its twin.
    fn declared_operators(self, source: Option<TypeId>, target: TypeId, names: &[Name]) -> Operators {
        let cx = self.cx;
        let mut operators = Operators::new();
        if cx.is_interface(target) || source.is_some_and(|ty| cx.is_interface(ty) || self.is_span_pair(ty, target)) {
            return operators;
        }
        for end in source.into_iter().chain([target]).map(|ty| cx.strip_nullable(ty)) {
            let constrained_to = cx.is_type_param(end).then_some(end);
            let interfaces = constrained_to.map(|param| cx.all_interfaces(param));
            let classes = cx.self_and_bases(end).take_while(|&ty| source.is_none() || self.may_declare_operators(ty));
            for owner in classes.chain(interfaces.iter().flat_map(|interfaces| interfaces.iter().copied())) {
                let Some(def) = cx.def_of(owner) else { continue };
                for member in names.iter().flat_map(|&name| cx.members_named(def, name)) {
                    let Some(method) = member.as_method().map(|def| MethodRef::new(def, owner)) else { continue };
                    let signature = cx.signature(method);
                    let [parameter] = &signature.params[..] else { continue };
                    let (from, to) = (parameter.ty, signature.return_type);
                    let is_known =
                        |known: &UserDefined| (known.method.owner, known.from, known.to) == (owner, from, to);
                    if !operators.iter().any(is_known) {
                        let constrained_to = constrained_to.filter(|_| cx.is_interface(owner));
                        operators.push(UserDefined { method, constrained_to, is_lifted: false, from, to });
                    }
                }
            }
        }
        operators
    }

    /// The operators of `decimal`, `string` and their kin are only how the library spells built-in conversions.
    fn may_declare_operators(self, ty: TypeId) -> bool {
        self.cx.special_type(ty).is_none_or(|special| special == SpecialType::String) && !self.cx.is_array(ty)
    }

    /// The lifted form of `operator`, if a nullable source calls for it (§10.6.2).
    fn lifted(self, operator: UserDefined, source: Option<TypeId>, target: TypeId) -> Option<UserDefined> {
        let cx = self.cx;
        let lifts = cx.is_nullable(source?) && self.can_be_nullable(operator.from) && cx.accepts_null(target);
        lifts.then(|| {
            let to = if self.can_be_nullable(operator.to) { cx.nullable_of(operator.to) } else { operator.to };
            UserDefined { is_lifted: true, from: cx.nullable_of(operator.from), to, ..operator }
        })
    }

    fn can_be_nullable(self, ty: TypeId) -> bool {
        self.cx.is_non_nullable_value_type(ty) && !self.cx.may_be_ref_struct(ty)
    }

    /// `ty`, made nullable if `model` is.
    fn nullable_like(self, ty: TypeId, model: TypeId) -> TypeId {
        if self.cx.is_nullable(model) && self.can_be_nullable(ty) { self.cx.nullable_of(ty) } else { ty }
    }

    fn encompasses(self, wide: TypeId, narrow: TypeId) -> bool {
        self.standard_implicit(narrow, wide).is_some()
    }

    fn is_among(self, ty: TypeId, types: &[TypeId]) -> bool {
        types.iter().any(|&other| self.is_identity(ty, other))
    }

    fn most_encompassed(self, types: &[TypeId]) -> Option<TypeId> {
        types.iter().copied().find(|&ty| types.iter().all(|&other| self.encompasses(other, ty)))
    }

    fn most_encompassing(self, types: &[TypeId]) -> Option<TypeId> {
        types.iter().copied().find(|&ty| types.iter().all(|&other| self.encompasses(ty, other)))
    }

    /// Of the operators from `from` to `to`, the one that was changed least to get there.
    fn most_specific(self, all: &[UserDefined], from: Option<TypeId>, to: Option<TypeId>) -> Option<ConversionKind> {
        let is = |ty, wanted: Option<TypeId>| wanted.is_some_and(|wanted| self.is_identity(ty, wanted));
        let changes = |operator: &UserDefined| {
            let declared = self.cx.signature(operator.method);
            usize::from(declared.params[0].ty != operator.from) + usize::from(declared.return_type != operator.to)
        };
        let mut exact: Operators = all.iter().copied().filter(|it| is(it.from, from) && is(it.to, to)).collect();
        exact.sort_by_key(changes);
        match (&exact[..], all) {
            ([first, second, ..], _) if changes(first) == changes(second) => {
                Some(ConversionKind::Ambiguous(first.method, second.method))
            }
            ([best, ..], _) => Some(ConversionKind::UserDefined(*best)),
            ([], [first, .., last]) => Some(ConversionKind::Ambiguous(first.method, last.method)),
            _ => None,
        }
    }
}

fn end_types(operators: &[UserDefined]) -> (Vec<TypeId>, Vec<TypeId>) {
    operators.iter().map(|operator| (operator.from, operator.to)).unzip()
}
