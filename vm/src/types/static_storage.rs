//! Where static fields lie.
//!
//! They live outside the heap, so an address is a constant as soon as the type is known, and a store needs no write
//! barrier. Unverifiable IL may step from one field to the next, which works where it does in .NET:
//!
//! | A field | Lies |
//! | --- | --- |
//! | With initial data | In a copy of the assembly's data, as far from the others as it is in the file |
//! | Of a primitive number | Beside the other numbers of its type, in their order |
//! | Of any other type | In memory of its own, whose references are roots |

use rclr_loader::{FieldFlags, Table};

use super::{Assembly, Field, LoadResult, Ty, cached};

/// A writable copy of the part of an assembly in which the initial data of its fields lies.
pub(super) struct DataCopy {
    original: &'static [u8],
    address: usize,
}

impl Field {
    /// Where a static field's value lies, for ever. This does not run the static constructor.
    pub fn static_address(self) -> LoadResult<usize> {
        let place = || match self.initial_data()? {
            None if self.number_size().is_some() => Ok(self.owner.static_numbers()[self.index]),
            Some(data) if let Some(address) = self.definition.assembly.copy_of(data) => Ok(address),
            data => self.allocate_alone(data.unwrap_or_default()),
        };
        cached(&self.address, place).copied()
    }

    /// The bytes with which the assembly says that this static field starts. They can never be a reference.
    pub fn initial_data(self) -> LoadResult<Option<&'static [u8]>> {
        if !self.flags.contains(FieldFlags::HAS_RVA) {
            return Ok(None);
        }
        let ty = self.storage_type()?;
        let data = self.definition.module().field_data(self.token)?.filter(|_| !ty.is_managed());
        Ok(data.and_then(|data| data.get(..ty.size() as usize)))
    }

    fn allocate_alone(self, data: &[u8]) -> LoadResult<usize> {
        let ty = self.storage_type()?;
        let address = allocate(ty.size() as usize, data);
        self.owner.vm.static_roots.lock().extend(ty.references().iter().map(|&offset| address + offset as usize));
        Ok(address)
    }
}

impl Ty {
    /// Beside [`Ty::fields`], the address of each static number.
    fn static_numbers(self) -> &'static [usize] {
        self.data().static_numbers.get_or_init(|| {
            let mut end = 0usize;
            let mut place = |field: &Field| {
                let size = field.number_size().filter(|_| field.is_static()).unwrap_or(0);
                end = end.next_multiple_of(size.max(1)) + size;
                end - size
            };
            let offsets: Vec<usize> = self.fields().iter().map(&mut place).collect();
            let start = allocate(end, &[]);
            offsets.into_iter().map(|offset| start + offset).collect()
        })
    }
}

impl Assembly {
    /// Where some of this assembly's data lies in its copy. C# never steps between fields, and is spared the copying.
    fn copy_of(self, data: &[u8]) -> Option<usize> {
        let copy = self.data().data_copy.get_or_init(|| {
            let module = self.module();
            let rows = module.tokens(Table::FieldRva).map(|token| module.field_rva(token));
            let first = rows.filter(|_| !self.is_trusted).min_by_key(|row| row.rva)?;
            let original = module.field_data(first.field).ok()??;
            let misalignment = first.rva as usize % size_of::<u64>();
            let padded = [&[0; 8][..misalignment], original].concat();
            Some(DataCopy { original, address: allocate(padded.len(), &padded) + misalignment })
        });
        let DataCopy { original, address } = copy.as_ref()?;
        let offset = data.as_ptr().addr().checked_sub(original.as_ptr().addr())?;
        (offset + data.len() <= original.len()).then(|| address + offset)
    }
}

/// Aligned memory that is never freed. It starts with `data`, and goes on with zeros.
fn allocate(size: usize, data: &[u8]) -> usize {
    let words = vec![0u64; size.div_ceil(size_of::<u64>()).max(1)].leak();
    for (word, chunk) in words.iter_mut().zip(data.chunks(size_of::<u64>())) {
        *word = chunk.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
    }
    words.as_mut_ptr() as usize
}
