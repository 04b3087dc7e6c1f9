//! `report.sarif`: the findings in SARIF 2.1.0, for editors and code scanning.

use std::io::Write;

use anyhow::Result;
use serde::Serialize;
use serde_json::{Value, json};

use super::{Finding, FindingKind, Place, Report};
use crate::text;

const RULES: [(FindingKind, &str); 6] = [
    (
        FindingKind::Change,
        "The change under test makes tests fail",
    ),
    (
        FindingKind::Older,
        "Tests fail without the change under test too",
    ),
    (FindingKind::Order, "Tests fail after certain other tests"),
    (
        FindingKind::Flaky,
        "Tests both pass and fail on the same code",
    ),
    (
        FindingKind::Environment,
        "Tests could not reach a service or resource",
    ),
    (
        FindingKind::Unknown,
        "Tests fail for a cause that is not established",
    ),
];

/// These two fix the order of the keys, since the file's first bytes tell that it is ours.
#[derive(Serialize)]
struct Log {
    version: &'static str,
    runs: [Run; 1],
    #[serde(rename = "$schema")]
    schema: &'static str,
}

#[derive(Serialize)]
struct Run {
    tool: Value,
    results: Vec<Value>,
}

pub fn write(report: &Report, out: &mut dyn Write) -> Result<()> {
    let rules =
        RULES.map(|(kind, text)| json!({"id": kind.name(), "shortDescription": {"text": text}}));
    let driver = json!({"name": "faultline", "rules": rules, "version": env!("CARGO_PKG_VERSION")});
    let results = report.findings.iter().flat_map(|it| results(report, it));
    let log = Log {
        version: "2.1.0",
        runs: [Run {
            tool: json!({"driver": driver}),
            results: results.collect(),
        }],
        schema: "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
    };
    serde_json::to_writer(&mut *out, &log)?;
    Ok(writeln!(out)?)
}

/// One for each place. A finding that blames no line is shown where its first test failed.
fn results(report: &Report, finding: &Finding) -> Vec<Value> {
    let result = |place: Option<&Place>| {
        let failure = report
            .first_test(finding)
            .and_then(|test| test.failure_in_one_line());
        let sentences: Vec<_> = finding
            .sentences(place)
            .into_iter()
            .chain(failure)
            .collect();
        let level = match place {
            Some(place) if place.is_prime && finding.proved => "error",
            Some(place) if place.is_prime => "warning",
            _ => "note",
        };
        let failed_at = finding.failed_at.as_ref();
        let mut properties = json!({"proved": finding.proved});
        if let Some(probability) = place.and_then(|place| place.probability) {
            properties["probability"] = probability.into();
        }
        json!({
            "ruleId": finding.kind.name(),
            "level": level,
            "message": {"text": literal(&sentences.join("\n"))},
            "locations": Vec::from_iter(place.or(failed_at).map(location)),
            "relatedLocations": Vec::from_iter(place.and(failed_at).map(location)),
            "properties": properties,
        })
    };
    let places = finding.places.iter().filter(|place| place.in_repository);
    let results: Vec<_> = places.map(Some).map(result).collect();
    match results.is_empty() {
        true => vec![result(None)],
        false => results,
    }
}

/// Numbered as the file is now, since an editor shows that.
fn location(place: &Place) -> Value {
    let numbers = || place.own_code().filter_map(|line| line.line);
    let (first, last) = (
        numbers().fold(place.focus, u32::min),
        numbers().fold(place.focus, u32::max),
    );
    json!({"physicalLocation": {
        "artifactLocation": {"uri": text::url_path(&place.file), "uriBaseId": "%SRCROOT%"},
        "region": {"startLine": first.max(1), "endLine": last.max(1)},
    }})
}

/// SARIF reads braces as placeholders, and `[text](target)` as a link.
fn literal(text: &str) -> String {
    text.replace('{', "{{")
        .replace('}', "}}")
        .replace("](", "] (")
}
