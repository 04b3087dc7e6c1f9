//! The sentences of findings and cautions.

use std::collections::BTreeMap;

use super::{Certainty, ExperimentResult, Finding, FindingKind, Report, percent, suspects};
use crate::data::experiment::{Condition, Culprit, Experiment, Explanation, Obstacle};
use crate::data::{Group, OutsideCause, Ranking, Thrown, Verdict};
use crate::locate::Subject;
use crate::text::{self, count};

const MAX_CAUTIONS: usize = 3;
/// A first line below this probability is no more than a place to start.
const WEAK_PROBABILITY: f64 = 0.15;

pub struct Speaker<'a> {
    pub report: &'a Report,
    pub subject: &'a Subject,
    pub verdict: &'a Verdict,
}

impl Speaker<'_> {
    /// Gives a finding its title, statements and heading. `number` counts the findings from 1.
    pub fn put_into_words(&self, finding: &mut Finding, group: &Group, number: usize) {
        let who = self.who(&group.tests);
        let s = if group.tests.len() == 1 { "s" } else { "" };
        let signs = self.signs(&group.tests);
        let explanation = group.conclusion.as_ref().map(|it| &it.explanation);
        let mut statements = Vec::new();
        finding.title = match (finding.kind, explanation) {
            (_, Some(Explanation::Change(culprit))) => {
                statements.extend(self.of_culprit(culprit, &group.tests));
                format!("This change breaks {who}.")
            }
            (
                FindingKind::Older,
                Some(Explanation::Older {
                    is_new_test: true, ..
                }),
            ) => {
                statements
                    .push("Either the test is wrong, or it has found an older bug.".to_owned());
                let is = if s.is_empty() { "are" } else { "is" };
                format!("{who} {is} new, and fail{s} the same way on the code before your change.")
            }
            (FindingKind::Older, _) => {
                format!("It is not your change: {who} fail{s} the same way without it.")
            }
            (_, Some(Explanation::Order { after })) => {
                statements.push("Look for state that the earlier test leaves behind, such as a static field, a system property or a file.".to_owned());
                let pass = if s.is_empty() { "pass" } else { "passes" };
                format!(
                    "It depends on order: {who} {pass} alone and fail{s} after {}.",
                    self.who(after)
                )
            }
            (_, Some(Explanation::Flaky { passed, runs })) => {
                statements
                    .push("The same code both passes and fails, so no line is blamed.".to_owned());
                format!(
                    "It is flaky: {who} passed {passed} of {}.",
                    count(*runs, "re-run")
                )
            }
            _ => match (&group.outside_cause, self.verdict.groups.len()) {
                (Some(cause), _) => self.caution(cause, &group.tests),
                (None, all @ 2..) if self.verdict.groups.iter().all(is_open) => {
                    format!("Likely cause {number} of {all}, which fails {who}.")
                }
                (None, _) => format!("{who} fail{s}, and the cause is not established."),
            },
        };
        match (finding.kind, explanation) {
            (FindingKind::Environment, Some(Explanation::Older { .. })) => {
                statements.push("It fails the same way without your change.".to_owned());
            }
            (_, Some(Explanation::Unknown { obstacle })) => statements.push(why_unproved(obstacle)),
            _ => {}
        }
        if finding.certainty == Certainty::Unconfirmed {
            let doubt = match finding.kind {
                FindingKind::Flaky => {
                    "No re-run failed, so the cause may instead be a test that there was no time to run first, or something that only the build has."
                }
                _ => {
                    "Re-running stopped before chance was ruled out. A larger `--verify-budget` may prove it."
                }
            };
            statements.insert(0, doubt.to_owned());
        }
        statements.extend(signs.into_iter().filter(|sign| *sign != finding.title));
        statements.extend(self.thin_evidence(group));
        finding.statements = statements;
        finding.places_heading = match finding.kind {
            FindingKind::Change => "The change",
            FindingKind::Older => "Most likely broken, as a guess that leaves your change aside",
            FindingKind::Order => "What runs before",
            _ if group.outside_cause.is_some() => "What changed",
            _ => "Most likely broken",
        }
        .to_owned();
    }

    fn of_culprit(&self, culprit: &Culprit, tests: &[usize]) -> Vec<String> {
        let (they_pass, they) = match tests.len() {
            1 => ("The test passes", "the failing test"),
            _ => ("They pass", "the failing tests"),
        };
        let edits = match culprit.edits.len() {
            1 => "this edit is".to_owned(),
            edits => format!("these {edits} edits are"),
        };
        let mut statements = vec![format!("{they_pass} once {edits} undone.")];
        if !culprit.relying.is_empty() {
            statements.push(format!(
                "It looks intended: undoing it breaks {}, from the same change. So {they} may be out of date.",
                self.who(&culprit.relying)
            ));
        }
        if !culprit.companions.is_empty() {
            statements.push(format!(
                "So that the project still compiles, the patch also undoes {}.",
                count(culprit.companions.len(), "other edit")
            ));
        }
        if !culprit.callees.is_empty() {
            let callees = culprit
                .callees
                .iter()
                .map(|it| format!("{}:{}", text::file_name(&it.file), it.line));
            let callees: Vec<_> = callees.collect();
            statements.push(format!(
                "It calls new code, where the faulty line may be: {}.",
                text::first_few(callees.iter().map(String::as_str), 3, 100)
            ));
        }
        statements
    }

    /// For the report as a whole.
    pub fn cautions(&self) -> Vec<String> {
        let groups = &self.verdict.groups;
        let signs = groups.iter().flat_map(|group| self.signs(&group.tests));
        let mut cautions: Vec<_> = signs.take(MAX_CAUTIONS).collect();
        cautions.extend(groups.iter().find_map(|group| self.thin_evidence(group)));
        cautions
    }

    /// The signs that these tests, which must ascend, fail for a cause outside production code.
    fn signs(&self, tests: &[usize]) -> Vec<String> {
        let failures = &self.verdict.failures;
        let mut by_cause: BTreeMap<&OutsideCause, Vec<usize>> = BTreeMap::new();
        for &test in tests {
            let at = failures.partition_point(|failure| failure.test < test);
            if let Some(cause) = &failures[at].outside_cause {
                by_cause.entry(cause).or_default().push(test);
            }
        }
        let causes = by_cause.into_iter().take(MAX_CAUTIONS);
        causes
            .map(|(cause, tests)| self.caution(cause, &tests))
            .collect()
    }

    fn caution(&self, cause: &OutsideCause, tests: &[usize]) -> String {
        let (who, changed) = (self.who(tests), suspects::change_phrase(self.subject));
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
                let (line, _) = self.subject.sources.line_now(file, *line);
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
    }

    pub fn thin_evidence(&self, group: &Group) -> Option<String> {
        let explanation = group.conclusion.as_ref().map(|it| &it.explanation);
        let ranking: &Ranking = (group.ranking.as_ref())
            .filter(|_| !matches!(explanation, Some(Explanation::Change(_))))?;
        let best = ranking.suspects.first()?;
        let why = if ranking.passing == 0 {
            "there is no passing test to compare with. Run more of the suite for a sharper ranking"
                .to_owned()
        } else if best.tied as usize > self.report.shown {
            format!("{} tie for first place", count(best.tied as usize, "line"))
        } else if ranking.scores_are_probabilities && best.score < 0.01 {
            "no line is even 1% likely. Take these as places to start".to_owned()
        } else if ranking.scores_are_probabilities && best.score < WEAK_PROBABILITY {
            format!(
                "no line is more likely than {}. Take these as places to start",
                percent(best.score)
            )
        } else {
            return None;
        };
        Some(format!("The evidence is thin: {why}."))
    }

    /// `CartTest.total and 2 other tests`.
    fn who(&self, tests: &[usize]) -> String {
        let label = |test: usize| text::one_line(&self.report.tests[test].label(), 100);
        match *tests {
            [] => "other tests".to_owned(),
            [only] => label(only),
            [first, ref others @ ..] => {
                format!("{} and {}", label(first), count(others.len(), "other test"))
            }
        }
    }
}

/// Whether nothing but the model speaks of the group's cause.
fn is_open(group: &Group) -> bool {
    let explanation = group.conclusion.as_ref().map(|it| &it.explanation);
    group.outside_cause.is_none() && matches!(explanation, None | Some(Explanation::Unknown { .. }))
}

fn why_unproved(obstacle: &Obstacle) -> String {
    let quoted = |text: &str| text::one_line(text, 200).trim_end_matches('.').to_owned();
    let why = match obstacle {
        Obstacle::NoLaunch => "the tests cannot be re-run, since this build did not show how it starts them".to_owned(),
        Obstacle::BudgetSpent { seconds } => {
            format!("the {seconds} s for re-running ran out. `--verify-budget SECONDS` gives it longer")
        }
        Obstacle::Interrupted => "re-running was interrupted".to_owned(),
        Obstacle::Fenced { refused } => {
            let act = match refused.split_once(' ') {
                Some(("write", path)) => format!("writes to {}", quoted(path)),
                Some(("connect", address)) => format!("connects to {}", quoted(address)),
                Some(("process", name)) => format!("starts {}", quoted(name)),
                _ => format!("reaches outside its JVM ({})", quoted(refused)),
            };
            format!("the test {act}, which a re-run may not do. If that is safe to repeat, use `--verify all`")
        }
        Obstacle::NotReproduced { message } => {
            format!("re-run unchanged, the test ended in another way ({})", quoted(message))
        }
        Obstacle::NoChange => "the test fails again, and there is no earlier version to compare with. `--base REV` names one".to_owned(),
        Obstacle::FailsDifferently { is_new_test: true } => "the test is new, and without your change it fails in another way".to_owned(),
        Obstacle::FailsDifferently { is_new_test: false } => "without your change the test fails too, but in another way".to_owned(),
        Obstacle::NeedsChange => "the test is new, and cannot run without your change".to_owned(),
        Obstacle::CannotBuild { message } => {
            format!("the project does not build with the change undone ({})", quoted(message))
        }
        Obstacle::CannotUndo { path } => format!(
            "the test also fails with your change undone, but {} could not be put back",
            quoted(path)
        ),
        Obstacle::Inconsistent => "the re-runs contradicted each other, so the test may be flaky".to_owned(),
        Obstacle::Fault { message } => format!("re-running failed ({})", quoted(message)),
    };
    format!("Not proved: {why}.")
}

pub fn experiment(experiment: &Experiment) -> ExperimentResult {
    let mut condition = match &experiment.condition {
        Condition::Unchanged => "Unchanged".to_owned(),
        Condition::Undone { edits, first } => {
            let first = format!("{}:{}", text::file_name(&first.file), first.line);
            match edits.saturating_sub(1) {
                0 => format!("With {first} undone"),
                others => format!("With {first} and {} undone", count(others, "other edit")),
            }
        }
        Condition::After { tests } => format!("After {}", count(*tests, "other test")),
    };
    if experiment.is_fresh {
        condition += ", in a new JVM";
    }
    ExperimentResult {
        condition,
        passed: experiment.passed,
        failed: experiment.failed,
        other: experiment.other,
    }
}
