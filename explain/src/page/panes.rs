//! The five forms of the program, each a list of lines that know their source line.

use indexmap::IndexSet;
use rclr_jit::Target;
use rclr_syntax::{SourceMap, Span};
use rclr_vm::{Assembly, Method};
use serde_json::{Value, json};

use crate::native::{self, Form};
use crate::record::Code;
use crate::timeline::Timeline;
use crate::trace::source_lines;

/// Compiling more methods than this would make the page slow to build and too long to read.
const MAX_COMPILED_METHODS: usize = 200;
const LINES_PER_FILE: usize = 1_000_000;

pub struct Panes<'a> {
    pub program: Assembly,
    pub sources: &'a SourceMap,
    /// Empty unless the program is C#.
    pub lowered: Vec<LoweredPass>,
}

pub struct LoweredPass {
    pub name: &'static str,
    pub text: String,
    /// The source of each line.
    pub origins: Vec<Span>,
}

/// A line's text, the key of its source line, and the key of its IL instruction. A key of 0 is none.
fn line(text: &str, source: usize, instruction: u64) -> Value {
    json!([text, source, instruction])
}

fn heading(text: &str) -> Value {
    json!([text, 0, -1])
}

pub(super) fn instruction_key(method: Method, offset: u32) -> u64 {
    method.source().map_or(0, |(_, token)| u64::from(token.row()) << 24 | u64::from(offset))
}

impl Panes<'_> {
    pub(super) fn source_key(&self, path: Option<&str>, number: Option<u32>) -> usize {
        let file = self.sources.files().iter().position(|file| Some(&*file.path) == path);
        file.zip(number).map_or(0, |(file, number)| file * LINES_PER_FILE + number as usize)
    }

    pub(super) fn to_json(&self, timeline: &Timeline) -> Value {
        let declared: Vec<_> = self.program.methods_with_il().collect();
        // A generic method has machine code only for the type arguments that it ran with.
        let ran = timeline.codes.iter().map(|code| code.method).filter(|method| !method.is_in_corlib());
        let concrete = declared.iter().copied().filter(|method| !method.is_generic() && !method.owner.is_open);
        let compiled: IndexSet<_> = concrete.chain(ran).take(MAX_COMPILED_METHODS).collect();
        let [cranelift, machine] = self.native(compiled);
        let lowered = self.lowered.iter().map(|pass| json!({ "name": pass.name, "lines": self.lowered_lines(pass) }));
        json!({
            "source": self.source(),
            "lowered": lowered.collect::<Vec<_>>(),
            "il": declared.into_iter().filter_map(Code::of).flat_map(|code| self.il(&code)).collect::<Vec<_>>(),
            "cranelift": cranelift,
            "machine": machine,
        })
    }

    fn source(&self) -> Vec<Value> {
        let (files, mut lines) = (self.sources.files(), Vec::new());
        let mut texts = source_lines(files);
        for file in files {
            lines.extend((files.len() > 1).then(|| heading(&file.path)));
            let numbered = texts.remove(&file.path).unwrap_or_default().into_iter().zip(1..);
            lines
                .extend(numbered.map(|(text, number)| line(&text, self.source_key(Some(&file.path), Some(number)), 0)));
        }
        lines
    }

    fn lowered_lines(&self, pass: &LoweredPass) -> Vec<Value> {
        let key = |span: Option<&Span>| {
            let location = span.and_then(|&span| self.sources.location(span));
            self.source_key(location.map(|at| at.path), location.map(|at| at.line))
        };
        pass.text.lines().enumerate().map(|(index, text)| line(text, key(pass.origins.get(index)), 0)).collect()
    }

    fn il(&self, code: &Code) -> Vec<Value> {
        let lines = code.lines.iter().map(|each| match each.offset {
            Some(offset) => line(
                &each.text,
                self.source_key(code.path.as_deref(), code.instruction(offset).line),
                instruction_key(code.method, offset),
            ),
            None => line(&each.text, 0, 0),
        });
        [heading(&code.name)].into_iter().chain(lines).collect()
    }

    fn native(&self, methods: IndexSet<Method>) -> [Vec<Value>; 2] {
        let mut panes = [Vec::new(), Vec::new()];
        for method in methods {
            let listing = rclr_jit::listing(method, None, Target::host());
            for (pane, form) in panes.iter_mut().zip([Form::Cranelift, Form::Machine]) {
                pane.push(heading(&crate::names::method(method)));
                let listing = match &listing {
                    Ok(listing) => listing,
                    Err(error) => {
                        pane.push(line(&format!("; {error}"), 0, 0));
                        continue;
                    }
                };
                pane.extend(native::summary(listing).iter().map(|note| line(&format!("; {note}"), 0, 0)));
                pane.extend(native::lines(listing, form, Target::host()).iter().map(|each| self.native_line(each)));
            }
        }
        panes
    }

    fn native_line(&self, each: &native::Line) -> Value {
        let (path, number) = native::source_place(&each.origin).unzip();
        let own = each
            .origin
            .iter()
            .find(|(method, offset)| !method.is_in_corlib() && *offset != rclr_vm::analysis::PROLOGUE_OFFSET);
        line(
            &each.text,
            self.source_key(path.as_deref(), number),
            own.map_or(0, |&(method, offset)| instruction_key(method, offset)),
        )
    }
}
