//! The virtual machine: everything that the threads of one program share.

use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use crate::heap::{Heap, HeapOptions, HeapStatistics};
use crate::program::Ending;
use crate::runtime::Initializations;
use crate::threads::{Finalizer, Foreground, Monitors, World};
use crate::tiering::{Compilation, Jit, Tier, Tiering};
use crate::types::{Assembly, Image, KnownCache, Literal, LoadError, Universe};
use crate::{Library, Observer, Root};

/// How to set up a VM.
pub struct Config {
    /// The image of the class library's C# half.
    pub corlib: &'static [u8],
    pub library: Library,
    /// Without one, everything is interpreted.
    pub jit: Option<Box<dyn Jit>>,
    pub tier: Tier,
    /// Collect very often, verify the heap, and move methods to the JIT at low and varying thresholds.
    pub stress: bool,
    /// The most bytes that objects may take.
    pub heap_limit: Option<usize>,
    /// Is shown each instruction as it runs. With one, everything is interpreted.
    pub observer: Option<Box<dyn Observer>>,
}

impl Config {
    pub fn new(corlib: &'static [u8], library: Library) -> Config {
        Config { corlib, library, jit: None, tier: Tier::Auto, stress: false, heap_limit: None, observer: None }
    }
}

/// Why a program could not be started.
#[derive(Debug, thiserror::Error)]
pub enum StartError {
    #[error("{0}")]
    Image(#[from] rclr_loader::Error),
    #[error("it has no entry point: it is a library, not a program")]
    NoEntryPoint,
    #[error("its entry point cannot be used: {0}")]
    EntryPoint(#[from] LoadError),
    #[error("the system would not provide memory or a thread: {0}")]
    System(#[from] std::io::Error),
}

/// What a run has done so far.
#[derive(Clone, Debug)]
pub struct Statistics {
    /// In the order in which they finished.
    pub compilations: Vec<Compilation>,
    pub interpreted_methods: usize,
    pub heap: HeapStatistics,
}

/// A VM runs one program, and is never freed: its types, its code and its background threads refer to it for ever.
pub struct Vm {
    pub heap: Heap,
    pub(crate) tiering: Tiering,
    pub(crate) observer: Option<Box<dyn Observer>>,
    library: Library,

    corlib: OnceLock<Assembly>,
    /// All but the corlib; the program comes first.
    pub(crate) assemblies: Mutex<Vec<Assembly>>,
    pub(crate) universe: Universe,
    pub(crate) known: KnownCache,
    pub(crate) initializations: Initializations,

    /// The addresses of the words outside the heap that hold references: in static fields, and in literals.
    pub(crate) static_roots: Mutex<Vec<usize>>,
    pub(crate) string_literals: Mutex<FxHashMap<&'static [u16], &'static Literal>>,
    pub(crate) empty_string: OnceLock<&'static Literal>,
    pub(crate) out_of_memory: OnceLock<Root>,
    /// The program has asked to hear of each exception as it is thrown.
    pub(crate) announces_throws: AtomicBool,

    pub(crate) world: World,
    pub(crate) monitors: Monitors,
    pub(crate) finalizer: Finalizer,
    pub(crate) foreground: Foreground,
    pub(crate) ending: Ending,
}

impl Vm {
    pub fn new(config: Config) -> Result<&'static Vm, StartError> {
        let jit = config.jit.filter(|_| config.observer.is_none());
        let vm: &'static Vm = Box::leak(Box::new(Vm {
            heap: Heap::new(HeapOptions { stress: config.stress, limit: config.heap_limit })?,
            tiering: Tiering::new(jit, config.tier, config.stress),
            observer: config.observer,
            library: config.library,
            corlib: OnceLock::new(),
            assemblies: Mutex::default(),
            universe: Universe::default(),
            known: KnownCache::default(),
            initializations: Initializations::default(),
            static_roots: Mutex::default(),
            string_literals: Mutex::default(),
            empty_string: OnceLock::new(),
            out_of_memory: OnceLock::new(),
            announces_throws: AtomicBool::new(false),
            world: World::default(),
            monitors: Monitors::default(),
            finalizer: Finalizer::default(),
            foreground: Foreground::default(),
            ending: Ending::default(),
        }));
        let corlib = Assembly::corlib(vm, config.corlib)?;
        vm.corlib.get_or_init(|| corlib);
        Ok(vm)
    }

    /// Loads an assembly, checking its tables. Nothing in it runs.
    pub fn load(&'static self, image: Image) -> Result<Assembly, StartError> {
        let assembly = Assembly::load(self, image)?;
        self.assemblies.lock().push(assembly);
        Ok(assembly)
    }

    #[inline]
    pub fn corlib(&self) -> Assembly {
        *self.corlib.get().expect("the corlib is loaded first")
    }

    /// The program, and then the libraries that it has used so far.
    pub fn assemblies(&self) -> Vec<Assembly> {
        self.assemblies.lock().clone()
    }

    pub(crate) fn library(&self) -> &Library {
        &self.library
    }

    pub fn statistics(&self) -> Statistics {
        let (compilations, interpreted_methods) = self.tiering.history();
        Statistics { compilations, interpreted_methods, heap: self.heap.statistics() }
    }
}
