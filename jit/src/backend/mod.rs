//! From the optimised graph to machine code, through Cranelift.
//!
//! Cranelift picks instructions and allocates registers. Its own optimiser is turned off. The passes have done what it
//! would do, so it would only cost time; and the collector needs every computed address to stay inside its object,
//! which rearranging sums would not respect.
//!
//! One register is *pinned*, and holds the VM's [`Thread`](rclr_vm::Thread) in all compiled code.

mod bridges;
mod lower;
mod memory;
mod slots;

use cranelift_codegen::ir::{AbiParam, Function, Signature, Type, types};
use cranelift_codegen::isa::{self, CallConv};
use cranelift_codegen::settings::{self, Configurable};
use cranelift_codegen::{CompiledCode, Context};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::{ArenaMemoryProvider, JITBuilder, JITModule};
use cranelift_module::{FuncId, Linkage, Module, ModuleError, default_libcall_names};
use rclr_vm::analysis::Number;
use rclr_vm::types::Method;
use rustc_hash::FxHashMap;

use crate::abi::Shape;
use crate::frames::{CallSite, CodeInfo};
use crate::graph::{Graph, SiteId};
use bridges::Bridge;

/// All code lies in one range, so that any function can reach any other with a near call, on both CPUs.
const CODE_SPACE: usize = 128 << 20;

/// Addresses are 64 bits wide on every supported CPU.
const WORD: Type = types::I64;

#[derive(Debug, thiserror::Error)]
pub enum BackendError {
    #[error("Cranelift cannot generate code for this machine: {0}")]
    Unsupported(String),
    #[error("Cranelift failed: {0:?}")]
    Codegen(Box<ModuleError>),
}

impl From<ModuleError> for BackendError {
    fn from(error: ModuleError) -> BackendError {
        BackendError::Codegen(Box::new(error))
    }
}

type Result<T> = std::result::Result<T, BackendError>;

/// A kind of CPU to make code for. Only the host's can be run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    X86_64,
    Aarch64,
}

impl Target {
    pub fn host() -> Target {
        if cfg!(target_arch = "aarch64") { Target::Aarch64 } else { Target::X86_64 }
    }

    /// On x86-64 every load acquires and every store releases. Elsewhere that takes special instructions.
    fn is_strongly_ordered(self) -> bool {
        self == Target::X86_64
    }
}

pub struct Backend {
    target: Target,
    module: JITModule,
    context: Context,
    builder_context: FunctionBuilderContext,
    /// The methods compiled so far, which later ones call directly.
    methods: FxHashMap<Method, FuncId>,
    bridges: FxHashMap<Bridge, FuncId>,
    /// Bridges that some code refers to, but that have no code themselves yet.
    undefined: Vec<(Bridge, FuncId)>,
    /// A number for each `[ThreadStatic]` field met so far, by its handle.
    thread_statics: FxHashMap<i64, usize>,
}

/// A compiled graph.
pub struct Output {
    pub info: CodeInfo,
    /// The address of a C function of a thread and its slots, which runs the code.
    pub entrance: usize,
    /// The methods whose entry cells must hold something before the code runs, each with an adapter that will do.
    pub adapters: Vec<(Method, usize)>,
    pub function: Function,
    pub code: CompiledCode,
}

impl Backend {
    pub fn new(target: Target) -> Result<Backend> {
        let unsupported = |error: &dyn std::fmt::Display| BackendError::Unsupported(error.to_string());
        let mut flags = settings::builder();
        for (name, value) in [
            ("opt_level", "none"),
            ("enable_pinned_reg", "true"),
            // aarch64 has only six integer registers for results. The rest of a small struct then goes through memory.
            ("enable_multi_ret_implicit_sret", "true"),
            ("preserve_frame_pointers", "true"),
            ("unwind_info", "false"),
            ("enable_verifier", if cfg!(debug_assertions) { "true" } else { "false" }),
        ] {
            flags.set(name, value).map_err(|error| unsupported(&error))?;
        }
        let isa = match target {
            _ if target == Target::host() => cranelift_native::builder().map_err(|error| unsupported(&error))?,
            Target::X86_64 => isa::lookup_by_name("x86_64-unknown-linux-gnu").map_err(|error| unsupported(&error))?,
            Target::Aarch64 => isa::lookup_by_name("aarch64-unknown-linux-gnu").map_err(|error| unsupported(&error))?,
        };
        let isa = isa.finish(settings::Flags::new(flags)).map_err(|error| unsupported(&error))?;
        let mut builder = JITBuilder::with_isa(isa, default_libcall_names());
        let arena = ArenaMemoryProvider::new_with_size(CODE_SPACE).map_err(|error| unsupported(&error))?;
        builder.memory_provider(Box::new(memory::CodeMemory::new(arena)));
        Ok(Backend {
            target,
            module: JITModule::new(builder),
            context: Context::new(),
            builder_context: FunctionBuilderContext::new(),
            methods: FxHashMap::default(),
            bridges: FxHashMap::default(),
            undefined: Vec::new(),
            thread_statics: FxHashMap::default(),
        })
    }

    /// Compiles a graph of this shape. If it is the whole of `method`, later calls to that will be direct.
    pub fn compile(&mut self, graph: &Graph, shape: &'static Shape, method: Option<Method>) -> Result<Output> {
        let signature = managed_signature(shape);
        // The name is for profilers: cranelift-jit writes a map of its code when it runs under `perf`.
        let name = format!("{} #{}", graph.frames[0].method, self.module.declarations().get_functions().size_hint().0);
        let id = self.module.declare_function(&name, Linkage::Local, &signature)?;
        self.methods.extend(method.map(|method| (method, id)));
        let lowered = self.define(id, signature, |backend, builder| lower::lower(backend, builder, graph, shape));
        let lowered = lowered.inspect_err(|_| self.methods.retain(|_, other| *other != id))?;
        let code = self.context.take_compiled_code().expect("the function has just been compiled");
        let function = std::mem::replace(&mut self.context.func, Function::new());

        let entrance = self.bridge(Bridge::Entrance { code: id, shape });
        self.define_bridges()?;
        self.module.finalize_definitions()?;
        let adapter_of = |shape| self.module.get_finalized_function(self.bridges[&Bridge::Adapter(shape)]) as usize;
        let adapters =
            lowered.called_through_cells.into_iter().map(|(callee, shape)| (callee, adapter_of(shape))).collect();
        let start = self.module.get_finalized_function(id) as usize;
        let filter_variables = lowered
            .filter_variables
            .zip(code.buffer.frame_layout())
            .map(|(slot, layout)| (layout.frame_to_fp_offset - layout.stackslots[slot].offset) as usize);
        let info = CodeInfo::new(start..start + code.code_buffer().len(), call_sites(&code), filter_variables, graph);
        Ok(Output { info, entrance: self.module.get_finalized_function(entrance) as usize, adapters, function, code })
    }

    /// Builds and compiles one function.
    fn define<T>(
        &mut self,
        id: FuncId,
        signature: Signature,
        build: impl FnOnce(&mut Backend, &mut FunctionBuilder) -> T,
    ) -> Result<T> {
        let mut function = Function::with_name_signature(Default::default(), signature);
        // Locations are stored relative to the first, and -1 means none. From zero, no site can be lost that way.
        function.params.ensure_base_srcloc(cranelift_codegen::ir::SourceLoc::new(0));
        let mut builder_context = std::mem::take(&mut self.builder_context);
        let mut builder = FunctionBuilder::new(&mut function, &mut builder_context);
        let result = build(self, &mut builder);
        builder.seal_all_blocks();
        builder.finalize(self.module.target_config());
        self.builder_context = builder_context;
        self.context.clear();
        self.context.func = function;
        self.module.define_function(id, &mut self.context)?;
        Ok(result)
    }
}

fn machine_type(number: Number) -> Type {
    match number {
        Number::I32 => types::I32,
        Number::I64 => types::I64,
        Number::F32 => types::F32,
        Number::F64 => types::F64,
    }
}

fn signature(
    call_conv: CallConv,
    parameters: impl IntoIterator<Item = Type>,
    results: impl IntoIterator<Item = Type>,
) -> Signature {
    let (params, returns) = (parameters.into_iter().map(AbiParam::new), results.into_iter().map(AbiParam::new));
    Signature { params: params.collect(), returns: returns.collect(), call_conv }
}

fn managed_signature(shape: &Shape) -> Signature {
    signature(CallConv::Tail, shape.parameter_numbers().map(machine_type), shape.result_numbers().map(machine_type))
}

/// Lowering gives each call the number of its site as a source location. This finds where those calls ended up.
fn call_sites(code: &CompiledCode) -> Vec<CallSite> {
    let locations = code.buffer.get_srclocs_sorted();
    let site_of = |return_offset: u32| {
        let location = locations.get(locations.partition_point(|location| location.end < return_offset))?;
        (!location.loc.is_default()).then(|| CallSite { return_offset, site: SiteId(location.loc.bits()) })
    };
    code.buffer.call_sites().filter_map(|call| site_of(call.ret_addr)).collect()
}
