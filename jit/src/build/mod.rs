//! Builds the graph from the VM's analysis of a method, by running its stack operations on values of the graph.
//!
//! The builder is deliberately plain. Variables go in frame slots, every access gets its null check and its bounds
//! check, and no call is inlined: the passes clear all that away. It serves both for the method being compiled and,
//! called by the inliner, for each method inlined into it.

mod arithmetic;
mod arrays;
mod calls;
mod exits;
mod handlers;
mod liveness;
mod memory;
mod objects;
mod resume;
mod variables;

use rclr_vm::Fault;
use rclr_vm::analysis::{self, Body, ClauseId, Condition, Instruction, Number, Stack};
use rclr_vm::types::{LoadResult, Method, Ty};
use rustc_hash::FxHashMap;

use crate::graph::{BlockId, Edge, Exit, ExitKind, Frame, FrameId, Graph, Op, Site, SiteId, Value, Values};
use crate::layout::Form;
use handlers::Handlers;
use resume::{EnclosingLoops, Resumption};
use variables::Home;

/// The graph of a method that is entered by a call.
pub fn called(method: Method) -> LoadResult<Graph> {
    let (body, shape) = (method.body()?, crate::abi::Shape::of(method.signature()?));
    let mut graph = Graph::default();
    let entry = graph.add_block(1.0);
    let arguments: Vec<Value> = shape.parameter_numbers().map(|number| graph.add_parameter(entry, number)).collect();
    let mut builder = Builder::new(&mut graph, method, body, Role::Called, entry);
    builder.receive_arguments(&arguments);
    builder.build_from(analysis::BlockId(0));
    Ok(graph)
}

/// The graph that takes over an interpreter frame of `method` at the start of a block, with an empty stack.
pub fn resumed(method: Method, start: analysis::BlockId) -> LoadResult<Graph> {
    let body = method.body()?;
    let mut graph = Graph::default();
    let entry = graph.add_block(1.0);
    let frame = graph.add_parameter(entry, Number::I64);
    let mut builder = Builder::new(&mut graph, method, body, Role::Resumed(Resumption::new(body, frame, start)), entry);
    builder.enclosing_loops = EnclosingLoops::around(body, start);
    builder.take_over_frame(frame);
    builder.build_from(start);
    Ok(graph)
}

/// The call that a method is inlined in place of.
pub struct Caller {
    pub site: SiteId,
    pub arguments: Vec<Value>,
    /// Where the method returns to. Its parameters are the results.
    pub continuation: BlockId,
    /// Where an exception goes, if the call was in a `try`.
    pub landing: Option<Edge>,
}

/// Adds `method` to a graph, and returns its first block.
pub fn inlined(graph: &mut Graph, method: Method, body: &'static Body, caller: Caller) -> BlockId {
    let entry = graph.add_block_like(caller.continuation);
    let arguments = caller.arguments.clone();
    let mut builder = Builder::new(graph, method, body, Role::Inlined(caller), entry);
    builder.receive_arguments(&arguments);
    builder.build_from(analysis::BlockId(0));
    entry
}

enum Role {
    Called,
    Resumed(Resumption),
    Inlined(Caller),
}

/// Which copy of an IL block is meant. Most blocks have one; these are the reasons to make more.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct Version {
    /// The `finally` handler that is running for an exception. Its normal runs keep a copy of their own.
    unwinding: Option<ClauseId>,
    /// How many of the loops around an on-stack replacement have been left behind.
    level: usize,
}

struct Builder<'a> {
    graph: &'a mut Graph,
    method: Method,
    body: &'static Body,
    role: Role,
    frame: FrameId,
    /// Of each IL block, or none if the method has no profile.
    frequencies: Vec<f32>,
    entry_frequency: f32,
    homes: Vec<Home>,
    /// Where a large result goes.
    result_address: Option<Value>,
    handlers: Handlers,
    enclosing_loops: EnclosingLoops,
    blocks: FxHashMap<(analysis::BlockId, Version), BlockId>,
    unbuilt: Vec<(analysis::BlockId, Version)>,

    // Where the builder is now.
    block: BlockId,
    version: Version,
    protected_by: Option<ClauseId>,
    in_handler: bool,
    il_offset: u32,
    /// Each entry holds the values of one [`Form`].
    stack: Vec<Values>,
    /// The types on the stack before the current operation.
    stack_types: Stack,
}

impl<'a> Builder<'a> {
    fn new(graph: &'a mut Graph, method: Method, body: &'static Body, role: Role, block: BlockId) -> Builder<'a> {
        let caller = if let Role::Inlined(caller) = &role { Some(caller.site) } else { None };
        let first_handler = graph.frames.last().map_or(0, |frame| frame.first_handler + frame.handler_count);
        let frame = FrameId(graph.frames.len() as u32);
        graph.frames.push(Frame { method, caller, first_handler, handler_count: body.clauses.len() as u32 });
        graph.site(Site { frame, il_offset: 0 });
        let entry_frequency = graph[block].frequency;
        Builder {
            frequencies: method.state.runs_per_call().into_iter().map(|runs| runs * entry_frequency).collect(),
            entry_frequency,
            graph,
            method,
            body,
            role,
            frame,
            homes: Vec::new(),
            result_address: None,
            handlers: Handlers::default(),
            enclosing_loops: EnclosingLoops::default(),
            blocks: FxHashMap::default(),
            unbuilt: Vec::new(),
            block,
            version: Version::default(),
            protected_by: None,
            in_handler: false,
            il_offset: 0,
            stack: Vec::new(),
            stack_types: Stack::EMPTY,
        }
    }

    fn build_from(mut self, start: analysis::BlockId) {
        self.jump(start);
        while let Some((id, version)) = self.unbuilt.pop() {
            self.build_block(id, version);
        }
        self.connect_finallys();
        self.build_hand_backs();
    }

    fn build_block(&mut self, id: analysis::BlockId, version: Version) {
        let source = self.body.block(id);
        (self.block, self.version) = (self.blocks[&(id, version)], version);
        (self.protected_by, self.in_handler, self.stack_types) = (source.protected_by, source.in_handler, source.stack);
        if self.plan_hand_back(id) {
            return;
        }
        let mut parameters = self.graph[self.block].parameters.iter().copied();
        let take = |ty| parameters.by_ref().take(Form::of(ty).values().len()).collect();
        self.stack = self.body.stacks.types(source.stack).into_iter().map(take).collect();
        for instruction in &source.instructions {
            self.il_offset = instruction.offset;
            self.instruction(instruction);
            self.stack_types = instruction.stack;
        }
        self.il_offset = source.exit_offset;
        self.exit(&source.exit);
    }

    fn instruction(&mut self, instruction: &Instruction) {
        use analysis::Op::*;
        match instruction.op {
            Nop => {}
            Constant(constant) => self.constant(constant),
            Literal(literal) => self.literal(literal),
            Load(variable) => self.load_variable(variable),
            Store(variable) => self.store_variable(variable),
            Address(variable) => self.variable_address(variable),
            Duplicate => self.duplicate(),
            Pop => drop(self.pop_values()),
            Adjust { depth, adjustment } => self.adjust(depth as usize, adjustment),
            Binary(op, number) => self.binary(op, number),
            Unary(op, number) => self.unary(op, number),
            Compare(condition, _) => self.comparison(condition),

            LoadAt(access) => self.load_at(access),
            StoreAt(access) => self.store_at(access),
            Offset { offset, checked } => self.offset(offset, checked),
            Extract(access) => self.extract(access),
            Zero(ty) => self.zero_at(ty),
            CopyBytes => self.change_bytes(Op::CopyBytes),
            FillBytes => self.change_bytes(Op::FillBytes),
            LocalAlloc => self.local_alloc(),
            Atomic(op, ty) => self.atomic(op, ty),
            Fence => self.effect(Op::Fence, &[]),

            Initialize(ty) => self.initialize(ty),
            LoadStatic { field, volatile } => self.load_static(field, volatile),
            StoreStatic { field, volatile } => self.store_static(field, volatile),
            StaticAddress(field) => self.static_address(field),
            ThreadStaticAddress(field) => self.thread_static_address(field),

            Call(call) => self.call(call),
            New(constructor) => self.construct(constructor),
            NewDelegate(ty) => self.new_delegate(ty),
            VirtualMethod(method) => self.virtual_method(method),
            TypeOf => self.type_of(),
            IsInstance(ty) => self.is_instance(ty),
            Cast(ty) => self.cast(ty),
            Box(ty) => self.box_value(ty),
            Unbox(ty) => self.unbox(ty),

            NewArray(ty) => self.new_array(ty),
            Length => self.length(),
            LoadElement(element) => self.load_element(element),
            StoreElement { element, covariant } => self.store_element(element, covariant),
            ElementAddress { element, covariant } => self.element_address(element, covariant),
            GridAddress { element, rank } => self.grid_address(element, rank),
            Character => self.character(),
            SpanAddress(element) => self.span_address(element),
        }
        debug_assert_eq!(self.stack.len(), self.body.stacks.depth(instruction.stack) as usize);
    }

    /// The edge to an IL block, which passes it the stack. The block is built later, if it has not been.
    fn edge_to(&mut self, target: analysis::BlockId) -> Edge {
        let (source, version) = (self.body.block(target), self.version_of(target));
        let block = *self.blocks.entry((target, version)).or_insert_with(|| {
            let frequency = self.frequencies.get(target.0 as usize).copied().unwrap_or(self.entry_frequency);
            let block = self.graph.add_block(frequency);
            for (number, _) in self.body.stacks.types(source.stack).into_iter().flat_map(|ty| Form::of(ty).values()) {
                self.graph.add_parameter(block, number);
            }
            self.unbuilt.push((target, version));
            block
        });
        Edge { target: block, arguments: self.stack.iter().flatten().copied().collect() }
    }

    /// Which copy of `target` follows the current block. A handler stays in the copy that it began in.
    fn version_of(&self, target: analysis::BlockId) -> Version {
        let target = self.body.block(target);
        if self.in_handler && target.in_handler {
            return self.version;
        }
        Version { level: self.enclosing_loops.level_of(target.offset, self.version.level), ..self.version }
    }

    fn close(&mut self, exit: Exit) {
        self.graph[self.block].exit = exit;
    }

    /// Appends a node. If it can throw and something would catch that, the block ends with it.
    fn append(&mut self, op: Op, inputs: &[Value], number: Option<Number>) -> Value {
        let node = self.graph.append(self.block, op, inputs, number);
        self.graph[node].site = self.graph.site(Site { frame: self.frame, il_offset: self.il_offset });
        if op.can_throw()
            && let Some(landing) = self.landing()
        {
            let next = self.graph.add_block(self.graph[self.block].frequency);
            self.close(Exit { kind: ExitKind::Try, inputs: Values::new(), edges: [Edge::to(next), landing].into() });
            self.block = next;
        }
        node
    }

    fn emit(&mut self, op: Op, inputs: &[Value], number: Number) -> Value {
        self.append(op, inputs, Some(number))
    }

    fn effect(&mut self, op: Op, inputs: &[Value]) {
        self.append(op, inputs, None);
    }

    fn compare(&mut self, condition: Condition, left: Value, right: Value) -> Value {
        self.emit(Op::Compare(condition), &[left, right], Number::I32)
    }

    fn compare_with(&mut self, condition: Condition, left: Value, bits: i64) -> Value {
        let right = self.graph.bits(self.graph.number(left), bits);
        self.compare(condition, left, right)
    }

    fn check(&mut self, fault: Fault, condition: Value) {
        self.effect(Op::Check(fault), &[condition]);
    }

    /// Throws `fault` if `address` is null.
    fn require(&mut self, fault: Fault, address: Value) -> Value {
        if !self.graph.is_non_null(address) {
            let is_present = self.compare_with(Condition::NeUn, address, 0);
            self.check(fault, is_present);
        }
        address
    }

    fn non_null(&mut self, address: Value) -> Value {
        self.require(Fault::NullReference, address)
    }

    fn push(&mut self, value: Value) {
        self.stack.push(Values::from_slice(&[value]));
    }

    fn pop_values(&mut self) -> Values {
        self.stack.pop().expect("the analysis has checked the stack's depth")
    }

    fn pop(&mut self) -> Value {
        self.pop_values()[0]
    }

    /// Pops `N` scalars, and gives them in the order in which they were pushed.
    fn pop_many<const N: usize>(&mut self) -> [Value; N] {
        let mut values = std::array::from_fn(|_| self.pop());
        values.reverse();
        values
    }

    /// The type that the operand under `depth` others had before the current operation.
    fn operand_type(&self, depth: usize) -> Ty {
        self.body.stacks.top_down(self.stack_types).nth(depth).expect("the analysis has checked the stack's depth")
    }
}
