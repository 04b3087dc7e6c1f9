//! Opens other tools' files, and reads the lines, numbers and paths in them.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::limits::MAX_PIECE_BYTES;
use super::unpack;
use crate::text;

pub type Bytes<'a> = Box<dyn BufRead + Send + 'a>;

/// The file's bytes, unpacked if it is gzip.
pub fn open(path: &Path) -> Result<Bytes<'static>> {
    let mut bytes = BufReader::new(File::open(path)?);
    if !bytes.fill_buf()?.starts_with(&unpack::GZIP_MAGIC) {
        return Ok(Box::new(bytes));
    }
    Ok(Box::new(BufReader::new(unpack::gzip(bytes))))
}

/// Hands the opened file to `parse`, and names the file in any error.
pub fn read<T>(path: &Path, parse: impl FnOnce(Bytes) -> Result<T>) -> Result<T> {
    let parsed = open(path).and_then(parse);
    parsed.with_context(|| format!("cannot read {}", path.display()))
}

/// Calls `each` with every line that is not blank, trimmed. An error names the line.
pub fn for_each_line(bytes: Bytes, mut each: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
    let mut text = BufReader::with_capacity(64 << 10, text::decoded(bytes));
    let (mut number, mut unfinished) = (0_u64, Vec::new());
    let mut emit = |line: &[u8]| {
        number += 1;
        match line.trim_ascii() {
            [] => Ok(()),
            line => each(line).with_context(|| format!("line {number}")),
        }
    };
    loop {
        let block = text.fill_buf()?;
        if block.is_empty() {
            return emit(&unfinished);
        }
        let mut start = 0;
        for end in memchr::memchr_iter(b'\n', block) {
            if unfinished.is_empty() {
                emit(&block[start..end])?;
            } else {
                unfinished.extend_from_slice(&block[start..end]);
                emit(&unfinished)?;
                unfinished.clear();
            }
            start = end + 1;
        }
        ensure!(
            unfinished.len() + block.len() - start <= MAX_PIECE_BYTES,
            "a line is longer than the limit of {} MiB",
            MAX_PIECE_BYTES >> 20
        );
        unfinished.extend_from_slice(&block[start..]);
        let used = block.len();
        text.consume(used);
    }
}

/// JSON text, streamed.
pub fn json_text(bytes: Bytes) -> BufReader<impl Read> {
    BufReader::with_capacity(32 << 10, text::decoded(bytes))
}

pub fn line_number(text: &str) -> Result<u32> {
    let number = text.trim().parse().ok();
    number.with_context(|| format!("{:?} is not a line number", text::one_line(text, 40)))
}

/// An execution count. Some tools print large ones with an exponent, and let a racy one go below zero.
pub fn hit_count(text: &str) -> Result<u64> {
    let text = text.trim();
    let rounded = || Some(text.parse::<f64>().ok().filter(|n| n.is_finite())?.abs() as u64);
    let count = text.parse().ok().or_else(rounded);
    count.with_context(|| format!("{:?} is not a count", text::one_line(text, 40)))
}

/// A path from any system with `/` between its parts, and without `.` or a `..` that can be resolved.
pub fn normal_path(path: &str) -> String {
    let path = path.trim();
    let mut parts: Vec<&str> = Vec::new();
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    let root = if path.starts_with(['/', '\\']) {
        "/"
    } else {
        ""
    };
    format!("{root}{}", parts.join("/"))
}

/// Whether a [`normal_path`] is absolute on the system that wrote it.
pub fn is_absolute(path: &str) -> bool {
    matches!(path.as_bytes(), [b'/', ..] | [_, b':', b'/', ..])
}
