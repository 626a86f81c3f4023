//! The graph as text, for tests and for people.

use std::fmt::{self, Display, Formatter};

use rclr_vm::analysis::Number;

use super::{Access, BlockId, Constant, Flow, Graph, Op, Storage, Value};

impl Display for Value {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "v{}", self.0)
    }
}

impl Display for BlockId {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "b{}", self.0)
    }
}

impl Display for Access {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let volatile = if self.volatile { "volatile " } else { "" };
        match self.storage {
            Storage::Scalar(scalar) => write!(f, "{volatile}{scalar:?} {:?}+{}", self.place, self.offset),
            Storage::Reference => write!(f, "{volatile}Ref {:?}+{}", self.place, self.offset),
        }
    }
}

impl Display for Op {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Op::Binary(op) => write!(f, "{op:?}"),
            Op::Unary(op) => write!(f, "{op:?}"),
            Op::Runtime(routine) => write!(f, "{routine:?}"),
            Op::Convert { to, unsigned_source } => {
                write!(f, "Convert({}{to:?})", if *unsigned_source { "unsigned to " } else { "" })
            }
            Op::Interior { offset, place, .. } => write!(f, "Interior({place:?}+{offset})"),
            Op::Element { first, size, .. } => write!(f, "Element({first}+{size}i)"),
            Op::Load(access) => write!(f, "Load({access})"),
            Op::Store { access, barrier } => write!(f, "Store({access}{})", if *barrier { ", barrier" } else { "" }),
            Op::InstanceOf(ty) => write!(f, "InstanceOf({ty})"),
            Op::CheckCast(ty) => write!(f, "CheckCast({ty})"),
            Op::CheckUnbox(ty) => write!(f, "CheckUnbox({ty})"),
            Op::CheckStore(_) => write!(f, "CheckStore"),
            Op::Copy { ty, barrier } => write!(f, "Copy({ty}{})", if *barrier { ", barrier" } else { "" }),
            Op::Zero(ty) => write!(f, "Zero({ty})"),
            Op::Literal(_) => write!(f, "Literal"),
            Op::Allocate(ty) => write!(f, "Allocate({ty})"),
            Op::AllocateArray(ty) => write!(f, "AllocateArray({ty})"),
            Op::Initialize(ty) => write!(f, "Initialize({ty})"),
            Op::Dispatch { method, .. } => write!(f, "Dispatch({method})"),
            Op::Call(_) => write!(f, "Call"),
            other => write!(f, "{other:?}"),
        }
    }
}

impl Graph {
    /// A value as an operand: one that floats is spelled out.
    fn operand(&self, value: Value) -> String {
        match (self[value].op, self[value].number) {
            (Op::Constant(Constant::Bits(bits)), Some(Number::F32)) => format!("{:?}f", f32::from_bits(bits as u32)),
            (Op::Constant(Constant::Bits(bits)), Some(Number::F64)) => format!("{:?}", f64::from_bits(bits as u64)),
            (Op::Constant(Constant::Bits(bits)), _) => bits.to_string(),
            (Op::Constant(Constant::Method(method)), _) => format!("<{method}>"),
            (Op::Constant(Constant::Table(ty) | Constant::Type(ty)), _) => format!("<{ty}>"),
            (Op::Constant(constant), _) => format!("{:#x}", constant.bits()),
            (Op::SlotAddress { slot, offset }, _) => format!("&slot{}+{offset}", slot.0),
            _ => value.to_string(),
        }
    }

    fn operands(&self, values: &[Value]) -> String {
        values.iter().map(|&value| self.operand(value)).collect::<Vec<_>>().join(", ")
    }

    fn print_block(&self, f: &mut Formatter, id: BlockId) -> fmt::Result {
        let block = &self[id];
        writeln!(f, "{id}({}):{}", self.operands(&block.parameters), if block.cold { " cold" } else { "" })?;
        for &value in &block.nodes {
            let result = self[value].number.map(|_| format!("{value} = ")).unwrap_or_default();
            writeln!(f, "    {result}{} {}", self[value].op, self.operands(&self[value].inputs))?;
        }
        write!(f, "    {:?}", block.exit.kind)?;
        if !block.exit.inputs.is_empty() {
            write!(f, " {}", self.operands(&block.exit.inputs))?;
        }
        block
            .exit
            .edges
            .iter()
            .try_for_each(|edge| write!(f, " → {}({})", edge.target, self.operands(&edge.arguments)))?;
        writeln!(f)
    }
}

impl Display for Graph {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        Flow::new(self).order().iter().try_for_each(|&block| self.print_block(f, block))
    }
}
