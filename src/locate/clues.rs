//! Finds what speaks against a line, in terms that a developer can check.

use super::Case;
use crate::data::trace::{Frame, Trace};
use crate::data::{Clue, Ending};
use crate::text;

/// Clues are drawn from the first failures alone, since hundreds tell no more than these.
const FAILURES: usize = 50;
/// A count is worth a mention at this many times the largest of any passing test.
const UNUSUAL_COUNT: u64 = 4;

pub struct Clues<'a> {
    case: &'a Case<'a>,
    failures: Vec<FailedRun<'a>>,
}

struct FailedRun<'a> {
    test: usize,
    trace: Trace<'a>,
    /// The frames of the trace that lie on a line that failing tests ran, innermost first, with that column.
    frames: Vec<(Frame<'a>, usize)>,
    /// The highest place and step of the test's last executions.
    end: Option<u32>,
    last_step: Option<u32>,
}

impl<'a> Clues<'a> {
    pub fn new(case: &'a Case<'a>) -> Self {
        let failure = |&test: &usize| {
            let known = case.test(test);
            let trace = Trace::parse(known.trace.as_deref().unwrap_or_default());
            let placed = |frame: &Frame<'a>| Some((*frame, column_of(case, frame)?));
            FailedRun {
                test,
                frames: trace.frames().take(100).filter_map(placed).collect(),
                trace,
                end: known.order.last.iter().copied().max(),
                last_step: known.order.last_step.iter().copied().max(),
            }
        };
        let failures = case.matrix.failing.iter().take(FAILURES).map(failure);
        Self {
            case,
            failures: failures.collect(),
        }
    }

    pub fn of(&self, column: usize) -> Vec<Clue> {
        let clues = [
            self.change(column),
            self.stack(column).or_else(|| self.order(column)),
            self.count(column),
            self.name(column),
        ];
        clues.into_iter().flatten().collect()
    }

    /// The failures that ran the line, each with the line's position in its coverage.
    fn runs(&self, column: usize) -> impl Iterator<Item = (&FailedRun<'a>, usize)> {
        let line = self.case.matrix.lines[column];
        let position = move |test| self.case.test(test).coverage.position(line);
        (self.failures.iter()).filter_map(move |failure| Some((failure, position(failure.test)?)))
    }

    fn change(&self, column: usize) -> Option<Clue> {
        let line = self.case.line(column);
        let file = self.case.changed_file(line.file)?;
        let is_near = |distance| {
            let near = [
                line.number.saturating_sub(distance),
                line.number.saturating_add(distance),
            ];
            near.into_iter()
                .any(|number| file.adds(number) || file.deletes_beside(number))
        };
        match () {
            () if file.is_new => Some(Clue::InNewFile),
            () if file.adds(line.number) => Some(Clue::Changed),
            () if file.deletes_beside(line.number) => Some(Clue::BesideDeletion),
            () => (1..=3).any(is_near).then_some(Clue::NearChange),
        }
    }

    fn stack(&self, column: usize) -> Option<Clue> {
        let clue = |failure: &FailedRun| {
            let depth = failure.frames.iter().position(|frame| frame.1 == column)?;
            let root = failure.trace.root()?;
            let kind = Some(root.simple_kind()).filter(|kind| !kind.is_empty());
            let kind = kind.unwrap_or("exception").to_owned();
            let clue = match depth {
                0 if root.frames.first() == Some(&failure.frames[0].0) => Clue::Threw(kind),
                0 => Clue::CalledThrower(kind),
                _ => Clue::InTrace(kind),
            };
            Some((depth, clue))
        };
        Some(self.failures.iter().filter_map(clue).min()?.1)
    }

    fn order(&self, column: usize) -> Option<Clue> {
        let clue = |(failure, position): (&FailedRun, usize)| {
            let order = &self.case.test(failure.test).order;
            let end = match failure.trace.is_assertion() {
                true => Ending::Assertion,
                false => Ending::Exception,
            };
            let last_step = failure.last_step.filter(|&step| step > 0);
            if *order.last.get(position)? == failure.end? {
                Some(Clue::LastLineBefore(end))
            } else if *order.first_step.get(position)? == last_step? {
                Some(Clue::OnlyInLastCallBefore(end))
            } else if *order.last_step.get(position)? == last_step? {
                Some(Clue::InLastCallBefore(end))
            } else {
                None
            }
        };
        self.runs(column).filter_map(clue).min()
    }

    fn count(&self, column: usize) -> Option<Clue> {
        let matrix = &self.case.matrix;
        let count_in = |&test: &usize| {
            let coverage = &self.case.test(test).coverage;
            Some(coverage.count(coverage.position(matrix.lines[column])?))
        };
        let failing = matrix.failing.iter().filter_map(count_in).max();
        let failing = failing.filter(|&count| count >= UNUSUAL_COUNT)?;
        let mut passing = None;
        let passing_counts = matrix.passing.iter().filter_map(count_in);
        for count in passing_counts.take(matrix.passing_runs[column] as usize) {
            if count > failing / UNUSUAL_COUNT {
                return None;
            }
            passing = passing.max(Some(count));
        }
        Some(Clue::RanOften {
            failing,
            passing: passing?,
        })
    }

    fn name(&self, column: usize) -> Option<Clue> {
        let method = self
            .case
            .program()
            .method_of(self.case.matrix.lines[column]);
        let name = method.name.as_deref().filter(|name| name.len() > 3)?;
        let words = |name: &str| format!("_{}_", heck::AsSnakeCase(name));
        let wanted = words(name);
        let names_it = |(failure, _): (&FailedRun, usize)| {
            words(&self.case.test(failure.test).name).contains(&wanted)
        };
        (self.runs(column).any(names_it)).then_some(Clue::NamedLikeTest)
    }
}

/// The column that a frame of a trace points at.
fn column_of(case: &Case, frame: &Frame) -> Option<usize> {
    let (program, path, number) = (case.program(), frame.package_path()?, frame.line?);
    let files = (0..).zip(&program.files);
    let mut namesakes = files.filter(|(_, file)| text::path_ends_with(&file.path, &path));
    namesakes.find_map(|(file, _)| case.matrix.column(program.find(file, number)?))
}
