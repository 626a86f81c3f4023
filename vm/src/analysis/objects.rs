//! The instructions that take a type: boxing, casts, arrays, tokens and typed references.
//!
//! Generic code often boxes a value only to test it or to unbox it again, as in `value == null` or
//! `(int)(object)value`. Each instantiation is analysed by itself, so the outcome is known, and no box is made.

use rclr_loader::{Opcode, Primitive};

use super::importer::Importer;
use super::{Access, Call, Constant, Op, Target};
use crate::runtime::Routine;
use crate::types::{Field, Kind, KnownMethod, KnownType, LoadResult, Member, Ty, offsets};

/// Where a `TypedReference` keeps its type, after its byref.
const TYPED_REFERENCE_TYPE: u32 = 8;

impl Importer<'_> {
    pub fn with_type(&mut self, opcode: Opcode, ty: Ty) -> LoadResult<()> {
        match opcode {
            Opcode::Constrained => self.prefixes.constrained = Some(ty),
            Opcode::Sizeof => self.integer(ty.size() as i32)?,
            _ if ty.kind == Kind::Void => return Err(self.invalid(format!("{} names void", opcode.name()))),
            Opcode::Box => self.box_value(ty)?,
            Opcode::Unbox => self.unbox(ty)?,
            Opcode::UnboxAny => self.unbox_any(ty)?,
            Opcode::Isinst | Opcode::Castclass => self.cast(opcode, ty.nullable_value().unwrap_or(ty))?,
            Opcode::Newarr => self.new_array(ty.vector())?,
            Opcode::Ldelem => self.load_element(ty)?,
            Opcode::Stelem => self.store_element(ty)?,
            Opcode::Ldelema => self.element_address(ty)?,
            Opcode::Ldobj => self.load_indirect(ty)?,
            Opcode::Stobj => self.store_indirect(ty)?,
            Opcode::Cpobj => self.load_indirect(ty).and_then(|()| self.store_indirect(ty))?,
            Opcode::Initobj => self.pointer(0).and_then(|_| self.emit(Op::Zero(ty), 1, None))?,
            Opcode::Mkrefany => self.make_typed_reference(ty)?,
            Opcode::Refanyval => self.typed_reference_value(ty)?,
            _ => return Err(self.invalid(format!("{} takes no type", opcode.name()))),
        }
        Ok(())
    }

    pub fn new_array(&mut self, array: Ty) -> LoadResult<()> {
        array.table()?;
        self.coerce(0, self.primitive(Primitive::I))?;
        self.emit(Op::NewArray(array), 1, Some(array))
    }

    fn box_value(&mut self, ty: Ty) -> LoadResult<()> {
        self.coerce(0, ty)?;
        if let Some(value) = ty.nullable_value() {
            self.call_direct(self.vm.known_method(KnownMethod::BoxNullable).instantiate(&[value])?)
        } else if ty.kind == Kind::Object {
            Ok(())
        } else if !self.source.tokens.are_trusted() && ty.is_by_ref_like() && !self.next_only_tests_box() {
            Err(self.invalid(format!("{ty} is a ref struct, and cannot be boxed")))
        } else {
            ty.table()?;
            self.emit(Op::Box(ty), 1, Some(self.primitive(Primitive::Object)))
        }
    }

    /// These uses of a box are folded away, so they are open even to a ref struct.
    fn next_only_tests_box(&self) -> bool {
        use Opcode::*;
        [Brtrue, Brfalse, Isinst, UnboxAny, Ldnull].into_iter().any(|opcode| self.next_is(opcode))
    }

    /// Takes back the `box` just emitted, and drops its operand.
    pub fn discard_box(&mut self, ty: Ty) -> LoadResult<()> {
        self.retract(Some(ty));
        self.emit(Op::Pop, 1, None)
    }

    /// Before a branch on a boxed `T?`: puts its `HasValue` in place of the box.
    pub fn simplify_nullable_test(&mut self) -> LoadResult<()> {
        let Some([Op::Call(Call { target: Target::Direct(method), signature })]) = self.recent() else { return Ok(()) };
        if !method.owner.is(KnownType::VmHelpers)
            || method.generic_definition() != self.vm.known_method(KnownMethod::BoxNullable)
        {
            return Ok(());
        }
        self.retract(Some(signature.parameters[0]));
        self.extract(self.primitive(Primitive::Bool), 0)
    }

    pub fn unbox(&mut self, ty: Ty) -> LoadResult<()> {
        self.object(0)?;
        if ty.nullable_value().is_some() {
            self.unbox_any(ty)?;
            return self.spill().and_then(|copy| self.address(copy));
        }
        if ty.kind == Kind::Object {
            return Err(self.invalid(format!("unbox names {ty}, which is not a value type")));
        }
        ty.table()?;
        self.emit(Op::Unbox(ty), 1, Some(ty.by_ref()))
    }

    fn unbox_any(&mut self, ty: Ty) -> LoadResult<()> {
        if let Some(value) = ty.nullable_value() {
            self.call_direct(self.vm.known_method(KnownMethod::UnboxNullable).instantiate(&[value])?)
        } else if ty.kind == Kind::Object {
            self.cast(Opcode::Castclass, ty)
        } else if matches!(self.recent(), Some([Op::Box(boxed)]) if boxed == ty) && !ty.kind.is_small() {
            self.retract(Some(ty));
            Ok(())
        } else if matches!(self.recent(), Some([Op::Box(boxed)]) if boxed == ty) {
            self.retract(Some(self.primitive(Primitive::I4)));
            self.coerce_exactly(0, ty)
        } else {
            self.unbox(ty).and_then(|()| self.load_indirect(ty))
        }
    }

    fn cast(&mut self, opcode: Opcode, target: Ty) -> LoadResult<()> {
        self.object(0)?;
        match self.recent() {
            Some([Op::Constant(Constant::Null)]) => return Ok(()),
            Some([Op::Box(boxed)]) if boxed.is_assignable_to(target) => return Ok(()),
            Some([Op::Box(boxed)]) if opcode == Opcode::Isinst => {
                return self.discard_box(boxed).and_then(|()| self.constant(Constant::Null, Primitive::Object));
            }
            _ => {}
        }
        let op = if opcode == Opcode::Isinst { Op::IsInstance(target) } else { Op::Cast(target) };
        self.emit(op, 1, Some(if target.kind == Kind::Object { target } else { self.primitive(Primitive::Object) }))
    }

    pub fn type_handle(&mut self, ty: Ty) -> LoadResult<()> {
        self.constant(Constant::Type(ty), Primitive::I)
    }

    pub fn load_token(&mut self, member: Member) -> LoadResult<()> {
        let (constant, wrapper) = match member {
            Member::Type(ty)
                if !self.is_observed && self.next_calls("GetTypeFromHandle", |owner| owner.is(KnownType::Type)) =>
            {
                self.take_next();
                return self.emit(Op::Literal(ty.object()), 0, Some(self.vm.known(KnownType::Type)));
            }
            Member::Field(field) if let Some(data) = self.initial_elements(field) => return self.fill_array(data),
            Member::Type(ty) => (Constant::Type(ty), KnownType::RuntimeTypeHandle),
            Member::Field(field) => (Constant::Field(field), KnownType::RuntimeFieldHandle),
            Member::Method(method) => (Constant::Method(method), KnownType::RuntimeMethodHandle),
        };
        self.constant(constant, Primitive::I)?;
        self.pack(self.vm.known(wrapper), 1)
    }

    /// `new int[] { 1, 2, 3 }` is `newarr`, `dup`, `ldtoken` of a field with the bytes, and a call to copy them.
    fn initial_elements(&self, field: Field) -> Option<&'static [u8]> {
        let [Op::Constant(Constant::I64(length)), Op::NewArray(array), Op::Duplicate] = self.recent()? else {
            return None;
        };
        let is_helpers = |owner: Ty| owner.definition().is_some_and(|it| it.name == "RuntimeHelpers");
        let element = array.element().filter(|element| element.is_value_type() && element.kind.number().is_some())?;
        let bytes = u32::try_from(length).ok()? as usize * element.size() as usize;
        self.next_calls("InitializeArray", is_helpers).then(|| field.initial_data().ok()??.get(..bytes))?
    }

    fn fill_array(&mut self, data: &'static [u8]) -> LoadResult<()> {
        self.take_next();
        self.emit(Op::Offset { offset: offsets::ELEMENTS, checked: true }, 1, Some(self.primitive(Primitive::I)))?;
        self.constant(Constant::I64(data.as_ptr() as i64), Primitive::I)?;
        self.constant(Constant::I64(data.len() as i64), Primitive::I)?;
        self.emit(Op::CopyBytes, 3, None)
    }

    /// Whether the next instruction calls this method of the class library, as `typeof(T)` does after `ldtoken T`.
    fn next_calls(&self, name: &str, is_owner: impl Fn(Ty) -> bool) -> bool {
        let Some(rclr_loader::Instruction {
            opcode: Opcode::Call, operand: rclr_loader::Operand::Token(token), ..
        }) = self.ahead.first()
        else {
            return false;
        };
        self.source.tokens.method(*token).is_ok_and(|it| it.name == name && it.is_in_corlib() && is_owner(it.owner))
    }

    /// Makes a struct out of the top `words` values, each of which fills eight bytes of it.
    fn pack(&mut self, ty: Ty, words: u32) -> LoadResult<()> {
        let packed = self.temporary(ty.sized()?)?;
        for (word, field) in ty.instance_fields().take(words as usize).enumerate().collect::<Vec<_>>().into_iter().rev()
        {
            let value = self.spill()?;
            self.address(packed)?;
            self.load(value)?;
            self.store_at(Access { field: Some(field), ..self.access(field.ty()?, 8 * word as u32) })?;
        }
        self.load(packed)
    }

    pub fn extract(&mut self, ty: Ty, offset: u32) -> LoadResult<()> {
        self.emit(Op::Extract(self.access(ty, offset)), 1, Some(ty))
    }

    fn make_typed_reference(&mut self, ty: Ty) -> LoadResult<()> {
        self.pointer(0)?;
        self.type_handle(ty)?;
        self.pack(self.primitive(Primitive::TypedByRef), 2)
    }

    pub fn typed_reference_type(&mut self) -> LoadResult<()> {
        self.coerce(0, self.primitive(Primitive::TypedByRef))?;
        self.extract(self.primitive(Primitive::I), TYPED_REFERENCE_TYPE)?;
        self.pack(self.vm.known(KnownType::RuntimeTypeHandle), 1)
    }

    fn typed_reference_value(&mut self, ty: Ty) -> LoadResult<()> {
        self.coerce(0, self.primitive(Primitive::TypedByRef))?;
        self.emit(Op::Duplicate, 0, Some(self.peek(0)?))?;
        self.extract(self.primitive(Primitive::I), TYPED_REFERENCE_TYPE)?;
        self.type_handle(ty)?;
        self.routine(Routine::RequireSameType)?;
        self.extract(ty.by_ref(), 0)
    }
}
