//! Says why a line is suspect, in a developer's words.

use super::Case;
use crate::data::trace::{Frame, Trace};
use crate::text::{self, thousands};

/// Reasons are drawn from the first failures alone, since hundreds tell no more than these.
const FAILURES: usize = 50;
/// A count is worth a mention at this many times the largest of any passing test.
const UNUSUAL_COUNT: u64 = 4;

pub struct Reasons<'a> {
    case: &'a Case<'a>,
    changed: &'a str,
    failures: Vec<Failure<'a>>,
}

struct Failure<'a> {
    test: usize,
    trace: Trace<'a>,
    /// The frames of the trace that lie on a line that failing tests ran, innermost first, with that column.
    frames: Vec<(Frame<'a>, usize)>,
    /// The highest place and step of the test's last executions.
    end: Option<u32>,
    last_step: Option<u32>,
}

impl<'a> Reasons<'a> {
    pub fn new(case: &'a Case<'a>, changed: &'a str) -> Self {
        let failure = |&test: &usize| {
            let known = case.test(test);
            let trace = Trace::parse(known.trace.as_deref().unwrap_or_default());
            let placed = |frame: &Frame<'a>| Some((*frame, column_of(case, frame)?));
            Failure {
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
            changed,
            failures: failures.collect(),
        }
    }

    pub fn of(&self, column: usize) -> Vec<String> {
        let reasons = [
            self.change(column),
            self.stack(column).or_else(|| self.order(column)),
            self.count(column),
            self.name(column),
            Some(self.spectrum(column)),
        ];
        reasons.into_iter().flatten().collect()
    }

    /// The failures that ran the line, each with the line's position in its coverage.
    fn runs(&self, column: usize) -> impl Iterator<Item = (&Failure<'a>, usize)> {
        let line = self.case.matrix.lines[column];
        let position = move |test| self.case.test(test).coverage.position(line);
        (self.failures.iter()).filter_map(move |failure| Some((failure, position(failure.test)?)))
    }

    fn change(&self, column: usize) -> Option<String> {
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
        let how = match () {
            () if file.is_new => "in a file added",
            () if file.adds(line.number) => "changed",
            () if file.deletes_beside(line.number) => "next to lines deleted",
            () if (1..=3).any(is_near) => "near lines changed",
            () => return None,
        };
        Some(format!("{how} {}", self.changed))
    }

    fn stack(&self, column: usize) -> Option<String> {
        let reason = |failure: &Failure| {
            let depth = failure.frames.iter().position(|frame| frame.1 == column)?;
            let root = failure.trace.root()?;
            let kind = Some(root.simple_kind()).filter(|kind| !kind.is_empty());
            let kind = kind.unwrap_or("exception");
            let reason = match depth {
                0 if root.frames.first() == Some(&failure.frames[0].0) => {
                    format!("threw the {kind}")
                }
                0 => format!("made the call that threw the {kind}"),
                _ => format!("in the stack trace of the {kind}"),
            };
            Some((depth, reason))
        };
        Some(self.failures.iter().filter_map(reason).min()?.1)
    }

    fn order(&self, column: usize) -> Option<String> {
        let reason = |(failure, position): (&Failure, usize)| {
            let order = &self.case.test(failure.test).order;
            let end = match failure.trace.is_assertion() {
                true => "assertion",
                false => "failure",
            };
            let last_step = failure.last_step.filter(|&step| step > 0);
            if *order.last.get(position)? == failure.end? {
                Some((0, format!("last line run before the {end}")))
            } else if *order.first_step.get(position)? == last_step? {
                Some((1, format!("run only in the last call before the {end}")))
            } else if *order.last_step.get(position)? == last_step? {
                Some((2, format!("run in the last call before the {end}")))
            } else {
                None
            }
        };
        Some(self.runs(column).filter_map(reason).min()?.1)
    }

    fn count(&self, column: usize) -> Option<String> {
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
        Some(format!(
            "ran {} times in a failing test and at most {} in a passing one",
            thousands(failing as usize),
            thousands(passing? as usize)
        ))
    }

    fn name(&self, column: usize) -> Option<String> {
        let method = self
            .case
            .program()
            .method_of(self.case.matrix.lines[column]);
        let name = method.name.as_deref().filter(|name| name.len() > 3)?;
        let words = |name: &str| format!("_{}_", heck::AsSnakeCase(name));
        let wanted = words(name);
        let names_it = |(failure, _): (&Failure, usize)| {
            words(&self.case.test(failure.test).name).contains(&wanted)
        };
        (self.runs(column).any(names_it)).then(|| "named like a failing test".to_owned())
    }

    fn spectrum(&self, column: usize) -> String {
        let matrix = &self.case.matrix;
        format!(
            "run by {} of {} failing and {} of {}",
            thousands(matrix.failing_runs[column] as usize),
            thousands(matrix.failing.len()),
            thousands(matrix.passing_runs[column] as usize),
            text::count(matrix.passing.len(), "passing test")
        )
    }
}

/// The column that a frame of a trace points at.
fn column_of(case: &Case, frame: &Frame) -> Option<usize> {
    let (program, path, number) = (case.program(), frame.package_path()?, frame.line?);
    let files = (0..).zip(&program.files);
    let mut namesakes = files.filter(|(_, file)| text::path_ends_with(&file.path, &path));
    namesakes.find_map(|(file, _)| case.matrix.column(program.find(file, number)?))
}
