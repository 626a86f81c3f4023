//! The importer walks one block's IL with a stack of types, and writes out operations as it goes.

use rclr_loader::{self as il, Opcode, Operand, Primitive, Token};
use smallvec::SmallVec;

use super::flow::Outline;
use super::regions::Region;
use super::source::Source;
use super::{
    Adjustment, Block, BlockId, Body, Clause, Constant, Exit, Instruction, Number, Op, Scalar, Stack, Stacks, Variable,
    VariableId,
};
use crate::Vm;
use crate::types::{Kind, LoadError, LoadResult, Method, Signature, Ty};

pub(super) struct Importer<'a> {
    pub vm: &'static Vm,
    pub method: Method,
    pub signature: &'static Signature,
    pub source: &'a Source,
    pub outline: &'a Outline<'a>,
    /// Someone is watching each instruction run, so none may be merged with another or left out.
    pub is_observed: bool,
    pub uses_localloc: bool,
    variables: Vec<Variable>,
    variable_slots: u32,
    stacks: Stacks,

    stack: Vec<Entry>,
    output: Vec<Instruction>,
    in_filter: bool,
    pub offset: u32,
    /// The IL that is left in this block.
    pub ahead: &'a [il::Instruction],
    pub prefixes: Prefixes,
}

#[derive(Clone, Copy)]
struct Entry {
    ty: Ty,
    stack: Stack,
    /// The value, if it is a 32-bit constant.
    constant: Option<i32>,
}

#[derive(Default)]
pub(super) struct Prefixes {
    pub volatile: bool,
    pub read_only: bool,
    pub tail: bool,
    pub constrained: Option<Ty>,
}

/// How a block ends. The exit's operands are still on the stack.
pub(super) struct Transfer {
    pub exit: Exit,
    pub operands: usize,
    /// It came from a `leave`, though with no handler to run it may be a plain jump.
    pub is_leave: bool,
}

impl Transfer {
    pub fn new(exit: Exit, operands: usize) -> Transfer {
        Transfer { exit, operands, is_leave: false }
    }
}

/// Walking the IL.
impl<'a> Importer<'a> {
    pub fn new(method: Method, source: &'a Source, outline: &'a Outline<'a>) -> LoadResult<Self> {
        let (vm, signature) = (method.owner.vm, method.signature()?);
        let mut importer = Importer {
            vm,
            method,
            signature,
            source,
            outline,
            is_observed: vm.observes(method),
            uses_localloc: source.code.iter().any(|instruction| instruction.opcode == Opcode::Localloc),
            variables: Vec::with_capacity(signature.parameters.len() + source.locals.len()),
            variable_slots: 0,
            stacks: Stacks::with_capacity(source.code.len()),
            stack: Vec::with_capacity(8),
            output: Vec::with_capacity(source.code.len().min(64) + 4),
            in_filter: false,
            offset: 0,
            ahead: &[],
            prefixes: Prefixes::default(),
        };
        importer.signature.returns.sized()?;
        let arguments = importer.signature.parameters.iter().map(|&ty| (ty, false));
        for (ty, pinned) in arguments.chain(source.locals.iter().map(|local| (local.ty, local.pinned))) {
            let id = importer.temporary(ty.sized()?)?;
            importer.variables[id.0 as usize].pinned = pinned;
        }
        Ok(importer)
    }

    pub fn into_body(self, blocks: Vec<Block>, clauses: Vec<Clause>) -> Body {
        Body {
            variables: self.variables,
            argument_count: self.signature.parameters.len(),
            local_count: self.source.locals.len(),
            variable_slots: self.variable_slots,
            blocks,
            clauses,
            stacks: self.stacks,
            uses_localloc: self.uses_localloc,
            il_size: self.source.size(),
        }
    }

    pub fn start_block(&mut self, block: &Block, entry: &[Ty]) -> Stack {
        (self.offset, self.in_filter, self.prefixes) = (block.offset, block.in_filter.is_some(), Prefixes::default());
        self.stack.clear();
        entry.iter().for_each(|&ty| self.push(ty));
        self.current_stack()
    }

    pub fn finish_block(&mut self) -> (Vec<Instruction>, u32) {
        // Moved into a list of the exact size, while `output` keeps its room for the next block.
        (self.output.drain(..).collect(), self.offset)
    }

    pub fn prologue(&mut self) -> LoadResult<Transfer> {
        self.initialize_on_entry()?;
        Ok(Transfer::new(Exit::Jump(BlockId(1)), 0))
    }

    pub fn import(&mut self, code: &'a [il::Instruction]) -> LoadResult<Transfer> {
        self.ahead = code;
        while let Some(instruction) = self.take_next() {
            let emitted = self.output.len();
            if let Some(transfer) = self.instruction(instruction)? {
                return Ok(transfer);
            }
            if self.is_observed && self.output.len() == emitted {
                self.emit(Op::Nop, 0, None)?;
            }
            if instruction.opcode.flow() != il::Flow::Prefix {
                self.prefixes = Prefixes::default();
            }
        }
        Ok(Transfer::new(Exit::Jump(self.block_at(code.last().map_or(0, |last| last.end))?), 0))
    }

    pub fn take_next(&mut self) -> Option<&'a il::Instruction> {
        self.ahead.split_off_first().inspect(|instruction| self.offset = instruction.offset)
    }

    pub fn next_is(&self, opcode: Opcode) -> bool {
        self.ahead.first().is_some_and(|next| next.opcode == opcode)
    }

    pub fn block_at(&self, offset: u32) -> LoadResult<BlockId> {
        self.outline.block_at(offset).ok_or_else(|| self.invalid("control runs off the end of the method"))
    }

    fn instruction(&mut self, instruction: &il::Instruction) -> LoadResult<Option<Transfer>> {
        use Opcode::*;
        let opcode = instruction.opcode;
        match (opcode, &instruction.operand) {
            (_, &Operand::Target(target)) => return self.branch(opcode, target, instruction.end).map(Some),
            (_, Operand::Switch(targets)) => return self.switch(targets, instruction.end).map(Some),
            (Ret | Throw | Rethrow | Endfinally | Endfilter, _) => return self.exit(opcode).map(Some),
            (Call | Callvirt | Calli | Jmp, &Operand::Token(token)) => return self.call(opcode, token),
            (_, &Operand::Token(token)) => self.with_token(opcode, token)?,
            (_, &Operand::Variable(number)) => self.variable_access(opcode, number.into())?,
            (Nop | Break | Unaligned | No, _) => {}
            (_, &Operand::I32(value)) => self.integer(value)?,
            (_, &Operand::I64(value)) => self.constant(Constant::I64(value), Primitive::I8)?,
            (_, &Operand::F32(value)) => self.constant(Constant::F32(value), Primitive::R4)?,
            (_, &Operand::F64(value)) => self.constant(Constant::F64(value), Primitive::R8)?,
            (Ldnull, _) => self.constant(Constant::Null, Primitive::Object)?,
            (Dup, _) => self.emit(Op::Duplicate, 0, Some(self.peek(0)?))?,
            (Pop, _) => self.emit(Op::Pop, 1, None)?,
            (Volatile, _) => self.prefixes.volatile = true,
            (Readonly, _) => self.prefixes.read_only = true,
            (Tail, _) => self.prefixes.tail = true,
            (Refanytype, _) => self.typed_reference_type()?,
            (Arglist, _) => return Err(LoadError::unsupported("methods with a variable argument list (__arglist)")),
            _ if self.arithmetic(opcode)? => {}
            _ => self.memory(opcode)?,
        }
        Ok(None)
    }

    fn with_token(&mut self, opcode: Opcode, token: Token) -> LoadResult<()> {
        let tokens = &self.source.tokens;
        match opcode.operand_kind() {
            il::OperandKind::Field => self.field_access(opcode, tokens.field(token)?),
            il::OperandKind::Type => self.with_type(opcode, tokens.ty(token)?),
            il::OperandKind::Method if opcode == Opcode::Newobj => self.new_object(tokens.method(token)?),
            il::OperandKind::Method => self.method_pointer(opcode, tokens.method(token)?),
            il::OperandKind::String => {
                self.emit(Op::Literal(tokens.string(token)?), 0, Some(self.primitive(Primitive::String)))
            }
            _ => self.load_token(tokens.member(token)?),
        }
    }

    fn variable_access(&mut self, opcode: Opcode, number: usize) -> LoadResult<()> {
        let arguments = self.signature.parameters.len();
        let (first, count) = match opcode {
            Opcode::Ldarg | Opcode::Ldarga | Opcode::Starg => (0, arguments),
            _ => (arguments, self.source.locals.len()),
        };
        if number >= count {
            return Err(self.invalid(format!("{} names variable {number}, but there are {count}", opcode.name())));
        }
        let id = VariableId((first + number) as u32);
        match opcode {
            Opcode::Ldarg | Opcode::Ldloc => self.load(id),
            Opcode::Ldarga | Opcode::Ldloca => self.address(id),
            _ => self.store(id),
        }
    }

    fn switch(&mut self, targets: &[u32], next: u32) -> LoadResult<Transfer> {
        self.index(0)?;
        let targets = targets.iter().map(|&target| self.block_at(target)).collect::<LoadResult<_>>()?;
        Ok(Transfer::new(Exit::Switch { targets, otherwise: self.block_at(next)? }, 1))
    }

    pub fn leave(&mut self, target: u32) -> LoadResult<Transfer> {
        let regions = &self.outline.regions;
        let runs = |region: &&Region| !region.is_handler && region.clause.kind == il::ClauseKind::Finally;
        let finallys: Vec<_> = regions.left(self.offset, target).filter(runs).map(|region| region.id).collect();
        if self.in_filter {
            return Err(self.invalid("leave is not allowed in a filter"));
        }
        if !self.source.tokens.are_trusted() {
            regions.check_leave(self.offset, target).map_err(|problem| self.invalid(problem))?;
        }
        let target = self.block_at(target)?;
        let is_plain = finallys.is_empty() && self.stack.is_empty() && !self.is_in_handler();
        let exit = if is_plain { Exit::Jump(target) } else { Exit::Leave { finallys, target } };
        Ok(Transfer { exit, operands: 0, is_leave: true })
    }

    fn exit(&mut self, opcode: Opcode) -> LoadResult<Transfer> {
        let mut handlers = self.outline.regions.handlers_at(self.offset);
        let transfer = match opcode {
            Opcode::Ret if !self.is_in_region() => Some(Transfer::new(Exit::Return, self.result()?)),
            Opcode::Throw => {
                self.coerce(0, self.primitive(Primitive::Object))?;
                Some(Transfer::new(Exit::Throw, 1))
            }
            Opcode::Rethrow if !self.in_filter => {
                handlers.find(|it| !it.is_finally_or_fault()).map(|it| Transfer::new(Exit::Rethrow(it.id), 0))
            }
            Opcode::Endfinally => handlers
                .next()
                .filter(|it| it.is_finally_or_fault())
                .map(|it| Transfer::new(Exit::EndFinally(it.id), 0)),
            Opcode::Endfilter if self.in_filter => {
                self.coerce(0, self.primitive(Primitive::I4))?;
                Some(Transfer::new(Exit::EndFilter, 1))
            }
            _ => None,
        };
        transfer.ok_or_else(|| self.invalid(format!("{} is not allowed in this region", opcode.name())))
    }

    /// Whether this instruction is in a try block, a filter or a handler.
    pub fn is_in_region(&self) -> bool {
        self.outline.regions.at(self.offset).next().is_some()
    }

    pub fn is_in_handler(&self) -> bool {
        self.outline.regions.handlers_at(self.offset).next().is_some()
    }

    /// Checks the stack for a `ret`, and says how many values it returns.
    fn result(&mut self) -> LoadResult<usize> {
        let count = usize::from(self.signature.returns.kind != Kind::Void);
        if self.stack.len() != count {
            return Err(self.invalid(format!("ret needs {count} values on the stack, but finds {}", self.stack.len())));
        }
        if count == 1 {
            self.coerce_exactly(0, self.signature.returns)?;
        }
        Ok(count)
    }

    pub fn invalid(&self, problem: impl std::fmt::Display) -> LoadError {
        LoadError::invalid_il(self.method, self.offset, problem)
    }

    pub fn primitive(&self, primitive: Primitive) -> Ty {
        self.vm.primitive(primitive)
    }
}

/// The stack and the output.
impl Importer<'_> {
    fn current_stack(&self) -> Stack {
        self.stack.last().map_or(Stack::EMPTY, |entry| entry.stack)
    }

    fn push(&mut self, ty: Ty) {
        let stack = self.stacks.push(self.current_stack(), ty);
        self.stack.push(Entry { ty, stack, constant: None });
    }

    pub fn depth(&self) -> usize {
        self.stack.len()
    }

    fn position(&self, depth: usize) -> LoadResult<usize> {
        let problem =
            || self.invalid(format!("{} values are needed, but the stack holds {}", depth + 1, self.stack.len()));
        self.stack.len().checked_sub(depth + 1).ok_or_else(problem)
    }

    /// The type of the value that has `depth` others above it.
    pub fn peek(&self, depth: usize) -> LoadResult<Ty> {
        Ok(self.stack[self.position(depth)?].ty)
    }

    pub fn types_beneath(&self, operands: usize) -> SmallVec<[Ty; 8]> {
        self.stack[..self.stack.len() - operands].iter().map(|entry| entry.ty).collect()
    }

    /// Writes an operation that pops some values and may push one.
    pub fn emit(&mut self, op: Op, pops: usize, result: Option<Ty>) -> LoadResult<()> {
        if pops > 0 {
            self.stack.truncate(self.position(pops - 1)?);
        }
        if let Some(ty) = result.filter(|ty| ty.kind != Kind::Void) {
            self.push(ty.sized()?);
        }
        self.output.push(Instruction { op, offset: self.offset, stack: self.current_stack() });
        Ok(())
    }

    /// Changes the value at `depth` in place, into one of type `ty`.
    pub fn adjust(&mut self, depth: usize, adjustment: Adjustment, ty: Ty) -> LoadResult<()> {
        let position = self.position(depth)?;
        if self.stack[position].ty != ty {
            let above = self.stack.split_off(position);
            self.push(ty);
            for entry in &above[1..] {
                let stack = self.stacks.push(self.current_stack(), entry.ty);
                self.stack.push(Entry { stack, ..*entry });
            }
        }
        self.emit(Op::Adjust { depth: depth as u32, adjustment }, 0, None)
    }

    /// Gives the top value another type, which is stored in the same way.
    pub fn retype(&mut self, ty: Ty) -> LoadResult<()> {
        if self.peek(0)? == ty { Ok(()) } else { self.emit(Op::Nop, 1, Some(ty)) }
    }

    /// The last few operations of this block, if they may be merged with the next.
    pub fn recent<const N: usize>(&self) -> Option<[Op; N]> {
        let recent = self.output.last_chunk::<N>().filter(|_| !self.is_observed)?;
        Some(recent.each_ref().map(|instruction| instruction.op))
    }

    /// Takes back the last operation, which pushed one value and had popped one of the type given, if any.
    pub fn retract(&mut self, popped: Option<Ty>) {
        self.output.pop();
        self.stack.pop();
        if let Some(ty) = popped {
            self.push(ty);
        }
    }

    pub fn constant(&mut self, constant: Constant, ty: Primitive) -> LoadResult<()> {
        self.emit(Op::Constant(constant), 0, Some(self.primitive(ty)))
    }

    pub fn integer(&mut self, value: i32) -> LoadResult<()> {
        self.constant(Constant::I32(value), Primitive::I4)?;
        self.stack.last_mut().into_iter().for_each(|entry| entry.constant = Some(value));
        Ok(())
    }
}

/// Variables.
impl Importer<'_> {
    pub fn temporary(&mut self, ty: Ty) -> LoadResult<VariableId> {
        const MAX_SLOTS: u32 = 1 << 26;
        let slot = self.variable_slots;
        self.variable_slots += ty.slots();
        if ty.kind == Kind::Void || self.variable_slots > MAX_SLOTS {
            return Err(self.invalid(format!("there can be no variable of type {ty}")));
        }
        self.variables.push(Variable { ty, slot, address_taken: false, seen_by_filter: false, pinned: false });
        Ok(VariableId(self.variables.len() as u32 - 1))
    }

    fn touch(&mut self, id: VariableId) -> Ty {
        let variable = &mut self.variables[id.0 as usize];
        variable.seen_by_filter |= self.in_filter;
        variable.ty
    }

    pub fn load(&mut self, id: VariableId) -> LoadResult<()> {
        let ty = self.touch(id);
        self.emit(Op::Load(id), 0, Some(ty))
    }

    pub fn store(&mut self, id: VariableId) -> LoadResult<()> {
        let ty = self.touch(id);
        self.coerce_exactly(0, ty)?;
        self.emit(Op::Store(id), 1, None)
    }

    pub fn address(&mut self, id: VariableId) -> LoadResult<()> {
        let ty = self.touch(id);
        self.variables[id.0 as usize].address_taken = true;
        self.emit(Op::Address(id), 0, Some(ty.by_ref()))
    }

    /// Moves the top value into a new temporary.
    pub fn spill(&mut self) -> LoadResult<VariableId> {
        let id = self.temporary(self.peek(0)?)?;
        self.store(id).map(|()| id)
    }
}

/// The conversions that IL leaves implicit (ECMA-335 III.1.6).
impl Importer<'_> {
    /// Readies the value at `depth` to be stored in memory as a `target`. The store itself will cut a small integer down.
    pub fn coerce(&mut self, depth: usize, target: Ty) -> LoadResult<()> {
        let found = self.peek(depth)?;
        let fits = match (found.kind.number(), target.kind.number()) {
            (Some(_), Some(_)) if target.kind == Kind::Object => found.kind == Kind::Object,
            (Some(from), Some(to)) => from.is_float() == to.is_float(),
            _ => found.kind == target.kind && found.size() == target.sized()?.size(),
        };
        if !fits {
            return Err(self.invalid(format!("{target} is needed, but the stack holds {found}")));
        }
        self.widen(depth, target)
    }

    /// The same, for a variable, an argument or a result, where a small integer must be in its type's range.
    pub fn coerce_exactly(&mut self, depth: usize, target: Ty) -> LoadResult<()> {
        self.coerce(depth, target)?;
        let (to, range) = match target.kind {
            Kind::I8 => (Scalar::I8, -0x80..0x80),
            Kind::U8 => (Scalar::U8, 0..0x100),
            Kind::I16 => (Scalar::I16, -0x8000..0x8000),
            Kind::U16 => (Scalar::U16, 0..0x1_0000),
            _ => return Ok(()),
        };
        let found = self.stack[self.position(depth)?];
        let is_in_range = found.ty.kind == target.kind || found.constant.is_some_and(|value| range.contains(&value));
        if is_in_range { Ok(()) } else { self.convert(depth, to, false, false) }
    }

    /// Converts the value at `depth`, if it is another kind of number than `target` is.
    pub fn widen(&mut self, depth: usize, target: Ty) -> LoadResult<()> {
        match (self.peek(depth)?.kind.number(), target.kind.number()) {
            (Some(from), Some(to)) if from != to => self.convert(depth, Scalar::from(to), false, false),
            _ => Ok(()),
        }
    }

    /// Readies an index, which IL allows to be a native integer.
    pub fn index(&mut self, depth: usize) -> LoadResult<()> {
        match self.number(depth)? {
            Number::I64 => self.adjust(depth, Adjustment::NarrowIndex, self.primitive(Primitive::I4)),
            _ => self.coerce(depth, self.primitive(Primitive::I4)),
        }
    }

    /// Readies an address, and gives its type.
    pub fn pointer(&mut self, depth: usize) -> LoadResult<Ty> {
        self.coerce(depth, self.primitive(Primitive::I))?;
        self.peek(depth)
    }

    /// Checks that the value at `depth` is an object, and gives its type.
    pub fn object(&mut self, depth: usize) -> LoadResult<Ty> {
        self.coerce(depth, self.primitive(Primitive::Object))?;
        self.peek(depth)
    }

    pub fn number(&self, depth: usize) -> LoadResult<Number> {
        let ty = self.peek(depth)?;
        ty.kind.number().ok_or_else(|| self.invalid(format!("a number is needed, but the stack holds {ty}")))
    }
}
