//! The values and checksummed records that recordings are made of.

use anyhow::{Context, Result, bail, ensure};

/// Reads values off the front of a record.
#[derive(Clone, Copy)]
pub struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// An unsigned LEB128 number.
    #[inline]
    pub fn number(&mut self) -> Result<u64> {
        match self.0 {
            [byte @ ..0x80, rest @ ..] => {
                self.0 = rest;
                Ok((*byte).into())
            }
            _ => self.long_number(),
        }
    }

    fn long_number(&mut self) -> Result<u64> {
        let mut value = 0;
        for (index, byte) in self.0.iter().take(10).enumerate() {
            value |= u64::from(byte & 0x7f) << (7 * index);
            if *byte < 0x80 {
                self.0 = &self.0[index + 1..];
                return Ok(value);
            }
        }
        bail!("a number is cut off")
    }

    /// A number that must fit `T`.
    pub fn small<T: TryFrom<u64>>(&mut self) -> Result<T> {
        let number = T::try_from(self.number()?).ok();
        number.context("a number is out of range")
    }

    /// An index into a list of this length.
    pub fn index(&mut self, length: usize) -> Result<usize> {
        let index = self.small()?;
        ensure!(index < length, "an index is out of range");
        Ok(index)
    }

    /// The one of `choices` that the next number selects.
    pub fn one_of<T: Copy>(&mut self, choices: &[T]) -> Result<T> {
        Ok(choices[self.index(choices.len())?])
    }

    /// How many items or bytes follow. Each takes a byte at least, so a false count cannot cost memory.
    pub fn count(&mut self) -> Result<usize> {
        let count = self.small()?;
        ensure!(count <= self.0.len(), "a record is cut off");
        Ok(count)
    }

    pub fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        (0..self.count()?).map(|_| item(self)).collect()
    }

    fn bytes(&mut self) -> Result<&'a [u8]> {
        let length = self.count()?;
        let (bytes, rest) = self.0.split_at(length);
        self.0 = rest;
        Ok(bytes)
    }

    pub fn text(&mut self) -> Result<&'a str> {
        Ok(str::from_utf8(self.bytes()?)?)
    }

    /// The content of the next record, if its checksum holds.
    pub fn record(&mut self) -> Result<Reader<'a>> {
        let content = self.bytes()?;
        // No record is empty, but the zeros that a crash can leave would pass for such.
        ensure!(
            !content.is_empty() && self.number()? == checksum(content),
            "a record is damaged"
        );
        Ok(Reader(content))
    }
}

pub fn put_number(out: &mut Vec<u8>, mut value: u64) {
    while value >= 0x80 {
        out.push(value as u8 | 0x80);
        value >>= 7;
    }
    out.push(value as u8);
}

pub fn put_record(out: &mut Vec<u8>, content: &[u8]) {
    put_number(out, content.len() as u64);
    out.extend_from_slice(content);
    put_number(out, checksum(content));
}

fn checksum(content: &[u8]) -> u64 {
    let mut checksum = flate2::Crc::new();
    checksum.update(content);
    checksum.sum().into()
}
