//! Static constructors (ECMA-335 II.10.5.3.3).
//!
//! Each runs once. A thread that finds one running elsewhere waits for it, unless waiting would deadlock; then, as
//! when a constructor comes back to its own type, it goes on and may see the fields unset. If one throws, every use
//! of its type throws `TypeInitializationException` from then on.

use std::sync::OnceLock;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicUsize};

use parking_lot::{Condvar, Mutex};
use rustc_hash::FxHashMap;

use crate::types::{KnownMethod, Method, Ty};
use crate::{Obj, Result, Root, Thread};

/// How far a type's static constructor has got.
#[derive(Default)]
pub struct Initializer {
    /// Set, with release order, once it has run to its end. Compiled code may test this byte.
    pub is_done: AtomicBool,
    constructor: OnceLock<Option<Method>>,
    /// The thread that is running it, which may come back to its own type very often. Only that thread relies on this.
    runner: AtomicUsize,
    failure: OnceLock<Root>,
}

/// Who is running which constructors, and who is waiting for them. A thread is known by its context's address.
#[derive(Default)]
pub(crate) struct Initializations {
    state: Mutex<State>,
    finished: Condvar,
}

#[derive(Default)]
struct State {
    runners: FxHashMap<Ty, usize>,
    awaited: FxHashMap<usize, Ty>,
}

impl State {
    /// Whether `thread` is running `ty`'s constructor, or something that the thread which is running it waits for.
    fn depends_on(&self, ty: Ty, thread: usize) -> bool {
        let blocker = |runner: &&usize| self.runners.get(self.awaited.get(runner)?);
        std::iter::successors(self.runners.get(&ty), blocker).any(|&runner| runner == thread)
    }
}

impl Ty {
    /// Whether the static constructor has run, or there is none.
    pub fn is_initialized(self) -> bool {
        self.initializer.is_done.load(Acquire) || self.static_constructor().is_none()
    }

    fn static_constructor(self) -> Option<Method> {
        *self.initializer.constructor.get_or_init(|| self.methods_named(".cctor").next())
    }
}

impl Thread {
    /// Runs the type's static constructor, unless that has been done.
    pub fn initialize(&self, ty: Ty) -> Result<()> {
        let initializer = &ty.data().initializer;
        let Some(constructor) = ty.static_constructor().filter(|_| !ty.is_initialized()) else { return Ok(()) };
        let me = std::ptr::from_ref(self) as usize;
        if initializer.runner.load(Relaxed) != me && self.blocking(|| self.claim(ty, me)) {
            initializer.runner.store(me, Relaxed);
            // SAFETY: a static constructor takes and returns nothing.
            match self.catching(|| unsafe { self.call(constructor, [0].as_mut_ptr()) }) {
                Ok(()) => initializer.is_done.store(true, Release),
                Err(cause) => _ = initializer.failure.set(self.vm().root(self.wrap_failure(ty, cause))),
            }
            initializer.runner.store(0, Relaxed);
            let initializations = &self.vm().initializations;
            initializations.state.lock().runners.remove(&ty);
            initializations.finished.notify_all();
        }
        initializer.failure.get().map_or(Ok(()), |failure| Err(self.throw_object(Some(failure.get()))))
    }

    /// Waits for any other thread that is running the constructor, and says whether this one must.
    fn claim(&self, ty: Ty, me: usize) -> bool {
        let initializations = &self.vm().initializations;
        let mut state = initializations.state.lock();
        while state.runners.contains_key(&ty) {
            if state.depends_on(ty, me) {
                return false;
            }
            state.awaited.insert(me, ty);
            initializations.finished.wait(&mut state);
            state.awaited.remove(&me);
        }
        let is_needed = !ty.is_initialized() && ty.initializer.failure.get().is_none();
        state.runners.extend(is_needed.then_some((ty, me)));
        is_needed
    }

    fn wrap_failure(&self, ty: Ty, cause: Obj) -> Obj {
        let (namespace, name) = ty.definition().map_or(("", ""), |definition| (definition.namespace, definition.name));
        let name = if namespace.is_empty() { name.to_owned() } else { format!("{namespace}.{name}") };
        let constructor = self.vm().known_method(KnownMethod::NewTypeInitializationException);
        let wrap =
            || self.construct(constructor, &[Some(self.new_string(&name)?.into()), Some(self.as_exception(cause))]);
        self.catching(wrap).unwrap_or(cause)
    }
}
