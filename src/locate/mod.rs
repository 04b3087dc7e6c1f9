//! From a spectrum to a report.

mod case;
mod cautions;
pub mod detect;
mod edits;
mod engine;
pub mod evidence;
pub mod fused;
mod groups;
pub mod rank;
mod ranking;
mod reasons;
mod results;

use anyhow::Result;

pub use case::Case;
pub use engine::{Choices, Engine};

use crate::config::Config;
use crate::data::{Change, Matrix, Spectrum};
use crate::repo::Sources;
use crate::report::{FailureGroup, Report};
use crate::text::count;
use ranking::Ranking;

/// Each group costs another inference, and a summary has no room for more.
const MAX_GROUPS: usize = 5;
const LINES_PER_GROUP: usize = 3;

/// What an analysis is given besides the spectrum.
pub struct Setting<'a> {
    pub config: &'a Config,
    pub sources: &'a Sources,
    /// The change under test with a phrase for it, such as "since main"; or why there is none.
    pub change: &'a Result<(Change, String), String>,
    pub shown: usize,
}

/// A report with the coverage behind it, which the HTML page lets its reader explore.
pub struct Analysis<'a> {
    pub report: Report,
    pub case: Case<'a>,
    /// The column of each of the report's lines.
    pub columns: Vec<usize>,
}

pub use results::outcomes;

/// Ranks the lines of a run for which [`outcomes`] gave this red report.
pub fn analyze<'a>(
    spectrum: &'a Spectrum,
    mut report: Report,
    engine: &Engine,
    setting: &Setting<'a>,
) -> Result<Analysis<'a>> {
    let change = setting.change.as_ref().ok();
    let changed = change.map_or("", |change| &change.1);
    let case_of = |keep: &dyn Fn(usize) -> bool| {
        let matrix = Matrix::of_tests(spectrum, keep);
        Case::new(matrix, change.map(|change| &change.0), setting.sources)
    };
    let counted: Vec<bool> = (spectrum.tests.iter())
        .map(|test| !setting.config.ignores(test))
        .collect();
    let case = case_of(&|test| counted[test]);
    report.shown = setting.shown;
    report.change = match setting.change {
        Ok((change, phrase)) => {
            let files = count(change.files.len(), "file");
            format!("Took the changes {phrase} into account ({files}).")
        }
        Err(why) => format!("Took no change into account: {why}."),
    };
    results::locate_failures(&case, &mut report.tests);
    let causes = cautions::outside_causes(&case, &report.tests, changed);
    report.cautions = causes.cautions;
    report.cause_elsewhere = causes.explain_all;
    if case.matrix.columns() == 0 {
        edits::follow(&mut report, setting.sources);
        return Ok(Analysis {
            report,
            case,
            columns: Vec::new(),
        });
    }

    let ranking = Ranking::new(&case, engine)?;
    report.lines = ranking.lines(usize::MAX, setting.shown, changed);
    report.methods = ranking.methods();
    if report.cause_elsewhere {
        for line in &mut report.lines {
            line.probability = None;
        }
    } else {
        ranking.flag(&mut report.tests);
        report.totals.cc = report.tests.iter().filter(|test| test.cc).count();
        let groups = match ranking.has_one_likely_cause() {
            true => Vec::new(),
            false => groups::separate(&case),
        };
        if groups.len() > MAX_GROUPS {
            report.notices.push(format!(
                "The failures seem to have {} causes; the {MAX_GROUPS} that fail the most tests are shown.",
                groups.len()
            ));
        }
        for tests in groups.into_iter().take(MAX_GROUPS) {
            let is_failing = |test| case.matrix.failing.binary_search(&test).is_ok();
            let alone = case_of(&|test| {
                counted[test] && (!is_failing(test) || tests.binary_search(&test).is_ok())
            });
            let shown = setting.shown.min(LINES_PER_GROUP);
            let lines = Ranking::new(&alone, engine)?.lines(shown, shown, changed);
            report.groups.push(FailureGroup { tests, lines });
        }
        report
            .cautions
            .extend(cautions::thin_evidence(&case, &report));
    }
    edits::follow(&mut report, setting.sources);
    let columns = ranking.into_order();
    Ok(Analysis {
        report,
        case,
        columns,
    })
}
