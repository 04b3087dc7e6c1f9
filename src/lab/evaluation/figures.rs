//! Sums up the bugs' results.

use std::collections::BTreeMap;

use serde::Serialize;

use super::scenarios::{BugResult, Scenario, ScenarioResult};
use crate::lab::metrics::{Band, FlagSummary, RankSummary, Ranks, Reliability};

#[derive(Serialize)]
pub struct Figures {
    pub diffs: BTreeMap<Scenario, ScenarioFigures>,
    pub ablation: Vec<NamedSummary>,
}

#[derive(Serialize)]
pub struct ScenarioFigures {
    pub lines: Vec<NamedSummary>,
    pub methods: Vec<NamedSummary>,
    /// How `fused` ranked the lines, per project.
    pub projects: BTreeMap<String, RankSummary>,
    pub cc: FlagSummary,
    pub first_line_calibration: Vec<Band>,
    pub cc_calibration: Vec<Band>,
    /// Per bug, the rank that `fused` gave its first faulty line.
    pub ranks: BTreeMap<String, f64>,
}

#[derive(Serialize)]
pub struct NamedSummary {
    pub name: String,
    #[serde(flatten)]
    pub ranks: RankSummary,
}

impl Figures {
    pub fn new(results: &[BugResult]) -> Self {
        let mut by_scenario: BTreeMap<Scenario, Vec<_>> = BTreeMap::new();
        for bug in results {
            for result in &bug.scenarios {
                by_scenario
                    .entry(result.scenario)
                    .or_default()
                    .push((bug, result));
            }
        }
        let by_scenario = by_scenario.into_iter();
        Self {
            diffs: by_scenario
                .map(|(s, results)| (s, ScenarioFigures::new(&results)))
                .collect(),
            ablation: rows(results.iter().map(|bug| &bug.ablation[..]).collect()),
        }
    }
}

impl ScenarioFigures {
    fn new(results: &[(&BugResult, &ScenarioResult)]) -> Self {
        let fused = |result: &ScenarioResult| result.lines[0].1;
        let mut projects: BTreeMap<String, Vec<Ranks>> = BTreeMap::new();
        for (bug, result) in results {
            projects
                .entry(bug.project.clone())
                .or_default()
                .push(fused(result));
        }
        let projects = projects.into_iter();
        let each = || results.iter().map(|pair| pair.1);
        Self {
            lines: rows(each().map(|result| &result.lines[..]).collect()),
            methods: rows(each().map(|result| &result.methods[..]).collect()),
            projects: projects
                .map(|(name, ranks)| (name, RankSummary::new(ranks)))
                .collect(),
            cc: FlagSummary::new(
                results
                    .iter()
                    .map(|(bug, t)| (bug.project.as_str(), t.flags)),
            ),
            first_line_calibration: Reliability::bands(each().map(|result| &result.first_line)),
            cc_calibration: Reliability::bands(each().map(|result| &result.cc)),
            ranks: results
                .iter()
                .map(|(bug, t)| (bug.name.clone(), fused(t).first))
                .collect(),
        }
    }
}

/// Sums up each ranking over the bugs, which all list the same names in the same order.
fn rows(bugs: Vec<&[(String, Ranks)]>) -> Vec<NamedSummary> {
    let row = |(index, (name, _)): (usize, &(String, Ranks))| NamedSummary {
        name: name.clone(),
        ranks: RankSummary::new(bugs.iter().map(|bug| bug[index].1)),
    };
    let first = bugs.iter().take(1).copied().flatten();
    first.enumerate().map(row).collect()
}
