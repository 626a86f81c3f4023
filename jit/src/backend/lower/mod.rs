//! Lowering: writes the graph out as Cranelift's instructions.
//!
//! Most nodes become one instruction. Those that are usually quick but sometimes need the VM (an allocation, a cast, a
//! virtual call's first time) become a fast path in line and a call in a cold block.

mod arithmetic;
mod calls;
mod division;
mod memory;
mod objects;
mod unwinding;

use cranelift_codegen::ir::{self, BlockArg, InstBuilder, JumpTableData, SourceLoc, StackSlot, TrapCode};
use cranelift_frontend::FunctionBuilder;
use cranelift_module::FuncId;
use rclr_vm::analysis::Number;
use rclr_vm::types::Method;
use rustc_hash::FxHashMap;

use super::{Backend, WORD, machine_type, slots};
use crate::abi::Shape;
use crate::graph::{BlockId, Edge, Exit, ExitKind, Flow, Graph, Op, Routine, SiteId, SlotId, Value};

const UNREACHABLE: TrapCode = TrapCode::unwrap_user(1);

/// A block, and the arguments to enter it with.
type Target = (ir::Block, Vec<BlockArg>);

/// What is left to do once the code has its address.
#[derive(Default)]
pub struct Lowered {
    /// The methods that are called through their entry cells, which must then hold at least an adapter.
    pub called_through_cells: Vec<(Method, &'static Shape)>,
    pub filter_variables: Option<StackSlot>,
}

pub fn lower(backend: &mut Backend, builder: &mut FunctionBuilder, graph: &Graph, shape: &'static Shape) -> Lowered {
    let flow = Flow::new(graph);
    let mut lowering = Lowering {
        backend,
        builder,
        graph,
        shape,
        values: vec![None; graph.nodes.len()],
        call_results: FxHashMap::default(),
        blocks: vec![None; graph.blocks.len()],
        slots: vec![None; graph.slots.len()],
        functions: FxHashMap::default(),
        native_slots: None,
        saved_scratch_top: None,
        unwind_block: None,
        landing: None,
        is_cold: false,
        lowered: Lowered::default(),
    };
    flow.order().iter().for_each(|&block| lowering.declare_block(block));
    lowering.builder.switch_to_block(lowering.block(Graph::ENTRY));
    lowering.prologue(&flow);
    flow.order().iter().for_each(|&block| lowering.lower_block(block));
    lowering.finish_unwind_block();
    Lowered { filter_variables: graph.filter_variables.map(|slot| lowering.slot(slot)), ..lowering.lowered }
}

struct Lowering<'a, 'f> {
    backend: &'a mut Backend,
    builder: &'a mut FunctionBuilder<'f>,
    graph: &'a Graph,
    shape: &'static Shape,
    /// A condition is kept as the 8-bit flag that Cranelift's comparisons give, and is widened on demand.
    values: Vec<Option<ir::Value>>,
    call_results: FxHashMap<Value, Vec<ir::Value>>,
    blocks: Vec<Option<ir::Block>>,
    slots: Vec<Option<StackSlot>>,
    functions: FxHashMap<FuncId, ir::FuncRef>,
    /// The buffer that all calls to natives share.
    native_slots: Option<StackSlot>,
    /// The top of the thread's scratch stack on entry, if the method allocates from it.
    saved_scratch_top: Option<ir::Value>,
    /// The block that returns with an exception pending.
    unwind_block: Option<ir::Block>,
    /// Where an exception from the current node goes, if not out of the method.
    landing: Option<&'a Edge>,
    is_cold: bool,
    lowered: Lowered,
}

impl<'f> Lowering<'_, 'f> {
    fn ins(&mut self) -> cranelift_frontend::FuncInstBuilder<'_, 'f> {
        self.builder.ins()
    }

    fn declare_block(&mut self, id: BlockId) {
        self.is_cold = self.graph[id].cold;
        let block = self.new_block();
        self.blocks[id.index()] = Some(block);
        for &parameter in &self.graph[id].parameters {
            self.values[parameter.index()] =
                Some(self.builder.append_block_param(block, machine_type(self.graph.number(parameter))));
        }
    }

    fn block(&self, id: BlockId) -> ir::Block {
        self.blocks[id.index()].expect("every reachable block is declared")
    }

    /// A block that is as cold as the current one.
    fn new_block(&mut self) -> ir::Block {
        if self.is_cold { self.cold_block() } else { self.builder.create_block() }
    }

    fn cold_block(&mut self) -> ir::Block {
        let block = self.builder.create_block();
        self.builder.set_cold_block(block);
        block
    }

    fn slot(&mut self, id: SlotId) -> StackSlot {
        *self.slots[id.index()].get_or_insert_with(|| slots::stack_slot(self.builder, self.graph[id].size))
    }

    /// A value that is only to be tested against zero.
    fn flag(&mut self, value: Value) -> ir::Value {
        match (self.graph[value].op, self.graph.number(value)) {
            (Op::Constant(constant), number) => self.constant(number, constant.bits()),
            (Op::SlotAddress { slot, offset }, _) => {
                let slot = self.slot(slot);
                self.ins().stack_addr(WORD, slot, offset as i32)
            }
            _ => self.values[value.index()].expect("a definition is lowered before its uses"),
        }
    }

    fn value(&mut self, value: Value) -> ir::Value {
        let lowered = self.flag(value);
        let is_flag = self.builder.func.dfg.value_type(lowered) == ir::types::I8;
        if is_flag { self.ins().uextend(ir::types::I32, lowered) } else { lowered }
    }

    fn values(&mut self, values: &[Value]) -> Vec<ir::Value> {
        values.iter().map(|&value| self.value(value)).collect()
    }

    fn constant(&mut self, number: Number, bits: i64) -> ir::Value {
        match number {
            Number::I32 => self.ins().iconst(ir::types::I32, i64::from(bits as u32)),
            Number::I64 => self.ins().iconst(WORD, bits),
            Number::F32 => self.ins().f32const(ir::immediates::Ieee32::with_bits(bits as u32)),
            Number::F64 => self.ins().f64const(ir::immediates::Ieee64::with_bits(bits as u64)),
        }
    }

    fn word(&mut self, word: usize) -> ir::Value {
        self.ins().iconst(WORD, word as i64)
    }

    fn load_word(&mut self, address: ir::Value, offset: usize) -> ir::Value {
        self.ins().load(WORD, slots::FLAGS, address, offset as i32)
    }

    fn load_from_thread(&mut self, ty: ir::Type, offset: i32) -> ir::Value {
        let thread = self.ins().get_pinned_reg(WORD);
        self.ins().load(ty, slots::FLAGS, thread, offset)
    }

    fn store_to_thread(&mut self, offset: i32, value: ir::Value) {
        let thread = self.ins().get_pinned_reg(WORD);
        self.ins().store(slots::FLAGS, value, thread, offset);
    }

    /// Goes on in a new block if `condition` is not zero, and otherwise to `elsewhere`.
    fn continue_if(&mut self, condition: ir::Value, elsewhere: ir::Block) {
        let next = self.new_block();
        self.ins().brif(condition, next, &[], elsewhere, &[]);
        self.builder.switch_to_block(next);
    }

    /// A computation in two paths. `fast` branches to the block that it is given when it cannot finish; `slow` is cold.
    fn fast_or_slow<const N: usize>(
        &mut self,
        fast: impl FnOnce(&mut Self, ir::Block) -> [ir::Value; N],
        slow: impl FnOnce(&mut Self) -> [ir::Value; N],
    ) -> [ir::Value; N] {
        let (slow_block, done) = (self.cold_block(), self.new_block());
        let results = fast(self, slow_block);
        self.ins().jump(done, &results.map(BlockArg::from));
        self.builder.switch_to_block(slow_block);
        let was_cold = std::mem::replace(&mut self.is_cold, true);
        let results = slow(self);
        self.is_cold = was_cold;
        self.ins().jump(done, &results.map(BlockArg::from));
        self.builder.switch_to_block(done);
        results.map(|result| self.builder.append_block_param(done, self.builder.func.dfg.value_type(result)))
    }

    /// Runs `slow`, out of line, if `condition` is zero.
    fn unless(&mut self, condition: ir::Value, slow: impl FnOnce(&mut Self)) {
        let test = |this: &mut Self, slow_block| {
            this.continue_if(condition, slow_block);
            []
        };
        self.fast_or_slow(test, |this| {
            slow(this);
            []
        });
    }

    fn lower_block(&mut self, id: BlockId) {
        let block = &self.graph[id];
        if id != Graph::ENTRY {
            self.builder.switch_to_block(self.block(id));
        }
        self.is_cold = block.cold;
        self.landing = (block.exit.kind == ExitKind::Try).then(|| &block.exit.edges[1]);
        for &node in &block.nodes {
            // What a pass has added has no site. Nor does the method's very first instruction, unless it can throw.
            let has_site = self.graph[node].site != SiteId::default() || self.graph[node].op.can_throw();
            self.builder.set_srcloc(if has_site {
                SourceLoc::new(self.graph[node].site.0)
            } else {
                SourceLoc::default()
            });
            self.values[node.index()] = self.lower_node(node);
        }
        self.lower_exit(&block.exit);
    }

    fn lower_node(&mut self, node: Value) -> Option<ir::Value> {
        use Op::*;
        let inputs = &self.graph[node].inputs[..];
        match self.graph[node].op {
            Constant(_) | SlotAddress { .. } | Parameter | Alias => unreachable!("{node} does not belong in a block"),
            Binary(op) => return Some(self.binary(op, inputs)),
            Overflows(op) => return Some(self.overflows(op, inputs)),
            Unary(op) => return Some(self.unary(op, inputs[0], self.graph.number(node))),
            MultiplyAdd => {
                let [left, right, addend] = [0, 1, 2].map(|index| self.value(inputs[index]));
                return Some(self.ins().fma(left, right, addend));
            }
            Compare(condition) => return Some(self.compare(condition, inputs)),
            Convert { to, unsigned_source } => return Some(self.convert(inputs[0], to, unsigned_source)),
            Select => return Some(self.select(inputs)),
            Interior { .. } | Element { .. } => return Some(self.address(node)),
            InstanceOf(ty) => return Some(self.instance_of(inputs[0], ty)),

            Load(access) => return Some(self.load(access, inputs[0])),
            Store { access, barrier } => self.store(access, inputs, barrier),
            Copy { ty, barrier } => self.copy(inputs, ty.size(), barrier),
            Zero(ty) => self.copy(inputs, ty.size(), false),
            CopyBytes => self.copy_bytes(inputs),
            FillBytes => self.fill_bytes(inputs),
            Atomic(op, storage) => return Some(self.atomic(op, storage, inputs)),
            Fence => _ = self.ins().fence(),
            Isolate => return Some(self.isolate(inputs[0])),

            Check(fault) => self.check(fault, inputs[0]),
            CheckCast(ty) => self.check_cast(inputs[0], ty),
            CheckUnbox(ty) => self.check_unbox(inputs[0], ty),
            CheckStore(likely) => self.check_store(inputs, likely),
            Allocate(ty) => return Some(self.allocate(ty)),
            AllocateArray(ty) => return Some(self.allocate_array(ty, inputs[0])),
            Literal(literal) => return Some(self.literal(literal.address())),
            Initialize(ty) => self.initialize(ty),
            Dispatch { method, slot } => return Some(self.dispatch(inputs[0], method, slot)),
            Call(shape) => return self.call(node, shape),
            Result(index) => return Some(self.call_results[&inputs[0]][index as usize]),
            Runtime(Routine::ThreadStaticAddress) => return Some(self.thread_static_address(inputs[0])),
            Runtime(routine) => return Some(self.routine(routine, inputs)),
            Poll => self.poll(),

            Catches(handler) => return Some(self.catches(handler)),
            TakeException => return Some(self.take_exception()),
            SuspendUnwind(slot) => self.suspend_unwind(slot),
            ResumeUnwind(slot) => self.resume_unwind(slot),
        }
        None
    }

    fn edge(&mut self, edge: &Edge) -> Target {
        (self.block(edge.target), edge.arguments.iter().map(|&argument| self.value(argument).into()).collect())
    }

    fn jump(&mut self, edge: &Edge) {
        let (target, arguments) = self.edge(edge);
        self.ins().jump(target, &arguments);
    }

    /// A negated condition is not computed: the targets change places.
    fn branch(&mut self, condition: Value, then: Target, otherwise: Target) {
        if let Some(negated) = self.graph.negation_of(condition) {
            return self.branch(negated, otherwise, then);
        }
        let condition = self.flag(condition);
        self.ins().brif(condition, then.0, &then.1, otherwise.0, &otherwise.1);
    }

    fn lower_exit(&mut self, exit: &Exit) {
        match exit.kind {
            ExitKind::Jump | ExitKind::Try => self.jump(&exit.edges[0]),
            ExitKind::Branch => {
                let (then, otherwise) = (self.edge(&exit.edges[0]), self.edge(&exit.edges[1]));
                self.branch(exit.inputs[0], then, otherwise);
            }
            ExitKind::Switch => self.switch(exit),
            ExitKind::Return => {
                let results = self.values(&exit.inputs);
                self.return_with(&results);
            }
            ExitKind::TailCall(shape) => self.tail_call(shape, &exit.inputs),
            ExitKind::Unwind => self.unwind(),
            ExitKind::Unreachable => _ = self.ins().trap(UNREACHABLE),
        }
    }

    fn switch(&mut self, exit: &Exit) {
        let mut calls = Vec::new();
        for edge in &exit.edges {
            let (target, arguments) = self.edge(edge);
            calls.push(self.builder.func.dfg.block_call(target, &arguments));
        }
        let (otherwise, cases) = calls.split_last().expect("a switch has a default edge");
        let (index, table) =
            (self.value(exit.inputs[0]), self.builder.create_jump_table(JumpTableData::new(*otherwise, cases)));
        self.ins().br_table(index, table);
    }
}
