//! Numbers the things that can be assigned.
//!
//! A struct is assigned once all its fields are, so a variable gets a run of slots, one for each field at the bottom:
//!
//! ```text
//! line:  0 ─────────────── 4     whole
//!        From ── 2  To ─── 4     fields
//!        X    Y     X    Y       slots
//! ```

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::bound::{Expr, ExprKind, LocalId, LocalKind, Tables};
use crate::{Accessibility, Compilation, FieldRef, RefKind, SymbolFlags, TypeId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Variable {
    Local(LocalId),
    /// In the constructor of a struct.
    This,
}

/// A variable, or a field of one.
pub(super) struct Place {
    pub variable: Variable,
    pub slots: Range<usize>,
}

pub(super) struct Slots<'a> {
    cx: &'a Compilation,
    tables: &'a Tables,
    tracks_this: bool,
    runs: FxHashMap<Variable, Range<usize>>,
    count: usize,
    /// None for a type that is not taken apart.
    widths: FxHashMap<TypeId, Option<usize>>,
}

/// Beyond these, a struct has one slot, which an assignment to any field fills. They also end circular layouts.
const MAX_WIDTH: usize = 1024;
const MAX_DEPTH: u32 = 16;

impl<'a> Slots<'a> {
    pub fn new(cx: &'a Compilation, tables: &'a Tables, tracks_this: bool) -> Self {
        Slots { cx, tables, tracks_this, runs: FxHashMap::default(), count: 0, widths: FxHashMap::default() }
    }

    /// The variables met so far.
    pub fn variables(&self) -> impl Iterator<Item = Place> {
        self.runs.iter().map(|(&variable, slots)| Place { variable, slots: slots.clone() })
    }

    pub fn variable(&mut self, variable: Variable, ty: TypeId) -> Place {
        if !self.runs.contains_key(&variable) {
            let start = self.count;
            self.count += self.width(ty, 0).unwrap_or(1);
            self.runs.insert(variable, start..self.count);
        }
        Place { variable, slots: self.runs[&variable].clone() }
    }

    /// None for a local that has a value from the start.
    pub fn local(&mut self, id: LocalId) -> Option<Place> {
        let local = &self.tables[id];
        let starts_empty = match local.kind {
            LocalKind::Parameter => local.ref_kind == RefKind::Out,
            LocalKind::Variable | LocalKind::Pattern => !local.is_ref(),
            _ => false,
        };
        (starts_empty && !local.ty.is_error()).then(|| self.variable(Variable::Local(id), local.ty))
    }

    /// None for an expression that is not a tracked variable or part of one.
    pub fn place(&mut self, expr: &Expr) -> Option<Place> {
        match &expr.kind {
            ExprKind::Local(id) => self.local(*id),
            ExprKind::This if self.tracks_this && self.cx.is_value_type(expr.ty) => {
                Some(self.variable(Variable::This, expr.ty))
            }
            ExprKind::Field { receiver: Some(receiver), field } if self.cx.is_struct(receiver.ty) => {
                let whole = crate::bound::with_stack(|| self.place(receiver))?;
                Some(self.part(whole, receiver.ty, *field))
            }
            _ => None,
        }
    }

    fn part(&mut self, whole: Place, ty: TypeId, wanted: FieldRef) -> Place {
        if self.width(ty, 0).is_none() || whole.slots.len() == 1 && self.width(ty, 0) != Some(1) {
            return whole;
        }
        let mut start = whole.slots.start;
        for field in self.cx.instance_fields(ty) {
            let width = self.field_width(field, 0);
            if field.def == wanted.def {
                return Place { slots: start..start + width, ..whole };
            }
            start += width;
        }
        whole
    }

    fn width(&mut self, ty: TypeId, depth: u32) -> Option<usize> {
        let cx = self.cx;
        let is_opaque = cx.special_type(ty).is_some() || cx.is_nullable(ty);
        if is_opaque || !cx.is_struct(ty) {
            return None;
        } else if let Some(&known) = self.widths.get(&ty) {
            return known;
        }
        // A type must have one width wherever it is met, so even giving up is remembered.
        self.widths.insert(ty, None);
        if depth == MAX_DEPTH {
            return None;
        }
        let add = |sum: usize, field| Some(sum + self.field_width(field, depth + 1)).filter(|&sum| sum <= MAX_WIDTH);
        let width = cx.instance_fields(ty).try_fold(0, add);
        self.widths.insert(ty, width);
        width
    }

    fn field_width(&mut self, field: FieldRef, depth: u32) -> usize {
        let (header, ty) = (self.cx.header(field.def), self.cx.field_type(field));
        // C# has always overlooked a library struct's hidden references, and programs have come to rely on that.
        let is_hidden = header.is_imported() && header.access != Accessibility::Public;
        if header.has(SymbolFlags::FIXED)
            || is_hidden && self.cx.is_reference_type(self.cx.field_signature(field.def).ty)
        {
            0
        } else if self.cx.field_signature(field.def).ref_kind != RefKind::None {
            1
        } else {
            self.width(ty, depth).unwrap_or(1)
        }
    }
}
