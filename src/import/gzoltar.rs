//! GZoltar's text output: `matrix.txt`, `spectra.csv` and `tests.csv`, or the same without endings before 1.7.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Context, Result, bail, ensure};
use regex::Regex;

use super::find::{self, FileKind};
use crate::data::{
    Coverage, Method, Outcome, Program, ProgramBuilder, Renumbering, SourceFile, Spectrum, Test,
};
use crate::formats::input::{self, Bytes};
use crate::formats::limits;
use crate::text;

const TEST_ROW: &str = "a test's row must read like `shop.CartTest#total,PASS,1200,`";
const TESTS_HEADER: &str = "name,outcome";

/// Which of the three files begins with these two lines.
pub fn kind_of(first: &str, second: &str) -> FileKind {
    let cells = first.trim_end_matches(['+', '-']);
    // A long row has its outcome beyond the part that was read.
    let is_row = cells.len() < first.len() || first.len() > 2000;
    let is_cell = |cell| matches!(cell, "0" | "1");
    if is_row && !cells.is_empty() && cells.split_ascii_whitespace().all(is_cell) {
        FileKind::GzoltarMatrix
    } else if first.starts_with(TESTS_HEADER)
        || (first.contains('#') && split_result(first).is_some())
    {
        FileKind::GzoltarTests
    } else if (first == "name" && second.contains('$')) || Column::parse(first).is_some() {
        FileKind::GzoltarSpectra
    } else {
        FileKind::Unknown
    }
}

/// Reads a matrix with the files beside it.
pub fn read(matrix: &Path) -> Result<Spectrum> {
    let spectra = companion(matrix, "spectra", FileKind::GzoltarSpectra).with_context(|| {
        format!(
            "cannot read {}: the spectra.csv that names its columns is not beside it",
            matrix.display()
        )
    })?;
    let (program, columns, width) = input::read(&spectra, read_columns)?;
    let mut tests = input::read(matrix, |bytes| read_rows(bytes, width))?;
    if let Some(names) = companion(matrix, "tests", FileKind::GzoltarTests) {
        input::read(&names, |bytes| name_rows(bytes, &mut tests))?;
    }
    columns.apply(&mut tests);
    Ok(Spectrum {
        verifications: Vec::new(),
        program,
        tests,
        notices: Vec::new(),
    })
}

/// The file that is named like the matrix, or else the only one of its kind in the folder.
fn companion(matrix: &Path, word: &str, kind: FileKind) -> Option<PathBuf> {
    let stem = matrix
        .file_stem()?
        .to_string_lossy()
        .replace("matrix", word);
    let named = [".csv", "", ".txt"].map(|ending| matrix.with_file_name(format!("{stem}{ending}")));
    if let Some(named) = named
        .into_iter()
        .find(|path| stem.contains(word) && path.is_file())
    {
        return Some(named);
    }
    let folder = matrix.with_file_name(".").read_dir().ok()?;
    let files = folder
        .flatten()
        .map(|entry| entry.path())
        .filter(|path| path.is_file());
    let mut fitting = files.filter(|path| find::kind_of(path).is_ok_and(|found| found == kind));
    fitting.next().filter(|_| fitting.next().is_none())
}

/// `shop$Cart$Item#total(int):42`, or `shop.Cart$Item#42` in the old spelling.
struct Column<'a> {
    owner: &'a str,
    signature: Option<&'a str>,
    number: u32,
}

impl<'a> Column<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let (owner, rest) = line.trim_matches('"').split_once('#')?;
        let (signature, number) = match rest.rsplit_once(':') {
            Some((signature, number)) => (Some(signature), number),
            None => (None, rest),
        };
        let number = number.parse().ok()?;
        (!owner.is_empty() && !owner.contains(' ')).then_some(Self {
            owner,
            signature,
            number,
        })
    }

    fn method(&self, builder: &mut ProgramBuilder) -> u32 {
        let (package, class) = match self.signature {
            Some(_) => self.owner.split_once('$'),
            None => None,
        }
        .or_else(|| self.owner.rsplit_once('.'))
        .unwrap_or(("", self.owner));
        // A class's own name can begin with `$`, as Gson's `$Gson$Types` does.
        let outer = match class.starts_with('$') {
            true => class
                .match_indices('$')
                .nth(2)
                .map_or(class, |nested| &class[..nested.0]),
            false => class.split('$').next().unwrap_or(class),
        };
        let path = format!("{}/{outer}.java", package.replace('.', "/"));
        let file = builder.file(SourceFile::new(path.trim_start_matches('/')));
        let signature = self
            .signature
            .map(|s| s.split_at(s.find('(').unwrap_or(s.len())));
        builder.method(Method {
            file,
            class: Some(
                format!("{package}.{class}")
                    .trim_start_matches('.')
                    .to_owned(),
            ),
            name: signature.map(|(name, _)| if name == class { "<init>" } else { name }.to_owned()),
            descriptor: signature.map(|(_, parameters)| parameters.to_owned()),
        })
    }
}

/// The program, the line of each column, and the number of columns.
fn read_columns(bytes: Bytes) -> Result<(Program, Renumbering, usize)> {
    let (mut builder, mut ids) = (ProgramBuilder::default(), Vec::new());
    let mut previous = (String::new(), None, 0);
    input::for_each_line(bytes, |line| {
        let line = String::from_utf8_lossy(line);
        if ids.is_empty() && line.trim_matches('"') == "name" {
            return Ok(());
        }
        let column = Column::parse(&line).with_context(|| {
            let line = text::one_line(&line, 80);
            format!("{line:?} is no source line, such as `shop$Cart#total():42`. GZoltar writes those with the granularity `line`")
        })?;
        limits::SOURCE_LINES.check(ids.len() + 1)?;
        if (&*previous.0, previous.1.as_deref()) != (column.owner, column.signature) {
            let signature = column.signature.map(str::to_owned);
            previous = (
                column.owner.to_owned(),
                signature,
                column.method(&mut builder),
            );
        }
        ids.push(Some(builder.bare_line(previous.2, column.number)));
        Ok(())
    })?;
    ensure!(!ids.is_empty(), "it names no source line");
    let (program, sorted) = builder.finish();
    let width = ids.len();
    Ok((program, Renumbering::new(ids).then(&sorted), width))
}

fn read_rows(bytes: Bytes, width: usize) -> Result<Vec<Test>> {
    let mut tests = Vec::new();
    input::for_each_line(bytes, |row| {
        let (outcome, cells) = match row.split_last() {
            Some((b'+', cells)) => (Outcome::Passed, cells),
            Some((b'-', cells)) => (Outcome::Failed, cells),
            _ => bail!("the row does not end in + or -, so it may be cut off"),
        };
        limits::TESTS.check(tests.len() + 1)?;
        tests.push(Test {
            name: format!("row{}", tests.len() + 1),
            outcome,
            coverage: Coverage::new(ones(cells, width)?),
            ..Test::default()
        });
        Ok(())
    })?;
    ensure!(!tests.is_empty(), "it is empty");
    Ok(tests)
}

/// The columns that hold a 1.
fn ones(cells: &[u8], width: usize) -> Result<Vec<u32>> {
    // GZoltar's own spacing is checked without a branch, so that it vectorises.
    let pairs = cells.as_chunks::<2>().0.iter();
    let stray_bits = pairs.fold(0, |bits, &pair| {
        bits | (u16::from_le_bytes(pair) ^ u16::from_le_bytes(*b"0 "))
    });
    if cells.len() == 2 * width && stray_bits <= 1 {
        return Ok(memchr::memchr_iter(b'1', cells)
            .map(|at| (at / 2) as u32)
            .collect());
    }
    let (mut ones, mut found) = (Vec::new(), 0);
    for cell in cells
        .split(u8::is_ascii_whitespace)
        .filter(|cell| !cell.is_empty())
    {
        match cell {
            b"1" => ones.push(found as u32),
            b"0" => {}
            _ => bail!("cell {} is neither 0 nor 1", found + 1),
        }
        found += 1;
    }
    ensure!(
        found == width,
        "the row has {found} cells, but the spectra file names {width} columns"
    );
    Ok(ones)
}

/// The name, the outcome and the rest. Nothing is quoted, so names and traces can hold commas.
fn split_result(line: &str) -> Option<(&str, Outcome, &str)> {
    line.match_indices(',').find_map(|(at, _)| {
        let outcome = match line.get(at + 1..at + 5)? {
            "PASS" => Outcome::Passed,
            "FAIL" => Outcome::Failed,
            _ => return None,
        };
        let rest = match &line[at + 5..] {
            "" => "",
            rest => rest.strip_prefix(',')?,
        };
        let is_runtime = rest
            .split(',')
            .next()?
            .bytes()
            .all(|byte| byte.is_ascii_digit());
        is_runtime.then_some((&line[..at], outcome, rest))
    })
}

fn name_rows(bytes: Bytes, tests: &mut [Test]) -> Result<()> {
    let (mut row, mut name) = (0, String::new());
    input::for_each_line(bytes, |line| {
        let line = String::from_utf8_lossy(line);

        let Some((name_end, outcome, rest)) = split_result(&line) else {
            // A parameterized test's name can hold line breaks. Any other such line is a heading.
            if !name.is_empty()
                || line
                    .split_once('#')
                    .is_some_and(|(class, _)| !class.is_empty() && !class.contains(' '))
            {
                ensure!(name.len() < 1 << 20, "{TEST_ROW}");
                name.extend([&line, " "]);
            }
            return Ok(());
        };
        let test = tests
            .get_mut(row)
            .context("it names more tests than the matrix has rows")?;
        row += 1;
        ensure!(
            test.outcome == outcome,
            "its outcome is not that of row {row} of the matrix"
        );
        let whole = std::mem::take(&mut name) + name_end;
        let (class, method) = whole.split_once('#').unwrap_or(("", &whole));
        let (nanoseconds, trace) = rest.split_once(',').unwrap_or((rest, ""));
        (test.class, test.name) = (class.to_owned(), method.to_owned());
        test.seconds = nanoseconds
            .parse()
            .ok()
            .map(|whole: u64| whole as f64 / 1e9);
        test.trace = (!trace.is_empty()).then(|| unflatten(trace));
        Ok(())
    })?;
    ensure!(
        row == tests.len(),
        "it names {}, but the matrix has {}: {TEST_ROW}",
        text::count(row, "test"),
        text::count(tests.len(), "row")
    );
    Ok(())
}

/// Restores the line breaks of a stack trace.
fn unflatten(trace: &str) -> String {
    static BREAK: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r" (at [^ (]+\([^)]*\)|\.\.\. [0-9]+ more)").expect("the pattern is a literal")
    });
    BREAK
        .replace_all(trace, "\n\t$1")
        .replace(" Caused by: ", "\nCaused by: ")
}
