//! The sentences that a report works out when asked, ready for the page's script and its template.

use serde::Serialize;

use crate::data::DetectorName;
use crate::report::{Finding, Report};

#[derive(Serialize)]
pub struct Words<'a> {
    /// By finding.
    labels: Vec<Labels>,
    /// What stands above the findings.
    general_cautions: Vec<&'a String>,
    /// What stands above every other view.
    cautions: Vec<String>,
    suspects_heading: &'static str,
    /// What the formulas' two ranks mean.
    ranks: String,
    footnote: String,
}

#[derive(Serialize)]
struct Labels {
    certainty: &'static str,
    rerun: &'static str,
}

impl<'a> Words<'a> {
    pub fn of(report: &'a Report) -> Self {
        let labels = |finding: &Finding| Labels {
            certainty: finding.certainty.label(),
            rerun: finding.rerun_label(),
        };
        Self {
            labels: report.findings.iter().map(labels).collect(),
            general_cautions: report.general_cautions().collect(),
            cautions: cautions(report),
            suspects_heading: report.suspects_heading(),
            ranks: ranks(report),
            footnote: report.footnote(),
        }
    }
}

fn cautions(report: &Report) -> Vec<String> {
    // Away from its finding, a caution would seem to hold for the others too.
    let with_finding = |caution: &String| {
        let states = |it: &Finding| it.title == *caution || it.statements.contains(caution);
        match report.findings.iter().position(states) {
            Some(at) if report.findings.len() > 1 => format!("Finding {}. {caution}", at + 1),
            _ => caution.clone(),
        }
    };
    let mut cautions: Vec<_> = report.cautions.iter().map(with_finding).collect();
    // A flaky test brings no caution, and its lines are as innocent.
    if report.cause_elsewhere && cautions.is_empty() {
        cautions.extend(report.findings.first().map(|it| it.title.clone()));
    }
    cautions
}

fn ranks(report: &Report) -> String {
    let weight = match report.detector {
        DetectorName::Default => {
            "Each counts by the square of its probability, and all together for no more than the tests that failed."
        }
        _ => "Each counts in full.",
    };
    let scope = match report.findings.len() {
        ..2 => "",
        _ => " The formulas take all failures together, whatever their cause.",
    };
    format!(
        "Each formula's rank before and after the tests that may be lucky count as failing. {weight}{scope}"
    )
}
