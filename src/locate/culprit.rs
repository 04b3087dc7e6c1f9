//! Which of the lines that ran are a culprit's, and what that leaves of the others' blame.

use super::Case;
use crate::data::Program;
use crate::data::experiment::{Culprit, Edit, FileEdit, Place};
use crate::text;

/// What all the lines outside a culprit share at most, which keeps them in the model's order.
const INNOCENT_SHARE: f64 = 0.001;
/// A statement that spans more lines than this is rare.
const STAND_IN_DISTANCE: u32 = 3;

/// Per column, the chance that it is the cause, from `shares` before the culprit was known.
pub fn confine(shares: &[f64], culprit: &Culprit, case: &Case) -> Vec<f64> {
    let mut is_inside = vec![false; shares.len()];
    let mut mark = |lines: Vec<u32>| {
        let columns = lines
            .into_iter()
            .filter_map(|line| case.matrix.column(line));
        columns.map(|column| is_inside[column] = true).count() > 0
    };
    let edits_that_ran = (culprit.edits.iter())
        .filter(|edit| mark(lines_of(edit, case)))
        .count();
    let callees_that_ran = (culprit.callees.iter())
        .filter(|place| mark(lines_at(place, case)))
        .count();
    // An edit of a resource, constant or annotation is on no line that runs, and takes its share with it.
    let inside_share = (1.0 - INNOCENT_SHARE) * edits_that_ran.max(callees_that_ran.min(1)) as f64
        / culprit.edits.len().max(1) as f64;
    // The model's probability can be too small to divide by.
    let shares = shares.iter().map(|share| share.max(1e-100)).zip(is_inside);
    let inside = || shares.clone().filter(|it| it.1).map(|it| it.0);
    let inside_scale = inside_share / inside().sum::<f64>();
    let least_inside = inside()
        .map(|share| share * inside_scale)
        .fold(1.0, f64::min);
    let outside_scale = INNOCENT_SHARE.min(least_inside / 2.0);
    let scale = |is_inside| {
        if is_inside {
            inside_scale
        } else {
            outside_scale
        }
    };
    shares
        .clone()
        .map(|(share, is_inside)| share * scale(is_inside))
        .collect()
}

fn lines_of(edit: &Edit, case: &Case) -> Vec<u32> {
    let lines = match edit.whole_file {
        None => lines_at(&edit.place, case),
        Some(FileEdit::Added) => lines_at(
            &Place {
                end: u32::MAX,
                ..edit.place.clone()
            },
            case,
        ),
        Some(_) => return Vec::new(),
    };
    match (lines.is_empty(), file_at(&edit.place.file, case)) {
        (true, Some(file)) => Vec::from_iter(stand_in(&edit.place, file, case.program())),
        _ => lines,
    }
}

fn lines_at(place: &Place, case: &Case) -> Vec<u32> {
    let program = case.program();
    let lines = file_at(&place.file, case).map_or(0..0, |file| program.lines_of(file));
    let numbers = place.line..=place.end.max(place.line);
    let within = lines.filter(|&line| numbers.contains(&program.lines[line].number));
    within.map(|line| line as u32).collect()
}

/// For a place inside a method that has no code of its own, as in a statement's second line: the line before it.
fn stand_in(place: &Place, file: u32, program: &Program) -> Option<u32> {
    let mut lines = program.lines_of(file);
    let after = lines.find(|&line| program.lines[line].number > place.line)?;
    let before = after.checked_sub(1)?;
    let (line, name) = (
        program.lines[before],
        program.method_of(before as u32).name.as_deref()?,
    );
    // Initialisers of fields lie all over a class, with constants and annotations between them.
    let is_inside = line.method == program.lines[after].method && !name.starts_with('<');
    (is_inside && place.line.abs_diff(line.number) <= STAND_IN_DISTANCE).then_some(before as u32)
}

fn file_at(path: &str, case: &Case) -> Option<u32> {
    let files = case.program().files.iter().zip(0..);
    let mut namesakes =
        files.filter(|(file, _)| text::file_name(&file.path) == text::file_name(path));
    let found = namesakes.find(|(file, _)| match case.sources.locate(file) {
        Some(located) => located == path,
        None => text::path_ends_with(path, &file.path),
    });
    found.map(|(_, index)| index)
}
