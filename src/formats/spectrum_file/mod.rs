//! The spectrum file, `*.spectrum.jsonl` or `*.spectrum.jsonl.zst`. `docs/spectrum-format.md` specifies it.

mod header;
mod numbers;
mod row;

use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Read, Write};
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

use super::limits;
use super::unpack;
use crate::data::{Shard, Spectrum, Test};
use crate::text;
use header::Header;
pub use header::{FORMAT, LastHeader};

const MAX_ROW_BYTES: u64 = 256 << 20;
const MAX_TEXT_BYTES: u64 = 16 << 30;
/// Rows are parsed in parallel in blocks of about this size, which stay in a core's cache.
const BLOCK_BYTES: u64 = 256 << 10;

/// Reads a spectrum file, compressed or not.
pub fn read(path: &Path) -> Result<Spectrum> {
    let opened = File::open(path).map_err(Into::into);
    opened
        .and_then(read_from)
        .with_context(|| format!("cannot read {}", path.display()))
}

/// Like [`read`] for any bytes. An error names the line but not the file.
pub fn read_from(bytes: impl Read + Send) -> Result<Spectrum> {
    let shard = read_shard(String::new(), bytes, &LastHeader::default())?;
    Ok(shard.into_spectrum())
}

/// Like [`read_from`] for one of several files.
pub fn read_shard(name: String, bytes: impl Read + Send, last: &LastHeader) -> Result<Shard> {
    let mut bytes = BufReader::with_capacity(128 << 10, bytes);
    if bytes.fill_buf()?.starts_with(&unpack::ZSTD_MAGIC) {
        read_text(name, text::decoded(unpack::zstd(bytes)?), last)
    } else {
        read_text(name, text::decoded(bytes), last)
    }
}

fn read_text(name: String, text: impl Read + Send, last: &LastHeader) -> Result<Shard> {
    let mut blocks = Blocks {
        text: BufReader::new(text),
        next_line: 1,
        bytes: 0,
        failed: false,
    };
    let table = last.table(blocks.first_row()?).context("line 1")?;
    let read = AtomicUsize::new(0);
    let parse = |block: Result<Block>| {
        let block = block?;
        let tests = block.tests(table.size);
        let more = tests.as_ref().map_or(0, Vec::len);
        limits::TESTS.check(read.fetch_add(more, Ordering::Relaxed) + more)?;
        Ok((block.first_line, tests?))
    };
    let mut parsed: Vec<_> = blocks.par_bridge().map(parse).collect::<Result<_>>()?;
    parsed.sort_unstable_by_key(|block| block.0);
    let mut tests: Vec<_> = parsed.into_iter().flat_map(|block| block.1).collect();
    if let Some(sorting) = &table.sorting {
        sorting.apply(&mut tests);
    }
    Ok(Shard {
        verifications: Vec::new(),
        name,
        program: table.program.clone(),
        tests,
        notices: table.notices.clone(),
    })
}

/// Whole lines of the file.
struct Block {
    first_line: usize,
    text: Vec<u8>,
}

impl Block {
    fn tests(&self, table_size: usize) -> Result<Vec<Test>> {
        let mut parser = row::Parser::new(table_size);
        let (mut tests, mut start) = (Vec::new(), 0);
        let ends = memchr::memchr_iter(b'\n', &self.text).chain([self.text.len()]);
        for (line, end) in (self.first_line..).zip(ends) {
            let row = self.text[start..end].trim_ascii();
            if !row.is_empty() {
                tests.push(parser.parse(row).with_context(|| format!("line {line}"))?);
            }
            start = end + 1;
        }
        Ok(tests)
    }
}

struct Blocks<R> {
    text: BufReader<R>,
    next_line: usize,
    bytes: u64,
    failed: bool,
}

impl<R: Read> Blocks<R> {
    fn first_row(&mut self) -> Result<Vec<u8>> {
        let mut row = Vec::new();
        while row.trim_ascii().is_empty() {
            row = self.read_block(0)?.text;
            ensure!(!row.is_empty(), "it is empty");
            ensure!(self.next_line < 1000, "it begins with blank lines only");
        }
        Ok(row)
    }

    /// `size` bytes and the rest of the line that they end in.
    fn read_block(&mut self, size: u64) -> Result<Block> {
        let first_line = self.next_line;
        let mut text = Vec::with_capacity(2 * size as usize);
        let damaged = || format!("it cannot be read past line {}", first_line - 1);
        let mut reader = self.text.by_ref().take(size);
        reader.read_to_end(&mut text).with_context(damaged)?;
        reader.set_limit(MAX_ROW_BYTES);
        reader.read_until(b'\n', &mut text).with_context(damaged)?;
        let overlong = reader.limit() == 0;
        self.next_line += memchr::memchr_iter(b'\n', &text).count();
        self.bytes += text.len() as u64;
        ensure!(
            !overlong,
            "line {} is longer than the limit of {} MiB",
            self.next_line,
            MAX_ROW_BYTES >> 20
        );
        ensure!(
            self.bytes <= MAX_TEXT_BYTES,
            "it unpacks to more than the limit of {} GiB",
            MAX_TEXT_BYTES >> 30
        );
        Ok(Block { first_line, text })
    }
}

impl<R: Read> Iterator for Blocks<R> {
    type Item = Result<Block>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.failed {
            return None;
        }
        let block = self.read_block(BLOCK_BYTES);
        self.failed = block.is_err();
        block.map(|b| (!b.text.is_empty()).then_some(b)).transpose()
    }
}

/// Replaces `path` with the spectrum, compressed if the name ends in `.zst`.
pub fn write(spectrum: &Spectrum, path: &Path) -> Result<()> {
    crate::files::replace(path, |file| {
        if path.extension().is_some_and(|ending| ending == "zst") {
            let mut encoder = zstd::Encoder::new(file, zstd::DEFAULT_COMPRESSION_LEVEL)?;
            write_to(spectrum, BufWriter::new(&mut encoder))?;
            encoder.finish()?;
            Ok(())
        } else {
            write_to(spectrum, file)
        }
    })
}

pub fn write_to(spectrum: &Spectrum, mut out: impl Write) -> Result<()> {
    serde_json::to_writer(&mut out, &Header::of(spectrum))?;
    out.write_all(b"\n")?;
    for tests in spectrum.tests.chunks(256) {
        let rows: Vec<_> = tests.par_iter().map(row::write).collect::<Result<_>>()?;
        for row in rows {
            out.write_all(&row)?;
        }
    }
    Ok(out.flush()?)
}
