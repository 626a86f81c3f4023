//! One instruction and its operand.

use std::sync::LazyLock;

use rclr_loader::pdb::Position;
use rclr_loader::schema::StandAloneSigRow;
use rclr_loader::{Flow, MethodSig, Opcode, Operand, OperandKind, Token, TypeSig};
use rustc_hash::FxHashMap;

use super::bodies::Body;
use super::lexer::Kind;
use super::{Parser, Result};
use crate::text::keywords::OPCODE_SYNONYMS;
use crate::{Item, StackEffect, blob};

static OPCODES: LazyLock<FxHashMap<&str, Opcode>> =
    LazyLock::new(|| Opcode::ALL.iter().map(|&opcode| (opcode.name(), opcode)).chain(OPCODE_SYNONYMS).collect());

impl Parser<'_> {
    pub(super) fn instruction(&mut self, body: &mut Body<'_>) -> Result<()> {
        let Some(&opcode) = OPCODES.get(self.peek(0)) else {
            return self.error_at(self.position, format!("'{}' is not an instruction", self.peek(0)));
        };
        let (label, start) = (body.here(), self.lexeme(0).position);
        let length = self.advance().len() as u32;
        body.points.push((label, start..Position { column: start.column + length, ..start }));
        if self.peek(0) == "mdtoken" && self.peek(1) == "(" {
            return self.unsupported("operands given as mdtoken");
        }
        let item = match opcode.operand_kind() {
            // A distance of zero is the next instruction, however long the others turn out to be.
            OperandKind::ShortTarget | OperandKind::Target if self.eat("0") => {
                let next = body.code.new_label();
                body.code.items.push(Item::Branch(opcode, next));
                Item::Label(next)
            }
            OperandKind::ShortTarget | OperandKind::Target => Item::Branch(opcode, self.label(body)?),
            OperandKind::Switch => {
                self.expect("(")?;
                Item::Switch(self.separated(")", |this| this.label(body))?)
            }
            OperandKind::Method if opcode.flow() == Flow::Call => {
                let (token, sig) = self.method_ref()?;
                call(opcode, token, &sig)
            }
            OperandKind::Signature => {
                let mut sig = self.result()?;
                if self.eat("*") {
                    sig.returns = TypeSig::Pointer(Box::new(sig.returns));
                }
                self.parameters(&mut sig)?;
                call(opcode, self.assembly.metadata.share(StandAloneSigRow { signature: &blob::method(&sig) }), &sig)
            }
            _ => Item::Plain(opcode, self.operand(opcode, body)?),
        };
        body.code.items.push(item);
        Ok(())
    }

    fn operand(&mut self, opcode: Opcode, body: &Body<'_>) -> Result<Operand> {
        Ok(match opcode.operand_kind() {
            OperandKind::I8 | OperandKind::U8 | OperandKind::I32 => Operand::I32(self.integer()? as i32),
            OperandKind::I64 => Operand::I64(self.integer()? as i64),
            OperandKind::F32 => Operand::F32(self.real()? as f32),
            OperandKind::F64 => Operand::F64(self.real()?),
            OperandKind::ShortVariable | OperandKind::Variable => {
                Operand::Variable(self.variable_number(opcode, body)?)
            }
            OperandKind::Field => Operand::Token(self.field_ref()?),
            OperandKind::Method => Operand::Token(self.method_ref()?.0),
            OperandKind::AnyToken if self.eat("field") => Operand::Token(self.field_ref()?),
            OperandKind::AnyToken if !self.at_function_pointer() && self.eat("method") => {
                Operand::Token(self.method_ref()?.0)
            }
            OperandKind::Type | OperandKind::AnyToken => Operand::Token(self.type_token()?),
            OperandKind::String => {
                let (start, units) = (self.position, self.string()?);
                let token = self.assembly.metadata.string_literal(&units);
                Operand::Token(token.or_else(|error| self.error_at(start, error.to_string()))?)
            }
            _ => Operand::None,
        })
    }

    /// `method` starts a method after `ldtoken`, unless `*` stands where its name would.
    fn at_function_pointer(&mut self) -> bool {
        let look = |this: &mut Self| Ok(this.eat("method") && this.result().is_ok() && this.eat("*"));
        self.revisit(self.position, look).unwrap_or(false)
    }

    fn variable_number(&mut self, opcode: Opcode, body: &Body<'_>) -> Result<u16> {
        let position = self.position;
        let number = if self.kind() == Kind::Number { self.bounded()? } else { self.named_variable(opcode, body)? };
        if opcode.operand_kind() == OperandKind::ShortVariable && number > u8::MAX.into() {
            return self.error_at(position, format!("'{}' reaches only the first 256 variables", opcode.name()));
        }
        Ok(number)
    }

    fn named_variable(&mut self, opcode: Opcode, body: &Body<'_>) -> Result<u16> {
        let name = self.name()?;
        let (found, what) = if opcode.name().contains("arg") {
            let index = body.method.params.iter().position(|param| param.name == name);
            (index.map(|index| index as u16 + u16::from(body.method.sig.has_this)), "parameter")
        } else {
            (body.scope.iter().rfind(|(local, _)| *local == name).map(|&(_, slot)| slot), "local")
        };
        found.map_or_else(|| self.error_at(self.position - 1, format!("there is no {what} '{name}' here")), Ok)
    }
}

fn call(opcode: Opcode, token: Token, sig: &MethodSig) -> Item {
    let is_new = opcode == Opcode::Newobj;
    let receiver = u32::from(sig.has_this && !sig.explicit_this && !is_new);
    let pops = sig.params.len() as u32 + receiver + u32::from(opcode == Opcode::Calli);
    Item::Call(opcode, token, StackEffect { pops, pushes: (is_new || !sig.returns.is_void()).into() })
}
