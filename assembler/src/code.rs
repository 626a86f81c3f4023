//! A method's instructions with labels for targets, and their encoding as a body (ECMA-335 II.25.4).

use std::ops::Range;

use rclr_loader::{Flow, MethodBody, Opcode, Operand, OperandKind, Token};

use crate::Error;
use crate::blob::Put;

const SHORT_BRANCH: u32 = 2;
const LONG_BRANCH: u32 = 5;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Label(u32);

impl Label {
    /// Labels are numbered from zero, so a vector can map them.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct StackEffect {
    pub pops: u32,
    pub pushes: u32,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Item {
    Label(Label),
    /// Any instruction that has no target, in exactly this form.
    Plain(Opcode, Operand),
    /// An instruction whose effect on the stack is decided by a signature.
    Call(Opcode, Token, StackEffect),
    /// Encoded in its short form wherever that reaches.
    Branch(Opcode, Label),
    Switch(Vec<Label>),
}

impl Item {
    #[inline]
    pub fn opcode(&self) -> Option<Opcode> {
        match self {
            Self::Label(_) => None,
            Self::Plain(opcode, _) | Self::Call(opcode, ..) | Self::Branch(opcode, _) => Some(*opcode),
            Self::Switch(_) => Some(Opcode::Switch),
        }
    }

    #[inline]
    pub fn stack_effect(&self) -> StackEffect {
        if let Self::Call(_, _, effect) = self {
            return *effect;
        }
        let Some(opcode) = self.opcode() else { return StackEffect { pops: 0, pushes: 0 } };
        StackEffect { pops: opcode.pops().unwrap_or(0).into(), pushes: opcode.pushes().unwrap_or(0).into() }
    }

    #[inline]
    pub fn falls_through(&self) -> bool {
        self.opcode().map_or(Flow::Next, Opcode::flow).falls_through()
    }

    #[inline]
    pub fn targets(&self) -> &[Label] {
        match self {
            Self::Branch(_, target) => std::slice::from_ref(target),
            Self::Switch(targets) => targets,
            _ => &[],
        }
    }

    pub fn targets_mut(&mut self) -> &mut [Label] {
        match self {
            Self::Branch(_, target) => std::slice::from_mut(target),
            Self::Switch(targets) => targets,
            _ => &mut [],
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Handler {
    pub kind: HandlerKind,
    pub protected: Range<Label>,
    pub code: Range<Label>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum HandlerKind {
    Catch(Token),
    Filter(Label),
    Finally,
    Fault,
}

#[derive(Debug, Clone, Default)]
pub struct Code {
    pub items: Vec<Item>,
    /// Inner handlers come before those that enclose them.
    pub handlers: Vec<Handler>,
    /// A `StandAloneSig`, or nil.
    pub locals: Token,
    pub init_locals: bool,
    label_count: u32,
}

pub struct AssembledCode {
    /// The header, the instructions and the clauses.
    pub bytes: Vec<u8>,
    pub code_size: u32,
    label_offsets: Vec<u32>,
}

impl AssembledCode {
    pub fn offset(&self, label: Label) -> u32 {
        self.label_offsets[label.index()]
    }
}

/// Where everything falls, once each branch has its size.
struct Layout {
    label_offsets: Vec<u32>,
    /// For each branch, in order.
    is_long: Vec<bool>,
    code_size: u32,
}

impl Code {
    pub fn new_label(&mut self) -> Label {
        self.label_count += 1;
        Label(self.label_count - 1)
    }

    pub fn label_count(&self) -> usize {
        self.label_count as usize
    }

    pub fn assemble(&self) -> Result<AssembledCode, Error> {
        let max_stack = u16::try_from(self.max_stack()).map_err(|_| Error::StackTooDeep)?;
        let layout = self.lay_out();
        let mut bytes = self.header(layout.code_size, max_stack);
        self.encode(&mut bytes, &layout);
        self.put_handlers(&mut bytes, &layout);
        Ok(AssembledCode { bytes, code_size: layout.code_size, label_offsets: layout.label_offsets })
    }

    /// One forward pass is enough: where no earlier branch says otherwise, the stack after a jump is empty (III.1.7.5).
    fn max_stack(&self) -> u32 {
        let mut depth_at = vec![None; self.label_count()];
        for handler in &self.handlers {
            if let HandlerKind::Filter(filter) = handler.kind {
                depth_at[filter.index()] = Some(1);
            }
            let receives_exception = matches!(handler.kind, HandlerKind::Catch(_) | HandlerKind::Filter(_));
            depth_at[handler.code.start.index()] = Some(receives_exception.into());
        }
        let (mut depth, mut max) = (0u32, 0);
        for item in &self.items {
            if let Item::Label(label) = item {
                depth = depth_at[label.index()].unwrap_or(depth);
            }
            let effect = item.stack_effect();
            depth = depth.saturating_sub(effect.pops) + effect.pushes;
            max = max.max(depth);
            let at_target = if matches!(item.opcode(), Some(Opcode::Leave | Opcode::LeaveS)) { 0 } else { depth };
            item.targets().iter().for_each(|target| depth_at[target.index()] = Some(at_target));
            if !item.falls_through() {
                depth = 0;
            }
        }
        max
    }

    /// Branches start short, and those that cannot reach grow, which may push others out of reach in turn.
    fn lay_out(&self) -> Layout {
        let mut layout = Layout { label_offsets: vec![0; self.label_count()], is_long: Vec::new(), code_size: 0 };
        // Where each branch ends, and its target.
        let mut branches = Vec::new();
        for item in &self.items {
            layout.code_size += size(item);
            match item {
                Item::Label(label) => layout.label_offsets[label.index()] = layout.code_size,
                Item::Branch(_, target) => branches.push((layout.code_size, *target)),
                _ => {}
            }
        }
        layout.is_long = vec![false; branches.len()];
        loop {
            let mut grown_at = Vec::new();
            for (index, &(end, target)) in branches.iter().enumerate() {
                if !layout.is_long[index] && i8::try_from(layout.distance(end, target)).is_err() {
                    layout.is_long[index] = true;
                    grown_at.push(end);
                }
            }
            if grown_at.is_empty() {
                return layout;
            }
            let ends = branches.iter_mut().map(|(end, _)| end).chain([&mut layout.code_size]);
            for offset in layout.label_offsets.iter_mut().chain(ends) {
                *offset += (LONG_BRANCH - SHORT_BRANCH) * grown_at.partition_point(|end| end <= offset) as u32;
            }
        }
    }

    fn encode(&self, out: &mut Vec<u8>, layout: &Layout) {
        let start = out.len();
        let mut is_long = layout.is_long.iter();
        for item in &self.items {
            let offset = (out.len() - start) as u32;
            match item {
                Item::Label(_) => {}
                Item::Plain(opcode, operand) => put_instruction(out, *opcode, operand),
                Item::Call(opcode, token, _) => put_instruction(out, *opcode, &Operand::Token(*token)),
                Item::Branch(opcode, target) => {
                    let (opcode, size) = match is_long.next() {
                        Some(true) => (opcode.long_branch(), LONG_BRANCH),
                        _ => (opcode.short_branch(), SHORT_BRANCH),
                    };
                    put_instruction(out, opcode, &Operand::I32(layout.distance(offset + size, *target)));
                }
                Item::Switch(targets) => {
                    let end = offset + size(item);
                    out.push(Opcode::Switch as u8);
                    out.put_u32(targets.len() as u32);
                    targets.iter().for_each(|&target| out.put(layout.distance(end, target).to_le_bytes()));
                }
            }
        }
    }

    fn header(&self, code_size: u32, max_stack: u16) -> Vec<u8> {
        let mut out = Vec::with_capacity(code_size as usize + 20);
        let has_frame_data =
            || !self.locals.is_nil() || self.items.iter().any(|i| i.opcode() == Some(Opcode::Localloc));
        if code_size < 64 && max_stack <= MethodBody::TINY_MAX_STACK && self.handlers.is_empty() && !has_frame_data() {
            out.push((code_size as u8) << 2 | MethodBody::TINY_FORMAT);
            return out;
        }
        let init_locals = if self.init_locals { MethodBody::INIT_LOCALS } else { 0 };
        let sections = if self.handlers.is_empty() { 0 } else { MethodBody::HAS_SECTIONS };
        let header_words = 3;
        out.put([MethodBody::FAT_FORMAT | init_locals | sections, header_words << 4]);
        out.put_u16(max_stack);
        out.put_u32(code_size);
        out.put_u32(self.locals.0);
        out
    }

    fn put_handlers(&self, out: &mut Vec<u8>, layout: &Layout) {
        if self.handlers.is_empty() {
            return;
        }
        let offset = |label: Label| layout.label_offsets[label.index()];
        out.align(4);
        let size = 4 + 24 * self.handlers.len() as u32;
        out.put_u32(size << 8 | u32::from(MethodBody::CLAUSE_SECTION | MethodBody::FAT_SECTION));
        for handler in &self.handlers {
            let (kind, detail) = match handler.kind {
                HandlerKind::Catch(class) => (0, class.0),
                HandlerKind::Filter(filter) => (1, offset(filter)),
                HandlerKind::Finally => (2, 0),
                HandlerKind::Fault => (4, 0),
            };
            out.put_u32(kind);
            for range in [&handler.protected, &handler.code] {
                out.put_u32(offset(range.start));
                out.put_u32(offset(range.end).saturating_sub(offset(range.start)));
            }
            out.put_u32(detail);
        }
    }
}

impl Layout {
    fn distance(&self, from: u32, target: Label) -> i32 {
        self.label_offsets[target.index()].wrapping_sub(from) as i32
    }
}

/// A branch counts as short.
fn size(item: &Item) -> u32 {
    match item {
        Item::Label(_) => 0,
        Item::Branch(..) => SHORT_BRANCH,
        Item::Switch(targets) => 5 + 4 * targets.len() as u32,
        Item::Plain(opcode, _) | Item::Call(opcode, ..) => opcode_size(*opcode) + operand_size(*opcode),
    }
}

fn opcode_size(opcode: Opcode) -> u32 {
    if opcode as u16 > 0xFF { 2 } else { 1 }
}

fn operand_size(opcode: Opcode) -> u32 {
    use OperandKind::*;
    match opcode.operand_kind() {
        None => 0,
        I8 | U8 | ShortVariable | ShortTarget => 1,
        Variable => 2,
        I64 | F64 => 8,
        I32 | F32 | Target | Switch | Type | Field | Method | Signature | String | AnyToken => 4,
    }
}

fn put_instruction(out: &mut Vec<u8>, opcode: Opcode, operand: &Operand) {
    let bits = match *operand {
        Operand::None | Operand::Target(_) | Operand::Switch(_) => 0,
        Operand::I32(value) => value as u64,
        Operand::I64(value) => value as u64,
        Operand::F32(value) => value.to_bits().into(),
        Operand::F64(value) => value.to_bits(),
        Operand::Variable(number) => number.into(),
        Operand::Token(token) => token.0.into(),
    };
    if opcode_size(opcode) == 2 {
        out.push(Opcode::TWO_BYTE_PREFIX);
    }
    out.push(opcode as u8);
    // Writing all eight bytes and taking some back is quicker than copying a varying number.
    let end = out.len() + operand_size(opcode) as usize;
    out.extend_from_slice(&bits.to_le_bytes());
    out.truncate(end);
}
