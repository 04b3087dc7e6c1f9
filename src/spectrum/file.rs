//! The spectrum file, `*.spectrum.jsonl` or `*.spectrum.jsonl.zst`. `docs/spectrum-format.md` specifies it.

use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Read, Write};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Context, Result, anyhow, bail, ensure};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Line, Method, Program, ProgramBuilder, SourceFile, Spectrum, Test, row, unpack};
use crate::text;

/// The value of `format` in the first line.
pub const FORMAT: &str = "faultline-spectrum";
const VERSION: u32 = 1;

const MAX_ROW_BYTES: u64 = 256 << 20;
const MAX_TEXT_BYTES: u64 = 16 << 30;
const MAX_TESTS: u64 = 5_000_000;
/// Rows are parsed in parallel in blocks of about this size, which stay in a core's cache.
const BLOCK_BYTES: u64 = 256 << 10;

#[derive(Serialize, Deserialize)]
struct Header {
    format: String,
    version: u32,
    files: Vec<String>,
    #[serde(default, skip_serializing_if = "all_absent")]
    modules: Vec<Option<String>>,
    #[serde(default, skip_serializing_if = "all_absent")]
    sources: Vec<Option<String>>,
    #[serde(default, skip_serializing_if = "all_absent")]
    digests: Vec<Option<String>>,
    methods: Vec<Method>,
    lines: LineTable,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    notices: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct LineTable {
    method: Vec<u32>,
    number: Vec<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    ops: Option<Vec<u16>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    size: Option<Vec<u32>>,
}

fn all_absent(column: &[Option<String>]) -> bool {
    column.iter().all(Option::is_none)
}

/// Reads a spectrum file, compressed or not.
pub fn read(path: &Path) -> Result<Spectrum> {
    let opened = File::open(path).map_err(Into::into);
    opened
        .and_then(read_from)
        .with_context(|| format!("cannot read {}", path.display()))
}

/// Like [`read`] for any bytes. An error names the line but not the file.
pub fn read_from(bytes: impl Read + Send) -> Result<Spectrum> {
    let mut bytes = BufReader::with_capacity(128 << 10, bytes);
    if bytes.fill_buf()?.starts_with(&unpack::MAGIC) {
        read_text(text::decoded(unpack::Unpacked::new(bytes)?))
    } else {
        read_text(text::decoded(bytes))
    }
}

fn read_text(text: impl Read + Send) -> Result<Spectrum> {
    let mut blocks = Blocks {
        text: BufReader::new(text),
        next_line: 1,
        bytes: 0,
        failed: false,
    };
    let header = read_header(&blocks.first_row()?).context("line 1")?;
    let notices = header.notices.clone();
    let program = header.into_program().context("line 1")?;

    let (table_size, read) = (program.lines.len(), AtomicU64::new(0));
    let parse = |block: Result<Block>| {
        let block = block?;
        let tests = block.tests(table_size);
        let more = tests.as_ref().map_or(0, Vec::len) as u64;
        ensure!(
            read.fetch_add(more, Ordering::Relaxed) + more <= MAX_TESTS,
            "it holds more than the limit of {MAX_TESTS} tests"
        );
        Ok((block.first_line, tests?))
    };
    let mut parsed: Vec<_> = blocks.par_bridge().map(parse).collect::<Result<_>>()?;
    parsed.sort_unstable_by_key(|block| block.0);
    let mut spectrum = Spectrum {
        program,
        tests: parsed.into_iter().flat_map(|block| block.1).collect(),
        notices,
    };
    sort_table(&mut spectrum);
    Ok(spectrum)
}

fn read_header(row: &[u8]) -> Result<Header> {
    #[derive(Deserialize)]
    struct Label {
        format: String,
        version: u32,
    }
    let check = |format: &str, version: u32| {
        ensure!(format == FORMAT, "its format is {format:?}, not {FORMAT:?}");
        ensure!(
            version <= VERSION,
            "it has version {version} and this faultline reads up to {VERSION}: upgrade faultline"
        );
        Ok(())
    };
    match serde_json::from_slice::<Header>(row) {
        Ok(header) => check(&header.format, header.version).map(|()| header),
        Err(error) => {
            // A newer version is a better explanation than a field that it has changed.
            if let Ok(label) = serde_json::from_slice::<Label>(row) {
                check(&label.format, label.version)?;
            }
            bail!("not a spectrum's header: {}", row::explain(&error))
        }
    }
}

/// Other tools' writers may list lines out of order or twice; the meaning is plain all the same.
fn sort_table(spectrum: &mut Spectrum) {
    let lines = &spectrum.program.lines;
    if !lines.is_sorted_by(|a, b| (a.file, a.number) < (b.file, b.number)) {
        let mut builder = ProgramBuilder::default();
        let ids = builder.include(&spectrum.program, |_| true);
        let (program, sorted) = builder.finish();
        spectrum.program = program;
        ids.then(&sorted).apply(&mut spectrum.tests);
    }
}

impl Header {
    fn of(spectrum: &Spectrum) -> Self {
        let Program {
            files,
            methods,
            lines,
        } = &spectrum.program;
        let has_instructions = lines.iter().any(|line| line.size > 0 || line.ops > 0);
        Self {
            format: FORMAT.to_owned(),
            version: VERSION,
            files: files.iter().map(|file| file.path.clone()).collect(),
            modules: files.iter().map(|file| file.module.clone()).collect(),
            sources: files.iter().map(|file| file.source.clone()).collect(),
            digests: files.iter().map(|file| file.digest.clone()).collect(),
            methods: methods.clone(),
            lines: LineTable {
                method: lines.iter().map(|line| line.method).collect(),
                number: lines.iter().map(|line| line.number).collect(),
                ops: has_instructions.then(|| lines.iter().map(|line| line.ops).collect()),
                size: has_instructions.then(|| lines.iter().map(|line| line.size).collect()),
            },
            notices: spectrum.notices.clone(),
        }
    }

    fn into_program(self) -> Result<Program> {
        let (table, methods) = (self.lines, self.methods);
        let size = table.method.len();
        let others = [
            Some(table.number.len()),
            table.ops.as_ref().map(Vec::len),
            table.size.as_ref().map(Vec::len),
        ];
        ensure!(
            others.into_iter().flatten().all(|other| other == size),
            "the columns of `lines` differ in length"
        );
        if let Some(method) = methods.iter().find(|m| m.file as usize >= self.files.len()) {
            bail!(
                "a method names file {}, which is not in `files`",
                method.file
            );
        }
        let line = |at: usize| {
            let method = table.method[at];
            let known = methods.get(method as usize);
            let missing = || anyhow!("`lines` names method {method}, which is not in `methods`");
            Ok(Line {
                file: known.ok_or_else(missing)?.file,
                method,
                number: table.number[at],
                ops: table.ops.as_ref().map_or(0, |ops| ops[at]),
                size: table.size.as_ref().map_or(0, |size| size[at]),
            })
        };
        let lines = (0..size).map(line).collect::<Result<_>>()?;
        let files = self.files.iter().enumerate().map(|(at, path)| SourceFile {
            path: path.replace('\\', "/"),
            module: self.modules.get(at).cloned().flatten(),
            source: self.sources.get(at).cloned().flatten(),
            digest: self.digests.get(at).cloned().flatten(),
        });
        Ok(Program {
            files: files.collect(),
            methods,
            lines,
        })
    }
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
