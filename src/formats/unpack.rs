//! Unpacks zstd, and stops early at a compression bomb.

use std::io::{BufRead, Error, Read, Result, Take};

pub const MAGIC: [u8; 4] = [0x28, 0xb5, 0x2f, 0xfd];

/// Far above what real runs reach, and below what pure repetition does.
const MAX_RATIO: u64 = 4000;
const ALLOWANCE: u64 = 64 << 20;

pub struct Unpacked<R> {
    /// `Take` is there to count the packed bytes.
    decoder: zstd::Decoder<'static, Take<R>>,
    bytes: u64,
}

impl<R: BufRead> Unpacked<R> {
    pub fn new(packed: R) -> Result<Self> {
        let decoder = zstd::Decoder::with_buffer(packed.take(u64::MAX))?;
        Ok(Self { decoder, bytes: 0 })
    }
}

impl<R: BufRead> Read for Unpacked<R> {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize> {
        let read = self.decoder.read(buffer)?;
        self.bytes += read as u64;
        let packed = u64::MAX - self.decoder.get_ref().limit();
        if self.bytes > ALLOWANCE + packed * MAX_RATIO {
            return Err(Error::other(format!(
                "it unpacks to more than the limit of {MAX_RATIO} times its size (if that is right, unpack it first)"
            )));
        }
        Ok(read)
    }
}
