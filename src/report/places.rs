//! The places of a finding, as a developer wants to read them: a diff, or a few lines in their context.

use super::{CodeLine, Place, RankedLine, Role, suspects};
use crate::data::experiment::{Culprit, Edit, FileEdit};
use crate::data::{OutsideCause, Ranking, Test};
use crate::locate::Subject;
use crate::repo::{Sources, is_code};
use crate::{secrets, text};

const CONTEXT_LINES: u32 = 2;
const CODE_WIDTH: usize = 200;
/// A line that would be shown as "<1%" is not worth reading.
const LEAST_PROBABILITY: f64 = 0.01;

/// The best `shown` lines that are worth reading, with neighbours joined into one place. Also says if the cut splits a tie.
pub fn of_suspects(
    ranking: &Ranking,
    shown: usize,
    subject: &Subject,
) -> (Vec<Place>, Option<String>) {
    of_lines(
        suspects::lines(ranking, usize::MAX, subject),
        shown,
        &subject.sources,
    )
}

pub fn of_lines(
    mut lines: Vec<RankedLine>,
    shown: usize,
    sources: &Sources,
) -> (Vec<Place>, Option<String>) {
    let (best, shown) = (lines.first().cloned(), shown.max(1));
    lines.retain(|line| {
        !is_bare_brace(line) && line.probability.is_none_or(|p| p >= LEAST_PROBABILITY)
    });
    let splits_tie = lines
        .get(shown)
        .is_some_and(|next| next.rank == lines[shown - 1].rank);
    lines.truncate(shown);
    let more = lines.last().filter(|_| splits_tie).map(|last| {
        let hidden = (last.tied as usize)
            .saturating_sub(lines.iter().filter(|it| it.rank == last.rank).count());
        format!(
            "and {} tied at rank {}",
            text::count(hidden, "more line"),
            last.rank
        )
    });
    if lines.is_empty() {
        lines.extend(best);
    }
    let mut runs: Vec<Vec<RankedLine>> = Vec::new();
    for line in lines {
        let touches = |other: &RankedLine| {
            (&other.file, &other.method) == (&line.file, &line.method)
                && other.line.abs_diff(line.line) == 1
        };
        let touched: Vec<_> = (0..runs.len())
            .filter(|&at| runs[at].iter().any(touches))
            .collect();
        match touched[..] {
            [] => runs.push(vec![line]),
            [first] => runs[first].push(line),
            [first, second, ..] => {
                let bridged = runs.remove(second);
                runs[first].extend(bridged.into_iter().chain([line]));
            }
        }
    }
    let places = runs.iter().map(|run| of_run(run, sources));
    (places.collect(), more)
}

fn is_bare_brace(line: &RankedLine) -> bool {
    (line.source.as_ref()).is_some_and(|source| source.chars().all(|c| "{}); ".contains(c)))
}

/// `run` holds neighbouring lines, the best first.
fn of_run(run: &[RankedLine], sources: &Sources) -> Place {
    let (best, numbers) = (&run[0], run.iter().map(|line| line.line));
    let (first, last) = (
        numbers.clone().fold(best.line, u32::min),
        numbers.fold(best.line, u32::max),
    );
    let mut code = match best.in_repository {
        true => excerpt(&best.file, first, last, sources),
        false => Vec::new(),
    };
    for shown in &mut code {
        if let Some(line) = run.iter().find(|line| Some(line.line) == shown.line) {
            (shown.role, shown.figure) = (Role::Suspect, Some(line.score_label()));
        }
    }
    let tied_elsewhere = (best.tied as usize)
        .saturating_sub(run.iter().filter(|line| line.rank == best.rank).count());
    let tie = (tied_elsewhere > 0)
        .then(|| format!("tied with {}", text::count(tied_elsewhere, "other line")));
    let place = Place {
        file: best.file.clone(),
        line: first,
        end: (last > first).then_some(last),
        probability: run.iter().map(|line| line.probability).sum(),
        score_label: best.probability.is_none().then(|| best.score_label()),
        focus: best.line,
        in_repository: best.in_repository,
        method: best.method.clone(),
        reasons: best.reasons.iter().cloned().chain(tie).collect(),
        code,
        is_prime: best.rank <= 1 && tied_elsewhere == 0,
        is_diff: false,
    };
    finish(place, sources)
}

/// `ranking` orders the lines inside the culprit.
pub fn of_culprit(culprit: &Culprit, ranking: Option<&Ranking>, subject: &Subject) -> Vec<Place> {
    let lines = ranking
        .map(|it| suspects::lines(it, usize::MAX, subject))
        .unwrap_or_default();
    culprit
        .edits
        .iter()
        .map(|edit| of_edit(edit, &lines, &subject.sources))
        .collect()
}

fn of_edit(edit: &Edit, ranked: &[RankedLine], sources: &Sources) -> Place {
    let (file, first) = (&edit.place.file, edit.place.line);
    let last = edit.place.end.max(first);
    let mut inside = ranked.iter().filter(|line| {
        let is_in_range = edit.whole_file.is_some() || (first..=last).contains(&line.line);
        text::path_ends_with(file, &line.file) && is_in_range
    });
    let best = inside.next();
    let likeliest = best.filter(|best| inside.next().is_some_and(|next| next.rank > best.rank));
    let likeliest = likeliest.map(|best| {
        let (number, _) = sources.line_now(file, best.line);
        format!("within it, the best guess is line {number}")
    });
    let line = |role, line, text: &String| CodeLine {
        role,
        line,
        text: text.clone(),
        figure: None,
    };
    let mut around = match edit.whole_file {
        None => excerpt(file, first, last, sources),
        Some(_) => Vec::new(),
    };
    let mut code: Vec<_> = around.extract_if(.., |it| it.line < Some(first)).collect();
    code.extend(
        edit.removed
            .iter()
            .map(|text| line(Role::Removed, None, text)),
    );
    code.extend(
        (edit.added.iter().zip(first..))
            .map(|(text, number)| line(Role::Added, Some(number), text)),
    );
    code.extend(
        around
            .into_iter()
            .filter(|it| edit.added.is_empty() || it.line > Some(last)),
    );
    let whole_file = edit.whole_file.as_ref().map(|edit| match edit {
        FileEdit::Added => "a new file".to_owned(),
        FileEdit::Deleted => "the file was deleted".to_owned(),
        FileEdit::RenamedFrom(old) => format!("renamed from {old}"),
        FileEdit::Binary => "a binary file".to_owned(),
    });
    let place = Place {
        file: file.clone(),
        line: first,
        end: (last > first).then_some(last),
        focus: best.map_or(first, |line| line.line),
        in_repository: true,
        method: best.and_then(|line| line.method.clone()),
        reasons: whole_file.into_iter().chain(likeliest).collect(),
        code,
        is_prime: true,
        is_diff: true,
        ..Place::default()
    };
    finish(place, sources)
}

pub fn file_of_test(test: &Test, sources: &Sources) -> Option<String> {
    let stem = test.class.split('$').next()?.replace('.', "/");
    let locate = |ending| sources.locate_test(&format!("{stem}.{ending}"), test.module.as_deref());
    ["java", "kt", "groovy", "scala"].iter().find_map(locate)
}

/// Where these tests are declared, as far as their sources are found.
pub fn of_tests(tests: &[usize], subject: &Subject) -> Vec<Place> {
    let declared = |&test: &usize| {
        let (test, sources) = (&subject.spectrum.tests[test], &subject.sources);
        let file = file_of_test(test, sources)?;
        let at = sources
            .read(&file)?
            .lines()
            .position(|line| test.is_declared_in(line))?;
        Some(of_line(&file, at as u32 + 1, sources))
    };
    tests.iter().filter_map(declared).collect()
}

pub fn of_outside_cause(cause: &OutsideCause, subject: &Subject) -> Option<Place> {
    let (file, line) = match cause {
        OutsideCause::EditedTest { file, line } => (file, *line),
        OutsideCause::BuildFile(file) | OutsideCause::Resource(file) => {
            let changed = subject
                .change
                .as_ref()
                .ok()?
                .files
                .iter()
                .find(|it| it.path == *file)?;
            (
                file,
                changed.hunks.first().map_or(1, |hunk| hunk.start.max(1)),
            )
        }
        _ => return None,
    };
    Some(of_line(file, line, &subject.sources))
}

pub fn of_line(file: &str, line: u32, sources: &Sources) -> Place {
    let mut code = excerpt(file, line, line, sources);
    for shown in code.iter_mut().filter(|it| it.line == Some(line)) {
        shown.role = Role::Suspect;
    }
    let place = Place {
        file: file.to_owned(),
        line,
        focus: line,
        in_repository: sources.contains(file),
        code,
        ..Place::default()
    };
    finish(place, sources)
}

/// The lines as they were tested, with some around them. Only code is quoted, since settings often hold passwords.
fn excerpt(file: &str, first: u32, last: u32, sources: &Sources) -> Vec<CodeLine> {
    let source = is_code(file)
        .then(|| sources.read(file))
        .flatten()
        .unwrap_or_default();
    let wanted = first.saturating_sub(CONTEXT_LINES)..=last.saturating_add(CONTEXT_LINES);
    let lines = source
        .lines()
        .zip(1..)
        .filter(|(text, number)| wanted.contains(number) && Sources::shown_line(text, 1).is_some());
    let shown = |(text, number): (&str, u32)| CodeLine {
        line: Some(number),
        text: secrets::mask(text).into_owned(),
        ..CodeLine::default()
    };
    lines.map(shown).collect()
}

/// Drops the common indentation, and numbers the lines as they are now.
fn finish(mut place: Place, sources: &Sources) -> Place {
    for line in &mut place.code {
        line.text = line.text.trim_end().replace('\t', "    ");
        line.line = line
            .line
            .map(|number| sources.line_now(&place.file, number).0);
    }
    let written = place.code.iter().filter(|line| !line.text.is_empty());
    let indentation = written
        .map(|line| line.text.bytes().take_while(|&b| b == b' ').count())
        .min();
    for line in &mut place.code {
        let text = line
            .text
            .get(indentation.unwrap_or(0)..)
            .unwrap_or_default();
        line.text = text::shortened(text, CODE_WIDTH);
    }
    let is_rewritten;
    (place.focus, is_rewritten) = sources.line_now(&place.file, place.focus);
    if is_rewritten {
        place
            .reasons
            .insert(0, "rewritten since the run".to_owned());
    }
    place
}
