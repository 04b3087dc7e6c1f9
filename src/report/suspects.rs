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

/// `Cart.total`, `new Cart`: as the source names it, without what compilers and weavers add.
pub fn method_name(method: &Method) -> Option<String> {
    let name = method.name.as_deref()?;
    let Some(class) = &method.class else {
        return Some(name.to_owned());
    };
    // Anonymous classes are numbered, and local ones have a number before their name.
    let unnumbered = |part| str::trim_start_matches(part, |c: char| c.is_ascii_digit());
    let parts = class.rsplit('.').next()?.split('$').map(unnumbered);
    let mut parts = parts.filter(|part| !part.is_empty());
    let mut classes = Vec::from_iter(parts.next());
    // Kotlin and Groovy make a class of a lambda, and name it after the method around it.
    let mut around = None;
    for part in parts {
        match part.starts_with(char::is_uppercase) {
            true => classes.push(part),
            false => around = around.or(part.trim_start_matches('_').split("_closure").next()),
        }
    }
    let class = classes.join(".");
    let name = name.split("_aroundBody").next()?;
    let marks_lambda =
        |part: &&str| name.contains('$') && matches!(*part, "lambda" | "anonfun" | "null");
    let is_lambda = around.is_some() || name.split('$').any(|part| marks_lambda(&part));
    let own =
        (name.split('$').map(unnumbered)).find(|part| !part.is_empty() && !marks_lambda(part));
    let name = match around
        .or(own)
        .filter(|name| !name.starts_with("closure") || !is_lambda)
    {
        Some("<init>" | "new" | "init") if is_lambda || name != "init" => format!("new {class}"),
        Some("<clinit>" | "static") => format!("{class} (static initialiser)"),
        Some(name) => format!("{class}.{name}"),
        None => class,
    };
    Some(if is_lambda { name + " (lambda)" } else { name })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn methods_are_named_as_in_the_source() {
        for (class, name, shown) in [
            ("shop.Cart$Item", "<init>", "new Cart.Item"),
            ("shop.Cart", "init", "Cart.init"),
            ("shop.Cart", "lambda", "Cart.lambda"),
            ("shop.Cart", "lambda$total$0", "Cart.total (lambda)"),
            ("shop.Cart", "lambda$new$0", "new Cart (lambda)"),
            ("shop.Cart", "lambda$1", "Cart (lambda)"),
            ("shop.Cart", "lambda$null$2", "Cart (lambda)"),
            ("shop.Cart", "cents_aroundBody0", "Cart.cents"),
            ("shop.State$63", "read", "State.read"),
            ("shop.Cart$1Local", "run", "Cart.Local.run"),
            ("shop.Cart", "total$default", "Cart.total"),
            ("shop.Cart", "total$lambda$0", "Cart.total (lambda)"),
            ("shop.Cart$total$1", "invokeSuspend", "Cart.total (lambda)"),
            ("shop.Cart$_total_closure1", "doCall", "Cart.total (lambda)"),
            ("shop.Cart$", "$anonfun$total$1", "Cart.total (lambda)"),
        ] {
            let method = Method {
                class: Some(class.to_owned()),
                name: Some(name.to_owned()),
                ..Method::default()
            };
            assert_eq!(method_name(&method).unwrap(), shown);
        }
    }
}
