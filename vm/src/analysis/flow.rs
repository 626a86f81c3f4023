//! Control flow: cuts a method into blocks, and works out the stack on entry to each.
//!
//! Blocks are imported in IL order, so nearly every block is reached only after all that jump to it. Where two paths
//! bring different types, the entry takes a type that covers both. If code has already been made for the narrower
//! one, the import starts again with what it has learnt; types only widen, so that ends.

use std::collections::BTreeSet;

use rclr_loader::{self as il, Operand, Primitive};
use smallvec::{SmallVec, smallvec};

use super::importer::{Importer, Transfer};
use super::regions::{Region, Regions};
use super::source::Source;
use super::{Block, BlockId, Body, Clause, ClauseKind, Exit, Number, PROLOGUE_OFFSET, Stack};
use crate::types::{Kind, LoadError, LoadResult, Method, Ty};

pub(super) fn analyse(method: Method, source: &Source) -> LoadResult<Body> {
    let outline = Outline::new(source).map_err(|problem| LoadError::invalid_il(method, 0, problem))?;
    let clauses = outline.clauses(method);
    let mut entries = vec![None; outline.starts.len() + 1];
    loop {
        let mut pass = Pass {
            importer: Importer::new(method, source, &outline)?,
            outline: &outline,
            blocks: (0..entries.len() as u32).map(|id| outline.empty_block(BlockId(id))).collect(),
            reached: vec![false; entries.len()],
            entries: &mut entries,
            waiting: BTreeSet::new(),
            is_stale: false,
        };
        pass.run(&clauses)?;
        if !pass.is_stale {
            return Ok(pass.importer.into_body(pass.blocks, clauses));
        }
    }
}

/// Where the blocks lie, and which regions they are in.
pub(super) struct Outline<'a> {
    source: &'a Source,
    pub regions: Regions<'a>,
    /// The index of each block's first instruction. Block 0, the prologue, has none and is not listed.
    starts: SmallVec<[usize; 16]>,
}

impl<'a> Outline<'a> {
    fn new(source: &'a Source) -> Result<Self, &'static str> {
        let mut offsets: SmallVec<[u32; 32]> = smallvec![0];
        for instruction in &source.code {
            match &instruction.operand {
                Operand::Target(target) => offsets.push(*target),
                Operand::Switch(targets) => offsets.extend_from_slice(targets),
                _ => {}
            }
            if !matches!(instruction.opcode.flow(), il::Flow::Next | il::Flow::Call | il::Flow::Prefix) {
                offsets.push(instruction.end);
            }
        }
        let regions = Regions::new(&source.clauses)?;
        for Region { offsets: bounds, clause, .. } in regions.all() {
            offsets.extend([bounds.start, bounds.end, clause.handler.start]);
        }
        offsets.retain(|&mut offset| offset != source.size() || offset == 0);
        offsets.sort_unstable();
        offsets.dedup();
        let index = |offset| source.code.binary_search_by_key(offset, |instruction| instruction.offset);
        let starts = offsets.iter().map(index).collect::<Result<_, _>>();
        Ok(Outline { source, regions, starts: starts.map_err(|_| "a branch or a clause leads to no instruction")? })
    }

    /// The block that starts at `offset`.
    pub fn block_at(&self, offset: u32) -> Option<BlockId> {
        let index = self.starts.binary_search_by_key(&offset, |&start| self.source.code[start].offset).ok()?;
        Some(BlockId(index as u32 + 1))
    }

    fn code(&self, block: BlockId) -> &'a [il::Instruction] {
        let end = self.starts.get(block.0 as usize).copied().unwrap_or(self.source.code.len());
        block.0.checked_sub(1).map_or(&[], |index| &self.source.code[self.starts[index as usize]..end])
    }

    fn empty_block(&self, id: BlockId) -> Block {
        let start = self.code(id).first().map(|instruction| instruction.offset);
        let around = || start.into_iter().flat_map(|offset| self.regions.at(offset));
        let handler = around().find(|region| region.is_handler);
        let in_filter = handler.filter(|it| start.is_some_and(|offset| it.has_in_filter(offset))).map(|it| it.id);
        let protector = around().find(|region| !region.is_handler);
        Block {
            offset: start.unwrap_or(PROLOGUE_OFFSET),
            stack: Stack::EMPTY,
            instructions: Vec::new(),
            exit: Exit::Unreachable,
            exit_offset: start.unwrap_or(PROLOGUE_OFFSET),
            protected_by: protector.filter(|_| in_filter.is_none()).map(|region| region.id),
            in_filter,
            in_handler: handler.is_some(),
        }
    }

    fn clauses(&self, method: Method) -> Vec<Clause> {
        let block = |offset| self.block_at(offset).expect("every part of a clause starts a block");
        let convert = |region: &Region<'a>| {
            let clause = region.clause;
            let kind = match clause.kind {
                // No exception can be of a type that does not load, just as none is of type `void`.
                il::ClauseKind::Catch(token) => ClauseKind::Catch(
                    self.source.tokens.ty(token).unwrap_or(method.owner.vm.primitive(Primitive::Void)),
                ),
                il::ClauseKind::Filter(offset) => ClauseKind::Filter(block(offset)),
                il::ClauseKind::Finally => ClauseKind::Finally,
                il::ClauseKind::Fault => ClauseKind::Fault,
            };
            let outer = self.regions.outside(region).find(|outer| !outer.is_handler).map(|outer| outer.id);
            Clause { kind, protected: clause.protected.clone(), handler: block(clause.handler.start), outer }
        };
        let mut tries: Vec<_> = self.regions.all().iter().filter(|region| !region.is_handler).collect();
        tries.sort_unstable_by_key(|region| region.id);
        tries.into_iter().map(convert).collect()
    }
}

/// One attempt at importing every reachable block.
struct Pass<'a> {
    importer: Importer<'a>,
    outline: &'a Outline<'a>,
    blocks: Vec<Block>,
    /// The types on entry to each block, as far as any pass has learnt them.
    entries: &'a mut [Option<Vec<Ty>>],
    reached: Vec<bool>,
    waiting: BTreeSet<BlockId>,
    /// Code was made for an entry that has since been widened.
    is_stale: bool,
}

impl Pass<'_> {
    fn run(&mut self, clauses: &[Clause]) -> LoadResult<()> {
        let object = self.importer.primitive(Primitive::Object);
        self.reach(BlockId(0), &[])?;
        for clause in clauses {
            match clause.kind {
                ClauseKind::Catch(ty) => {
                    self.reach(clause.handler, &[if ty.kind == Kind::Object { ty } else { object }])?
                }
                ClauseKind::Filter(filter) => {
                    self.reach(filter, &[object]).and(self.reach(clause.handler, &[object]))?
                }
                ClauseKind::Finally | ClauseKind::Fault => self.reach(clause.handler, &[])?,
            }
        }
        while let Some(block) = self.waiting.pop_first() {
            self.import(block)?;
        }
        Ok(())
    }

    fn import(&mut self, id: BlockId) -> LoadResult<()> {
        let index = id.0 as usize;
        let entry = self.entries[index].as_deref().unwrap_or_default();
        self.blocks[index].stack = self.importer.start_block(&self.blocks[index], entry);
        let outcome = if id.0 == 0 { self.importer.prologue() } else { self.importer.import(self.outline.code(id)) };
        let transfer = match outcome {
            Ok(transfer) => transfer,
            Err(error) if error.invalid_il.is_some() => return Err(error),
            Err(error) => Transfer::new(Exit::Fail(error), 0),
        };
        self.follow(id, &transfer)?;
        let block = &mut self.blocks[index];
        (block.instructions, block.exit_offset) = self.importer.finish_block();
        block.exit = transfer.exit;
        Ok(())
    }

    /// Brings the stack to each block that comes next, converting any value that such a block expects to be wider.
    fn follow(&mut self, from: BlockId, transfer: &Transfer) -> LoadResult<()> {
        if let Exit::Leave { target, .. } = transfer.exit {
            return self.reach(target, &[]);
        }
        let successors = transfer.exit.successors();
        if !self.outline.source.tokens.are_trusted() && !transfer.is_leave {
            let offset = |block: BlockId| self.blocks[block.0 as usize].offset;
            let has_values = self.importer.depth() > transfer.operands;
            let check = |&to: &BlockId| self.outline.regions.check_branch(offset(from), offset(to), has_values);
            successors.iter().try_for_each(check).map_err(|problem| self.importer.invalid(problem))?;
        }
        loop {
            let types = self.importer.types_beneath(transfer.operands);
            for &successor in &successors {
                self.reach(successor, &types)?;
                for (depth, &ty) in self.entries[successor.0 as usize].iter().flatten().rev().enumerate() {
                    self.importer.widen(transfer.operands + depth, ty)?;
                }
            }
            if types == self.importer.types_beneath(transfer.operands) {
                return Ok(());
            }
        }
    }

    fn reach(&mut self, block: BlockId, types: &[Ty]) -> LoadResult<()> {
        let index = block.0 as usize;
        let entry = self.entries[index].get_or_insert_with(|| types.to_vec());
        let target = self.blocks[index].offset;
        if entry.len() != types.len() {
            let problem = format!(
                "the stack holds {} values, but {} on another path to IL_{target:04x}",
                types.len(),
                entry.len()
            );
            return Err(self.importer.invalid(problem));
        }
        let is_imported = self.reached[index] && !self.waiting.contains(&block);
        for (known, &ty) in entry.iter_mut().zip(types) {
            let problem = || format!("the stack holds {ty}, but {known} on another path to IL_{target:04x}");
            let merged = merge(*known, ty).ok_or_else(|| self.importer.invalid(problem()))?;
            self.is_stale |= merged != *known && (is_imported || merged.kind.number() != known.kind.number());
            *known = merged;
        }
        if !std::mem::replace(&mut self.reached[index], true) {
            self.waiting.insert(block);
        }
        Ok(())
    }
}

/// A type that covers both, if they may meet.
fn merge(known: Ty, other: Ty) -> Option<Ty> {
    let primitive = |primitive| Some(known.vm.primitive(primitive));
    match (known.kind, other.kind) {
        _ if known == other => Some(known),
        (Kind::Struct, Kind::Struct) => (known.size() == other.size()).then_some(known),
        (Kind::Object, Kind::Object) => primitive(Primitive::Object),
        (Kind::Object, _) | (_, Kind::Object) => None,
        (Kind::ByRef, Kind::ByRef) => Some(known.vm.primitive(Primitive::Void).by_ref()),
        _ => match (known.kind.number()?, other.kind.number()?) {
            (Number::I32, Number::I32) => primitive(Primitive::I4),
            (Number::I32, Number::I64) | (Number::F32, Number::F64) => Some(other),
            (Number::I64, Number::I64) if other.kind == Kind::ByRef => Some(other),
            (left, right) => (left.is_float() == right.is_float()).then_some(known),
        },
    }
}

impl Exit {
    /// The blocks to which control may pass next, leaving aside handlers.
    pub fn successors(&self) -> SmallVec<[BlockId; 2]> {
        match self {
            Exit::Jump(target) | Exit::Leave { target, .. } => smallvec![*target],
            Exit::If { then, otherwise, .. } | Exit::Branch { then, otherwise, .. } => [*then, *otherwise].into(),
            Exit::Switch { targets, otherwise } => targets.iter().chain([otherwise]).copied().collect(),
            _ => Default::default(),
        }
    }
}
