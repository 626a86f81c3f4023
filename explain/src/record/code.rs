//! What stays the same about a method while it runs: its listing, and the names of its variables.

use rclr_assembler::text::{self, LineKind, Names};
use rclr_loader::{ClauseKind, Flow, Metadata, MethodBody, Opcode, Operand, OperandKind, Table, Token};
use rclr_vm::Method;

use crate::{names, sentences};

pub struct Code {
    pub method: Method,
    pub name: String,
    /// The arguments, then the locals. One that the compiler made is named by its slot.
    pub variables: Vec<String>,
    pub argument_count: usize,
    pub instructions: Vec<Instruction>,
    /// The body as `rclr il` lays it out, with its `try` blocks.
    pub lines: Vec<CodeLine>,
    /// Where each handler or filter starts, and which it is.
    pub handlers: Vec<(u32, &'static str)>,
    pub path: Option<String>,
}

pub struct Instruction {
    pub offset: u32,
    pub opcode: Opcode,
    /// With the operand in brief: `call Console.WriteLine`.
    pub text: String,
    /// The operand as a sentence would name it: a variable, a member, a type or a label.
    pub subject: String,
    /// The argument or local that it stores to.
    pub assigns: Option<usize>,
    pub pushes: usize,
    pub line: Option<u32>,
    /// What it does, as templates for `sentences::fill`: if it goes straight on, and if it jumps.
    pub sentences: [String; 2],
}

pub struct CodeLine {
    pub text: String,
    pub offset: Option<u32>,
}

impl Code {
    /// `None` for a method without valid IL, which is never watched.
    pub fn of(method: Method) -> Option<Self> {
        let (assembly, token) = method.source()?;
        let (module, pdb) = (assembly.module(), assembly.pdb());
        let body = module.method_body(token).ok()??;
        let mut variables = argument_names(method);
        let argument_count = variables.len();
        let named = pdb.map(|pdb| pdb.locals(token)).unwrap_or_default();
        let local_name = |slot| {
            named
                .iter()
                .find(|local| usize::from(local.slot) == slot)
                .map_or_else(|| format!("loc{slot}"), |l| l.name.into())
        };
        variables.extend((0..module.locals(body.locals).ok()?.len()).map(local_name));

        let points = pdb.and_then(|pdb| pdb.sequence_points(token).ok()).unwrap_or_default();
        let path = pdb.zip(points.first()).and_then(|(pdb, point)| pdb.document_name(point.document).ok());
        let lines: Vec<_> =
            points.iter().filter_map(|point| Some((point.offset, point.source.as_ref()?.start.line))).collect();
        let line_at = |offset| {
            lines[..lines.partition_point(|&(start, _)| start <= offset)].last().or(lines.first()).map(|found| found.1)
        };
        let describe = |raw: rclr_loader::Instruction| Instruction {
            line: line_at(raw.offset),
            ..instruction(module, raw, &variables, argument_count)
        };
        let instructions: Vec<_> = body.instructions().map(|raw| raw.map(describe)).collect::<Result<_, _>>().ok()?;

        let listing = text::list_method(module, token, &|_, _| None).ok()?;
        let (name, lines, handlers) = (names::method(method), body_lines(&listing, &instructions), handlers(&body));
        Some(Self { method, name, variables, argument_count, instructions, lines, handlers, path })
    }

    pub fn instruction(&self, offset: u32) -> &Instruction {
        &self.instructions[self.index_of(offset)]
    }

    pub fn index_of(&self, offset: u32) -> usize {
        self.instructions.partition_point(|each| each.offset <= offset).saturating_sub(1)
    }

    pub fn handler_at(&self, offset: u32) -> &'static str {
        self.handlers.iter().find(|(start, _)| *start == offset).map_or("handler", |found| found.1)
    }
}

fn argument_names(method: Method) -> Vec<String> {
    let declared = method.parameter_names().into_iter().enumerate();
    let declared = declared.map(|(index, name)| if name.is_empty() { format!("arg{index}") } else { name.into() });
    (!method.is_static()).then(|| "this".into()).into_iter().chain(declared).collect()
}

fn handlers(body: &MethodBody<'_>) -> Vec<(u32, &'static str)> {
    let starts = |clause: &rclr_loader::Clause| match clause.kind {
        ClauseKind::Catch(_) => vec![(clause.handler.start, "catch")],
        ClauseKind::Filter(filter) => vec![(filter, "filter"), (clause.handler.start, "catch")],
        ClauseKind::Finally => vec![(clause.handler.start, "finally")],
        ClauseKind::Fault => vec![(clause.handler.start, "fault")],
    };
    body.clauses.iter().flat_map(starts).collect()
}

/// The instructions and the blocks around them, without the header and the directives.
fn body_lines(listing: &[text::Line], instructions: &[Instruction]) -> Vec<CodeLine> {
    let is_code = |line: &&text::Line| matches!(line.kind, LineKind::Instruction { .. }) || line.text == ".try";
    let mut instructions = instructions.iter();
    let lines = listing[..listing.len() - 1].iter().skip_while(|line| !is_code(line));
    lines
        .map(|line| {
            let instruction = matches!(line.kind, LineKind::Instruction { .. }).then(|| instructions.next()).flatten();
            let text =
                instruction.map_or_else(|| line.text.clone(), |each| format!("IL_{:04x}  {}", each.offset, each.text));
            CodeLine { text: "  ".repeat(line.depth - 1) + &text, offset: instruction.map(|each| each.offset) }
        })
        .collect()
}

fn instruction(
    metadata: &Metadata<'_>,
    raw: rclr_loader::Instruction,
    variables: &[String],
    argument_count: usize,
) -> Instruction {
    let (offset, opcode) = (raw.offset, raw.opcode);
    let full_text = Names { metadata }.instruction(&raw).unwrap_or_else(|_| opcode.name().into());
    let general = raw.expanded();
    let is_argument = matches!(general.opcode, Opcode::Ldarg | Opcode::Ldarga | Opcode::Starg);
    let variable = match general.operand {
        Operand::Variable(number) => Some(usize::from(number) + if is_argument { 0 } else { argument_count }),
        _ => None,
    };
    let (subject, text) = match general.operand {
        Operand::Token(token) if !matches!(opcode.operand_kind(), OperandKind::String | OperandKind::Signature) => {
            let brief = names::token(metadata, token);
            (brief.clone(), format!("{} {brief}", opcode.name()))
        }
        _ => {
            let operand = || full_text.split_once(' ').unwrap_or_default().1.into();
            (variable.and_then(|index| variables.get(index)).cloned().unwrap_or_else(operand), full_text)
        }
    };
    let pushes = match (opcode.pushes(), &general.operand) {
        (None, &Operand::Token(token)) if opcode.flow() == Flow::Call => returns_value(metadata, token).into(),
        (count, _) => count.unwrap_or(0).into(),
    };
    let assigns = variable.filter(|_| matches!(general.opcode, Opcode::Stloc | Opcode::Starg));
    let sentences = sentences::templates(general.opcode, &subject, pushes > 0);
    Instruction { offset, opcode, text, subject, assigns, pushes, line: None, sentences }
}

fn returns_value(metadata: &Metadata<'_>, callee: Token) -> bool {
    let signature = match callee.table() {
        Some(Table::MethodSpec) => return returns_value(metadata, metadata.method_spec(callee).method),
        Some(Table::MethodDef) => metadata.method_def(callee).signature,
        Some(Table::MemberRef) => metadata.member_ref(callee).signature,
        _ => metadata.stand_alone_sig(callee).signature,
    };
    metadata.method_signature(signature).is_ok_and(|signature| !signature.returns.is_void())
}
