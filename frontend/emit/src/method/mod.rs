//! Turns one lowered body into IL.
//!
//! An expression is emitted in one of four ways, according to what is wanted of it:
//!
//! | Wanted | Method | Leaves on the stack |
//! | --- | --- | --- |
//! | its value | `value` | the value |
//! | only its effects | `discard` | nothing |
//! | the variable that it denotes | `address` | a managed pointer |
//! | a jump if it is true, or false | `branch` | nothing |

mod addresses;
mod arrays;
mod assignments;
mod calls;
mod conditions;
mod conversions;
mod dispatch;
mod expressions;
mod handlers;
mod operators;
mod scalar;
mod statements;
mod variables;

use rclr_assembler::{AssembledCode, Code, Item, Label, blob};
use rclr_loader::pdb::{NamedLocal, Position, SequencePoint};
use rclr_loader::{Opcode, Operand, Token};
use rclr_semantics::bound::Body;
use rclr_semantics::{Compilation, MethodId, TypeId};
use rclr_syntax::{Diagnostic, Location, Span};

use self::handlers::Regions;
use self::variables::Variables;
use crate::definitions::AssemblyWriter;
use crate::{Configuration, passes};

struct MethodEmitter<'w, 'c> {
    cx: &'c Compilation,
    writer: &'w mut AssemblyWriter<'c>,
    method: MethodId,
    body: &'w Body,
    code: Code,
    /// By `LabelId`.
    labels: Vec<Label>,
    variables: Variables,
    regions: Regions,
    /// Where the code of each statement starts.
    points: Vec<(Label, Span)>,
}

/// Adds a method's IL to the assembly and its lines to the PDB, and gives the address of the IL.
pub(crate) fn emit_body(writer: &mut AssemblyWriter<'_>, method: MethodId, body: &Body) -> u32 {
    let cx = writer.cx;
    let mut code = Code::default();
    code.items = std::mem::take(&mut writer.spare_items);
    let labels = body.tables.labels.iter().map(|_| code.new_label()).collect();
    let variables = Variables::new(body, !cx.header(method).is_static());
    let regions = Regions::new(body);
    let points = Vec::with_capacity(32);
    let mut emitter = MethodEmitter { cx, writer, method, body, code, labels, variables, regions, points };
    emitter.statement(&body.function.code);
    emitter.epilogue();
    emitter.finish()
}

impl MethodEmitter<'_, '_> {
    fn finish(mut self) -> u32 {
        let is_release = self.writer.configuration == Configuration::Release;
        passes::tidy_branches(&mut self.code);
        if is_release {
            passes::keep_locals_on_stack(&mut self.code, &self.variables.pinned());
        }
        let locals = self.variables.assign_slots(&mut self.code, is_release);
        passes::abbreviate(&mut self.code);
        self.code.init_locals = true;
        if !locals.is_empty() {
            self.code.locals = self.writer.tokens.stand_alone(&blob::locals(&locals));
        }
        if locals.len() >= usize::from(u16::MAX) {
            self.cx.report(Diagnostic::error(204, self.body.function.span, "this method has more than 65,534 locals"));
        }
        let address = match self.code.assemble() {
            Ok(assembled) => {
                self.write_symbols(&assembled);
                self.writer.tokens.assembly.add_body(&assembled)
            }
            Err(error) => {
                self.cx.report(Diagnostic::error(8078, self.body.function.span, error.to_string()));
                0
            }
        };
        self.code.items.clear();
        self.writer.spare_items = self.code.items;
        address
    }

    fn write_symbols(&mut self, assembled: &AssembledCode) {
        let sources = &self.cx.sources;
        let position = |location: Location<'_>| Position { line: location.line, column: location.column };
        let mut points = Vec::<SequencePoint>::with_capacity(self.points.len());
        let mut last_span = Span::NONE;
        for (index, &(label, span)) in self.points.iter().enumerate() {
            let offset = assembled.offset(label);
            let end = self.points.get(index + 1).map_or(assembled.code_size, |&(next, _)| assembled.offset(next));
            // A statement that left no code gives way to the next.
            if offset == end || std::mem::replace(&mut last_span, span) == span {
                continue;
            }
            let Some((start, end)) = sources.locations(span) else { continue };
            let source = Some(position(start)..position(end));
            if points.last().is_none_or(|last| last.source != source) {
                points.push(SequencePoint { offset, document: self.writer.symbols.document(start.path), source });
            }
        }
        let locals: Vec<NamedLocal<'_>> = self.variables.named_locals(assembled);
        self.writer.symbols.add_method(self.code.locals, &points, &locals);
    }

    fn op(&mut self, opcode: Opcode) {
        self.code.items.push(Item::Plain(opcode, Operand::None));
    }

    fn op_token(&mut self, opcode: Opcode, token: Token) {
        self.code.items.push(Item::Plain(opcode, Operand::Token(token)));
    }

    fn op_type(&mut self, opcode: Opcode, ty: TypeId) {
        let token = self.writer.tokens.type_token(ty);
        self.op_token(opcode, token);
    }

    fn int(&mut self, value: i32) {
        self.code.items.push(Item::Plain(Opcode::LdcI4, Operand::I32(value)));
    }

    fn jump(&mut self, opcode: Opcode, target: Label) {
        self.code.items.push(Item::Branch(opcode, target));
    }

    fn mark(&mut self, label: Label) {
        self.code.items.push(Item::Label(label));
    }

    /// A new label at this point.
    fn here(&mut self) -> Label {
        let label = self.code.new_label();
        self.mark(label);
        label
    }

    fn sequence_point(&mut self, span: Span) {
        if !span.is_none() {
            let label = self.here();
            self.points.push((label, span));
        }
    }
}
