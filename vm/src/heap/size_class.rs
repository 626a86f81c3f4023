//! The cell sizes. An object gets the smallest cell that holds it.
//!
//! Up to 128 bytes every multiple of 8 is a class, since most objects are that small. Above it each class is at most
//! a quarter larger than the last, until only a few cells fit in a block and the sizes are its fractions.

const CELL_SIZES: [u16; SizeClass::COUNT] = [
    16, 24, 32, 40, 48, 56, 64, 72, 80, 88, 96, 104, 112, 120, 128, 160, 192, 224, 256, 320, 384, 448, 512, 640, 768,
    896, 1024, 1256, 1488, 1816, 2048, 2520, 2976, 3640, 4096, 4680, 5456, 6552, 8192, 10920, 16384,
];

pub const SMALLEST_CELL: usize = CELL_SIZES[0] as usize;
const LARGEST_CELL: usize = CELL_SIZES[SizeClass::COUNT - 1] as usize;

/// The class for each size in words.
static CLASS_OF_WORDS: [u8; LARGEST_CELL / 8 + 1] = {
    let mut table = [0; LARGEST_CELL / 8 + 1];
    let (mut words, mut class) = (0, 0);
    while words < table.len() {
        if words * 8 > CELL_SIZES[class] as usize {
            class += 1;
        }
        table[words] = class as u8;
        words += 1;
    }
    table
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SizeClass(u8);

impl SizeClass {
    pub const COUNT: usize = 41;

    /// The class for an object of `size` bytes, or `None` if it is a large object.
    #[inline]
    pub fn of(size: usize) -> Option<SizeClass> {
        CLASS_OF_WORDS.get(size.div_ceil(8)).map(|&class| SizeClass(class))
    }

    #[inline]
    pub fn index(self) -> usize {
        self.0.into()
    }

    #[inline]
    pub fn cell_size(self) -> usize {
        CELL_SIZES[self.index()].into()
    }
}
