//! Equality field by field, which records and anonymous types share, and the members of anonymous types.

use rclr_semantics::bound::*;
use rclr_semantics::{AnonymousMember, FieldRef, TypeId};

use super::Member;
use crate::make::Steps;
use crate::{Known, KnownType};

/// The factor by which .NET's compiler mixes hash codes. Programs can print the result.
const HASH_FACTOR: i32 = -1_521_134_295;

impl Member<'_> {
    pub(super) fn fields(&self) -> impl Iterator<Item = FieldRef> {
        self.make.cx.instance_fields(self.ty)
    }

    fn comparer(&self, ty: TypeId) -> Expr {
        self.make.known_in(self.make.known_type(KnownType::EqualityComparer, &[ty]), Known::DefaultComparer, &[], [])
    }

    /// `first && EqualityComparer<T>.Default.Equals(this.f, other.f) && ...`
    pub(super) fn same_fields(&self, first: Option<Expr>, other: &Expr) -> Expr {
        let make = self.make;
        let same = self.fields().map(|field| {
            let [mine, theirs] = [self.this(), other.clone()].map(|holder| make.field(Some(holder), field));
            make.known(Known::ComparerEquals, [self.comparer(mine.ty), mine, theirs])
        });
        first
            .into_iter()
            .chain(same)
            .reduce(|all, next| all.logical(LogicalOp::And, next))
            .unwrap_or_else(|| make.bool(true))
    }

    pub(super) fn hash_of(&self, value: Expr) -> Expr {
        self.make.known(Known::ComparerHash, [self.comparer(value.ty), value])
    }

    pub(super) fn hash_fields(&self, seed: Option<Expr>) -> Expr {
        let make = self.make;
        let hashes = self.fields().map(|field| self.hash_of(self.own_field(field.def)));
        let mix =
            |hash, next| make.binary(BinaryOp::Add, make.binary(BinaryOp::Multiply, hash, make.int(HASH_FACTOR)), next);
        seed.into_iter().chain(hashes).reduce(mix).unwrap_or_else(|| make.int(0))
    }

    /// `(object)this == other || equal`
    pub(super) fn identical_or(&self, other: &Expr, equal: Expr) -> Expr {
        self.make.binary(BinaryOp::Equal, self.this(), other.clone()).logical(LogicalOp::Or, equal)
    }

    pub(super) fn anonymous(&self, which: AnonymousMember) -> Stmt {
        let make = self.make;
        let mut steps = Steps::default();
        match which {
            AnonymousMember::Constructor => {
                steps.push(make.object_constructor(self.this()));
                let stores = self
                    .fields()
                    .zip(self.parameters)
                    .map(|(field, value)| make.set(self.own_field(field.def), value.clone()));
                steps.statements.extend(stores);
            }
            AnonymousMember::Equals => {
                let other = make.store(&mut steps, "other", make.try_cast(self.parameters[0].clone(), self.ty));
                steps.push(
                    make.give(
                        self.identical_or(&other, self.same_fields(Some(make.is_present(other.clone())), &other)),
                    ),
                );
            }
            AnonymousMember::GetHashCode => {
                let names = self.fields().map(|field| fnv_hash(&make.cx.header(field.def).name));
                let seed = names.fold(0i32, |seed, name| seed.wrapping_mul(HASH_FACTOR).wrapping_add(name));
                steps.push(make.give(self.hash_fields(Some(make.int(seed)))));
            }
            AnonymousMember::ToString => steps.push(make.give(self.anonymous_text())),
        }
        make.finish(steps)
    }

    /// `{ A = 1, B = two }`
    fn anonymous_text(&self) -> Expr {
        let (make, cx) = (self.make, self.make.cx);
        let members = cx.members(cx.owner(self.method)).iter().filter_map(|member| member.as_property());
        let holes: Vec<String> =
            members.enumerate().map(|(index, it)| format!(" {} = {{{index}}}", cx.header(it).name)).collect();
        let text = |field: FieldRef| {
            let mut steps = Steps::default();
            let value = make.store(&mut steps, "value", self.own_field(field.def));
            steps.then(make.is_present(value.clone()).choose(make.text_of(value), make.null(cx.string())))
        };
        let values = make.array(cx.object(), self.fields().map(text).collect());
        make.known(Known::StringFormat, [make.string(&format!("{{{{{} }}}}", holes.join(","))), values])
    }
}

/// The 32-bit FNV-1a hash of the UTF-16 code units.
fn fnv_hash(text: &str) -> i32 {
    text.encode_utf16().fold(0x811c_9dc5_u32, |hash, unit| (hash ^ u32::from(unit)).wrapping_mul(0x0100_0193)) as i32
}
