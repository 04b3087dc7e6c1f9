//! `report.html`: one file that needs no network.
//!
//! The page comes with a plain summary for viewers that run no scripts, such as Jenkins by default.
//! Its script replaces that with the full report, from the packed data of [`payload`].

mod checkout;
mod payload;
mod test_code;
mod words;

use std::io::Write;

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use minijinja::{Environment, Value, context, value::Serde};
use sha2::{Digest, Sha256};

pub(super) use checkout::local_checkout;
pub(super) use test_code::TestCode;

use super::{Finding, Report, percent};
use crate::text::count;
use words::Words;

const TEMPLATE: &str = include_str!("page/page.html");
const STYLES: [&str; 3] = [
    include_str!("page/base.css"),
    include_str!("page/views.css"),
    include_str!("page/findings.css"),
];
/// Each after the modules that it imports. They share one scope, so a top-level name must be unique.
const MODULES: [&str; 19] = [
    include_str!("page/dom.js"),
    include_str!("page/route.js"),
    include_str!("page/names.js"),
    include_str!("page/blame.js"),
    include_str!("page/data.js"),
    include_str!("page/highlight.js"),
    include_str!("page/parts.js"),
    include_str!("page/listing.js"),
    include_str!("page/editors.js"),
    include_str!("page/failure.js"),
    include_str!("page/findings.js"),
    include_str!("page/source.js"),
    include_str!("page/tests.js"),
    include_str!("page/search.js"),
    include_str!("page/matrix.js"),
    include_str!("page/rankers.js"),
    include_str!("page/navigation.js"),
    include_str!("page/theme.js"),
    include_str!("page/main.js"),
];
const PLAIN_FINDINGS: usize = 20;
const PLAIN_TESTS: usize = 5;

pub fn write(report: &Report, out: &mut dyn Write) -> Result<()> {
    let (script, words) = (script(), Words::of(report));
    let findings = report.findings.iter().take(PLAIN_FINDINGS);
    let lucky = report.luck.iter().flat_map(|luck| &luck.listed);
    let lucky = lucky
        .map(|it| context! { label => report.tests[it.test].label(), detail => it.note.clone() });
    let page = context! {
        report => Value::from(Serde(report.without_lists())),
        words => Value::from(Serde(&words)),
        findings => findings.map(|it| plain_finding(report, it)).collect::<Vec<_>>(),
        more_findings => report.more_findings(PLAIN_FINDINGS),
        lucky => lucky.collect::<Vec<_>>(),
        style => STYLES.concat(),
        script_hash => BASE64_STANDARD.encode(Sha256::digest(&script)),
        script,
        payload => BASE64_STANDARD.encode(payload::pack(report, &words)?),
    };
    let mut templates = Environment::new();
    templates.add_filter("percent", percent);
    // The name turns on HTML escaping.
    let html = templates.render_named_str("page.html", TEMPLATE, page)?;
    Ok(out.write_all(html.as_bytes())?)
}

fn plain_finding(report: &Report, finding: &Finding) -> Value {
    let tests = finding.tests.iter().take(PLAIN_TESTS).map(|&test| {
        let test = &report.tests[test];
        let place = (test.failed_at.as_ref()).map(|at| format!("{}:{}", at.file, at.line));
        let detail = test.failure.as_ref().map(|it| it.lines().join("\n"));
        context! { label => test.label(), place => place.unwrap_or_default(), detail => detail.unwrap_or_default() }
    });
    let hidden = finding.tests.len().saturating_sub(PLAIN_TESTS);
    context! {
        facts => Value::from(Serde(finding)),
        tests => tests.collect::<Vec<_>>(),
        more_tests => (hidden > 0).then(|| format!("and {}", count(hidden, "more test"))),
    }
}

/// The modules as one, which needs neither imports nor exports.
fn script() -> String {
    let lines = MODULES.iter().flat_map(|module| module.lines());
    let lines = lines.filter(|line| !line.starts_with("import "));
    let lines: Vec<_> = lines
        .map(|line| line.trim_start_matches("export "))
        .collect();
    lines.join("\n")
}
