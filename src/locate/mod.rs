//! From a case to a verdict.

mod case;
mod causes;
mod clues;
mod culprit;
pub mod detect;
pub mod evidence;
pub mod fused;
mod groups;
mod parts;
pub mod rank;
mod ranking;

use anyhow::Result;

pub use case::{Case, Subject};

use crate::data::{EngineNames, Group, Ranking, Verdict};
use detect::Detector;
use parts::{Basis, Part};
use rank::Ranker;
use ranking::Scored;

/// Each group costs another inference, and a summary has no room for more.
const RANKED_GROUPS: usize = 5;

/// A ranker and a detector, with their weights.
pub struct Engine {
    pub names: EngineNames,
    pub ranker: Box<dyn Ranker>,
    pub detector: Box<dyn Detector>,
}

/// Ranks the lines and judges the passing tests, given what re-running has shown. The best `explained` lines get clues.
pub fn locate(case: &Case, engine: &Engine, explained: usize) -> Result<Verdict> {
    let mut failures = causes::failures(case);
    let parts = parts::divide(case, &mut failures);
    let cases: Vec<_> = parts.iter().map(|part| part.case(case)).collect();
    let (mut groups, mut scored_parts) = (Vec::new(), Vec::new());
    for (part, case) in parts.iter().zip(&cases) {
        let Some(case) = case.as_ref().filter(|case| case.matrix.columns() > 0) else {
            groups.push(part.group(part.tests.clone(), None));
            continue;
        };
        let mut scored = Scored::new(case, engine)?;
        if let Basis::Culprit(culprit) = &part.basis {
            scored.confine_to(culprit);
        }
        groups.extend(groups_of(part, case, &scored, engine, explained)?);
        scored_parts.push(scored);
    }
    groups.sort_by_key(|group| {
        let is_proved = group.conclusion.as_ref().is_some_and(|it| it.is_proved);
        (!is_proved, std::cmp::Reverse(group.tests.len()))
    });
    let mut verdict = Verdict {
        failures,
        groups,
        ..Verdict::default()
    };
    if case.matrix.columns() > 0 {
        let whole = match (parts.len(), scored_parts.len()) {
            (1, 1) => scored_parts.remove(0),
            _ => Scored::new(case, engine)?.pooled(&scored_parts),
        };
        verdict.ranking = whole.ranking(explained, usize::MAX);
        (verdict.methods, verdict.cc) = (whole.methods(), whole.cc());
    }
    Ok(verdict)
}

/// The part as one group, or as several where its failures seem to have separate causes.
fn groups_of(
    part: &Part,
    case: &Case,
    scored: &Scored,
    engine: &Engine,
    explained: usize,
) -> Result<Vec<Group>> {
    // One line more shows whether the last is in a tie.
    let best = |scored: &Scored| -> Ranking { scored.ranking(explained, explained + 1) };
    let is_one = matches!(part.basis, Basis::Culprit(_)) || scored.has_one_likely_cause();
    let mut separate = match is_one {
        true => Vec::new(),
        false => groups::separate(case),
    };
    if separate.is_empty() {
        return Ok(vec![part.group(part.tests.clone(), Some(best(scored)))]);
    }
    let mut lineless = part.tests.clone();
    lineless.retain(|&test| case.matrix.row(test).next().is_none());
    let ranked = separate.len().min(RANKED_GROUPS);
    separate.extend(Some(lineless).filter(|tests| !tests.is_empty()));
    let group = |(position, tests): (usize, Vec<usize>)| {
        let rank = || anyhow::Ok(best(&Scored::new(&case.with_failures(&tests), engine)?));
        let ranking = (position < ranked).then(rank).transpose()?;
        Ok(part.group(tests, ranking))
    };
    separate.into_iter().enumerate().map(group).collect()
}
