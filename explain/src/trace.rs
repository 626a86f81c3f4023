//! `rclr trace`: the run as lines of text, or of JSON, written while it happens.

use std::fmt::Write as _;
use std::io::{self, Write};

use rclr_syntax::SourceFile;
use rustc_hash::FxHashMap;
use serde_json::json;

use crate::printable;
use crate::record::{Audience, Event, Moment, Shown};
use crate::style::{CHANGE, ERROR, HEADING, OPCODE, QUIET, SOURCE, STACK};

const JSON_VERSION: u32 = 1;
const INSTRUCTION_WIDTH: usize = 30;
const STACK_WIDTH: usize = 18;
/// Deeper calls are not indented further, or a deep recursion would print mostly spaces.
const MAX_INDENT: usize = 24;

/// Where a trace goes. After a failure to write, such as a closed pipe, `on_failure` decides what happens.
pub struct Sink {
    pub out: Box<dyn Write + Send>,
    pub on_failure: fn(io::Error),
}

impl Sink {
    fn write(&mut self, text: &str) {
        self.out.write_all(text.as_bytes()).unwrap_or_else(self.on_failure);
    }

    pub fn flush(&mut self) {
        self.out.flush().unwrap_or_else(self.on_failure);
    }
}

/// The lines of each source file, by path.
pub type SourceLines = FxHashMap<String, Vec<String>>;

pub fn source_lines(files: &[SourceFile]) -> SourceLines {
    let lines = |file: &SourceFile| {
        let last = file.location(file.start + file.text.trim_end().len() as u32).line;
        (1..=last).map(|number| file.text[file.line_range(number)].into()).collect()
    };
    files.iter().map(|file| (file.path.clone(), lines(file))).collect()
}

pub struct Trace {
    pub sink: Sink,
    as_json: bool,
    has_colour: bool,
    sources: SourceLines,
    /// The frame and the source line of the last instruction shown.
    place: Option<(usize, Option<u32>)>,
    thread: usize,
    /// Whether the program has left a line unfinished.
    is_mid_line: bool,
}

impl Trace {
    pub fn text(sink: Sink, sources: SourceLines, has_colour: bool) -> Self {
        Self { sink, as_json: false, has_colour, sources, place: None, thread: 0, is_mid_line: false }
    }

    pub fn json(sink: Sink) -> Self {
        let mut trace = Self { as_json: true, ..Self::text(sink, SourceLines::default(), false) };
        trace.record(&json!({ "format": "rclr-trace", "version": JSON_VERSION }));
        trace
    }

    fn record(&mut self, value: &serde_json::Value) {
        self.sink.write(&format!("{value}\n"));
    }

    fn lines(&mut self, text: &str) {
        if std::mem::take(&mut self.is_mid_line) {
            self.sink.write("\n");
        }
        // Only our own lines lose their colours: what the program prints is passed on as it is.
        if self.has_colour {
            self.sink.write(text)
        } else {
            anstream::adapter::strip_str(text).for_each(|part| self.sink.write(part))
        }
    }

    fn describe(&mut self, moment: &Moment<'_>) -> Result<String, std::fmt::Error> {
        let mut out = String::new();
        if std::mem::replace(&mut self.thread, moment.thread) != moment.thread {
            writeln!(out, "{QUIET}── thread {} ──{QUIET:#}", moment.thread + 1)?;
        }
        let (code, indent) = (moment.code, "  ".repeat(moment.depth.min(MAX_INDENT)));
        if moment.event == Event::Enter {
            let arguments = assignments(moment, 0..code.argument_count);
            return writeln!(out, "{indent}{HEADING}→ {}{HEADING:#}({arguments})", printable(&code.name)).map(|()| out);
        }
        let instruction = code.instruction(moment.offset);
        if self.place.replace((moment.frame, instruction.line)) != Some((moment.frame, instruction.line))
            && let Some((path, number)) = code.path.as_ref().zip(instruction.line)
            && let Some(text) = self.sources.get(path).and_then(|lines| lines.get(number as usize - 1))
        {
            writeln!(out, "{indent}  {SOURCE}// {number}: {}{SOURCE:#}", printable(text.trim()))?;
        }
        let stack = format!("[{}]", texts(moment.stack).join(", "));
        if moment.event == Event::Handle {
            return writeln!(
                out,
                "{indent}  {CHANGE}{}{CHANGE:#} {STACK}{stack}{STACK:#}",
                code.handler_at(moment.offset)
            )
            .map(|()| out);
        }
        write!(
            out,
            "{indent}  {QUIET}IL_{:04x}{QUIET:#}  {OPCODE}{:INSTRUCTION_WIDTH$}{OPCODE:#} ",
            moment.offset,
            printable(&instruction.text)
        )?;
        let stored = moment.stored.map(|(place, value)| format!("{} = {}", printable(place), value.text));
        let changed = Some(assignments(moment, moment.changed.iter().copied())).filter(|text| !text.is_empty());
        match (moment.event, changed.or(stored)) {
            (Event::Call, _) => writeln!(out, "{QUIET}…{QUIET:#}"),
            (Event::Throw, _) => writeln!(out, "{ERROR}throws {}{ERROR:#}", texts(moment.stack).concat()),
            (_, Some(change)) => writeln!(out, "{STACK}{stack:STACK_WIDTH$}{STACK:#} {CHANGE}{change}{CHANGE:#}"),
            (_, None) => writeln!(out, "{STACK}{stack}{STACK:#}"),
        }
        .map(|()| out)
    }
}

impl Audience for Trace {
    fn moment(&mut self, moment: &Moment<'_>) {
        if !self.as_json {
            let text = self.describe(moment).expect("writing to a string cannot fail");
            return self.lines(&text);
        }
        let (code, instruction) = (moment.code, moment.code.instruction(moment.offset));
        let variables = moment.changed.iter().map(|&index| (&code.variables[index], &moment.variables[index]));
        let changes = variables.chain(moment.stored.map(|(place, value)| (place, value)));
        let is_instruction = !matches!(moment.event, Event::Enter | Event::Handle);
        self.record(&json!({
            "event": moment.event,
            "thread": moment.thread + 1,
            "depth": moment.depth,
            "method": code.name,
            "offset": moment.offset,
            "line": instruction.line,
            "opcode": is_instruction.then(|| instruction.opcode.name()),
            "instruction": is_instruction.then_some(&instruction.text),
            "stack": texts(moment.stack),
            "changes": changes.map(|(name, value)| json!({ "name": name, "value": value.text })).collect::<Vec<_>>(),
        }));
    }

    fn output(&mut self, text: &str, is_error: bool) {
        if self.as_json {
            self.record(
                &json!({ "event": "output", "stream": if is_error { "stderr" } else { "stdout" }, "text": text }),
            );
        } else if is_error {
            self.sink.flush();
            eprint!("{text}");
        } else if !text.is_empty() {
            self.sink.write(text);
            self.is_mid_line = !text.ends_with('\n');
        }
        self.sink.flush();
    }

    fn cut(&mut self, steps: u64) {
        if self.as_json {
            self.record(&json!({ "event": "cut", "steps": steps }));
        } else {
            self.lines(&format!("{QUIET}── The trace stops after {steps} steps, and the program runs on. --limit changes that. ──{QUIET:#}\n"));
        }
        self.sink.flush();
    }
}

fn texts(values: &[Shown]) -> Vec<&str> {
    values.iter().map(|value| &*value.text).collect()
}

fn assignments(moment: &Moment<'_>, variables: impl Iterator<Item = usize>) -> String {
    let assignment =
        |index: usize| format!("{} = {}", printable(&moment.code.variables[index]), moment.variables[index].text);
    variables.map(assignment).collect::<Vec<_>>().join(", ")
}
