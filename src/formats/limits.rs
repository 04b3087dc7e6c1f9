//! The limits that readers share. Past one, input is refused quickly and the limit is named.

use anyhow::{Result, ensure};

pub const TESTS: Limit = Limit(5_000_000, "tests");
pub const SOURCE_LINES: Limit = Limit(5_000_000, "source lines");
/// The longest line of another tool's text format, and the longest XML tag.
pub const MAX_PIECE_BYTES: usize = 64 << 20;
/// Far above what real spectra reach, and below what pure repetition does.
pub const ZSTD_GROWTH: Growth = Growth {
    allowance: 64 << 20,
    ratio: 4000,
};
pub const GZIP_GROWTH: Growth = Growth {
    allowance: 32 << 20,
    ratio: 100,
};

/// The most things of one sort in a file, and what they are called.
pub struct Limit(usize, &'static str);

impl Limit {
    pub fn check(&self, count: usize) -> Result<()> {
        let Self(most, things) = *self;
        ensure!(
            count <= most,
            "it holds more than the limit of {most} {things}"
        );
        Ok(())
    }
}

/// A file may unpack to `allowance` bytes, and to `ratio` times its own size on top.
#[derive(Clone, Copy)]
pub struct Growth {
    pub allowance: u64,
    pub ratio: u64,
}
