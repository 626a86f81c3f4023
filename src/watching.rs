//! What `trace`, `step` and `explain` share: a VM with a recorder in it, and a console that the audience can hear.

use std::io::{self, IsTerminal, Read};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::thread;

use parking_lot::Mutex;
use rclr_corlib::ConsoleStreams;
use rclr_explain::record::{Audience, Options, Recorder};
use rclr_explain::timeline::{Progress, Timeline};
use rclr_vm::{Assembly, Vm};

use crate::failure::Result;
use crate::machine;
use crate::program::Program;

/// Where the program's input comes from.
pub type Input = Box<dyn FnMut(&mut [u8]) -> usize + Send>;

struct Console {
    audience: Arc<Mutex<dyn Audience>>,
    /// A character may be split between two writes.
    decoder: Mutex<encoding_rs::Decoder>,
    input: Mutex<Input>,
}

impl ConsoleStreams for Console {
    fn write(&self, bytes: &[u8], to_error: bool) {
        let mut text = String::with_capacity(3 * bytes.len() + 4);
        let _ = self.decoder.lock().decode_to_string(bytes, &mut text, false);
        self.audience.lock().output(&text, to_error);
    }

    fn read(&self, buffer: &mut [u8]) -> usize {
        self.input.lock()(buffer)
    }
}

pub fn standard_input() -> Input {
    Box::new(|buffer| io::stdin().read(buffer).unwrap_or(0))
}

pub fn load(
    program: &Program,
    options: Options,
    audience: Arc<Mutex<dyn Audience>>,
    input: Input,
) -> Result<(&'static Vm, Assembly)> {
    let decoder = Mutex::new(encoding_rs::UTF_8.new_decoder_without_bom_handling());
    rclr_corlib::redirect_console(Box::new(Console { audience: audience.clone(), decoder, input: Mutex::new(input) }));
    let mut config = machine::config();
    config.observer = Some(Box::new(Recorder::new(options, audience)));
    let (vm, assembly) = machine::load(config, program)?;
    assembly
        .entry_point()
        .ok_or_else(|| program.unloadable(rclr_vm::StartError::NoEntryPoint))?
        .map_err(|error| program.unloadable(error))?;
    Ok((vm, assembly))
}

/// A program that is being recorded on a thread of its own.
pub struct Recording {
    pub timeline: Arc<Mutex<Timeline>>,
    pub assembly: Assembly,
}

impl Recording {
    /// The program is stopped at the limit. If `typed_lines` is given, it stands in for a terminal's input.
    pub fn start(
        program: &Program,
        arguments: Vec<String>,
        options: Options,
        typed_lines: Option<Receiver<String>>,
    ) -> Result<Self> {
        let timeline = Arc::new(Mutex::new(Timeline::default()));
        let typed_lines = typed_lines.filter(|_| io::stdin().is_terminal());
        let input = typed_lines.map_or_else(standard_input, |lines| typed_input(lines, timeline.clone()));
        let (vm, assembly) =
            load(program, Options { stops_at_limit: true, heap: true, ..options }, timeline.clone(), input)?;
        let recorded = timeline.clone();
        thread::spawn(move || {
            let outcome = vm.run(assembly, &arguments);
            let mut timeline = recorded.lock();
            let status = outcome.unwrap_or_else(|error| {
                timeline.output += &format!("The program cannot start: {error}\n");
                1
            });
            timeline.finish(Progress::Exited(status));
        });
        Ok(Self { timeline, assembly })
    }

    /// Returns once the program has ended or been stopped.
    pub fn wait(&self) {
        let (finished, wait) = mpsc::channel();
        self.timeline.lock().on_finish(finished);
        let _ = wait.recv();
    }
}

fn typed_input(lines: Receiver<String>, timeline: Arc<Mutex<Timeline>>) -> Input {
    let mut unread = io::Cursor::new(String::new());
    Box::new(move |buffer| {
        if unread.position() as usize == unread.get_ref().len() {
            timeline.lock().progress = Progress::WaitingForInput;
            unread = io::Cursor::new(lines.recv().unwrap_or_default());
            timeline.lock().progress = Progress::Running;
        }
        unread.read(buffer).unwrap_or(0)
    })
}
