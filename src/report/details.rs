//! The sources and coverage that the HTML page lets its reader explore, cut to budgets that keep it small and quick.

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::{RankedLine, Report};
use crate::data::{Suspect, Test, Verdict};
use crate::formats::wire;
use crate::locate::Subject;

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
    sources: Vec<(String, String)>,
    /// By path, the changed lines as `[first, number]`.
    changes: Vec<(String, Vec<[u32; 2]>)>,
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
        let suspects = &verdict.ranking.suspects[..listed];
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
        let mut details = Self {
            listed,
            covered,
            further_lines: further_lines.collect(),
            counts: spectrum.tests.par_iter().map(row).collect(),
            ..Self::default()
        };
        details.add_files(&report.lines, suspects, subject);
        details
    }

    /// The files of the best lines first, for as long as the budget lasts.
    fn add_files(&mut self, lines: &[RankedLine], suspects: &[Suspect], subject: &Subject) {
        let (program, sources) = (&subject.spectrum.program, &subject.sources);
        let changed_files = subject
            .change
            .as_ref()
            .map(|change| change.by_file(program, sources));
        let changed_files = changed_files.unwrap_or_default();
        // The page would mark other code in the place of a line that is gone.
        let rewritten: FxHashSet<_> = (lines
            .iter()
            .filter(|line| line.rewritten)
            .map(|line| &line.file))
        .collect();
        let (mut seen, mut bytes) = (FxHashSet::default(), 0);
        for (line, suspect) in lines.iter().zip(suspects) {
            let file = program.lines[suspect.line as usize].file;
            if !seen.insert(file) {
                continue;
            }
            if let Some(Some(changed)) = changed_files.get(file as usize) {
                let hunks = (changed.hunks.iter())
                    .map(|hunk| [sources.line_now(&line.file, hunk.start).0, hunk.added]);
                self.changes.push((line.file.clone(), hunks.collect()));
            }
            if line.in_repository
                && bytes < SOURCE_BYTES
                && !rewritten.contains(&line.file)
                && let Some(source) = sources.read_now(&line.file)
            {
                bytes += source.len();
                self.sources.push((line.file.clone(), source));
            }
        }
    }
}
