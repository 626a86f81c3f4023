use crate::error::{Error, Result, malformed};

/// A cursor over little-endian bytes that reports running off the end as an error.
#[derive(Debug, Clone)]
pub struct Reader<'a> {
    rest: &'a [u8],
    /// What is being read, for the error message.
    subject: &'static str,
}

macro_rules! read_numbers {
    ($($number:ident)*) => {$(
        #[inline]
        pub fn $number(&mut self) -> Result<$number> {
            self.array().map($number::from_le_bytes)
        }
    )*};
}

impl<'a> Reader<'a> {
    #[inline]
    pub fn new(bytes: &'a [u8], subject: &'static str) -> Self {
        Self { rest: bytes, subject }
    }

    /// A reader that starts `offset` bytes in.
    #[inline]
    pub fn at(bytes: &'a [u8], offset: usize, subject: &'static str) -> Result<Self> {
        let mut reader = Self::new(bytes, subject);
        reader.bytes(offset)?;
        Ok(reader)
    }

    #[inline]
    pub fn rest(&self) -> &'a [u8] {
        self.rest
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.rest.is_empty()
    }

    #[inline]
    pub fn peek(&self) -> Option<u8> {
        self.rest.first().copied()
    }

    #[inline]
    pub fn bytes(&mut self, count: usize) -> Result<&'a [u8]> {
        self.rest.split_off(..count).ok_or(Error::Truncated(self.subject))
    }

    pub fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        let (array, rest) = self.rest.split_first_chunk().ok_or(Error::Truncated(self.subject))?;
        self.rest = rest;
        Ok(*array)
    }

    read_numbers!(u8 i8 u16 i16 u32 i32 u64 i64 f32 f64);

    /// An unsigned integer of one, two or four bytes; its first bits give the length (II.23.2).
    #[inline]
    pub fn compressed(&mut self) -> Result<u32> {
        let first = self.u8()?;
        match first.leading_ones() {
            0 => Ok(first.into()),
            1 => Ok(u32::from_be_bytes([0, 0, first & 0x3F, self.u8()?])),
            2 => Ok(u32::from_be_bytes([first & 0x1F, self.u8()?, self.u8()?, self.u8()?])),
            _ => malformed(format!("its {} holds an invalid compressed integer", self.subject)),
        }
    }

    /// A compressed integer whose sign has been rotated into the lowest bit (II.23.2).
    pub fn compressed_signed(&mut self) -> Result<i32> {
        let before = self.rest.len();
        let rotated = self.compressed()? as i32;
        let magnitude_bits = match before - self.rest.len() {
            1 => 6,
            2 => 13,
            _ => 28,
        };
        Ok((rotated >> 1) - ((rotated & 1) << magnitude_bits))
    }

    /// A compressed length, and then that many bytes.
    #[inline]
    pub fn blob(&mut self) -> Result<&'a [u8]> {
        let length = self.compressed()?;
        self.bytes(length as usize)
    }

    /// A count of items that take a byte or more each, so that it is safe to reserve room for them.
    pub fn count(&mut self) -> Result<usize> {
        let count = self.compressed()? as usize;
        if count > self.rest.len() { Err(Error::Truncated(self.subject)) } else { Ok(count) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn compressed_integers_match_the_examples_of_the_standard() {
        let unsigned = |bytes: &[u8]| Reader::new(bytes, "test").compressed().unwrap();
        assert_eq!(unsigned(&[0x7F]), 0x7F);
        assert_eq!(unsigned(&[0xAE, 0x57]), 0x2E57);
        assert_eq!(unsigned(&[0xDF, 0xFF, 0xFF, 0xFF]), 0x1FFF_FFFF);

        let signed = |bytes: &[u8]| Reader::new(bytes, "test").compressed_signed().unwrap();
        assert_eq!(signed(&[0x06]), 3);
        assert_eq!(signed(&[0x7B]), -3);
        assert_eq!(signed(&[0x80, 0x01]), -8192);
        assert_eq!(signed(&[0xC0, 0x00, 0x00, 0x01]), -268_435_456);
    }

    #[test]
    fn running_off_the_end_names_the_subject() {
        assert_eq!(Reader::new(&[1, 2], "header").u32(), Err(Error::Truncated("header")));
    }
}
