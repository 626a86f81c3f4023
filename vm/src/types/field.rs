//! Fields, and the storage of static ones.
//!
//! A static field lives outside the heap, in memory of its own whose references are roots. So its address is a
//! constant as soon as its type is known, and storing to it needs no write barrier.

use std::sync::OnceLock;

use rclr_loader::{FieldFlags, Token, TypeSig};

use super::{Definition, Generics, KnownType, LoadResult, Ty, cached};

handle! {
    /// A field of one particular type: `List<int>._size` is not `List<string>._size`.
    Field(FieldData)
}

pub struct FieldData {
    pub owner: Ty,
    pub token: Token,
    pub name: &'static str,
    pub flags: FieldFlags,
    /// Its position in [`Ty::fields`].
    pub index: usize,
    definition: Definition,
    signature: &'static [u8],
    ty: OnceLock<Ty>,
    address: OnceLock<usize>,
}

impl Ty {
    /// The fields that this type itself declares, static ones included.
    pub fn fields(self) -> &'static [Field] {
        let Some(definition) = self.definition() else { return &[] };
        let read = |(index, token)| {
            let row = definition.module().field(token);
            let (name, flags, signature) = (row.name, row.flags, row.signature);
            let (ty, address) = (OnceLock::new(), OnceLock::new());
            Field::leak(FieldData { owner: self, token, name, flags, index, definition, signature, ty, address })
        };
        self.data().fields.get_or_init(|| definition.module().fields(definition.token).enumerate().map(read).collect())
    }

    /// The fields that each instance has, those of base classes first.
    pub fn instance_fields(self) -> impl Iterator<Item = Field> {
        let classes = self.ancestors().unwrap_or_default();
        classes.iter().flat_map(|class| class.fields()).copied().filter(|field| !field.is_static())
    }

    /// The nearest field of this name, here or in a base class.
    pub fn find_field(self, name: &str) -> Option<Field> {
        self.lineage().flat_map(Ty::fields).copied().find(|field| field.name == name)
    }
}

impl Field {
    pub fn is_static(self) -> bool {
        self.flags.contains(FieldFlags::STATIC)
    }

    pub fn is_read_only(self) -> bool {
        self.flags.contains(FieldFlags::INIT_ONLY)
    }

    pub fn is_thread_static(self) -> bool {
        self.definition.module().find_attribute(self.token, "System", "ThreadStaticAttribute").is_some()
    }

    pub fn ty(self) -> LoadResult<Ty> {
        cached(&self.ty, || self.resolve(&self.definition.module().field_signature(self.signature)?)).copied()
    }

    fn resolve(self, signature: &TypeSig) -> LoadResult<Ty> {
        self.definition.assembly.resolve_signature(signature, Generics::of_type(self.owner))
    }

    /// A type that is stored as this field's is. Every reference is alike, so a class need not be loaded to place it.
    pub fn storage_type(self) -> LoadResult<Ty> {
        match self.definition.module().field_signature(self.signature)?.unmodified() {
            TypeSig::Named { is_value_type: false, .. } | TypeSig::Vector(_) | TypeSig::Array(..) => {
                Ok(self.owner.vm.known(KnownType::Object))
            }
            // A primitive holds a field of its own type, which is no struct.
            other => self.resolve(other)?.sized(),
        }
    }

    /// The distance of an instance field from the start of its object or struct.
    pub fn offset(self) -> LoadResult<u32> {
        Ok(self.owner.layout()?.offsets[self.index])
    }

    /// The bytes with which the assembly says that this static field starts.
    pub fn initial_data(self) -> LoadResult<Option<&'static [u8]>> {
        if !self.flags.contains(FieldFlags::HAS_RVA) {
            return Ok(None);
        }
        let size = self.storage_type()?.size() as usize;
        Ok(self.definition.module().field_data(self.token)?.map(|data| &data[..size.min(data.len())]))
    }

    /// Where a static field's value lies, for ever. This does not run the static constructor.
    pub fn static_address(self) -> LoadResult<usize> {
        let allocate = || {
            let ty = self.storage_type()?;
            let storage = vec![0u64; ty.slots().max(1) as usize].leak();
            let data = self.initial_data()?.filter(|_| !ty.is_managed()).unwrap_or_default();
            for (word, chunk) in storage.iter_mut().zip(data.chunks(8)) {
                *word = chunk.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
            }
            let address = storage.as_mut_ptr() as usize;
            self.owner.vm.static_roots.lock().extend(ty.references().iter().map(|&offset| address + offset as usize));
            Ok(address)
        };
        cached(&self.address, allocate).copied()
    }
}
