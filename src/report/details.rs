//! The sources and coverage that the HTML page lets its reader explore, cut to budgets that keep it small and quick.

use std::collections::BTreeMap;

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::html::{TestCode, local_checkout};
use super::{EXPLAINED_LINES, RankedLine, Report, suspects};
use crate::data::{Suspect, Test, Verdict};
use crate::formats::wire;
use crate::locate::Subject;
use crate::repo::is_code;

/// Tests times lines.
const COUNTS: usize = 1_500_000;
const FEWEST_COVERED_LINES: usize = 30;
const LINES: usize = 20_000;
const SOURCE_BYTES: usize = 3 << 20;
/// For failing tests' lines beyond the covered ones.
const FAILING_ENTRIES: usize = 100_000;

/// Lines go by their index in the report.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Details {
    /// How many of the report's lines the page lists.
    #[serde(skip)]
    pub listed: usize,
    /// Text by path.
    sources: BTreeMap<String, String>,
    /// By path, the changed lines as `[first, number]`.
    changes: BTreeMap<String, Vec<[u32; 2]>>,
    checkout: Option<String>,
    #[serde(flatten)]
    pub test_code: TestCode,
    /// A line, the finding that it is ranked for, and how it ranks there. The best come first.
    lines_by_finding: Vec<(usize, usize, RankedLine)>,
    /// Per test, how many of the report's lines it ran, listed or not.
    lines_run: Vec<usize>,
    /// Without it, a count of 1 only says that the line ran.
    has_counts: bool,
    /// How many lines `counts` is of.
    covered: usize,
    /// For failing tests, `[line, count]` of the lines past `covered`.
    further_lines: Vec<(usize, Vec<(usize, u64)>)>,
    /// Per test, how often it ran each covered line, as LEB128 numbers.
    #[serde(skip)]
    pub counts: Vec<Vec<u8>>,
}

impl Details {
    pub(super) fn new(report: &Report, subject: &Subject, verdict: &Verdict) -> Self {
        let spectrum = &subject.spectrum;
        let listed = report.lines.len().min(LINES);
        let covered = (COUNTS / report.tests.len().max(1))
            .max(FEWEST_COVERED_LINES)
            .min(listed);
        let suspects = &verdict.ranking.suspects;
        let mut index_of = vec![u32::MAX; spectrum.program.lines.len()];
        for (index, suspect) in (0..).zip(suspects) {
            index_of[suspect.line as usize] = index;
        }
        let row = |test: &Test| {
            let mut counts = vec![0; covered];
            for (position, &line) in test.coverage.lines().iter().enumerate() {
                if let Some(count) = counts.get_mut(index_of[line as usize] as usize) {
                    *count = test.coverage.count(position).max(1);
                }
            }
            let mut bytes = Vec::with_capacity(covered + 16);
            counts
                .into_iter()
                .for_each(|count| wire::put_number(&mut bytes, count));
            bytes
        };
        let mut entries = 0;
        let further_lines = verdict.failures.iter().map_while(|failure| {
            let hits = spectrum.tests[failure.test].coverage.hits();
            let hits = hits.map(|(line, count)| (index_of[line as usize] as usize, count));
            let hits: Vec<_> = hits
                .filter(|hit| (covered..listed).contains(&hit.0))
                .collect();
            entries += hits.len();
            (entries <= FAILING_ENTRIES).then_some((failure.test, hits))
        });
        let lines_run = |test: &Test| {
            let lines = test.coverage.lines().iter();
            lines
                .filter(|&&line| index_of[line as usize] != u32::MAX)
                .count()
        };
        let is_counted =
            |test: &Test| test.coverage.has_counts() || test.coverage.lines().is_empty();
        let listed_at =
            |line: u32| Some(index_of[line as usize] as usize).filter(|&at| at < listed);
        let mut details = Self {
            listed,
            covered,
            checkout: local_checkout(&subject.sources),
            test_code: TestCode::new(report, subject),
            lines_by_finding: lines_by_finding(subject, verdict, listed_at),
            lines_run: spectrum.tests.par_iter().map(lines_run).collect(),
            has_counts: spectrum.tests.iter().all(is_counted),
            further_lines: further_lines.collect(),
            counts: spectrum.tests.par_iter().map(row).collect(),
            ..Self::default()
        };
        details.add_files(report, &suspects[..listed], subject);
        details
    }

    /// The files of the findings and the best lines first, for as long as the budget lasts.
    fn add_files(&mut self, report: &Report, suspects: &[Suspect], subject: &Subject) {
        let (program, sources) = (&subject.spectrum.program, &subject.sources);
        let change = subject.change.as_ref().ok();
        let changed_files = change.map(|change| change.by_file(program, sources));
        let changed_files = changed_files.unwrap_or_default();
        // The page would mark other code in the place of a line that is gone.
        let rewritten = report.lines.iter().filter(|line| line.rewritten);
        let rewritten: FxHashSet<_> = rewritten.map(|line| &line.file).collect();
        let places = report.findings.iter().flat_map(|finding| &finding.places);
        // A file that is no code, such as one with settings, often holds passwords.
        let of_places = places.filter(|place| is_code(&place.file)).map(|place| {
            let changed = change.and_then(|it| it.files.iter().find(|it| it.path == place.file));
            (&place.file, place.in_repository, changed)
        });
        let of_lines = report.lines.iter().zip(suspects).map(|(line, suspect)| {
            let file = program.lines[suspect.line as usize].file as usize;
            let changed = changed_files.get(file).copied().flatten();
            (&line.file, line.in_repository, changed)
        });
        let (mut seen, mut bytes) = (FxHashSet::default(), 0);
        for (path, in_repository, changed) in of_places.chain(of_lines) {
            if let Some(changed) = changed.filter(|_| !self.changes.contains_key(path)) {
                let hunks = (changed.hunks.iter())
                    .map(|hunk| [sources.line_now(path, hunk.start).0, hunk.added]);
                self.changes.insert(path.clone(), hunks.collect());
            }
            if seen.insert(path)
                && in_repository
                && bytes < SOURCE_BYTES
                && !rewritten.contains(path)
                && let Some(source) = sources.read_now(path)
            {
                bytes += source.len();
                self.sources.insert(path.clone(), source);
            }
        }
    }
}

/// With several findings, the best listed lines of each. A line goes to the finding that suspects it most.
fn lines_by_finding(
    subject: &Subject,
    verdict: &Verdict,
    listed: impl Fn(u32) -> Option<usize>,
) -> Vec<(usize, usize, RankedLine)> {
    if verdict.groups.len() < 2 {
        return Vec::new();
    }
    let mut found = Vec::new();
    for (finding, group) in verdict.groups.iter().enumerate() {
        let Some(ranking) = &group.ranking else {
            continue;
        };
        let lines = suspects::lines(ranking, EXPLAINED_LINES, subject);
        for (suspect, line) in ranking.suspects.iter().zip(lines) {
            found.extend(listed(suspect.line).map(|index| (index, finding, line)));
        }
    }
    found.sort_by(|a, b| b.2.score.total_cmp(&a.2.score));
    let mut seen = FxHashSet::default();
    found.retain(|(index, ..)| seen.insert(*index));
    found
}
