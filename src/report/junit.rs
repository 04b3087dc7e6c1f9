//! `junit.xml`: every real outcome, with the findings where CI viewers show them.
//!
//! Viewers show a failure's text, and most show `system-out`. Properties carry the same for scripts.
//! quick-junit does not write this, because it drops tabs from traces and keeps U+FFFF, which XML forbids.

use std::borrow::Cow;
use std::io::{self, BufWriter, Write};

use anyhow::Result;
use quick_xml::events::{BytesDecl, BytesText, Event};
use quick_xml::{ElementWriter, Writer};
use rustc_hash::FxHashMap;

use super::{RankedLine, Report, TestResult, percent};
use crate::data::Outcome;
use crate::data::trace::Trace;
use crate::formats::junit::OUR_NAME;

/// Every failure repeats its suspects, so a large `--top` must not multiply the file's size.
const MAX_SUSPECTS: usize = 10;

type Out<'a> = BufWriter<&'a mut dyn Write>;

pub fn write(report: &Report, out: &mut dyn Write) -> Result<()> {
    let mut suspects_of = FxHashMap::default();
    for group in &report.groups {
        suspects_of.extend(group.tests.iter().map(|&test| (test, &group.lines[..])));
    }
    let (mut suites, mut index): (Vec<Vec<usize>>, _) = (Vec::new(), FxHashMap::default());
    for (at, test) in report.tests.iter().enumerate() {
        let suite = *index.entry((&test.module, &test.class)).or_insert_with(|| {
            suites.push(Vec::new());
            suites.len() - 1
        });
        suites[suite].push(at);
    }
    let suite = |xml: &mut Writer<Out>, members: &[usize]| {
        let first = &report.tests[members[0]];
        let name = if first.class.is_empty() {
            "tests"
        } else {
            &first.class
        };
        let tests = members.iter().map(|&at| &report.tests[at]);
        with_totals(xml.create_element("testsuite"), name, tests).write_inner_content(|xml| {
            properties(
                xml,
                Vec::from_iter(
                    first
                        .module
                        .clone()
                        .map(|module| ("module".to_owned(), module)),
                ),
            )?;
            members.iter().try_for_each(|at| {
                let suspects = suspects_of.get(at).copied().unwrap_or(report.top_lines());
                case(xml, report, &report.tests[*at], suspects)
            })
        })?;
        Ok(())
    };
    let mut xml = Writer::new_with_indent(BufWriter::new(out), ' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    with_totals(
        xml.create_element("testsuites"),
        OUR_NAME,
        report.tests.iter(),
    )
    .write_inner_content(|xml| suites.iter().try_for_each(|members| suite(xml, members)))?;
    writeln!(xml.get_mut())?;
    Ok(xml.get_mut().flush()?)
}

fn with_totals<'a, 't, W>(
    element: ElementWriter<'a, W>,
    name: &str,
    tests: impl Iterator<Item = &'t TestResult> + Clone,
) -> ElementWriter<'a, W> {
    let with = |outcome| {
        tests
            .clone()
            .filter(|test| test.outcome == outcome)
            .count()
            .to_string()
    };
    let seconds = tests
        .clone()
        .filter_map(|test| test.seconds)
        .fold(0.0, |sum, more| sum + more);
    element.with_attributes([
        ("name", &*legal(name)),
        ("tests", &tests.clone().count().to_string()),
        ("failures", &with(Outcome::Failed)),
        ("errors", "0"),
        ("skipped", &with(Outcome::Skipped)),
        ("time", &format!("{seconds:.3}")),
    ])
}

fn case(
    xml: &mut Writer<Out>,
    report: &Report,
    test: &TestResult,
    suspects: &[RankedLine],
) -> io::Result<()> {
    let time = test.seconds.map(|seconds| format!("{seconds:.3}"));
    let element = (xml.create_element("testcase"))
        .with_attributes([
            ("name", &*legal(&test.name)),
            ("classname", &legal(&test.class)),
        ])
        .with_attributes(time.as_deref().map(|time| ("time", time)));
    if test.outcome == Outcome::Passed && !test.cc {
        return element.write_empty().map(drop);
    }
    let is_evidence = test.outcome == Outcome::Failed && !test.ignored;
    let suspects = &suspects[..suspects
        .len()
        .min(if is_evidence { MAX_SUSPECTS } else { 0 })];
    let places = (1..)
        .zip(suspects)
        .map(|(place, line): (u32, _)| (format!("faultline.suspect.{place}"), line.location()));
    let flags = [
        (test.ignored, "faultline.ignored", "true".to_owned()),
        (test.cc, "faultline.cc", "true".to_owned()),
        (
            test.cc,
            "faultline.cc_probability",
            format!("{:.3}", test.cc_probability),
        ),
    ];
    let flags = flags
        .into_iter()
        .filter(|flag| flag.0)
        .map(|(_, name, value)| (name.to_owned(), value));
    element.write_inner_content(|xml| {
        properties(xml, places.chain(flags).collect())?;
        outcome(xml, test, suspects)?;
        if test.cc {
            text(xml.create_element("system-out"), &advice(report, test))?;
        }
        Ok(())
    })?;
    Ok(())
}

fn outcome(xml: &mut Writer<Out>, test: &TestResult, suspects: &[RankedLine]) -> io::Result<()> {
    let name = match test.outcome {
        Outcome::Passed => return Ok(()),
        Outcome::Skipped => return xml.create_element("skipped").write_empty().map(drop),
        Outcome::Flaky => "flakyFailure",
        Outcome::Failed => "failure",
    };
    let trace = test.trace.as_deref().unwrap_or_default();
    let kind = Trace::parse(trace)
        .exceptions
        .first()
        .map(|exception| legal(exception.kind));
    let message = test.message.as_deref().map(legal);
    let element = (xml.create_element(name))
        .with_attributes(message.as_deref().map(|message| ("message", message)))
        .with_attributes(kind.as_deref().map(|kind| ("type", kind)));
    match (test.outcome, suspects) {
        (Outcome::Flaky, _) => element
            .write_inner_content(|xml| text(xml.create_element("stackTrace"), trace))
            .map(drop),
        (_, []) => text(element, trace),
        // Before the trace, since viewers cut long text off.
        _ => text(
            element,
            &format!("faultline suspects:\n{}\n{trace}", describe(suspects)),
        ),
    }
}

fn advice(report: &Report, test: &TestResult) -> String {
    let ran = describe(test.cc_lines.iter().filter_map(|&at| report.lines.get(at)));
    format!(
        "faultline: this test may have passed by luck (coincidentally correct, {}). Strengthen its assertions.\n{}{ran}",
        percent(test.cc_probability),
        if ran.is_empty() {
            ""
        } else {
            "It ran these suspect lines and did not notice:\n"
        }
    )
}

fn describe<'a>(lines: impl IntoIterator<Item = &'a RankedLine>) -> String {
    let row = |line: &RankedLine| {
        let source = line.source.as_deref().unwrap_or_default();
        let row = format!(
            "  {:>3} {} ({})  {source}",
            line.rank_label(),
            line.location(),
            line.score_label()
        );
        format!("{}\n", row.trim_end())
    };
    lines.into_iter().map(row).collect()
}

fn properties(xml: &mut Writer<Out>, properties: Vec<(String, String)>) -> io::Result<()> {
    if !properties.is_empty() {
        xml.create_element("properties")
            .write_inner_content(|xml| {
                properties.iter().try_for_each(|(name, value)| {
                    let attributes = [("name", &**name), ("value", &legal(value))];
                    xml.create_element("property")
                        .with_attributes(attributes)
                        .write_empty()
                        .map(drop)
                })
            })?;
    }
    Ok(())
}

fn text(element: ElementWriter<Out>, text: &str) -> io::Result<()> {
    element
        .write_text_content(BytesText::new(&legal(text)))
        .map(drop)
}

/// The text without terminal colours and the characters that XML forbids.
fn legal(text: &str) -> Cow<'_, str> {
    let is_forbidden = |c| matches!(c, '\0'..='\x08' | '\x0b' | '\x0c' | '\x0e'..='\x1f' | '\u{fffe}' | '\u{ffff}');
    match text.contains(is_forbidden) {
        true => anstream::adapter::strip_str(text)
            .to_string()
            .replace(is_forbidden, "")
            .into(),
        false => text.into(),
    }
}
