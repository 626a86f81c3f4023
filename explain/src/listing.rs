//! `rclr il`: the assembler's listing, coloured and annotated. Every annotation is a comment, so it still assembles.

use std::cell::RefCell;

use rclr_assembler::text::{self, Line, LineKind};
use rclr_loader::pdb::SequencePoint;
use rclr_loader::{Result, Table, Token};
use rustc_hash::FxHashMap;

use crate::style::{self, HEADING, KEYWORD, OPCODE, QUIET, SOURCE, STACK, pad, paint};
use crate::{SourceLine, Subject, printable};

/// Where the stack is shown, unless an instruction is longer.
const STACK_COLUMN: usize = 52;
const BYTES_WIDTH: usize = 14;
const COMPARED_WIDTH: usize = 58;

/// Gives the types on the stack after each instruction of a method, by offset.
pub type StackTypes<'a> = &'a dyn Fn(Token) -> FxHashMap<u32, Vec<String>>;

#[derive(Default, Clone, Copy)]
pub struct Annotations<'a> {
    pub source: bool,
    pub bytes: bool,
    pub stack: Option<StackTypes<'a>>,
}

/// The whole assembly.
pub fn assembly(subject: &Subject<'_>, annotations: Annotations<'_>) -> Result<Vec<String>> {
    annotate(subject, text::list(subject.module, &local_names(subject))?, annotations)
}

pub fn method(subject: &Subject<'_>, method: Token, annotations: Annotations<'_>) -> Result<Vec<String>> {
    let lines = text::list_method(subject.module, method, &local_names(subject))?;
    let title = paint(QUIET, &format!("// {}", printable(&subject.method_name(method))));
    Ok([title].into_iter().chain(annotate(subject, lines, annotations)?).collect())
}

/// Names the locals of a listing, reading the PDB once for each method.
fn local_names(subject: &Subject<'_>) -> impl Fn(Token, u16) -> Option<String> {
    let known = RefCell::new(FxHashMap::default());
    move |method, slot| {
        let mut known = known.borrow_mut();
        known.entry(method).or_insert_with(|| subject.local_names(method)).get(&slot).map(|&name| name.into())
    }
}

fn annotate(subject: &Subject<'_>, lines: Vec<Line>, annotations: Annotations<'_>) -> Result<Vec<String>> {
    let mut out = Vec::with_capacity(lines.len());
    let mut points = Vec::<SequencePoint>::new();
    let mut shown: Option<SourceLine<'_>> = None;
    let mut code: &[u8] = &[];
    let mut stacks = FxHashMap::default();
    for line in lines {
        let indent = if line.text.is_empty() { String::new() } else { "  ".repeat(line.depth) };
        let LineKind::Instruction { offset, end, .. } = line.kind else {
            if let LineKind::MethodHeader(method) = line.kind {
                code = subject.module.method_body(method)?.map_or(&[], |body| body.code);
                stacks = annotations.stack.map(|stack| stack(method)).unwrap_or_default();
                (points, shown) = (if annotations.source { subject.sequence_points(method) } else { Vec::new() }, None);
            }
            out.push(indent + &paint_directive(&line.text));
            continue;
        };
        let point = points.binary_search_by_key(&offset, |point| point.offset).ok().map(|index| &points[index]);
        if let Some(source) =
            point.and_then(|point| subject.source_line(point)).filter(|new| shown.as_ref() != Some(new))
        {
            out.push(
                indent.clone() + &paint(SOURCE, &format!("// {}: {}", source.number, printable(source.text.trim()))),
            );
            shown = Some(source);
        }
        let bytes = annotations.bytes.then(|| &code[offset as usize..end as usize]);
        let mut text = indent + &paint_instruction(&line.text, bytes);
        if let Some(types) = stacks.get(&offset) {
            let column = STACK_COLUMN + if annotations.bytes { BYTES_WIDTH + 7 } else { 0 };
            text =
                format!("{} {}", pad(&text, column), paint(STACK, &format!("// [{}]", printable(&types.join(", ")))));
        }
        out.push(text);
    }
    Ok(out)
}

fn paint_directive(text: &str) -> String {
    let (first, rest) = text.split_at(text.find(' ').unwrap_or(text.len()));
    let is_keyword = first.starts_with('.') || matches!(first, "catch" | "filter" | "finally" | "fault");
    if is_keyword { paint(KEYWORD, first) + rest } else { text.into() }
}

fn paint_instruction(text: &str, bytes: Option<&[u8]>) -> String {
    let (label, instruction) = text.split_once(' ').unwrap_or_default();
    let (name, operand) = instruction.split_at(instruction.find(' ').unwrap_or(instruction.len()));
    let hex = |bytes: &[u8]| bytes.iter().map(|byte| format!("{byte:02X}")).collect::<Vec<_>>().join(" ");
    let bytes = bytes.map(|bytes| format!(" /* {:BYTES_WIDTH$} */", hex(bytes))).unwrap_or_default();
    format!("{} {}{operand}", paint(QUIET, &format!("{label}{bytes}")), paint(OPCODE, name))
}

/// The methods of two builds side by side, or those of them that have this name.
pub fn compare(builds: [&Subject<'_>; 2], name: Option<&str>, annotations: Annotations<'_>) -> Result<Vec<String>> {
    let [debug, release] = builds;
    let methods = |subject: &Subject<'_>| match name {
        Some(name) => subject.methods_named(name),
        None => subject.module.tokens(Table::MethodDef).collect(),
    };
    // `#if DEBUG` may give the builds different methods, so they are paired by name.
    let mut unpaired: Vec<_> = methods(release).into_iter().map(|token| (release.method_name(token), token)).collect();
    let mut pairs = Vec::new();
    for token in methods(debug) {
        let partner = unpaired.iter().position(|(name, _)| *name == debug.method_name(token));
        pairs.push([Some(token), partner.map(|index| unpaired.remove(index).1)]);
    }
    pairs.extend(unpaired.into_iter().map(|(_, token)| [None, Some(token)]));

    let mut out = Vec::new();
    for [left, right] in pairs {
        let (left, right) =
            (column("Debug", debug, left, annotations)?, column("Release", release, right, annotations)?);
        let cell = |lines: &[String], row: usize| {
            lines.get(row).map_or_else(String::new, |line| style::clip(line, COMPARED_WIDTH))
        };
        let rows = 0..left.len().max(right.len());
        out.extend(rows.map(|row| format!("{} │ {}", pad(&cell(&left, row), COMPARED_WIDTH), cell(&right, row))));
        out.push(String::new());
    }
    Ok(out)
}

fn column(
    title: &str,
    subject: &Subject<'_>,
    token: Option<Token>,
    annotations: Annotations<'_>,
) -> Result<Vec<String>> {
    let Some(token) = token else { return Ok(vec![paint(HEADING, &format!("{title}: no such method"))]) };
    let body = subject.module.method_body(token)?;
    let locals = body.as_ref().map_or(Ok(0), |body| subject.module.locals(body.locals).map(|types| types.len()))?;
    let (plural, size) = (if locals == 1 { "" } else { "s" }, body.map_or(0, |body| body.code.len()));
    let heading = paint(HEADING, &format!("{title}: {locals} local{plural}, {size} bytes of IL"));
    Ok([heading].into_iter().chain(method(subject, token, annotations)?).collect())
}
