//! Decides what a verdict allows a report to claim, and in how strong words. Renderers take those words from here.

use base64::prelude::{BASE64_STANDARD, Engine};

use super::statements::Speaker;
use super::{CcKind, Certainty, FailureGroup, Finding, FindingKind, RankedMethod};
use super::{Luck, Report, Status, VerificationTotals, places, rerun, statements, suspects};
use crate::data::experiment::{Effect, Explanation};
use crate::data::{Group, Outcome, OutsideCause, Verdict};
use crate::locate::Subject;
use crate::repo::Sources;
use crate::text::count;

/// This many lines get their source and reasons, however few a summary shows.
pub const EXPLAINED_LINES: usize = 30;
const METHODS: usize = 30;
const LINES_PER_GROUP: usize = 3;

/// Adds the verdict to a report that holds the outcomes.
pub(super) fn state(report: &mut Report, subject: &Subject, verdict: &Verdict) {
    for failure in &verdict.failures {
        report.tests[failure.test].failed_at = failure.failed_at.clone();
    }
    report.lines = suspects::lines(&verdict.ranking, usize::MAX, subject);
    for method in verdict.methods.iter().take(METHODS) {
        let name = suspects::method_name(&subject.spectrum.program.methods[method.method as usize]);
        report.methods.push(RankedMethod {
            name: name.unwrap_or_default(),
            score: method.score,
            best_line: method.best_suspect,
        });
    }
    report.cause_elsewhere = verdict.groups.iter().all(|group| group.ranking.is_none());
    if report.cause_elsewhere {
        (report.lines.iter_mut()).for_each(|line| line.probability = None);
    }
    flag_lucky_tests(report, verdict);
    let ranked = |group: &Group| {
        let limit = report.shown.min(LINES_PER_GROUP);
        Some(FailureGroup {
            tests: group.tests.clone(),
            lines: suspects::lines(group.ranking.as_ref()?, limit, subject),
        })
    };
    let groups: Vec<_> = verdict.groups.iter().filter_map(ranked).collect();
    if groups.len() > 1 {
        report.groups = groups;
    }
    let speaker = Speaker {
        report,
        subject,
        verdict,
    };
    let findings = (verdict.groups.iter().zip(1..)).map(|(group, n)| finding(&speaker, group, n));
    (report.findings, report.cautions) = (findings.collect(), speaker.cautions());
    report.luck = Luck::of(report);
    let verifications = &subject.spectrum.verifications;
    report.verification = (!verifications.is_empty()).then(|| VerificationTotals {
        seconds: verifications.iter().map(|it| it.seconds).sum(),
        trials: verifications.iter().map(|it| it.trials).sum(),
    });
}

fn flag_lucky_tests(report: &mut Report, verdict: &Verdict) {
    for estimate in &verdict.cc {
        let test = &mut report.tests[estimate.test];
        (test.cc, test.cc_probability) = (estimate.is_flagged, estimate.probability);
        test.cc_known = estimate.effect.is_some();
        test.cc_lines = estimate.suspects.clone();
        (test.cc_kind, test.cc_difference) = match &estimate.effect {
            Some(Effect::Unnoticed { difference }) => (Some(CcKind::Unnoticed), difference.clone()),
            Some(Effect::Unaffected) => (Some(CcKind::Unaffected), None),
            Some(Effect::Unmeasured) | None => (None, None),
        };
        report.totals.cc += usize::from(estimate.is_flagged);
    }
}

/// `number` counts the findings from 1.
fn finding(speaker: &Speaker, group: &Group, number: usize) -> Finding {
    let (subject, conclusion) = (speaker.subject, group.conclusion.as_ref());
    let explanation = conclusion.map(|conclusion| &conclusion.explanation);
    let kind = match (explanation, &group.outside_cause) {
        // With a service down the old code fails too, which says nothing about either version.
        (_, Some(OutsideCause::Environment(_))) => FindingKind::Environment,
        (Some(Explanation::Change(_)), _) => FindingKind::Change,
        (Some(Explanation::Older { .. }), _) => FindingKind::Older,
        (Some(Explanation::Order { .. }), _) => FindingKind::Order,
        (Some(Explanation::Flaky { .. }), _) => FindingKind::Flaky,
        (Some(Explanation::Unknown { .. }) | None, _) => FindingKind::Unknown,
    };
    let certainty = match (kind, conclusion) {
        (FindingKind::Environment | FindingKind::Unknown, _) | (_, None) => Certainty::Guess,
        (_, Some(conclusion)) if conclusion.is_proved => Certainty::Proved,
        _ => Certainty::Unconfirmed,
    };
    let experiments = conclusion.iter().flat_map(|it| &it.experiments);
    let mut finding = Finding {
        kind,
        proved: certainty == Certainty::Proved,
        certainty,
        tests: group.tests.clone(),
        seconds: conclusion.map(|conclusion| conclusion.seconds),
        trials: conclusion.map(|conclusion| conclusion.trials),
        experiments: experiments.map(statements::experiment).collect(),
        ..Finding::default()
    };
    match (explanation, &group.outside_cause, &group.ranking) {
        (Some(Explanation::Change(culprit)), ..) => {
            finding.places = places::of_culprit(culprit, group.ranking.as_ref(), subject);
            finding.relying.clone_from(&culprit.relying);
            let patch = (culprit.patch.as_ref()).and_then(|it| BASE64_STANDARD.decode(it).ok());
            finding.patch = patch.is_some().then(|| format!("undo-{number}.patch"));
            finding.patch_bytes = patch.unwrap_or_default();
        }
        (Some(Explanation::Order { after }), ..) => {
            finding.places = places::of_tests(after, subject);
            finding.after.clone_from(after);
        }
        (_, Some(cause), _) => finding
            .places
            .extend(places::of_outside_cause(cause, subject)),
        (_, _, Some(ranking)) => {
            let shown = match speaker.verdict.groups.len() {
                1 => speaker.report.shown,
                _ => speaker.report.shown.min(LINES_PER_GROUP),
            };
            (finding.places, finding.more_places) = places::of_suspects(ranking, shown, subject);
        }
        _ => {}
    }
    finding.rerun = rerun::command(
        &finding.after,
        &finding.tests,
        speaker.report,
        &subject.sources,
    );
    let failed_at = speaker.report.tests[group.tests[0]].failed_at.as_ref();
    finding.failed_at = failed_at.map(|at| places::of_line(&at.file, at.line, &subject.sources));
    // A line that was broken before, or that leads on thin evidence, must not be held against a change.
    if kind == FindingKind::Older || speaker.thin_evidence(group).is_some() {
        finding
            .places
            .iter_mut()
            .for_each(|place| place.is_prime = false);
    }
    speaker.put_into_words(&mut finding, group, number);
    finding
}

/// These follow from `report.json` alone, since `faultline github` has nothing else.
impl Report {
    /// Gives a red `report.json` of release 0.1, which has no findings, one from its lines.
    pub fn add_missing_finding(&mut self) {
        if self.status != Status::Red || !self.findings.is_empty() {
            return;
        }
        let lines = if self.cause_elsewhere {
            &[]
        } else {
            self.top_lines()
        };
        let (places, more_places) =
            places::of_lines(lines.to_vec(), self.shown, &Sources::default());
        let counts = |&test: &usize| {
            self.tests[test].outcome == Outcome::Failed && !self.tests[test].ignored
        };
        self.findings.push(Finding {
            tests: (0..self.tests.len()).filter(counts).collect(),
            title: "The cause is not established.".to_owned(),
            places_heading: self.suspects_heading().to_owned(),
            places,
            more_places,
            ..Finding::default()
        });
        self.luck = Luck::of(self);
    }

    /// The cautions that no finding states.
    pub fn general_cautions(&self) -> impl Iterator<Item = &String> {
        self.cautions.iter().filter(|&caution| {
            let states = |it: &Finding| it.title == *caution || it.statements.contains(caution);
            !self.findings.iter().any(states)
        })
    }

    /// What a summary says in place of the findings past the first `shown`.
    pub fn more_findings(&self, shown: usize) -> Option<String> {
        let hidden = self.findings.get(shown..).filter(|it| !it.is_empty())?;
        let tests = hidden.iter().map(|finding| finding.tests.len()).sum();
        let (causes, tests) = (count(hidden.len(), "more cause"), count(tests, "test"));
        Some(format!("The full report has {causes}, for {tests}."))
    }

    /// What the findings rest on.
    pub fn footnote(&self) -> String {
        match self.verification.filter(|it| it.trials > 0) {
            Some(it) => format!(
                "{} Re-ran tests {} in {:.1} s.",
                self.change,
                count(it.trials, "time"),
                it.seconds
            ),
            None => self.change.clone(),
        }
    }

    /// What stands above the suspects.
    pub fn suspects_heading(&self) -> &'static str {
        match self.cause_elsewhere {
            true => "If production code is at fault after all",
            false => "Most likely broken",
        }
    }
}
