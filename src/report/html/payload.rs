//! The data in the page, cut to budgets that keep it small and quick for a run of any size.
//!
//! It is one zlib stream: the length of the JSON in four bytes, the JSON, and then the counts.
//! Counts are LEB128 numbers, one per test and line of the first `covered` lines, test by test.

use std::io::Write;

use anyhow::Result;
use flate2::{Compression, write::ZlibEncoder};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::data::Outcome;
use crate::locate::Analysis;
use crate::report::{RankedLine, Report, TestResult};

/// Tests times lines.
const COUNTS: usize = 1_500_000;
const FEWEST_COVERED_LINES: usize = 30;
const LINES: usize = 20_000;
const SOURCE_BYTES: usize = 3 << 20;
const TRACE_BYTES: usize = 2 << 20;
/// For failing tests' lines beyond the covered ones.
const FAILING_ENTRIES: usize = 100_000;

#[derive(Serialize)]
struct Payload<'a> {
    /// Without its lines and tests, which follow in a shorter form.
    report: Report,
    line_total: usize,
    lines: &'a [RankedLine],
    tests: Vec<TestRow<'a>>,
    /// Text by path.
    sources: Vec<(&'a str, String)>,
    /// By path, the changed lines as `[first, number]`.
    changes: Vec<(&'a str, Vec<[u32; 2]>)>,
    covered: usize,
    /// For failing tests, `[line, count]` of the lines past `covered`.
    further_lines: Vec<(usize, Vec<(usize, u64)>)>,
}

/// A test in full, or class, name and CC probability where it passed and there is no more to say.
#[derive(Serialize)]
#[serde(untagged)]
enum TestRow<'a> {
    Passed(&'a str, &'a str, f32),
    Whole(&'a TestResult),
    WithoutTrace(Box<TestResult>),
}

pub fn pack(report: &Report, analysis: Option<&Analysis>) -> Result<Vec<u8>> {
    let lines = &report.lines[..report.lines.len().min(LINES)];
    let covered = (COUNTS / report.tests.len().max(1))
        .max(FEWEST_COVERED_LINES)
        .min(lines.len());
    let mut payload = Payload {
        report: report.without_lists(),
        line_total: report.lines.len(),
        lines,
        tests: tests(report),
        sources: Vec::new(),
        changes: Vec::new(),
        covered,
        further_lines: Vec::new(),
    };
    let mut counts = Vec::new();
    if let Some(analysis) = analysis {
        payload.add_files(analysis);
        payload.add_further_lines(analysis);
        counts = packed_counts(analysis, covered);
    }
    let json = serde_json::to_vec(&payload)?;
    let mut packed = ZlibEncoder::new(Vec::new(), Compression::fast());
    packed.write_all(&u32::try_from(json.len())?.to_le_bytes())?;
    packed.write_all(&json)?;
    counts.iter().try_for_each(|row| packed.write_all(row))?;
    Ok(packed.finish()?)
}

fn tests(report: &Report) -> Vec<TestRow<'_>> {
    let mut trace_bytes = 0;
    let rows = report.tests.iter().map(|test| {
        trace_bytes += test.trace.as_ref().map_or(0, String::len);
        match test.outcome {
            Outcome::Passed if !test.cc => {
                let probability = (test.cc_probability * 100.0).round() / 100.0;
                TestRow::Passed(&test.class, &test.name, probability as f32)
            }
            _ if trace_bytes <= TRACE_BYTES || test.trace.is_none() => TestRow::Whole(test),
            _ => TestRow::WithoutTrace(Box::new(TestResult {
                trace: None,
                ..test.clone()
            })),
        }
    });
    rows.collect()
}

impl Payload<'_> {
    /// The files of the best lines first, for as long as the budget lasts.
    fn add_files(&mut self, analysis: &Analysis) {
        let case = &analysis.case;
        let (mut seen, mut bytes) = (FxHashMap::default(), 0);
        for (line, &column) in self.lines.iter().zip(&analysis.columns) {
            let file = case.line(column).file;
            if seen.insert(file, ()).is_some() {
                continue;
            }
            if let Some(changed) = case.changed_file(file) {
                let now = |number| case.sources.line_now(&line.file, number).0;
                let hunks = changed
                    .hunks
                    .iter()
                    .map(|hunk| [now(hunk.start), hunk.added]);
                self.changes.push((&line.file, hunks.collect()));
            }
            if line.in_repository
                && bytes < SOURCE_BYTES
                && !(self.lines.iter()).any(|other| other.rewritten && other.file == line.file)
                && let Some(source) = case.sources.read_now(&line.file)
            {
                bytes += source.len();
                self.sources.push((&line.file, source));
            }
        }
    }

    fn add_further_lines(&mut self, analysis: &Analysis) {
        let matrix = &analysis.case.matrix;
        let mut line_of = vec![usize::MAX; matrix.columns()];
        for line in self.covered..self.lines.len() {
            line_of[analysis.columns[line]] = line;
        }
        let mut entries = 0;
        for &test in &matrix.failing {
            let hits = matrix
                .counted_row(test)
                .map(|(column, count)| (line_of[column], count));
            let hits: Vec<_> = hits.filter(|hit| hit.0 != usize::MAX).collect();
            entries += hits.len();
            if entries > FAILING_ENTRIES {
                break;
            }
            self.further_lines.push((test, hits));
        }
    }
}

fn packed_counts(analysis: &Analysis, covered: usize) -> Vec<Vec<u8>> {
    let matrix = &analysis.case.matrix;
    let mut place_of = vec![u32::MAX; matrix.spectrum.program.lines.len()];
    for (place, &column) in (0..).zip(&analysis.columns[..covered]) {
        place_of[matrix.lines[column] as usize] = place;
    }
    let row = |test: &crate::data::Test| {
        let mut counts = vec![0; covered];
        for (position, &line) in test.coverage.lines().iter().enumerate() {
            if let Some(count) = counts.get_mut(place_of[line as usize] as usize) {
                *count = test.coverage.count(position).max(1);
            }
        }
        let mut bytes = Vec::with_capacity(covered + 16);
        for mut count in counts {
            while count >= 0x80 {
                bytes.push(count as u8 | 0x80);
                count >>= 7;
            }
            bytes.push(count as u8);
        }
        bytes
    };
    matrix.spectrum.tests.par_iter().map(row).collect()
}
