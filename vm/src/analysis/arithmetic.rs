//! Arithmetic, conversions, comparisons and branches (ECMA-335 III.1.5).

use rclr_loader::{Opcode, Primitive};

use super::importer::{Importer, Transfer};
use super::{Adjustment, BinaryOp, Condition, Constant, Conversion, Exit, Number, Op, Scalar, UnaryOp};
use crate::types::{Kind, LoadResult};

impl Importer<'_> {
    /// Imports `opcode` if it is arithmetic, and says whether it was.
    pub fn arithmetic(&mut self, opcode: Opcode) -> LoadResult<bool> {
        if let Some(op) = binary_op(opcode) {
            self.binary(op)?;
        } else if let Some(condition) = condition(opcode) {
            self.compare(condition)?;
        } else if let Some((to, checked, unsigned)) = conversion(opcode) {
            self.explicit_conversion(to, checked, unsigned)?;
        } else {
            match opcode {
                Opcode::Neg => self.unary(UnaryOp::Negate)?,
                Opcode::Not if !self.number(0)?.is_float() => self.unary(UnaryOp::Not)?,
                Opcode::Ckfinite if self.number(0)?.is_float() => self.unary(UnaryOp::CheckFinite)?,
                _ => return Ok(false),
            }
        }
        Ok(true)
    }

    pub fn unary(&mut self, op: UnaryOp) -> LoadResult<()> {
        let number = self.number(0)?;
        let result = op.result(number);
        self.emit(Op::Unary(op, number), 1, Some(self.primitive(Scalar::from(result).primitive())))
    }

    pub fn binary(&mut self, op: BinaryOp) -> LoadResult<()> {
        use BinaryOp::*;
        let number = if matches!(op, ShiftLeft | ShiftRight | ShiftRightUnsigned) {
            self.coerce(0, self.primitive(Primitive::I4))?;
            self.number(1)?
        } else {
            self.balance(matches!(op, AddCheckedUnsigned | SubtractCheckedUnsigned | MultiplyCheckedUnsigned))?
        };
        if number.is_float() && !matches!(op, Add | Subtract | Multiply | Divide | Remainder) {
            return Err(self.invalid("an integer is needed, but the stack holds a float"));
        }
        let (left, right) = (self.peek(1)?, self.peek(0)?);
        let result = match (left.kind, right.kind) {
            (Kind::ByRef, Kind::ByRef) => self.primitive(Primitive::I),
            (_, Kind::ByRef) => right,
            (Kind::ByRef | Kind::I64, _) => left,
            _ if left == right && left.kind.is_small() && matches!(op, And | Or | Xor) => left,
            _ => self.primitive(Scalar::from(number).primitive()),
        };
        self.emit(Op::Binary(op, number), 2, Some(result))
    }

    /// Converts the narrower of the top two values to the kind of number that the other is, and gives that kind.
    fn balance(&mut self, zero_extend: bool) -> LoadResult<Number> {
        let (depth, wide) = match (self.number(1)?, self.number(0)?) {
            (left, right) if left == right => return Ok(left),
            (Number::I32, wide @ Number::I64) | (Number::F32, wide @ Number::F64) => (1, wide),
            (wide @ Number::I64, Number::I32) | (wide @ Number::F64, Number::F32) => (0, wide),
            _ => return Err(self.invalid(format!("{} and {} do not go together", self.peek(1)?, self.peek(0)?))),
        };
        self.convert(depth, wide.into(), false, zero_extend).map(|()| wide)
    }

    pub fn compare(&mut self, condition: Condition) -> LoadResult<()> {
        if let Some([Op::Box(ty), Op::Constant(Constant::Null)]) = self.recent() {
            self.retract(None);
            self.discard_box(ty)?;
            return self.integer((condition == Condition::GtUn).into());
        }
        let number = self.balance(false)?;
        self.emit(Op::Compare(condition, number), 2, Some(self.primitive(Primitive::Bool)))
    }

    pub fn branch(&mut self, opcode: Opcode, target: u32, next: u32) -> LoadResult<Transfer> {
        if opcode == Opcode::Leave {
            return self.leave(target);
        }
        let taken = self.block_at(target)?;
        if opcode == Opcode::Br {
            return Ok(Transfer::new(Exit::Jump(taken), 0));
        }
        let not_taken = self.block_at(next)?;
        if let Some(condition) = condition(opcode) {
            let is_unsigned = opcode.name().ends_with(".un");
            let number = self.balance(is_unsigned)?;
            return Ok(Transfer::new(Exit::Branch { condition, number, then: taken, otherwise: not_taken }, 2));
        }
        let (then, otherwise) = if opcode == Opcode::Brtrue { (taken, not_taken) } else { (not_taken, taken) };
        if let Some(truth) = self.take_known_truth()? {
            return Ok(Transfer::new(Exit::Jump(if truth { then } else { otherwise }), 0));
        }
        if self.number(0)?.is_float() {
            return Err(self.invalid(format!("{} cannot test a float", opcode.name())));
        }
        Ok(Transfer::new(Exit::If { number: self.number(0)?, then, otherwise }, 1))
    }

    /// If the top value is known to be zero, or known not to be, removes it and says which.
    fn take_known_truth(&mut self) -> LoadResult<Option<bool>> {
        match self.recent() {
            Some([Op::Constant(constant @ (Constant::I32(_) | Constant::Null))]) => {
                self.retract(None);
                Ok(Some(constant.bits() != 0))
            }
            Some([Op::Box(ty)]) => self.discard_box(ty).map(|()| Some(true)),
            _ => self.simplify_nullable_test().map(|()| None),
        }
    }

    fn explicit_conversion(&mut self, mut to: Scalar, checked: bool, unsigned: bool) -> LoadResult<()> {
        // Going straight to `float` rounds once, where going by way of `double` would round twice.
        if to == Scalar::F64 && unsigned && self.next_is(Opcode::ConvR4) {
            to = Scalar::F32;
        }
        // A float is first brought to 32 bits, saturating, and only then cut down.
        if self.number(0)?.is_float() && !checked && to.kind().is_small() {
            self.convert(0, Scalar::I32, false, false)?;
        }
        self.convert(0, to, checked, unsigned)
    }

    pub fn convert(&mut self, depth: usize, to: Scalar, checked: bool, unsigned_source: bool) -> LoadResult<()> {
        let (found, from, result) = (self.peek(depth)?, self.number(depth)?, self.primitive(to.primitive()));
        if !checked && depth == 0 {
            if found.kind == to.kind() || (from == Number::I32 && to.kind() == Kind::I32) {
                return if self.is_observed { self.retype(result) } else { Ok(()) };
            }
            if from == Number::I64 && to.kind() == Kind::I64 {
                return self.retype(result);
            }
            if let (Some([Op::Constant(Constant::I32(value))]), Kind::I64) = (self.recent(), to.kind()) {
                self.retract(None);
                let value = if unsigned_source { (value as u32).into() } else { value.into() };
                return self.constant(Constant::I64(value), to.primitive());
            }
        }
        let conversion = Conversion { from, unsigned_source: unsigned_source && !from.is_float(), to, checked };
        self.adjust(depth, Adjustment::Convert(conversion), result)
    }
}

impl From<Number> for Scalar {
    fn from(number: Number) -> Scalar {
        match number {
            Number::I32 => Scalar::I32,
            Number::I64 => Scalar::I64,
            Number::F32 => Scalar::F32,
            Number::F64 => Scalar::F64,
        }
    }
}

impl Scalar {
    fn describe(self) -> (Primitive, Kind) {
        match self {
            Scalar::I8 => (Primitive::I1, Kind::I8),
            Scalar::U8 => (Primitive::U1, Kind::U8),
            Scalar::I16 => (Primitive::I2, Kind::I16),
            Scalar::U16 => (Primitive::U2, Kind::U16),
            Scalar::I32 => (Primitive::I4, Kind::I32),
            Scalar::U32 => (Primitive::U4, Kind::I32),
            Scalar::I64 => (Primitive::I8, Kind::I64),
            Scalar::U64 => (Primitive::U8, Kind::I64),
            Scalar::F32 => (Primitive::R4, Kind::F32),
            Scalar::F64 => (Primitive::R8, Kind::F64),
        }
    }

    pub fn primitive(self) -> Primitive {
        self.describe().0
    }

    pub fn kind(self) -> Kind {
        self.describe().1
    }
}

fn binary_op(opcode: Opcode) -> Option<BinaryOp> {
    Some(match opcode {
        Opcode::Add => BinaryOp::Add,
        Opcode::Sub => BinaryOp::Subtract,
        Opcode::Mul => BinaryOp::Multiply,
        Opcode::Div => BinaryOp::Divide,
        Opcode::Rem => BinaryOp::Remainder,
        Opcode::DivUn => BinaryOp::DivideUnsigned,
        Opcode::RemUn => BinaryOp::RemainderUnsigned,
        Opcode::And => BinaryOp::And,
        Opcode::Or => BinaryOp::Or,
        Opcode::Xor => BinaryOp::Xor,
        Opcode::Shl => BinaryOp::ShiftLeft,
        Opcode::Shr => BinaryOp::ShiftRight,
        Opcode::ShrUn => BinaryOp::ShiftRightUnsigned,
        Opcode::AddOvf => BinaryOp::AddChecked,
        Opcode::SubOvf => BinaryOp::SubtractChecked,
        Opcode::MulOvf => BinaryOp::MultiplyChecked,
        Opcode::AddOvfUn => BinaryOp::AddCheckedUnsigned,
        Opcode::SubOvfUn => BinaryOp::SubtractCheckedUnsigned,
        Opcode::MulOvfUn => BinaryOp::MultiplyCheckedUnsigned,
        _ => return None,
    })
}

fn condition(opcode: Opcode) -> Option<Condition> {
    Some(match opcode {
        Opcode::Beq | Opcode::Ceq => Condition::Eq,
        Opcode::BneUn => Condition::NeUn,
        Opcode::Blt | Opcode::Clt => Condition::Lt,
        Opcode::Ble => Condition::Le,
        Opcode::Bgt | Opcode::Cgt => Condition::Gt,
        Opcode::Bge => Condition::Ge,
        Opcode::BltUn | Opcode::CltUn => Condition::LtUn,
        Opcode::BleUn => Condition::LeUn,
        Opcode::BgtUn | Opcode::CgtUn => Condition::GtUn,
        Opcode::BgeUn => Condition::GeUn,
        _ => return None,
    })
}

/// A `conv` opcode's target, whether it is checked, and whether it takes its source as unsigned.
fn conversion(opcode: Opcode) -> Option<(Scalar, bool, bool)> {
    use Opcode::*;
    let to = match opcode {
        ConvI1 | ConvOvfI1 | ConvOvfI1Un => Scalar::I8,
        ConvU1 | ConvOvfU1 | ConvOvfU1Un => Scalar::U8,
        ConvI2 | ConvOvfI2 | ConvOvfI2Un => Scalar::I16,
        ConvU2 | ConvOvfU2 | ConvOvfU2Un => Scalar::U16,
        ConvI4 | ConvOvfI4 | ConvOvfI4Un => Scalar::I32,
        ConvU4 | ConvOvfU4 | ConvOvfU4Un => Scalar::U32,
        ConvI8 | ConvOvfI8 | ConvOvfI8Un | ConvI | ConvOvfI | ConvOvfIUn => Scalar::I64,
        ConvU8 | ConvOvfU8 | ConvOvfU8Un | ConvU | ConvOvfU | ConvOvfUUn => Scalar::U64,
        ConvR4 => Scalar::F32,
        ConvR8 | ConvRUn => Scalar::F64,
        _ => return None,
    };
    let name = opcode.name();
    Some((to, name.starts_with("conv.ovf"), name.ends_with(".un") || matches!(opcode, ConvU8 | ConvU)))
}
