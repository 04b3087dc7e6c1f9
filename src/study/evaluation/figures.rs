//! Sums up the bugs' results.

use std::collections::BTreeMap;

use serde::Serialize;

use super::trial::{BugResult, Setting, Trial};
use crate::study::metrics::{Band, Calibration, FlagSummary, RankSummary, Ranks};

#[derive(Serialize)]
pub struct Figures {
    pub diffs: BTreeMap<Setting, SettingFigures>,
    pub ablation: Vec<Row>,
}

#[derive(Serialize)]
pub struct SettingFigures {
    pub lines: Vec<Row>,
    pub methods: Vec<Row>,
    /// The lines of `fused`, per project.
    pub projects: BTreeMap<String, RankSummary>,
    pub cc: FlagSummary,
    pub first_line_calibration: Vec<Band>,
    pub cc_calibration: Vec<Band>,
    /// Per bug, the rank that `fused` gave its first faulty line.
    pub ranks: BTreeMap<String, f64>,
}

#[derive(Serialize)]
pub struct Row {
    pub name: String,
    #[serde(flatten)]
    pub ranks: RankSummary,
}

impl Figures {
    pub fn new(results: &[BugResult]) -> Self {
        let mut settings: BTreeMap<Setting, Vec<_>> = BTreeMap::new();
        for bug in results {
            for trial in &bug.trials {
                settings
                    .entry(trial.setting)
                    .or_default()
                    .push((bug, trial));
            }
        }
        let settings = settings.into_iter();
        Self {
            diffs: settings
                .map(|(s, trials)| (s, SettingFigures::new(&trials)))
                .collect(),
            ablation: rows(results.iter().map(|bug| &bug.ablation[..]).collect()),
        }
    }
}

impl SettingFigures {
    fn new(trials: &[(&BugResult, &Trial)]) -> Self {
        let fused = |trial: &Trial| trial.lines[0].1;
        let mut projects: BTreeMap<String, Vec<Ranks>> = BTreeMap::new();
        for (bug, trial) in trials {
            projects
                .entry(bug.project.clone())
                .or_default()
                .push(fused(trial));
        }
        let projects = projects.into_iter();
        let each = || trials.iter().map(|pair| pair.1);
        Self {
            lines: rows(each().map(|trial| &trial.lines[..]).collect()),
            methods: rows(each().map(|trial| &trial.methods[..]).collect()),
            projects: projects
                .map(|(name, ranks)| (name, RankSummary::new(ranks)))
                .collect(),
            cc: FlagSummary::new(
                trials
                    .iter()
                    .map(|(bug, t)| (bug.project.as_str(), t.flags)),
            ),
            first_line_calibration: Calibration::bands(each().map(|trial| &trial.first_line)),
            cc_calibration: Calibration::bands(each().map(|trial| &trial.cc)),
            ranks: trials
                .iter()
                .map(|(bug, t)| (bug.name.clone(), fused(t).first))
                .collect(),
        }
    }
}

/// Every bug lists the same names in the same order.
fn rows(bugs: Vec<&[(String, Ranks)]>) -> Vec<Row> {
    let row = |(index, (name, _)): (usize, &(String, Ranks))| Row {
        name: name.clone(),
        ranks: RankSummary::new(bugs.iter().map(|bug| bug[index].1)),
    };
    let first = bugs.iter().take(1).copied().flatten();
    first.enumerate().map(row).collect()
}
