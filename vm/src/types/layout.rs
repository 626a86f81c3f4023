//! Where the fields of an object or a struct lie.
//!
//! ```text
//!   object         │ table │ base class's fields │ own fields …            │
//!   boxed value    │ table │ the value …                                   │
//!   string         │ table │ length │ characters …                       │0│
//!   T[]            │ table │ length │   │ elements …                       │
//!   T[,]           │ table │ total  │   │ length, lower bound (each rank) │ elements …
//!                  0       8        12  16
//! ```

use rclr_loader::TypeFlags;

use super::{COMPILER_SERVICES, Definition, Field, Kind, KnownType, LoadError, LoadResult, Ty, cached};

/// The places in objects that both engines and the class library agree on.
pub mod offsets {
    /// The first field of an object, or the value in a box.
    pub const DATA: u32 = 8;
    /// The 32-bit length of a string or an array.
    pub const LENGTH: u32 = 8;
    pub const CHARACTERS: u32 = 12;
    /// The first element of a `T[]`.
    pub const ELEMENTS: u32 = 16;
    /// For each dimension of an array with bounds, a 32-bit length and then a 32-bit lower bound.
    pub const BOUNDS: u32 = 16;
    /// What a delegate passes as the first argument.
    pub const DELEGATE_TARGET: u32 = 8;
    /// The method that a delegate calls.
    pub const DELEGATE_CODE: u32 = 16;
    /// The 32-bit length of a span, whose byref comes first.
    pub const SPAN_LENGTH: u32 = 8;

    /// The first element of an array with bounds.
    pub const fn grid_elements(rank: u32) -> u32 {
        BOUNDS + 8 * rank
    }
}

const WORD: u32 = 8;
/// That of `Int128`.
const MAX_ALIGNMENT: u32 = 16;
const MAX_SIZE: u32 = 1 << 27;

/// The arrangement of a type's instance fields. A class's offsets and size count its header.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    pub size: u32,
    pub alignment: u32,
    /// The offsets of object references, in order, those in nested structs and base classes included.
    pub references: Vec<u32>,
    /// Whether it holds a byref, at any depth.
    pub has_by_refs: bool,
    /// Whether its bytes are more than its fields say, at any depth: fields at explicit offsets, which may overlap; an
    /// explicit size, as for a fixed buffer; or an inline array.
    pub is_opaque: bool,
    /// Beside [`Ty::fields`]; 0 for a static one.
    pub(super) offsets: Vec<u32>,
}

impl Ty {
    /// The layout of a struct's value, or of a class's instances.
    pub fn layout(self) -> LoadResult<&'static Layout> {
        cached(&self.data().layout, || self.bounded(|| self.compute_layout()))
    }

    /// The bytes that a value takes in a field or an array. A struct must have been laid out without error.
    #[inline]
    pub fn size(self) -> u32 {
        match self.kind {
            Kind::Void => 0,
            Kind::I8 | Kind::U8 => 1,
            Kind::I16 | Kind::U16 => 2,
            Kind::I32 | Kind::F32 => 4,
            Kind::I64 | Kind::F64 | Kind::Object | Kind::ByRef => WORD,
            Kind::Struct => self.layout().map_or(0, |layout| layout.size),
        }
    }

    /// Lays the type out if it is a struct, after which [`Ty::size`] can be trusted.
    pub fn sized(self) -> LoadResult<Ty> {
        if self.kind == Kind::Struct { self.layout().map(|_| self) } else { Ok(self) }
    }

    /// The 8-byte slots that a value takes in a frame.
    #[inline]
    pub fn slots(self) -> u32 {
        self.size().div_ceil(WORD)
    }

    pub fn alignment(self) -> u32 {
        self.struct_layout().map_or(self.size().max(1), |layout| layout.alignment)
    }

    /// The offsets of the object references in a value.
    pub fn references(self) -> &'static [u32] {
        if self.kind == Kind::Object { &[0] } else { self.struct_layout().map_or(&[], |layout| &layout.references) }
    }

    /// Whether a value is or holds an object reference or a byref.
    pub fn is_managed(self) -> bool {
        self.holds_by_refs() || !self.references().is_empty()
    }

    fn holds_by_refs(self) -> bool {
        self.kind == Kind::ByRef || self.struct_layout().is_some_and(|layout| layout.has_by_refs)
    }

    fn struct_layout(self) -> Option<&'static Layout> {
        if self.kind == Kind::Struct { self.layout().ok() } else { None }
    }

    fn compute_layout(self) -> LoadResult<Layout> {
        let inherited = match self.ancestors()? {
            _ if self.is_value_type() => Layout { alignment: 1, ..Layout::default() },
            [.., base, _] => base.layout()?.clone(),
            _ => Layout { size: offsets::DATA, alignment: WORD, ..Layout::default() },
        };
        let layout = Layout { offsets: vec![0; self.fields().len()], ..inherited };
        match self.definition() {
            Some(definition) => Builder::new(self, definition, layout).build(),
            None => Ok(layout),
        }
    }
}

struct Builder {
    ty: Ty,
    definition: Definition,
    layout: Layout,
    /// No field is aligned to more than this.
    packing: u32,
    declared_size: u32,
}

impl Builder {
    fn new(ty: Ty, definition: Definition, layout: Layout) -> Builder {
        let declared = definition.module().layout_of(definition.token).unwrap_or_default();
        let packing = if declared.packing == 0 { MAX_ALIGNMENT } else { declared.packing.into() };
        Builder { ty, definition, layout, packing, declared_size: declared.size }
    }

    fn build(mut self) -> LoadResult<Layout> {
        let start = self.layout.size;
        let instance_fields = self.ty.fields().iter().filter(|field| !field.is_static());
        let fields =
            instance_fields.map(|&field| Ok((field, field.storage_type()?))).collect::<LoadResult<Vec<_>>>()?;
        if self.definition.flags.contains(TypeFlags::EXPLICIT_LAYOUT) {
            self.place_explicitly(&fields, start)?;
        } else {
            self.place_in_turn(fields)?;
        }
        if self.ty.is(KnownType::Int128) || self.ty.is(KnownType::UInt128) {
            self.layout.alignment = MAX_ALIGNMENT;
        }
        if self.ty.is_value_type() {
            if !self.definition.flags.intersects(TypeFlags::SEQUENTIAL_LAYOUT | TypeFlags::EXPLICIT_LAYOUT) {
                // As in .NET, a struct that is free to be laid out anyhow, such as a tuple, is made to move in words.
                self.layout.alignment = self.layout.alignment.max(self.layout.size.next_power_of_two().min(WORD));
            }
            self.layout.size = self.layout.size.max(1).next_multiple_of(self.layout.alignment);
            self.repeat_if_inline_array()?;
        }
        if self.declared_size > 0 {
            self.widen_to_declared_size(start)?;
        }
        self.layout.references.sort_unstable();
        self.layout.references.dedup();
        Ok(self.layout)
    }

    /// Fields keep their order only where a program could rely on it. Otherwise the widest go first, to save padding.
    fn place_in_turn(&mut self, mut fields: Vec<(Field, Ty)>) -> LoadResult<()> {
        let is_managed = fields.iter().any(|(_, ty)| ty.is_managed());
        let is_sequential = self.definition.flags.contains(TypeFlags::SEQUENTIAL_LAYOUT) && !is_managed;
        if !is_sequential && !self.ty.is(KnownType::Nullable) {
            self.packing = if self.ty.is_value_type() { MAX_ALIGNMENT } else { WORD };
            fields.sort_by_key(|(_, ty)| std::cmp::Reverse(ty.alignment()));
        }
        for (field, ty) in fields {
            self.place(field, ty, self.layout.size.next_multiple_of(ty.alignment().min(self.packing)))?;
        }
        Ok(())
    }

    fn place_explicitly(&mut self, fields: &[(Field, Ty)], start: u32) -> LoadResult<()> {
        self.layout.is_opaque = true;
        for &(field, ty) in fields {
            let offset = self.definition.module().explicit_offset(field.token);
            let offset = offset.ok_or_else(|| self.error(&format!("its field '{}' has no offset", field.name)))?;
            self.place(field, ty, start.saturating_add(offset))?;
        }
        // The collector must never meet a reference that was written as a number.
        for &reference in self.layout.references.iter().filter(|&&reference| reference >= start) {
            let is_clobbered_by = |&(field, ty): &(Field, Ty)| {
                let offset = self.layout.offsets[field.index];
                let overlaps = offset < reference + WORD && reference < offset + ty.size();
                overlaps && !ty.references().iter().any(|inner| offset + inner == reference)
            };
            if reference % WORD != 0 || fields.iter().any(is_clobbered_by) {
                return Err(self.error(&format!(
                    "it contains an object field at offset {} that is incorrectly aligned or overlapped by a \
                     non-object field",
                    reference - start
                )));
            }
        }
        Ok(())
    }

    fn place(&mut self, field: Field, ty: Ty, offset: u32) -> LoadResult<()> {
        let end = self.checked_size(u64::from(offset) + u64::from(ty.size()))?;
        let alignment = if ty.is_managed() { WORD } else { ty.alignment().min(self.packing) };
        let layout = &mut self.layout;
        layout.offsets[field.index] = offset;
        layout.size = layout.size.max(end);
        layout.alignment = layout.alignment.max(alignment);
        layout.references.extend(ty.references().iter().map(|inner| offset + inner));
        layout.has_by_refs |= ty.holds_by_refs();
        layout.is_opaque |= ty.struct_layout().is_some_and(|inner| inner.is_opaque);
        Ok(())
    }

    fn repeat_if_inline_array(&mut self) -> LoadResult<()> {
        let (module, token) = (self.definition.module(), self.definition.token);
        let Some(attribute) = module.find_attribute(token, COMPILER_SERVICES, "InlineArrayAttribute") else {
            return Ok(());
        };
        // The attribute's blob is a two-byte prolog, and then its one 32-bit argument.
        let length = attribute.value.get(2..).and_then(<[u8]>::first_chunk).map(|&bytes| u32::from_le_bytes(bytes));
        let length = length.filter(|&length| length > 0).ok_or_else(|| self.error("its inline array has no length"))?;
        let stride = self.layout.size;
        self.layout.size = self.checked_size(u64::from(stride) * u64::from(length))?;
        let in_one = std::mem::take(&mut self.layout.references);
        for reference in in_one {
            self.layout.references.extend((0..length).map(|index| index * stride + reference));
        }
        self.layout.is_opaque = true;
        Ok(())
    }

    fn widen_to_declared_size(&mut self, start: u32) -> LoadResult<()> {
        let declared = self.checked_size(u64::from(start) + u64::from(self.declared_size))?;
        if declared > self.layout.size {
            let is_managed = self.layout.has_by_refs || !self.layout.references.is_empty();
            self.layout.size = if is_managed { declared.next_multiple_of(WORD) } else { declared };
            self.layout.is_opaque = true;
        }
        Ok(())
    }

    fn checked_size(&self, size: u64) -> LoadResult<u32> {
        u32::try_from(size).ok().filter(|&size| size <= MAX_SIZE).ok_or_else(|| self.error("it is too large"))
    }

    fn error(&self, reason: &str) -> LoadError {
        self.definition.unloadable(reason)
    }
}
