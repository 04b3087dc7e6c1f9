//! The data in the page.
//!
//! It is one zlib stream: the length of the JSON in four bytes, the JSON, and then the counts.
//! Counts are LEB128 numbers, one per test and line of the first `covered` lines, test by test.

use std::io::Write;

use anyhow::Result;
use flate2::{Compression, write::ZlibEncoder};
use serde::Serialize;

use crate::data::Outcome;
use crate::report::{Details, RankedLine, Report, TestResult};

const TRACE_BYTES: usize = 2 << 20;

#[derive(Serialize)]
struct Payload<'a> {
    /// Without its lines and tests, which follow in a shorter form.
    report: Report,
    line_total: usize,
    lines: &'a [RankedLine],
    tests: Vec<TestRow<'a>>,
    #[serde(flatten)]
    details: &'a Details,
}

/// A test in full, or class, name and CC probability where it passed and there is no more to say.
#[derive(Serialize)]
#[serde(untagged)]
enum TestRow<'a> {
    Passed(&'a str, &'a str, f32),
    Whole(&'a TestResult),
    WithoutTrace(Box<TestResult>),
}

pub fn pack(report: &Report) -> Result<Vec<u8>> {
    let details = &report.details;
    let payload = Payload {
        report: report.without_lists(),
        line_total: report.lines.len(),
        lines: &report.lines[..details.listed],
        tests: tests(report),
        details,
    };
    let json = serde_json::to_vec(&payload)?;
    let mut packed = ZlibEncoder::new(Vec::new(), Compression::fast());
    packed.write_all(&u32::try_from(json.len())?.to_le_bytes())?;
    packed.write_all(&json)?;
    details
        .counts
        .iter()
        .try_for_each(|row| packed.write_all(row))?;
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
