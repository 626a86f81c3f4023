//! `rclr asm`: what the JIT makes of a method, at each step down to machine code.

use std::collections::BTreeSet;

use rclr_jit::{Listing, Target};
use rclr_vm::Method;
use yaxpeax_arch::{Arch, Decoder, LengthedInstruction, U8Reader};

use crate::style::{HEADING, OPCODE, QUIET, SOURCE, paint};
use crate::trace::SourceLines;
use crate::{names, printable};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// The optimiser's graph as the last pass left it.
    Graph,
    /// The graph after each pass that changed it.
    Passes,
    Cranelift,
    Machine,
}

pub struct Line {
    pub text: String,
    /// A method and an IL offset in it; then the call that it was inlined at, and so on outwards.
    pub origin: Vec<(Method, u32)>,
}

pub fn lines(listing: &Listing, form: Form, target: Target) -> Vec<Line> {
    let plain = |text: &str| Line { text: text.into(), origin: Vec::new() };
    match form {
        Form::Graph => listing.stages.last().iter().flat_map(|(_, graph)| graph.lines().map(plain)).collect(),
        Form::Passes => {
            let stages =
                listing.stages.iter().map(|(pass, graph)| format!("; after {pass}\n{graph}\n")).collect::<String>();
            stages.lines().map(plain).collect()
        }
        Form::Cranelift => listing.cranelift.lines().map(|line| cranelift_line(listing, line)).collect(),
        Form::Machine => match target {
            Target::X86_64 => disassemble::<yaxpeax_x86::amd64::Arch>(listing, |_, end| end),
            Target::Aarch64 => disassemble::<yaxpeax_arm::armv8::a64::ARMv8>(listing, |start, _| start),
        },
    }
}

/// Cranelift starts an instruction with `@` and the number of its site, in hexadecimal.
fn cranelift_line(listing: &Listing, line: &str) -> Line {
    let site = line.strip_prefix('@').and_then(|rest| rest.split_once(' '));
    match site.and_then(|(site, text)| Some((usize::from_str_radix(site, 16).ok()?, text))) {
        Some((site, text)) => {
            Line { text: format!("    {}", text.trim()), origin: listing.sites.get(site).cloned().unwrap_or_default() }
        }
        None if line.starts_with(' ') => Line { text: format!("    {}", line.trim()), origin: Vec::new() },
        None => Line { text: line.into(), origin: Vec::new() },
    }
}

/// `jump_base` says whether a jump's distance counts from the start of the instruction or from its end.
fn disassemble<A: Arch<Address = u64, Word = u8>>(listing: &Listing, jump_base: fn(usize, usize) -> usize) -> Vec<Line>
where
    A::Instruction: std::fmt::Display,
{
    let decoder = A::Decoder::default();
    let (code, origins) = (&listing.code, &listing.origins);
    let mut lines = Vec::new();
    let (mut offset, mut furthest_target) = (0, 0);
    while offset < code.len() {
        // Jump tables lie among the instructions. Each origin starts on an instruction, which gets the decoder back in step.
        let next_origin = origins.partition_point(|origin| origin.bytes.start <= offset);
        let limit = origins.get(next_origin).map_or(code.len(), |origin| origin.bytes.start);
        let origin = origins[..next_origin].last().filter(|origin| origin.bytes.contains(&offset));
        let is_past_code =
            origin.is_none() && limit == code.len() && offset > furthest_target && lines.last().is_some_and(ends_flow);
        let (text, next) = match decoder.decode(&mut U8Reader::new(&code[offset..limit])) {
            Ok(instruction) if !is_past_code => {
                let next = offset + (0u64 + instruction.len()) as usize;
                let text = instruction.to_string();
                let within = jump(&text, jump_base(offset, next)).filter(|&(_, target)| target < code.len());
                furthest_target = within.map_or(furthest_target, |(_, target)| target.max(furthest_target));
                (within.map_or_else(|| text.clone(), |(name, target)| format!("{name}{target:04x}")), next)
            }
            _ => (format!("; {} bytes of data", limit - offset), limit),
        };
        lines.push(Line {
            text: format!("{offset:04x}  {text}"),
            origin: origin.map(|origin| origin.frames.clone()).unwrap_or_default(),
        });
        offset = next;
    }
    lines
}

fn ends_flow(line: &Line) -> bool {
    matches!(line.text.split_whitespace().nth(1), Some("ret" | "jmp" | "ud2" | "b" | "br" | "udf"))
}

/// Splits a jump such as `jnz $+0x1c` into `jnz ` and the offset that it leads to.
fn jump(instruction: &str, base: usize) -> Option<(&str, usize)> {
    let (before, distance) = instruction.rsplit_once('$')?;
    let magnitude = isize::from_str_radix(distance.get(1..)?.strip_prefix("0x")?, 16).ok()?;
    Some((before, base.checked_add_signed(if distance.starts_with('-') { -magnitude } else { magnitude })?))
}

/// What the optimiser did, in sentences.
pub fn summary(listing: &Listing) -> Vec<String> {
    let mut inlined = indexmap::IndexMap::<String, usize>::new();
    listing.inlined.iter().for_each(|&method| *inlined.entry(names::method(method)).or_default() += 1);
    let counted =
        |(name, &count): (&String, &usize)| if count == 1 { name.clone() } else { format!("{name} ({count} times)") };
    let names = inlined.iter().map(counted).collect::<Vec<_>>().join(", ");
    let kinds = [("null", &listing.null_checks), ("bounds", &listing.bounds_checks)];
    let fates =
        kinds.into_iter().flat_map(|(kind, checks)| [(kind, "removed", &checks.removed), (kind, "kept", &checks.kept)]);
    let checks = fates
        .filter(|(_, _, places)| !places.is_empty())
        .map(|(kind, fate, places)| format!("{kind} checks {fate}: {}{}", places.len(), on_lines(places)));
    [format!("inlined: {}", if names.is_empty() { "nothing" } else { &names })].into_iter().chain(checks).collect()
}

fn on_lines(places: &[Vec<(Method, u32)>]) -> String {
    let lines: BTreeSet<_> = places.iter().filter_map(|place| Some(source_place(place)?.1)).collect();
    let numbers = lines.iter().map(u32::to_string).collect::<Vec<_>>().join(", ");
    match lines.len() {
        0 => String::new(),
        1 => format!(" (line {numbers})"),
        _ => format!(" (lines {numbers})"),
    }
}

/// The innermost place in the user's own source that a line came from.
pub fn source_place(origin: &[(Method, u32)]) -> Option<(String, u32)> {
    origin.iter().find_map(|&(method, offset)| {
        let (assembly, token) = method.source()?;
        let pdb = assembly.pdb()?;
        let (document, position) =
            pdb.locate(token, offset).filter(|_| offset != rclr_vm::analysis::PROLOGUE_OFFSET)?;
        Some((pdb.document_name(document).ok()?, position.line))
    })
}

pub fn render(method: Method, listing: &Listing, form: Form, target: Target, sources: &SourceLines) -> Vec<String> {
    let mut out =
        vec![paint(HEADING, &format!("; {}: {} bytes", printable(&names::method(method)), listing.code.len()))];
    out.extend(summary(listing).iter().map(|note| paint(QUIET, &format!("; {}", printable(note)))));
    let mut shown = None;
    for line in lines(listing, form, target) {
        if let Some((path, number)) = source_place(&line.origin).filter(|place| shown.as_ref() != Some(place)) {
            let text =
                sources.get(&path).and_then(|lines| lines.get(number as usize - 1)).map_or("", |text| text.trim());
            out.push(paint(SOURCE, &format!("; {number}: {}", printable(text))));
            shown = Some((path, number));
        }
        out.push(
            match line.text.split_once("  ").filter(|(_, rest)| form == Form::Machine && !rest.starts_with(';')) {
                Some((offset, instruction)) => {
                    let (name, operands) = instruction.split_once(' ').unwrap_or((instruction, ""));
                    format!("  {}  {} {operands}", paint(QUIET, offset), paint(OPCODE, &format!("{name:7}")))
                }
                None => printable(&line.text).into(),
            },
        );
    }
    out
}
