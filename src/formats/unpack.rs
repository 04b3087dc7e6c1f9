//! Unpacks zstd and gzip, and stops early at a compression bomb.

use std::io::{BufRead, Error, Read, Result, Take};

use flate2::bufread::MultiGzDecoder;

use super::limits::{GZIP_GROWTH, Growth, ZSTD_GROWTH};

pub const ZSTD_MAGIC: [u8; 4] = [0x28, 0xb5, 0x2f, 0xfd];
pub const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

pub fn zstd<R: BufRead>(packed: R) -> Result<impl Read> {
    let decoder = zstd::Decoder::with_buffer(packed.take(u64::MAX))?;
    Ok(Guarded {
        decoder,
        input: |decoder| decoder.get_ref(),
        growth: ZSTD_GROWTH,
        unpacked: 0,
    })
}

pub fn gzip<R: BufRead>(packed: R) -> impl Read {
    let decoder = MultiGzDecoder::new(packed.take(u64::MAX));
    Guarded {
        decoder,
        input: |decoder| decoder.get_ref(),
        growth: GZIP_GROWTH,
        unpacked: 0,
    }
}

struct Guarded<D, R> {
    decoder: D,
    /// `Take` is there to count the packed bytes.
    input: fn(&D) -> &Take<R>,
    growth: Growth,
    unpacked: u64,
}

impl<D: Read, R> Read for Guarded<D, R> {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize> {
        let read = self.decoder.read(buffer)?;
        self.unpacked += read as u64;
        let packed = u64::MAX - (self.input)(&self.decoder).limit();
        let Growth { allowance, ratio } = self.growth;
        if self.unpacked > allowance + packed * ratio {
            return Err(Error::other(format!(
                "it unpacks to more than the limit of {ratio} times its size (if that is right, unpack it first)"
            )));
        }
        Ok(read)
    }
}
