//! From a case to a verdict.

mod case;
mod causes;
mod clues;
pub mod detect;
pub mod evidence;
pub mod fused;
mod groups;
pub mod rank;
mod ranking;

use anyhow::Result;

pub use case::{Case, Subject};

use crate::data::{EngineNames, Group, Verdict};
use detect::Detector;
use rank::Ranker;
use ranking::Scored;

/// Each group costs another inference, and a summary has no room for more.
const RANKED_GROUPS: usize = 5;
const EXPLAINED_LINES_PER_GROUP: usize = 3;

/// A ranker and a detector, with their weights.
pub struct Engine {
    pub names: EngineNames,
    pub ranker: Box<dyn Ranker>,
    pub detector: Box<dyn Detector>,
}

/// Ranks the lines and judges the passing tests. The best `explained` lines get clues.
pub fn locate(case: &Case, engine: &Engine, explained: usize) -> Result<Verdict> {
    let failures = causes::failures(case);
    if case.matrix.columns() == 0 {
        return Ok(Verdict {
            failures,
            ..Verdict::default()
        });
    }
    let scored = Scored::new(case, engine)?;
    let groups = match scored.has_one_likely_cause() {
        true => Vec::new(),
        false => groups::separate(case),
    };
    let group = |(position, tests): (usize, Vec<usize>)| {
        let rank = || {
            anyhow::Ok(
                Scored::new(&case.with_failures(&tests), engine)?
                    .ranking(EXPLAINED_LINES_PER_GROUP),
            )
        };
        let ranking = (position < RANKED_GROUPS).then(rank).transpose()?;
        Ok(Group { tests, ranking })
    };
    Ok(Verdict {
        failures,
        ranking: scored.ranking(explained),
        methods: scored.methods(),
        cc: scored.cc(),
        groups: groups
            .into_iter()
            .enumerate()
            .map(group)
            .collect::<Result<_>>()?,
    })
}
