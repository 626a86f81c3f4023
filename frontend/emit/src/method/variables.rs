//! Arguments and locals.
//!
//! While code is emitted, each local and temporary has a number of its own. Slots are handed out at the end, when it
//! is known which locals are still used. Temporaries of one type share a slot if their lives do not overlap.

use std::ops::Range;

use rclr_assembler::{AssembledCode, Code, Item, Label};
use rclr_loader::pdb::NamedLocal;
use rclr_loader::{Opcode, Operand, TypeSig};
use rclr_semantics::bound::{Body, LocalId, LocalKind};
use rclr_semantics::{RefKind, TypeId};
use rclr_syntax::Name;
use rustc_hash::FxHashMap;

use super::MethodEmitter;
use crate::passes::{VariableUse, local_use};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Variable {
    Argument(u32),
    Local(u32),
}

struct Local {
    ty: TypeSig,
    /// A temporary has none.
    name: Option<(Name, Range<Label>)>,
    slot: Option<u16>,
}

enum Event {
    Born(u32),
    Dead(u32),
}

pub(super) struct Variables {
    /// By `LocalId`.
    places: Vec<Option<Variable>>,
    locals: Vec<Local>,
    events: Vec<Event>,
    /// The temporaries of the statement being emitted, oldest first. Any part of it may hold their addresses.
    statement_temporaries: Vec<u32>,
    /// How many of them, counted from the first, are older than every variable touched that can hold an address.
    /// `None` if some such variable is not among them at all, and so outlives the statement.
    older_than_holders: Option<usize>,
    statement_depth: u32,
}

impl Variables {
    pub fn new(body: &Body, has_this: bool) -> Self {
        let mut places = vec![None; body.tables.locals.len()];
        for (parameter, number) in body.function.parameters.iter().zip(u32::from(has_this)..) {
            places[parameter.0 as usize] = Some(Variable::Argument(number));
        }
        let (locals, events, statement_temporaries) = Default::default();
        Self { places, locals, events, statement_temporaries, older_than_holders: Some(usize::MAX), statement_depth: 0 }
    }

    fn add(&mut self, ty: TypeSig) -> u32 {
        let number = self.locals.len() as u32;
        self.locals.push(Local { ty, name: None, slot: None });
        self.events.push(Event::Born(number));
        number
    }

    /// For each local, whether it pins what it refers to.
    pub fn pinned(&self) -> Vec<bool> {
        self.locals.iter().map(|local| matches!(local.ty, TypeSig::Pinned(_))).collect()
    }

    /// Replaces the numbers in the code by slots, and gives the type of each slot.
    pub fn assign_slots(&mut self, code: &mut Code, drop_unused: bool) -> Vec<TypeSig> {
        if self.locals.is_empty() {
            return Vec::new();
        }
        let mut is_kept: Vec<_> = self.locals.iter().map(|local| !drop_unused && local.name.is_some()).collect();
        code.items.iter().filter_map(local_use).for_each(|(_, number)| is_kept[number] = true);
        let mut types = Vec::new();
        let mut free = FxHashMap::<TypeSig, Vec<u16>>::default();
        for event in &self.events {
            match *event {
                Event::Born(number) if is_kept[number as usize] => {
                    let local = &mut self.locals[number as usize];
                    let reused = free.get_mut(&local.ty).filter(|_| local.name.is_none()).and_then(Vec::pop);
                    local.slot = reused.or_else(|| {
                        types.push(local.ty.clone());
                        Some((types.len() - 1) as u16)
                    });
                }
                Event::Dead(number) if let Local { ty, slot: Some(slot), .. } = &self.locals[number as usize] => {
                    free.entry(ty.clone()).or_default().push(*slot);
                }
                Event::Born(_) | Event::Dead(_) => {}
            }
        }
        for item in &mut code.items {
            if let Some((usage, number)) = local_use(item) {
                *item = Item::Plain(usage.local_opcode(), Operand::Variable(self.locals[number].slot.unwrap_or(0)));
            }
        }
        types
    }

    pub fn named_locals(&self, code: &AssembledCode) -> Vec<NamedLocal<'static>> {
        let named = |local: &Local| {
            let (name, scope) = local.name.as_ref()?;
            let scope = code.offset(scope.start)..code.offset(scope.end);
            Some(NamedLocal { slot: local.slot?, name: name.as_str(), scope })
        };
        self.locals.iter().filter_map(named).collect()
    }
}

impl MethodEmitter<'_, '_> {
    /// Emits something with these locals in scope.
    pub(super) fn scoped(&mut self, locals: &[LocalId], emit: impl FnOnce(&mut Self)) {
        if locals.is_empty() {
            return emit(self);
        }
        let scope = self.here()..self.code.new_label();
        let mut temporaries = Vec::new();
        for &id in locals {
            let local = &self.body.tables[id];
            if matches!(local.kind, LocalKind::Const | LocalKind::Parameter) {
                continue;
            }
            let number = self.declare(id);
            match local.kind {
                LocalKind::Temporary => temporaries.push(number),
                LocalKind::Pinned => {}
                _ => self.variables.locals[number as usize].name = Some((local.name, scope.clone())),
            }
        }
        let is_in_expression = self.variables.statement_depth > 0;
        if is_in_expression {
            self.variables.statement_temporaries.append(&mut temporaries);
        }
        emit(self);
        self.mark(scope.end);
        self.variables.events.extend(temporaries.into_iter().map(Event::Dead));
    }

    fn declare(&mut self, id: LocalId) -> u32 {
        let local = &self.body.tables[id];
        let ty = self.writer.tokens.variable_sig(local.ty, local.ref_kind, &[]);
        let number =
            self.variables.add(if local.kind == LocalKind::Pinned { TypeSig::Pinned(Box::new(ty)) } else { ty });
        self.variables.places[id.0 as usize] = Some(Variable::Local(number));
        number
    }

    /// Emits code that leaves no address on the stack, such as a statement with no blocks in it. Its temporaries are
    /// then freed, unless an older variable may hold the address of one.
    pub(super) fn simple_statement(&mut self, emit: impl FnOnce(&mut Self)) {
        let first = self.variables.statement_temporaries.len();
        let outer = self.variables.older_than_holders.replace(usize::MAX);
        self.variables.statement_depth += 1;
        emit(self);
        let variables = &mut self.variables;
        variables.statement_depth -= 1;
        if variables.older_than_holders >= Some(first) {
            variables.events.extend(variables.statement_temporaries.drain(first..).map(Event::Dead));
        } else if variables.statement_depth == 0 {
            variables.statement_temporaries.clear();
        }
        variables.older_than_holders = variables.older_than_holders.min(outer);
    }

    /// A temporary that lasts to the end of the statement.
    pub(super) fn temporary(&mut self, ty: TypeId, ref_kind: RefKind) -> Variable {
        let variable = self.lasting_temporary(ty, ref_kind);
        self.variables.statement_temporaries.push(self.variables.locals.len() as u32 - 1);
        variable
    }

    pub(super) fn lasting_temporary(&mut self, ty: TypeId, ref_kind: RefKind) -> Variable {
        let ty = self.writer.tokens.variable_sig(ty, ref_kind, &[]);
        Variable::Local(self.variables.add(ty))
    }

    pub(super) fn variable(&mut self, id: LocalId) -> Variable {
        let local = &self.body.tables[id];
        let variable = self.variables.places[id.0 as usize].unwrap_or_else(|| Variable::Local(self.declare(id)));
        if local.is_ref() || self.cx.may_be_ref_struct(local.ty) {
            let position = match variable {
                Variable::Local(number) => self.variables.statement_temporaries.binary_search(&number).ok(),
                Variable::Argument(_) => None,
            };
            self.variables.older_than_holders = self.variables.older_than_holders.min(position);
        }
        variable
    }

    pub(super) fn load(&mut self, variable: Variable) {
        self.use_variable(VariableUse::Load, variable);
    }

    pub(super) fn store(&mut self, variable: Variable) {
        self.use_variable(VariableUse::Store, variable);
    }

    pub(super) fn load_address(&mut self, variable: Variable) {
        self.use_variable(VariableUse::Address, variable);
    }

    /// Copies the top of the stack into a new temporary, and leaves it on the stack too.
    pub(super) fn keep_copy(&mut self, ty: TypeId, ref_kind: RefKind) -> Variable {
        let copy = self.temporary(ty, ref_kind);
        self.op(Opcode::Dup);
        self.store(copy);
        copy
    }

    fn use_variable(&mut self, usage: VariableUse, variable: Variable) {
        self.code.items.push(match variable {
            Variable::Argument(number) => Item::Plain(usage.argument_opcode(), Operand::Variable(number as u16)),
            Variable::Local(number) => Item::Plain(usage.local_opcode(), Operand::I32(number as i32)),
        });
    }
}
