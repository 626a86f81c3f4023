//! The heaps that table cells point into (ECMA-335 II.24.2.3 to 5). Equal entries are stored once.

use rustc_hash::FxHashMap;

use crate::blob::Put;

pub(crate) struct Heap {
    pub bytes: Vec<u8>,
    offsets: FxHashMap<Box<[u8]>, u32>,
}

/// Offset 0 is always the empty entry.
impl Default for Heap {
    fn default() -> Self {
        Self { bytes: vec![0], offsets: FxHashMap::from_iter([(Box::default(), 0)]) }
    }
}

impl Heap {
    pub fn name(&mut self, text: &str) -> u32 {
        self.intern(text.as_bytes(), |bytes, text| {
            bytes.put(text);
            bytes.push(0);
        })
    }

    pub fn blob(&mut self, blob: &[u8]) -> u32 {
        self.intern(blob, Vec::put_blob)
    }

    pub fn string_literal(&mut self, units: &[u16]) -> u32 {
        let is_unusual = |unit: &u16| matches!(unit, 0x01..=0x08 | 0x0E..=0x1F | 0x27 | 0x2D | 0x7F | 0x100..);
        let mut blob = Vec::with_capacity(2 * units.len() + 1);
        units.iter().for_each(|&unit| blob.put_u16(unit));
        blob.push(units.iter().any(is_unusual).into());
        self.blob(&blob)
    }

    fn intern(&mut self, entry: &[u8], write: fn(&mut Vec<u8>, &[u8])) -> u32 {
        if let Some(&offset) = self.offsets.get(entry) {
            return offset;
        }
        let offset = self.bytes.len() as u32;
        write(&mut self.bytes, entry);
        self.offsets.insert(entry.into(), offset);
        offset
    }

    pub fn is_wide(&self) -> bool {
        self.bytes.len() >= 1 << 16
    }
}
