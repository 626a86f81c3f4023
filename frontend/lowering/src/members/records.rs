//! The members that make a record a value.
//!
//! ```text
//! record Point(int X)    =>    bool Equals(Point? other) => (object)this == other || other != null
//!                                  && EqualityContract == other.EqualityContract && Comparer.Equals(X, other.X);
//!                              string ToString() => "Point { " + PrintMembers() + " }";
//!                              Point <Clone>$() => new Point(this);          and so on
//! ```
//!
//! `EqualityContract` is virtual and gives the record's type, so that a record never equals one derived from it.

use rclr_semantics::bound::*;
use rclr_semantics::{Accessibility, FieldRef, Member as Symbol, PropertyRef, RecordMember, SpecialType, TypeId};

use super::Member;
use crate::Known;
use crate::make::Steps;

impl Member<'_> {
    pub(super) fn record(&self, which: RecordMember) -> Stmt {
        let make = self.make;
        let first = || self.parameters[0].clone();
        make.give(match which {
            RecordMember::ToString => return self.record_text(),
            RecordMember::PrintMembers => return self.print_members(first()),
            RecordMember::CopyConstructor => return self.copy_constructor(first()),
            RecordMember::Deconstruct => return self.deconstruct(),
            RecordMember::EqualityContract => make.type_of(self.ty),
            RecordMember::Equality => self.equality_operator(first(), self.parameters[1].clone()),
            RecordMember::Inequality => {
                make.not(self.call_in(self.ty, None, "op_Equality", self.parameters.to_vec(), Dispatch::Normal))
            }
            RecordMember::GetHashCode => self.hash_fields(match self.base_record() {
                Some(base) => Some(self.call_base(base, "GetHashCode", Vec::new())),
                None => self.is_class().then(|| self.hash_of(self.contract(self.this()))),
            }),
            RecordMember::EqualsObject if self.is_class() => {
                self.call(self.this(), "Equals", vec![make.try_cast(first(), self.ty)])
            }
            RecordMember::EqualsObject => {
                let equals = self.call(self.this(), "Equals", vec![make.downcast(first(), self.ty)]);
                make.is_type(first(), self.ty).logical(LogicalOp::And, equals)
            }
            RecordMember::EqualsBase => self.call(self.this(), "Equals", vec![make.upcast(first(), make.cx.object())]),
            RecordMember::Equals => self.equals(first()),
            RecordMember::Clone => self.clone_of_this(),
        })
    }

    fn is_class(&self) -> bool {
        self.make.cx.is_reference_type(self.ty)
    }

    fn base_record(&self) -> Option<TypeId> {
        self.make
            .cx
            .base_type(self.ty)
            .filter(|&base| self.is_class() && !self.make.cx.is_special(base, SpecialType::Object))
    }

    fn call_base(&self, base: TypeId, name: &str, values: Vec<Expr>) -> Expr {
        self.call_in(base, Some(self.this()), name, values, Dispatch::Direct)
    }

    fn contract(&self, record: Expr) -> Expr {
        self.call(record, "get_EqualityContract", Vec::new())
    }

    fn equality_operator(&self, left: Expr, right: Expr) -> Expr {
        let make = self.make;
        let equals = self.call(left.clone(), "Equals", vec![right.clone()]);
        if !self.is_class() {
            return equals;
        }
        let equals = make.is_present(left.clone()).logical(LogicalOp::And, equals);
        make.binary(BinaryOp::Equal, left, right).logical(LogicalOp::Or, equals)
    }

    fn equals(&self, other: Expr) -> Expr {
        let make = self.make;
        if !self.is_class() {
            return self.same_fields(None, &other);
        }
        let comparable = match self.base_record() {
            Some(base) => self.call_base(base, "Equals", vec![make.upcast(other.clone(), base)]),
            None => {
                let same_type =
                    make.known(Known::TypeEquality, [self.contract(self.this()), self.contract(other.clone())]);
                make.is_present(other.clone()).logical(LogicalOp::And, same_type)
            }
        };
        self.identical_or(&other, self.same_fields(Some(comparable), &other))
    }

    fn clone_of_this(&self) -> Expr {
        let call = self.call_in(self.ty, None, ".ctor", vec![self.this()], Dispatch::Direct);
        let ExprKind::Call(call) = call.kind else { return call };
        self.make.construct(call.method, [self.this()])
    }

    fn copy_constructor(&self, original: Expr) -> Stmt {
        let make = self.make;
        let base = match self.base_record() {
            Some(base) => make.run(self.call_base(base, ".ctor", vec![make.upcast(original.clone(), base)])),
            None => make.object_constructor(self.this()),
        };
        let copy = |field: FieldRef| make.set(self.own_field(field.def), make.field(Some(original.clone()), field));
        make.block(Vec::new(), std::iter::once(base).chain(self.fields().map(copy)).collect())
    }

    /// Reads a field or a property that `owner`, this type or a base class, declares.
    fn read(&self, member: Symbol, owner: TypeId) -> Option<Expr> {
        let make = self.make;
        match member {
            Symbol::Field(def) => Some(make.field(Some(self.this()), FieldRef { def, owner })),
            Symbol::Property(def) => {
                Some(make.call(Some(self.this()), make.cx.getter(PropertyRef { def, owner })?, []))
            }
            _ => None,
        }
    }

    fn deconstruct(&self) -> Stmt {
        let (make, cx) = (self.make, self.make.cx);
        let outputs =
            cx.method_signature(self.method).params.iter().zip(self.parameters).filter_map(|(param, output)| {
                let find =
                    |owner| cx.members_named(cx.def_of(owner)?, param.name).iter().find_map(|&it| self.read(it, owner));
                Some(make.set(output.clone(), cx.self_and_bases(self.ty).find_map(find)?))
            });
        make.block(Vec::new(), outputs.collect())
    }

    fn append(&self, builder: &Expr, value: Expr) -> Stmt {
        let make = self.make;
        make.run(match value.ty {
            ty if ty == make.cx.string() => make.known(Known::BuilderAppend, [builder.clone(), value]),
            ty if make.cx.is_value_type(ty) => make.known(Known::BuilderAppend, [builder.clone(), make.text_of(value)]),
            _ => make.known(Known::BuilderAppendObject, [builder.clone(), make.upcast(value, make.cx.object())]),
        })
    }

    fn record_text(&self) -> Stmt {
        let make = self.make;
        let mut steps = Steps::default();
        let builder = make.store(&mut steps, "builder", make.known(Known::NewStringBuilder, []));
        steps.push(
            self.append(&builder, make.string(&format!("{} {{ ", make.cx.header(make.cx.owner(self.method)).name))),
        );
        let printed = self.call(self.this(), "PrintMembers", vec![builder.clone()]);
        steps.push(make.when(printed, vec![self.append(&builder, make.string(" "))]));
        steps.push(self.append(&builder, make.string("}")));
        steps.push(make.give(make.text_of(builder)));
        make.finish(steps)
    }

    /// Prints the public instance fields and readable properties, and tells whether there were any.
    fn print_members(&self, builder: Expr) -> Stmt {
        let (make, cx) = (self.make, self.make.cx);
        let printable = cx.members(cx.owner(self.method)).iter().filter_map(|&member| {
            let header = cx.header(member);
            let is_indexer = member.as_property().is_some_and(|property| cx.property(property).is_indexer());
            let is_shown =
                header.access == Accessibility::Public && !header.is_static() && !header.is_override() && !is_indexer;
            Some((header.name, is_shown.then(|| self.read(member, self.ty))??))
        });
        let printable: Vec<_> = printable.collect();
        let inherited = self.base_record().map(|base| self.call_base(base, "PrintMembers", vec![builder.clone()]));
        if printable.is_empty() {
            return make.give(inherited.unwrap_or_else(|| make.bool(false)));
        }
        // A record that contains itself then ends in an exception, and not in a stack overflow.
        let mut statements = Vec::from_iter(self.is_class().then(|| make.run(make.known(Known::EnsureStack, []))));
        statements.extend(inherited.map(|printed| make.when(printed, vec![self.append(&builder, make.string(", "))])));
        for (index, (name, value)) in printable.into_iter().enumerate() {
            let separator = if index == 0 { "" } else { ", " };
            let value =
                if cx.is_struct(value.ty) { value.clone().convert(Conversion::Identity, value.ty) } else { value };
            statements.extend([
                self.append(&builder, make.string(&format!("{separator}{name} = "))),
                self.append(&builder, value),
            ]);
        }
        statements.push(make.give(make.bool(true)));
        make.block(Vec::new(), statements)
    }
}
