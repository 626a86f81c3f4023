//! Lists a method's locals, instructions and handlers.

use std::cmp::Reverse;
use std::ops::Range;

use rclr_loader::{Clause, ClauseKind, Instruction, MethodBody, Operand, OperandKind, Result, Token};
use rustc_hash::FxHashMap;

use super::listing::{LineKind, Lister};
use super::names::{Names, bytes, identifier};

/// A pair of braces around some instructions, and what stands before them.
struct Block {
    range: Range<u32>,
    header: Option<String>,
    /// Of two blocks with one range, the later clause's is the outer.
    clause: usize,
}

impl Lister<'_> {
    pub(super) fn body(&mut self, method: Token, body: &MethodBody<'_>) -> Result<()> {
        self.line(format!(".maxstack {}", body.max_stack));
        self.locals(method, body)?;
        let (blocks, irregular) = self.blocks(&body.clauses)?;
        let mut blocks = blocks.into_iter().peekable();
        let mut open_ends = Vec::new();
        for instruction in body.instructions() {
            let instruction = instruction?;
            while let Some(block) = blocks.next_if(|block| block.range.start <= instruction.offset) {
                block.header.into_iter().for_each(|header| self.line(header));
                self.open();
                open_ends.push(block.range.end);
            }
            let (offset, end) = (instruction.offset, instruction.end);
            let text = format!("{}: {}", label(offset), self.names.instruction(&instruction)?);
            self.tagged(LineKind::Instruction { method, offset, end }, text);
            while open_ends.pop_if(|block_end| *block_end <= end).is_some() {
                self.close();
            }
        }
        open_ends.iter().for_each(|_| self.close());
        if !irregular.is_empty() {
            self.line(format!("{}:", label(body.code.len() as u32)));
        }
        irregular.into_iter().for_each(|clause| self.line(clause));
        Ok(())
    }

    fn locals(&mut self, method: Token, body: &MethodBody<'_>) -> Result<()> {
        let types = self.module.locals(body.locals)?;
        if types.is_empty() {
            if body.init_locals {
                self.line(".zeroinit");
            }
            return Ok(());
        }
        self.line(if body.init_locals { ".locals init (" } else { ".locals (" });
        for (ty, slot) in types.iter().zip(0..=u16::MAX) {
            let name =
                (self.local_names)(method, slot).map(|name| format!(" {}", identifier(&name))).unwrap_or_default();
            let separator = if usize::from(slot) + 1 < types.len() { "," } else { "" };
            self.line(format!("    [{slot}] {}{name}{separator}", self.names.type_sig(ty)?));
        }
        self.line(")");
        Ok(())
    }

    /// Braces can show the handlers only if each directly follows what it protects. Otherwise all are given by labels.
    fn blocks(&self, clauses: &[Clause]) -> Result<(Vec<Block>, Vec<String>)> {
        let mut blocks = Vec::new();
        let mut by_labels = Vec::new();
        let mut is_regular = true;
        let mut latest_protecting = FxHashMap::default();
        for (index, clause) in clauses.iter().enumerate() {
            let mut add = |range: Range<u32>, header| blocks.push(Block { range, header, clause: index });
            let sibling = latest_protecting.insert(&clause.protected, clause);
            if sibling.is_none() {
                add(clause.protected.clone(), Some(".try".into()));
            }
            let (mut start, header) = (clause.handler.start, self.handler_header(clause.kind)?);
            let mut filter_label = String::new();
            if let ClauseKind::Filter(filter) = clause.kind {
                add(filter..start, Some(header.clone()));
                (start, filter_label) = (filter, format!(" {}", label(filter)));
            }
            add(clause.handler.clone(), filter_label.is_empty().then(|| header.clone()));
            is_regular &= start == sibling.map_or(clause.protected.end, |sibling| sibling.handler.end);
            by_labels.push(format!(
                ".try {} {header}{filter_label} handler {}",
                span(&clause.protected),
                span(&clause.handler)
            ));
        }
        blocks.sort_by_key(|block| (block.range.start, Reverse((block.range.end, block.clause))));
        Ok(if is_regular { (blocks, Vec::new()) } else { (Vec::new(), by_labels) })
    }

    fn handler_header(&self, kind: ClauseKind) -> Result<String> {
        Ok(match kind {
            ClauseKind::Catch(class) => format!("catch {}", self.names.token(class)?),
            ClauseKind::Filter(_) => "filter".into(),
            ClauseKind::Finally => "finally".into(),
            ClauseKind::Fault => "fault".into(),
        })
    }
}

impl Names<'_> {
    /// An instruction's name and operand.
    pub fn instruction(self, instruction: &Instruction) -> Result<String> {
        let name = instruction.opcode.name();
        let operand = match instruction.operand {
            Operand::None => return Ok(name.into()),
            Operand::I32(value) => value.to_string(),
            Operand::I64(value) => value.to_string(),
            Operand::F32(value) if value.is_finite() => format!("{value:?}"),
            Operand::F64(value) if value.is_finite() => format!("{value:?}"),
            Operand::F32(value) => bytes(&value.to_le_bytes()),
            Operand::F64(value) => bytes(&value.to_le_bytes()),
            Operand::Variable(number) => number.to_string(),
            Operand::Target(offset) => label(offset),
            Operand::Switch(ref targets) => {
                format!("({})", targets.iter().map(|&t| label(t)).collect::<Vec<_>>().join(", "))
            }
            Operand::Token(token) if instruction.opcode.operand_kind() == OperandKind::AnyToken => {
                self.member_kind(token).to_owned() + &self.token(token)?
            }
            Operand::Token(token) => self.token(token)?,
        };
        Ok(format!("{name} {operand}"))
    }

    /// `ldtoken` takes a type unless a word says otherwise.
    fn member_kind(self, token: Token) -> &'static str {
        use rclr_loader::Table::*;
        match token.table() {
            _ if self.is_field(token) => "field ",
            Some(MethodDef | MemberRef | MethodSpec) => "method ",
            _ => "",
        }
    }
}

fn label(offset: u32) -> String {
    format!("IL_{offset:04x}")
}

fn span(range: &Range<u32>) -> String {
    format!("{} to {}", label(range.start), label(range.end))
}
