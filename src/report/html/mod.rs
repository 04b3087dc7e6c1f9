//! `report.html`: one file that needs no network.
//!
//! The page comes with a plain summary for viewers that run no scripts, such as Jenkins by default.
//! Its script replaces that with the full report, from the packed data of [`payload`].

mod payload;

use std::io::Write;

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use minijinja::{Environment, Value, context, value::Serde};
use sha2::{Digest, Sha256};

use super::{Report, percent};

const TEMPLATE: &str = include_str!("page/page.html");
const STYLES: [&str; 2] = [
    include_str!("page/base.css"),
    include_str!("page/views.css"),
];
/// Each after the modules that it imports.
const MODULES: [&str; 11] = [
    include_str!("page/dom.js"),
    include_str!("page/route.js"),
    include_str!("page/data.js"),
    include_str!("page/highlight.js"),
    include_str!("page/parts.js"),
    include_str!("page/suspects.js"),
    include_str!("page/source.js"),
    include_str!("page/tests.js"),
    include_str!("page/matrix.js"),
    include_str!("page/rankers.js"),
    include_str!("page/main.js"),
];
const PLAIN_TESTS: usize = 20;

pub fn write(report: &Report, out: &mut dyn Write) -> Result<()> {
    let script = script();
    let lines = report.top_lines().iter().map(|line| {
        let score = report.figure(line);
        context! { location => line.location(), score, source => line.source.clone(), reasons => line.reasons.join("; ") }
    });
    let failing = (report.failing_tests().take(PLAIN_TESTS))
        .map(|test| context! { label => test.label(), detail => test.message.clone() });
    let lucky = (report.cc_tests().into_iter().take(PLAIN_TESTS))
        .map(|test| context! { label => test.label(), detail => percent(test.cc_probability) });
    let page = context! {
        headline => report.headline.clone(),
        cautions => Value::from(Serde(&report.cautions)),
        notices => Value::from(Serde(&report.notices)),
        lines => lines.collect::<Vec<_>>(),
        failing => failing.collect::<Vec<_>>(),
        lucky => lucky.collect::<Vec<_>>(),
        style => STYLES.concat(),
        script_hash => BASE64_STANDARD.encode(Sha256::digest(&script)),
        script,
        payload => BASE64_STANDARD.encode(payload::pack(report)?),
    };
    // The name turns on HTML escaping.
    let html = Environment::new().render_named_str("page.html", TEMPLATE, page)?;
    Ok(out.write_all(html.as_bytes())?)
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
