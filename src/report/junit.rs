//! `junit.xml`: every real outcome, with the findings where CI viewers show them.
//!
//! Viewers show a failure's text, and most show `system-out`. Properties carry the same for scripts.
//! quick-junit does not write this, because it drops tabs from traces and keeps U+FFFF, which XML forbids.

use std::borrow::Cow;
use std::io::{self, BufWriter, Write};

use anyhow::Result;
use quick_xml::events::{BytesDecl, BytesText, Event};
use quick_xml::{ElementWriter, Writer};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{CcKind, Finding, Place, Report, TestResult};
use crate::data::Outcome;
use crate::data::trace::Trace;
use crate::formats::junit::OUR_NAME;

/// Every failure repeats its suspects, so a large `--top` must not multiply the file's size.
const MAX_PLACES: usize = 10;
const MAX_CODE_LINES: usize = 10;

type Out<'a> = BufWriter<&'a mut dyn Write>;

pub fn write(report: &Report, out: &mut dyn Write) -> Result<()> {
    let mut finding_of = FxHashMap::default();
    for finding in &report.findings {
        finding_of.extend(finding.tests.iter().map(|&test| (test, finding)));
    }
    let names = distinct_names(&report.tests);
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
                let finding = finding_of.get(at).copied();
                case(xml, report, &report.tests[*at], &names[*at], finding)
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

/// GitLab keeps only the first test of a class and name, so later ones get a number.
fn distinct_names(tests: &[TestResult]) -> Vec<Cow<'_, str>> {
    let given: FxHashSet<_> = tests
        .iter()
        .map(|test| (&test.class, legal(&test.name)))
        .collect();
    let mut last_number: FxHashMap<_, usize> = FxHashMap::default();
    let names = tests.iter().map(|test| {
        let name = legal(&test.name);
        let number = last_number.entry((&test.class, name.clone())).or_default();
        loop {
            *number += 1;
            if *number == 1 {
                return name;
            }
            let numbered = Cow::from(format!("{name} ({number})"));
            if !given.contains(&(&test.class, numbered.clone())) {
                return numbered;
            }
        }
    });
    names.collect()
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
    name: &str,
    finding: Option<&Finding>,
) -> io::Result<()> {
    let time = test.seconds.map(|seconds| format!("{seconds:.3}"));
    let element = (xml.create_element("testcase"))
        .with_attributes([("name", name), ("classname", &legal(&test.class))])
        .with_attributes(time.as_deref().map(|time| ("time", time)));
    if test.outcome == Outcome::Passed && !test.cc {
        return element.write_empty().map(drop);
    }
    let places = finding
        .iter()
        .flat_map(|it| &it.places)
        .take(MAX_PLACES)
        .zip(1..);
    let places =
        places.map(|(place, n): (_, u32)| (format!("faultline.suspect.{n}"), place.location()));
    let cc_kind = test.cc_kind.map(|kind| match kind {
        CcKind::Unnoticed => "unnoticed".to_owned(),
        CcKind::Unaffected => "unaffected".to_owned(),
    });
    let facts = [
        ("kind", finding.map(|it| it.kind.name().to_owned())),
        ("proved", finding.map(|it| it.proved.to_string())),
        ("ignored", test.ignored.then(|| "true".to_owned())),
        ("cc", test.cc.then(|| "true".to_owned())),
        (
            "cc_probability",
            test.cc.then(|| format!("{:.3}", test.cc_probability)),
        ),
        ("cc_kind", cc_kind),
    ];
    let facts =
        (facts.into_iter()).filter_map(|(name, value)| Some((format!("faultline.{name}"), value?)));
    element.write_inner_content(|xml| {
        properties(xml, places.chain(facts).collect())?;
        outcome(xml, test, finding)?;
        if let Some(advice) = test.cc.then(|| report.luck_advice(test)).flatten() {
            text(
                xml.create_element("system-out"),
                &format!("faultline: {advice}"),
            )?;
        }
        Ok(())
    })?;
    Ok(())
}

fn outcome(xml: &mut Writer<Out>, test: &TestResult, finding: Option<&Finding>) -> io::Result<()> {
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
    match (test.outcome, finding) {
        (Outcome::Flaky, _) => element
            .write_inner_content(|xml| text(xml.create_element("stackTrace"), trace))
            .map(drop),
        (_, None) => text(element, trace),
        // Before the trace, since viewers cut long text off.
        (_, Some(finding)) => text(
            element,
            &format!("faultline: {}\n\n{trace}", describe(finding)),
        ),
    }
}

fn describe(finding: &Finding) -> String {
    let of_place = |place: &Place| {
        let figure = place
            .figure()
            .map(|it| format!(" ({it})"))
            .unwrap_or_default();
        let code = place
            .own_code()
            .take(MAX_CODE_LINES)
            .map(|line| format!("\n  {}", line.numbered()));
        format!("  {}{figure}{}", place.location(), String::from_iter(code))
    };
    let mut lines = finding.sentences(None);
    lines.extend((!finding.places.is_empty()).then(|| format!("{}:", finding.places_heading)));
    lines.extend(finding.places.iter().take(MAX_PLACES).map(of_place));
    lines.extend((finding.rerun.iter()).map(|it| format!("{}: {it}", finding.rerun_label())));
    lines.join("\n")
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
