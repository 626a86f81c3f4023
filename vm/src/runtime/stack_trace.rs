//! Stack traces, in .NET's format.
//!
//! A trace is kept as numbers, a method and an IL offset for each frame, and is turned into text only if someone asks.

use std::fmt::Write;
use std::ops::ControlFlow;

use rclr_loader::MethodImplFlags;

use crate::analysis::PROLOGUE_OFFSET;
use crate::types::{Method, Ty};
use crate::{Thread, Vm};

impl Thread {
    /// The frames that are running now, innermost first.
    pub fn capture_trace(&self) -> Vec<i64> {
        let mut trace = Vec::new();
        self.walk_frames(|frame| {
            trace.extend([frame.method.address() as i64, frame.offset.into()]);
            ControlFlow::Continue(())
        });
        trace
    }

    /// Ends the program as .NET does, which shows the frames with any long repetition folded.
    #[cold]
    pub fn overflow_stack(&self) -> ! {
        const LONGEST_CYCLE: usize = 16;
        const SHOWN_AFTER: usize = 64;
        let mut methods = Vec::new();
        self.walk_frames(|frame| {
            methods.extend(frame.method.source().map(|_| open_form(frame.method)));
            ControlFlow::Continue(())
        });
        let line = |method: &Method| format!("   at {}\n", describe(*method));
        let mut report = String::from("Stack overflow.\n");
        let cycles = (0..LONGEST_CYCLE).flat_map(|start| (1..=LONGEST_CYCLE).map(move |length| (start, length)));
        let repeats = |(start, length): (usize, usize)| {
            let mut chunks = methods.get(start..).unwrap_or_default().chunks(length);
            let first = chunks.next();
            (start, length, 1 + chunks.take_while(|&chunk| Some(chunk) == first).count())
        };
        let mut rest = &methods[..];
        if let Some((start, length, count)) = cycles.map(repeats).find(|&(_, _, count)| count > LONGEST_CYCLE) {
            let (rule, cycle) = ("-".repeat(32), methods[start..start + length].iter().map(line).collect::<String>());
            report.extend(methods[..start].iter().map(line));
            let _ = write!(report, "Repeated {count} times:\n{rule}\n{cycle}{rule}\n");
            rest = &methods[start + length * count..];
        }
        report.extend(rest.iter().take(SHOWN_AFTER).map(line));
        self.abort(report.trim_end())
    }
}

impl Vm {
    /// The frames of a trace that are worth showing, with their IL offsets. `trace` must have been made by this VM.
    pub fn trace_frames(&self, trace: &[i64]) -> Vec<(Method, u32)> {
        // SAFETY: traces are private to the class library, and hold only what the VM put there.
        let decode = |pair: &[i64]| (unsafe { Method::from_address(pair[0] as usize) }, pair[1] as u32);
        let shown = |(method, offset): (Method, u32)| {
            let method = match method.origin {
                crate::types::Origin::Stub(crate::analysis::Stub::Unsynchronized(inner)) => inner,
                _ if is_machinery(method) => return None,
                _ => method,
            };
            Some((method, if offset == PROLOGUE_OFFSET { 0 } else { offset }))
        };
        trace.chunks_exact(2).map(decode).filter_map(shown).collect()
    }

    /// `Exception.StackTrace`: a line for each frame, and no newline after the last.
    pub fn format_trace(&self, trace: &[i64]) -> String {
        let line = |(method, offset): (Method, u32)| match method.source_line(offset) {
            Some((file, line)) => format!("   at {} in {file}:line {line}", describe(method)),
            None => format!("   at {}", describe(method)),
        };
        self.trace_frames(trace)
            .into_iter()
            .filter(|&(method, _)| !method.asks_to_be_hidden())
            .map(line)
            .collect::<Vec<_>>()
            .join("\n")
    }

    /// The same, for the part of a trace that came before a second throw. A line marks the join, except after an
    /// `async` method: awaiting one should read like calling it.
    pub fn format_earlier_trace(&self, trace: &[i64]) -> String {
        let last = self.trace_frames(trace).into_iter().rfind(|(method, _)| !method.asks_to_be_hidden());
        match last.map(|(method, _)| method.owner.interfaces().iter().any(|it| it.name() == "IAsyncStateMachine")) {
            None => String::new(),
            Some(true) => self.format_trace(trace) + "\n",
            Some(false) => self.format_trace(trace) + "\n--- End of stack trace from previous location ---\n",
        }
    }
}

impl Method {
    /// Such a method has a `StackFrame`, but no line in the text of a trace.
    pub fn asks_to_be_hidden(self) -> bool {
        let Some(((assembly, token), owner)) = self.source().zip(self.owner.definition()) else { return true };
        let is_marked =
            |token| assembly.module.find_attribute(token, "System.Diagnostics", "StackTraceHiddenAttribute").is_some();
        self.impl_flags.contains(MethodImplFlags::AGGRESSIVE_INLINING) || is_marked(token) || is_marked(owner.token)
    }

    /// The file and the line of an IL offset, if the assembly has a PDB.
    pub fn source_line(self, offset: u32) -> Option<(String, u32)> {
        let (assembly, token) = self.source()?;
        let pdb = assembly.pdb()?;
        let (document, position) = pdb.locate(token, offset)?;
        Some((pdb.document_name(document).ok()?, position.line))
    }
}

/// A stub, or a part of the class library that .NET would not show: no trace has a frame for it.
fn is_machinery(method: Method) -> bool {
    method.source().is_none()
        || method.impl_flags.intersects(MethodImplFlags::RUNTIME | MethodImplFlags::SYNCHRONIZED)
        || (method.is_in_corlib() && method.asks_to_be_hidden())
}

/// A trace shows type parameters, and not what they stand for.
fn open_form(method: Method) -> Method {
    method.owner.generic_definition().member(method.origin)
}

/// `Shop.Cart`1.Add[TKey](T item, Int32 count)`
fn describe(method: Method) -> String {
    let open = open_form(method);
    if let Some((kickoff, is_iterator)) = state_machine_origin(open) {
        return describe(kickoff) + if is_iterator { "+MoveNext()" } else { "" };
    }
    let owner = open.owner.definition().map_or(String::new(), |owner| owner.to_string().replace('+', "."));
    let type_parameters = open.arguments.iter().map(|each| each.name()).collect::<Vec<_>>().join(",");
    let type_parameters = if open.is_generic() { format!("[{type_parameters}]") } else { type_parameters };
    let types = open.signature().map_or(&[][..], |signature| signature.declared());
    let parameter = |(ty, name): (&Ty, &str)| format!("{} {name}", ty.name()).trim_end().to_owned();
    let parameters = types.iter().zip(open.parameter_names()).map(parameter).collect::<Vec<_>>().join(", ");
    format!("{owner}.{}{type_parameters}({parameters})", open.name)
}

/// For the `MoveNext` of a class named `<Name>d__1`: the method `Name`, and whether that is an iterator.
fn state_machine_origin(method: Method) -> Option<(Method, bool)> {
    let machine = method.owner.definition().filter(|_| method.name == "MoveNext")?;
    let (name, _) = machine.name.strip_prefix('<')?.rsplit_once(">d")?;
    let is_iterator = method.owner.interfaces().iter().any(|interface| interface.name().contains("Enumerator"));
    Some((method.owner.enclosing()?.methods_named(name).next()?, is_iterator))
}
