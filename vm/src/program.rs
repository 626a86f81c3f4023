//! A program's life: `Main`, and the ways in which it can end.

use std::io::Write;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicI32};

use rclr_loader::Primitive;

use crate::types::{Assembly, Kind, KnownField, KnownMethod, KnownType, LoadError, Method};
use crate::{Fault, Obj, Result, SpawnOptions, StartError, Thread, Vm};

/// The status of a process that aborts, as .NET's does for an unhandled exception or a stack overflow.
const ABORTED: i32 = 134;
/// The status for a fault in rclr itself.
pub(crate) const INTERNAL_ERROR: i32 = 70;

/// What `ulimit -s` usually gives a program's first thread.
const MAIN_STACK_SIZE: usize = 8 << 20;

#[derive(Default)]
pub(crate) struct Ending {
    arguments: OnceLock<Vec<String>>,
    /// `Environment.ExitCode`
    exit_code: AtomicI32,
    has_begun: AtomicBool,
    status: OnceLock<i32>,
}

impl Vm {
    /// Runs the program to its end, and gives its exit status. Its background threads may still be running.
    pub fn run(&'static self, program: Assembly, arguments: &[String]) -> Result<i32, StartError> {
        let main = program.entry_point().ok_or(StartError::NoEntryPoint)??;
        main.owner.validate()?;
        let signature = main.signature()?;
        let takes_arguments = *signature.parameters == [self.known(KnownType::String).vector()];
        if !(takes_arguments || signature.parameters.is_empty())
            || !matches!(signature.returns.kind, Kind::Void | Kind::I32)
        {
            return Err(LoadError::new(Fault::MissingMethod, format!("'{main}' has the wrong signature")).into());
        }
        self.ending.arguments.get_or_init(|| arguments.to_vec());
        let options = SpawnOptions { stack_size: MAIN_STACK_SIZE, is_background: true };
        self.start_thread(options, move |thread| {
            thread.run_to_end(|| thread.run_main(main));
            thread.blocking(|| self.foreground.wait_for_all());
            thread.exit_with_set_code()
        })?;
        Ok(*self.ending.status.wait())
    }

    /// The words that followed the program on the command line.
    pub fn arguments(&self) -> &[String] {
        self.ending.arguments.get().map_or(&[], Vec::as_slice)
    }

    pub fn exit_code(&self) -> i32 {
        self.ending.exit_code.load(Relaxed)
    }

    pub fn set_exit_code(&self, code: i32) {
        self.ending.exit_code.store(code, Relaxed);
    }

    /// Lets [`Vm::run`] return, unless another ending came first.
    pub(crate) fn finish(&self, status: i32) {
        (self.library().at_exit)();
        let _ = self.ending.status.set(status);
    }
}

impl Thread {
    fn run_main(&self, main: Method) -> Result<()> {
        let vm = self.vm();
        let arguments = self.new_array(vm.known(KnownType::String), vm.arguments().len())?;
        for (index, argument) in vm.arguments().iter().enumerate() {
            arguments.set(index, Some(self.new_string(argument)?));
        }
        let mut slots = [Obj::from(arguments).address() as u64];
        // SAFETY: `Main` takes the arguments or nothing, and returns an integer or nothing.
        unsafe { self.call(main, slots.as_mut_ptr()) }?;
        if self.loaded(main.signature())?.returns != vm.primitive(Primitive::Void) {
            vm.set_exit_code(slots[0] as i32);
        }
        Ok(())
    }

    /// Runs the outermost code of a thread. An exception that nothing catches ends the program in its first pass.
    pub(crate) fn run_to_end(&self, action: impl FnOnce() -> Result<()>) {
        action().expect("an exception was unwound past the handler chosen for it");
    }

    /// `Environment.Exit`: raises `ProcessExit`, and ends the program. No `finally` runs.
    pub fn exit(&self, code: i32) -> ! {
        self.vm().set_exit_code(code);
        self.exit_with_set_code()
    }

    fn exit_with_set_code(&self) -> ! {
        let vm = self.vm();
        if !vm.ending.has_begun.swap(true, Relaxed)
            && let Err(exception) = self.catching(|| self.invoke(vm.known_method(KnownMethod::OnExit), None, &[]))
        {
            self.report_unhandled(exception);
        }
        self.halt(vm.exit_code())
    }

    /// Prints to standard error, and ends the program at once, as `Environment.FailFast` does.
    pub fn abort(&self, message: &str) -> ! {
        (self.vm().library().at_exit)();
        let _ = writeln!(std::io::stderr(), "{message}");
        self.halt(ABORTED)
    }

    pub(crate) fn report_unhandled(&self, exception: Obj) -> ! {
        let report = self.vm().known_method(KnownMethod::OnUnhandledException);
        match self.catching(|| self.invoke(report, None, &[Some(self.as_exception(exception))])) {
            Ok(_) => self.halt(ABORTED),
            Err(_) => self.abort(&format!("Unhandled exception. {}", self.describe_without_running_code(exception))),
        }
    }

    fn describe_without_running_code(&self, exception: Obj) -> String {
        let [message, trace] = [KnownField::ExceptionMessage, KnownField::ExceptionTrace]
            .map(|field| exception.field::<Option<Obj>>(self.vm().known_field(field)).and_then(|field| field.get()));
        let message = message.and_then(Obj::as_str).map_or(String::new(), |message| format!(": {message}"));
        let trace =
            trace.and_then(Obj::as_array).map_or(String::new(), |trace| self.vm().format_trace(trace.as_slice()));
        format!("{}{message}\n{trace}", exception.ty())
    }

    /// This thread never runs again, since there are frames beneath it that must not be returned to.
    fn halt(&self, status: i32) -> ! {
        self.blocking(|| {
            self.vm().finish(status);
            loop {
                std::thread::park();
            }
        })
    }
}
