//! Names suspects as a developer does, and says why each is one.

use rustc_hash::FxHashMap;

use super::RankedLine;
use crate::data::{Clue, Ending, Method, Origin, Ranking, Suspect};
use crate::locate::Subject;
use crate::repo::Sources;
use crate::text::{count, thousands};

/// The best `limit` lines. Those with clues get their source and reasons.
pub fn lines(ranking: &Ranking, limit: usize, subject: &Subject) -> Vec<RankedLine> {
    let (program, sources) = (&subject.spectrum.program, &subject.sources);
    let changed = change_phrase(subject);
    let (mut paths, mut texts) = (FxHashMap::default(), FxHashMap::default());
    let ranked = |suspect: &Suspect| {
        let (line, file) = (
            program.lines[suspect.line as usize],
            program.file_of(suspect.line),
        );
        let path: &Option<String> =
            (paths.entry(line.file)).or_insert_with(|| sources.locate(file));
        let mut ranked = RankedLine {
            file: path.as_ref().unwrap_or(&file.path).clone(),
            line: line.number,
            score: suspect.score,
            rank: suspect.rank,
            tied: suspect.tied,
            probability: ranking.scores_are_probabilities.then_some(suspect.score),
            method: method_name(program.method_of(suspect.line)),
            in_repository: path.is_some(),
            changed: suspect.is_changed,
            failing: suspect.failing,
            passing: suspect.passing,
            ranks: suspect.formula_ranks,
            ..RankedLine::default()
        };
        if let Some(clues) = &suspect.clues {
            let source: &Option<String> =
                (texts.entry(line.file)).or_insert_with(|| sources.read(path.as_ref()?));
            ranked.source = source
                .as_ref()
                .and_then(|source| Sources::shown_line(source, line.number));
            ranked.reasons = clues.iter().map(|clue| reason(clue, &changed)).collect();
            ranked.reasons.push(format!(
                "run by {} of {} failing and {} of {}",
                thousands(suspect.failing as usize),
                thousands(ranking.failing),
                thousands(suspect.passing as usize),
                count(ranking.passing, "passing test")
            ));
        }
        ranked
    };
    ranking.suspects.iter().take(limit).map(ranked).collect()
}

fn reason(clue: &Clue, changed: &str) -> String {
    let the = |ending: &Ending| match ending {
        Ending::Assertion => "the assertion",
        Ending::Exception => "the failure",
    };
    match clue {
        Clue::InNewFile => format!("in a file added {changed}"),
        Clue::Changed => format!("changed {changed}"),
        Clue::BesideDeletion => format!("next to lines deleted {changed}"),
        Clue::NearChange => format!("near lines changed {changed}"),
        Clue::Threw(kind) => format!("threw the {kind}"),
        Clue::CalledThrower(kind) => format!("made the call that threw the {kind}"),
        Clue::InTrace(kind) => format!("in the stack trace of the {kind}"),
        Clue::LastLineBefore(ending) => format!("last line run before {}", the(ending)),
        Clue::OnlyInLastCallBefore(ending) => {
            format!("run only in the last call before {}", the(ending))
        }
        Clue::InLastCallBefore(ending) => format!("run in the last call before {}", the(ending)),
        Clue::RanOften { failing, passing } => format!(
            "ran {} times in a failing test and at most {} in a passing one",
            thousands(*failing as usize),
            thousands(*passing as usize)
        ),
        Clue::NamedLikeTest => "named like a failing test".to_owned(),
    }
}

/// What follows "changed", such as "since main". Empty without a change.
pub fn change_phrase(subject: &Subject) -> String {
    match subject.change.as_ref().map(|change| &change.origin) {
        Ok(Origin::Since(name)) => format!("since {name}"),
        Ok(Origin::PullRequest) => "in this pull request".to_owned(),
        Ok(Origin::Uncommitted) => "since the last commit".to_owned(),
        Ok(Origin::Push) => "in this push".to_owned(),
        Ok(Origin::LastCommit) => "in the last commit".to_owned(),
        Ok(Origin::DiffFile(name)) => format!("in {name}"),
        Err(_) => String::new(),
    }
}

/// `Cart.total`, `new Cart`.
pub fn method_name(method: &Method) -> Option<String> {
    let name = method.name.as_deref()?;
    let Some(class) = &method.class else {
        return Some(name.to_owned());
    };
    let class = class.rsplit('.').next()?.replace('$', ".");
    let enclosing = name
        .strip_prefix("lambda$")
        .and_then(|n| n.split('$').next());
    Some(match (name, enclosing) {
        ("<init>", _) => format!("new {class}"),
        ("<clinit>", _) => format!("{class} (static initialiser)"),
        (_, Some(enclosing)) => format!("{class}.{enclosing} (lambda)"),
        _ => format!("{class}.{name}"),
    })
}
