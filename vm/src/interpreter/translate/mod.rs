//! Translation: from the analysis's stack operations to instructions that name their operands.
//!
//! It runs each block with a stack of [`Source`]s, which say where each value *could be had*. Loading a variable or a
//! constant emits nothing, and only pushes a note; the instruction that uses the value then reads it from there. And a
//! store to a variable emits nothing either, if the instruction just before can write there itself.
//!
//! Every stack position also has a *home* in the frame. A value is *settled* into its home when it has to be: before
//! the variable that it was loaded from changes, when it is an argument, and at the end of a block.

mod control;
mod inline;
mod locals;
mod memory;
mod stack;
mod values;

use std::sync::LazyLock;
use std::sync::atomic::AtomicU32;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use self::inline::Nesting;
use self::stack::Entry;
use super::code::{Code, FrameLayout, Instruction, Offset, Site};
use super::instructions::Opcode;
use crate::analysis::{self, Block, BlockId, Body, ClauseId, ClauseKind, Exit, Op, Stack, VariableId};
use crate::observer::{Event, Watchpoint};
use crate::types::Method;

/// For a method that is hot, this takes longer, to make quicker code.
pub(crate) fn translate(method: Method, body: &'static Body, is_hot: bool) -> &'static Code {
    let translator = Translator::new(method, body, None);
    Translator { is_hot: is_hot && !translator.is_observed, ..translator }.run(is_hot)
}

/// The code for one filter. It takes a pointer to the method's variables, and the exception.
pub(super) fn filter(method: Method, body: &'static Body, clause: ClauseId) -> &'static Code {
    static FILTERS: LazyLock<Mutex<FxHashMap<(Method, ClauseId), &'static Code>>> = LazyLock::new(Mutex::default);
    FILTERS.lock().entry((method, clause)).or_insert_with(|| Translator::new(method, body, Some(clause)).run(false))
}

struct Translator {
    method: Method,
    filter: Option<ClauseId>,
    layout: FrameLayout,
    /// Nothing is folded, and the observer is called after each IL instruction.
    is_observed: bool,
    is_hot: bool,
    /// One for each block, if the JIT may want to know how often they run. Such code inlines nothing.
    counters: &'static [AtomicU32],

    instructions: Vec<Instruction>,
    sites: Vec<Site>,
    /// The index of the instruction at each label. The method's own blocks are the first labels.
    labels: Vec<u32>,
    /// The instructions that jump, and to which labels.
    jumps: Vec<(usize, usize)>,
    frame_size: Offset,

    scope: Scope,
    stack: Vec<Entry>,
    site: Site,
    /// The last instruction made the top value, and could as well put it somewhere else.
    can_redirect: bool,
    /// Something may jump to this index, so the instructions before it cannot be merged with later ones.
    last_join: usize,
    /// The operations that are left in this block.
    ahead: &'static [analysis::Instruction],
}

/// The body being translated: the method's own, or one that is inlined into it.
#[derive(Clone, Copy)]
struct Scope {
    body: &'static Body,
    first_label: usize,
    /// Where the body's own evaluation stack starts on the translator's.
    floor: usize,
    nesting: Option<Nesting>,
}

impl Translator {
    fn new(method: Method, body: &'static Body, filter: Option<ClauseId>) -> Translator {
        let layout = if filter.is_some() { FrameLayout::OF_FILTER } else { FrameLayout::of(body) };
        let likely_length = body.il_size as usize / 2 + 8;
        Translator {
            method,
            filter,
            layout,
            is_observed: method.owner.vm.observes(method),
            is_hot: false,
            counters: if method.owner.vm.tiering.wants_profiles() {
                method.data().state.block_counters(body)
            } else {
                &[]
            },
            instructions: Vec::with_capacity(likely_length),
            sites: Vec::with_capacity(likely_length),
            labels: vec![0; body.blocks.len()],
            jumps: Vec::new(),
            frame_size: layout.stack,
            scope: Scope { body, first_label: 0, floor: 0, nesting: None },
            stack: Vec::with_capacity(8),
            site: Site { offset: 0, live: 0, inlined: None },
            can_redirect: false,
            last_join: 0,
            ahead: &[],
        }
    }

    fn run(mut self, is_final: bool) -> &'static Code {
        self.blocks();
        self.link();
        let (argument_size, result_size) = match (self.filter, self.method.signature()) {
            (None, Ok(signature)) => (8 * signature.argument_slots(), 8 * signature.returns.slots()),
            _ => (16, 8),
        };
        Box::leak(Box::new(Code {
            instructions: self.instructions[..].into(),
            // One slot more, because some instructions move a whole slot whether or not there is a value in it.
            frame_size: self.frame_size.max(result_size) + 8,
            argument_size,
            result_size,
            is_final,
            method: self.method,
            body: self.scope.body,
            layout: self.layout,
            sites: self.sites[..].into(),
            block_starts: self.labels[..self.scope.body.blocks.len()].into(),
        }))
    }

    /// A scope on top of the present stack, with a label for each block and one for its end.
    fn new_scope(&mut self, body: &'static Body, nesting: Option<Nesting>) -> Scope {
        let first_label = self.labels.len();
        self.labels.resize(first_label + body.blocks.len() + 1, 0);
        Scope { body, first_label, floor: self.stack.len(), nesting }
    }

    fn blocks(&mut self) {
        for (id, block) in (0..).map(BlockId).zip(&self.scope.body.blocks) {
            self.place_label(id);
            if self.includes(block) {
                self.block(id, block);
            }
        }
    }

    fn place_label(&mut self, block: BlockId) {
        self.labels[self.scope.first_label + block.0 as usize] = self.instructions.len() as u32;
        // An inlined method has no loops, so nothing jumps to its start.
        if block.0 > 1 || self.scope.nesting.is_none() {
            self.last_join = self.instructions.len();
        }
    }

    fn includes(&self, block: &Block) -> bool {
        block.in_filter == self.filter && !matches!(block.exit, Exit::Unreachable)
    }

    /// Fills in the distances of jumps, and gives common pairs of instructions one dispatch.
    fn link(&mut self) {
        for &(index, target) in &self.jumps {
            let distance = self.labels[target] as isize - (index as isize + 1);
            self.instructions[index].a = (distance * size_of::<Instruction>() as isize) as u32;
        }
        for second in 1..self.instructions.len() {
            if let Some(pair) = self.instructions[second - 1].opcode.followed_by(self.instructions[second].opcode) {
                self.instructions[second - 1].handler = pair.handler();
            }
        }
    }

    fn block(&mut self, id: BlockId, block: &'static Block) {
        self.start_stack(block.stack);
        self.begin(block.offset);
        if id == BlockId(0) && self.scope.nesting.is_none() {
            self.prologue();
        }
        if let Some(counter) = self.counters.get(id.0 as usize) {
            self.emit(Opcode::Count, 0, 0, 0, address_of(counter));
        }
        let starts_here = |clause: &analysis::Clause| {
            clause.handler == id || matches!(clause.kind, ClauseKind::Filter(it) if it == id)
        };
        if self.is_observed && self.scope.body.clauses.iter().any(starts_here) {
            self.watch(Event::Handling, block.offset, block.stack);
        }
        self.ahead = &block.instructions;
        let mut stack = block.stack;
        while let Some(instruction) = self.ahead.split_off_first() {
            self.begin(instruction.offset);
            if self.ahead.is_empty() && self.fuse_comparison(instruction.op, id, &block.exit) {
                return;
            }
            self.operation(instruction);
            stack = instruction.stack;
            let next_offset = self.ahead.first().map(|next| next.offset);
            let exit_offset = (!matches!(block.exit, Exit::Jump(_))).then_some(block.exit_offset);
            if self.is_observed && id != BlockId(0) && next_offset.or(exit_offset) != Some(instruction.offset) {
                self.watch(Event::Executed, instruction.offset, stack);
            }
        }
        self.begin(block.exit_offset);
        if self.is_observed {
            self.watch_exit(id, block, stack);
        }
        self.exit(id, &block.exit);
    }

    /// Sets the site for what is emitted next: the work of the IL at `offset`.
    fn begin(&mut self, offset: u32) {
        self.site = Site { offset, live: self.stack_end(), inlined: self.scope.nesting.map(|nesting| nesting.frame) };
    }

    /// Counts the frame up to `end` as in use, for an instruction that needs more than its operands and its result.
    fn reserve(&mut self, end: Offset) {
        self.site.live = self.site.live.max(end);
        self.frame_size = self.frame_size.max(end);
    }

    fn prologue(&mut self) {
        let body = self.scope.body;
        let is_read = self.is_hot.then(|| locals::read_before_written(body));
        let mut zeroed = (body.argument_count as u32..body.variables.len() as u32).map(VariableId);
        let needs_zero = |&id: &VariableId| is_read.as_ref().is_none_or(|is_read| is_read(id));
        if let Some(first) = zeroed.find(needs_zero) {
            let (start, last) = (body.variable(first).slot, body.variable(zeroed.rfind(needs_zero).unwrap_or(first)));
            self.emit(Opcode::ZeroLocal, 8 * start, 0, 0, (8 * (last.slot + last.ty.slots() - start)).into());
        }
        if let Some(mark) = self.layout.scratch_mark {
            self.emit(Opcode::SaveScratch, mark, 0, 0, 0);
        }
    }

    fn operation(&mut self, instruction: &'static analysis::Instruction) {
        match instruction.op {
            Op::Nop => {}
            Op::Constant(constant) => self.push_constant(constant.bits()),
            Op::Literal(literal) => match literal.get() {
                Some(object) => self.push_constant(object.address() as u64),
                None => self.produce(Opcode::Literal, 0, 0, address_of(literal)),
            },
            Op::Load(variable) => self.load_variable(variable),
            Op::Store(variable) => self.store_variable(variable),
            Op::Address(variable) => self.variable_address(variable),
            Op::Duplicate => self.duplicate(),
            Op::Pop => _ = self.pop(),
            Op::Adjust { depth, adjustment } => self.adjust(depth as usize, adjustment),
            Op::Binary(op, number) => self.binary(op, number),
            Op::Unary(op, number) => Opcode::unary(op, number).into_iter().for_each(|opcode| self.unary(opcode, 0)),
            Op::Compare(condition, number) => self.with_two(Opcode::compare(condition, number).0, 0),

            Op::LoadAt(access) => self.ordered(access.volatile, |this| this.load_at(access.ty, access.offset)),
            Op::StoreAt(access) => self.ordered(access.volatile, |this| this.store_at(access.ty, access.offset)),
            Op::Offset { offset, checked } => self.offset(offset, checked),
            Op::Extract(access) => self.extract(access.ty, access.offset),
            Op::Zero(ty) => self.zero(ty),
            Op::CopyBytes => self.block_operation(Opcode::CopyBytes),
            Op::FillBytes => self.block_operation(Opcode::FillBytes),
            Op::LocalAlloc => self.unary(Opcode::LocalAlloc, 0),
            Op::Atomic(op, _) => self.atomic(op, &instruction.op),
            Op::Fence => self.fence(),

            Op::Initialize(ty) => self.initialize(ty),
            Op::LoadStatic { field, volatile } => self.ordered(volatile, |this| this.load_static(field)),
            Op::StoreStatic { field, volatile } => self.ordered(volatile, |this| this.store_static(field)),
            Op::StaticAddress(field) => self.push_constant(memory::static_storage(field).1),
            Op::ThreadStaticAddress(field) => self.produce(Opcode::ThreadStaticAddress, 0, 0, field.address() as u64),

            Op::Call(call) => self.call(call),
            Op::New(constructor) => self.construct(constructor),
            Op::NewDelegate(ty) => self.with_two(Opcode::NewDelegate, ty.address() as u64),
            Op::VirtualMethod(method) => self.unary(Opcode::VirtualMethod, method.address() as u64),
            Op::TypeOf => self.unary(Opcode::TypeOf, 0),
            Op::IsInstance(ty) => self.unary(Opcode::IsInstance, ty.address() as u64),
            Op::Cast(ty) => self.unary(Opcode::Cast, ty.address() as u64),
            Op::Box(ty) => self.box_value(ty),
            Op::Unbox(ty) => self.unary(Opcode::Unbox, ty.address() as u64),

            Op::NewArray(ty) => self.unary(Opcode::NewArray, table_of(ty)),
            Op::Length => self.unary(Opcode::Length, 0),
            Op::LoadElement(element) => self.load_element(element),
            Op::StoreElement { element, covariant } => self.store_element(element, covariant),
            Op::ElementAddress { element, covariant: true } => {
                self.with_two(Opcode::ExactElementAddress, element.address() as u64)
            }
            Op::ElementAddress { element, .. } => self.with_two(Opcode::ElementAddress, element.size().into()),
            Op::GridAddress { rank, .. } => self.grid_address(rank),
            Op::Character => self.with_two(Opcode::Character, 0),
            Op::SpanAddress(element) => self.span_address(element),
        }
    }

    fn emit(&mut self, opcode: Opcode, a: u32, b: u32, c: u32, immediate: u64) {
        self.instructions.push(Instruction::new(opcode, a, b, c, immediate));
        self.sites.push(self.site);
        self.can_redirect = false;
    }

    fn watch(&mut self, event: Event, offset: u32, stack: Stack) {
        self.settle_all();
        self.reserve(self.stack_end());
        self.emit(Opcode::Observe, 0, 0, 0, address_of(Box::leak(Box::new(Watchpoint { event, offset, stack }))));
    }

    /// A branch changes nothing but the stack, so it is reported just before it is taken, as if it had been.
    fn watch_exit(&mut self, id: BlockId, block: &Block, stack: Stack) {
        let popped = |count| {
            (0..count).fold(stack, |stack, _| self.scope.body.stacks.pop(stack).map_or(stack, |(_, below)| below))
        };
        let (event, after) = match &block.exit {
            _ if id == BlockId(0) => return self.watch(Event::Entered, 0, stack),
            // The block just runs into the next.
            Exit::Jump(_) if block.instructions.last().is_some_and(|last| last.offset == block.exit_offset) => return,
            Exit::Return => (Event::Returning, stack),
            Exit::Jump(_) => (Event::Executed, stack),
            Exit::If { .. } | Exit::Switch { .. } => (Event::Executed, popped(1)),
            Exit::Branch { .. } => (Event::Executed, popped(2)),
            _ => (Event::Executed, Stack::EMPTY),
        };
        self.watch(event, block.exit_offset, after);
    }
}

fn address_of<T>(thing: &'static T) -> u64 {
    std::ptr::from_ref(thing) as u64
}

fn table_of(ty: crate::types::Ty) -> u64 {
    address_of(ty.table().expect("the analysis has made the table of every type that is allocated"))
}
