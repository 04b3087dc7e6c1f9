//! What verification knows of the build before it runs anything.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::data::experiment::Place;
use crate::data::{Outcome, Spectrum};
use crate::record::Execution;
use crate::repo::Sources;

/// A deletion is taken to be run with the executable lines this near it.
const NEAR: u32 = 3;
const MAX_READ_FILES: usize = 500;

pub struct RedBuild<'a> {
    pub spectrum: &'a Spectrum,
    /// For each test.
    pub executions: &'a [Execution],
    /// The chance that each line of the program is the fault, as far as the model can tell.
    pub guess: FxHashMap<u32, f64>,
    /// The program's file at each changed path of the repository.
    pub files: FxHashMap<String, u32>,
    pub sources: &'a Sources,
    /// The changed paths whose old content is not to be had, such as submodules.
    pub unreadable: Vec<String>,
}

impl RedBuild<'_> {
    /// How long the tests took in the build.
    pub fn seconds(&self, tests: &[usize]) -> f64 {
        tests
            .iter()
            .filter_map(|&test| self.spectrum.tests[test].seconds)
            .sum()
    }

    /// The text of the lines that a test ran.
    pub fn text_run_by(&self, test: usize) -> String {
        let program = &self.spectrum.program;
        let lines: Vec<_> = (self.spectrum.tests[test].coverage.lines().iter())
            .map(|&line| &program.lines[line as usize])
            .collect();
        let mut text = String::new();
        for lines in lines
            .chunk_by(|one, other| one.file == other.file)
            .take(MAX_READ_FILES)
        {
            let path = self.sources.locate(&program.files[lines[0].file as usize]);
            let source = path
                .and_then(|path| self.sources.read(&path))
                .unwrap_or_default();
            let source: Vec<_> = source.split_inclusive('\n').collect();
            text.extend(
                lines
                    .iter()
                    .filter_map(|line| source.get((line.number as usize).checked_sub(1)?).copied()),
            );
        }
        text
    }

    /// The program's file with this package path.
    pub fn file_at(&self, package_path: &str) -> Option<u32> {
        let position = self
            .spectrum
            .program
            .files
            .iter()
            .position(|file| file.path == package_path);
        position.map(|file| file as u32)
    }

    /// The executable lines of a changed file.
    pub fn lines_of(&self, path: &str) -> impl Iterator<Item = u32> {
        let lines = self
            .files
            .get(path)
            .map(|&file| self.spectrum.program.lines_of(file));
        lines.into_iter().flatten().map(|line| line as u32)
    }

    /// The executable lines at some places. For a deletion, the nearest one on each side.
    pub fn lines_at(&self, places: &[Place], is_deletion: bool) -> Vec<u32> {
        let number = |line: &u32| self.spectrum.program.lines[*line as usize].number;
        let mut found = Vec::new();
        for place in places {
            let lines = || self.lines_of(&place.file);
            if is_deletion {
                found.extend(
                    lines()
                        .filter(|line| {
                            (place.line.saturating_sub(NEAR)..place.line).contains(&number(line))
                        })
                        .last(),
                );
                found.extend(
                    lines().find(|line| (place.line..place.line + NEAR).contains(&number(line))),
                );
            } else {
                found.extend(
                    lines().filter(|line| (place.line..=place.end).contains(&number(line))),
                );
            }
        }
        found
    }

    /// The tests that ran before this one in its JVM, the likeliest to have polluted it first.
    pub fn earlier(&self, test: usize) -> Vec<usize> {
        let (tests, execution) = (&self.spectrum.tests, &self.executions[test]);
        let files = |test: usize| -> FxHashSet<u32> {
            let lines = tests[test].coverage.lines().iter();
            lines
                .map(|&line| self.spectrum.program.lines[line as usize].file)
                .collect()
        };
        let own = files(test);
        let is_earlier = |other: &usize| {
            let known = &self.executions[*other];
            known.jvm == execution.jvm
                && known.position < execution.position
                && tests[*other].outcome != Outcome::Skipped
        };
        let mut earlier: Vec<_> = (0..tests.len()).filter(is_earlier).collect();
        earlier.sort_by_cached_key(|&other| {
            let shared = files(other).intersection(&own).count();
            std::cmp::Reverse((
                tests[other].class == tests[test].class,
                shared,
                self.executions[other].position,
            ))
        });
        earlier
    }
}
