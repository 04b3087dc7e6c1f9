//! Decides what a verdict allows a report to claim, and in how strong words. Renderers take those words from here.

use std::collections::BTreeMap;

use super::{FailureGroup, RankedLine, RankedMethod, Report, percent, suspects};
use crate::data::{Failure, OutsideCause, Thrown, Verdict};
use crate::locate::Subject;
use crate::text::{self, count};

/// This many lines get their source and reasons, however few a summary shows.
pub const EXPLAINED_LINES: usize = 30;
const METHODS: usize = 30;
const LINES_PER_GROUP: usize = 3;
const MAX_CAUTIONS: usize = 3;
/// A first line below this probability is no more than a place to start.
const WEAK_PROBABILITY: f64 = 0.15;

/// Adds the verdict to a report that holds the outcomes.
pub(super) fn state(report: &mut Report, subject: &Subject, verdict: &Verdict) {
    for failure in &verdict.failures {
        report.tests[failure.test].failed_at = failure.failed_at.clone();
    }
    report.cautions = outside_causes(report, subject, &verdict.failures);
    report.lines = suspects::lines(&verdict.ranking, usize::MAX, subject);
    for method in verdict.methods.iter().take(METHODS) {
        let name = suspects::method_name(&subject.spectrum.program.methods[method.method as usize]);
        report.methods.push(RankedMethod {
            name: name.unwrap_or_default(),
            score: method.score,
            best_line: method.best_suspect,
        });
    }
    report.cause_elsewhere = verdict.failures.iter().all(clears_production_code);
    // Every probability assumes that one of the lines is at fault.
    if report.cause_elsewhere {
        report
            .lines
            .iter_mut()
            .for_each(|line| line.probability = None);
        return;
    }
    for estimate in &verdict.cc {
        let test = &mut report.tests[estimate.test];
        (test.cc, test.cc_probability) = (estimate.is_flagged, estimate.probability);
        test.cc_lines = estimate.suspects.clone();
        report.totals.cc += usize::from(estimate.is_flagged);
    }
    for group in &verdict.groups {
        report
            .groups
            .extend(group.ranking.as_ref().map(|ranking| FailureGroup {
                tests: group.tests.clone(),
                lines: suspects::lines(ranking, report.shown.min(LINES_PER_GROUP), subject),
            }));
    }
    if verdict.groups.len() > report.groups.len() {
        report.notices.push(format!(
            "The failures seem to have {} causes; the {} that fail the most tests are shown.",
            verdict.groups.len(),
            report.groups.len()
        ));
    }
    report.cautions.extend(thin_evidence(report, verdict));
}

fn clears_production_code(failure: &Failure) -> bool {
    !failure.ran_change && !matches!(failure.outside_cause, None | Some(OutsideCause::NewTest))
}

fn outside_causes(report: &Report, subject: &Subject, failures: &[Failure]) -> Vec<String> {
    let mut by_cause: BTreeMap<&OutsideCause, Vec<usize>> = BTreeMap::new();
    for failure in failures {
        if let Some(cause) = &failure.outside_cause {
            by_cause.entry(cause).or_default().push(failure.test);
        }
    }
    let changed = suspects::change_phrase(subject);
    let caution = |(cause, tests): (&OutsideCause, Vec<usize>)| {
        let first = text::one_line(&report.tests[tests[0]].label(), 100);
        let who = match tests.len() - 1 {
            0 => first,
            others => format!("{first} and {}", count(others, "other test")),
        };
        let unchanged = format!("none of the production code run by {who} changed");
        let error = |Thrown { kind, message }: &Thrown| {
            text::one_line(
                format!("{kind}: {message}").trim_end_matches([':', ' ']),
                120,
            )
        };
        match cause {
            OutsideCause::Environment(thrown) => format!(
                "Check the environment first: {who} could not reach a service or resource ({}).",
                error(thrown)
            ),
            OutsideCause::Linkage(thrown) => format!(
                "Check the dependencies first: {who} met a class that is missing or of another version ({}).",
                error(thrown)
            ),
            OutsideCause::EditedTest { file, line } => {
                let (line, _) = subject.sources.line_now(file, *line);
                format!(
                    "Check the test first: {file}:{line} was edited {changed}, and {unchanged}."
                )
            }
            OutsideCause::BuildFile(path) => format!(
                "Check the dependencies and build settings first: {} changed {changed}, and {unchanged}.",
                text::one_line(path, 200)
            ),
            OutsideCause::Resource(path) => format!(
                "Check {} first: it changed {changed}, and {unchanged}.",
                text::one_line(path, 200)
            ),
            OutsideCause::NoProductionCode => format!(
                "Check the test and its set-up first: {who} ran none of the production code under analysis."
            ),
            OutsideCause::NewTest => format!(
                "Either a new test is wrong or it has found an older bug: {unchanged} {changed}."
            ),
        }
    };
    by_cause
        .into_iter()
        .take(MAX_CAUTIONS)
        .map(caution)
        .collect()
}

fn thin_evidence(report: &Report, verdict: &Verdict) -> Option<String> {
    let best = report.lines.first()?;
    let why = if verdict.ranking.passing == 0 {
        "there is no passing test to compare with. Run more of the suite for a sharper ranking"
            .to_owned()
    } else if !report.groups.is_empty() {
        return None;
    } else if best.tied as usize > report.shown {
        format!("{} tie for first place", count(best.tied as usize, "line"))
    } else {
        let weak = percent(best.probability.filter(|&p| p < WEAK_PROBABILITY)?);
        format!("no line is more likely than {weak}. Take these as places to start")
    };
    Some(format!("The evidence is thin: {why}."))
}

/// These follow from `report.json` alone, since `faultline github` has nothing else.
impl Report {
    /// What stands above the suspects.
    pub fn suspects_heading(&self) -> &'static str {
        match self.cause_elsewhere {
            true => "If production code is at fault after all",
            false => "Most likely broken",
        }
    }

    /// The figure to show beside a line, unless it would mislead.
    pub fn figure(&self, line: &RankedLine) -> Option<String> {
        (!self.cause_elsewhere).then(|| line.score_label())
    }

    /// The one line to look at first. `None` in a tie.
    pub fn prime_suspect(&self) -> Option<&RankedLine> {
        self.lines.first().filter(|line| line.is_alone_first())
    }

    /// What comes before "passed by luck" for all the flagged tests together.
    pub fn luck_wording(&self) -> &'static str {
        match self
            .tests
            .iter()
            .any(|test| test.cc && test.cc_probability < 0.5)
        {
            true => "may have",
            false => "probably",
        }
    }
}

impl RankedLine {
    pub fn is_alone_first(&self) -> bool {
        self.rank <= 1 && self.tied <= 1
    }

    /// What may be said of the line where it is shown without the others.
    pub fn claim(&self) -> String {
        match (self.rank, self.tied) {
            (1, ..=1) => "This line is the most likely to be broken".to_owned(),
            (1, tied) => format!("This is one of the {tied} lines most likely to be broken"),
            _ => "This line may be broken".to_owned(),
        }
    }
}
