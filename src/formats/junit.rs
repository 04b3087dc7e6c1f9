//! Test results in JUnit XML, as Surefire, Gradle, Ant, pytest and others write them.

use std::borrow::Cow;
use std::path::Path;

use anyhow::Result;

use super::input::{self, Bytes};
use super::limits;
use super::xml::Xml;
use crate::data::Outcome;
use crate::{secrets, text};

/// The name of the root element of our own `junit.xml`.
pub const OUR_NAME: &str = "faultline report";

/// One `testcase` element. Names can repeat, and Gradle writes one element for each retry.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Case {
    pub class: String,
    /// Empty where older Surefire reports a failed `@BeforeAll`.
    pub name: String,
    pub outcome: Outcome,
    pub seconds: Option<f64>,
    /// Of the first failure.
    pub trace: Option<String>,
}

/// Calls `each` for every case, in bounded memory. Other XML, and our own `junit.xml`, have none.
/// The cases before any damage are passed on before the error, which names the file.
pub fn read(path: &Path, each: impl FnMut(Case)) -> Result<()> {
    input::read(path, |bytes| parse(bytes, each))
}

pub fn is_root(name: &[u8]) -> bool {
    matches!(name, b"testsuite" | b"testsuites")
}

pub fn is_ours(root: &Xml) -> Result<bool> {
    let [name] = root.attributes(["name"])?;
    Ok(root.name() == b"testsuites" && name.as_deref() == Some(OUR_NAME))
}

fn parse(bytes: Bytes, mut each: impl FnMut(Case)) -> Result<()> {
    Xml::parse(bytes, |xml| {
        if !is_root(xml.name()) || is_ours(xml)? {
            return Ok(());
        }
        // The open suites with their depths. A suite's name stands in for a missing class name only,
        // since Surefire files tests under the wrong suite. Its totals are not to be trusted either.
        let mut suites: Vec<(usize, String)> = Vec::new();
        let mut cases = 0;
        loop {
            suites.truncate(suites.partition_point(|suite| suite.0 < xml.depth()));
            match xml.name() {
                b"testsuite" => {
                    let [name] = xml.attributes(["name"])?;
                    suites.push((xml.depth(), name.unwrap_or_default().into_owned()));
                }
                b"testcase" => {
                    cases += 1;
                    limits::TESTS.check(cases)?;
                    each(case(xml, suites.last().map_or("", |suite| &suite.1))?);
                }
                _ => {}
            }
            if !xml.next_within(1)? {
                return Ok(());
            }
        }
    })
}

fn case(xml: &mut Xml, suite: &str) -> Result<Case> {
    let [class, name, time, status] = xml.attributes(["classname", "name", "time", "status"])?;
    let mut case = Case {
        class: class.as_deref().unwrap_or(suite).to_owned(),
        name: name.unwrap_or_default().into_owned(),
        // GoogleTest and CTest mark a disabled test by this attribute alone.
        outcome: match status.as_deref() {
            Some("notrun" | "disabled" | "skipped") => Outcome::Skipped,
            _ => Outcome::Passed,
        },
        seconds: time.as_deref().and_then(seconds),
        trace: None,
    };
    let depth = xml.depth();
    while xml.next_within(depth)? {
        let outcome = match xml.name() {
            b"failure" | b"error" | b"rerunFailure" | b"rerunError" => Outcome::Failed,
            b"flakyFailure" | b"flakyError" => Outcome::Flaky,
            b"skipped" => Outcome::Skipped,
            _ => continue,
        };
        if case.outcome != Outcome::Failed {
            case.outcome = outcome;
        }
        if outcome != Outcome::Skipped && case.trace.is_none() {
            case.trace = trace(xml)?;
        }
    }
    Ok(case)
}

fn trace(xml: &mut Xml) -> Result<Option<String>> {
    let [message] = xml.attributes(["message"])?;
    let message = message.map(|message| text::one_line(&secrets::mask(&message), 1000));
    let text = xml.text(&["system-out", "system-err"])?;
    Ok(match message {
        // pytest's text begins with the test's source, and marks the error with an `E` further down.
        Some(message) if text.contains("\nE   ") => Some(format!("{message}\n{text}")),
        message => Some(text).filter(|text| !text.is_empty()).or(message),
    })
}

/// Older Surefire writes `1,234.5`, and some runners a decimal comma.
fn seconds(time: &str) -> Option<f64> {
    let plain = match (time.contains(','), time.contains('.')) {
        (false, _) => Cow::from(time),
        (true, true) => time.replace(',', "").into(),
        (true, false) => time.replace(',', ".").into(),
    };
    let seconds: f64 = plain.trim().parse().ok()?;
    (seconds.is_finite() && seconds >= 0.0).then_some(seconds)
}
