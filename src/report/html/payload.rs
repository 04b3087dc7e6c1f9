//! The data in the page.
//!
//! It is one zlib stream: the length of the JSON in four bytes, the JSON, and then the counts.
//! Counts are LEB128 numbers, one per test and line of the first `covered` lines, test by test.

use std::io::Write;

use anyhow::Result;
use flate2::{Compression, write::ZlibEncoder};
use serde::Serialize;

use super::words::Words;
use crate::data::Outcome;
use crate::report::{Details, RankedLine, Report, TestResult};

#[derive(Serialize)]
struct Payload<'a> {
    /// Without its lines and tests, which follow in a shorter form.
    report: Report,
    words: &'a Words<'a>,
    line_total: usize,
    lines: &'a [RankedLine],
    tests: Vec<TestRow<'a>>,
    #[serde(flatten)]
    details: &'a Details,
}

#[derive(Serialize)]
#[serde(untagged)]
enum TestRow<'a> {
    /// Class, name, CC probability and module, where there is no more to say.
    Passed(&'a str, &'a str, f32, Option<&'a str>),
    Whole {
        #[serde(flatten)]
        test: Box<TestResult>,
        is_trace_cut: bool,
        /// What is known of a flagged test.
        #[serde(skip_serializing_if = "Option::is_none")]
        luck: Option<String>,
    },
}

pub fn pack(report: &Report, words: &Words) -> Result<Vec<u8>> {
    let details = &report.details;
    let tests = report.tests.iter().enumerate();
    let payload = Payload {
        report: report.without_lists(),
        words,
        line_total: report.lines.len(),
        lines: &report.lines[..details.listed],
        tests: tests.map(|(at, test)| row(report, at, test)).collect(),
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

fn row<'a>(report: &Report, index: usize, test: &'a TestResult) -> TestRow<'a> {
    if test.outcome == Outcome::Passed && !test.cc {
        let probability = ((test.cc_probability * 100.0).round() / 100.0) as f32;
        return TestRow::Passed(&test.class, &test.name, probability, test.module.as_deref());
    }
    let is_trace_cut = report.details.test_code.is_trace_cut(index);
    let mut shown = Box::new(test.clone());
    if is_trace_cut {
        (shown.trace, shown.failure) = (None, None);
    }
    TestRow::Whole {
        test: shown,
        is_trace_cut,
        luck: test.cc.then(|| report.luck_of(test)),
    }
}
