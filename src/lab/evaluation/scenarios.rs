//! Runs the model and the baselines on one bug, under each change that it has.

use anyhow::Result;
use serde::Serialize;

use crate::data::CcTreatment;
use crate::lab::changes;
use crate::lab::corpus::{Answer, REGRESSION_DIFF, UNRELATED_DIFF};
use crate::lab::harness::Subject;
use crate::lab::metrics::{Flags, Ranks, Reliability};
use crate::locate::Case;
use crate::locate::detect::Detection;
use crate::locate::evidence::change::Touches;
use crate::locate::evidence::{self, Groups, Kind, Kinds, Scene, Table};
use crate::locate::fused::Model;
use crate::locate::rank::formula::Formula;
use crate::locate::rank::{Labels, Ranker, best_first};

/// The change that a bug is tried with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Scenario {
    None,
    Regression,
    Unrelated,
    /// `regression.diff`, with much more of the failing tests' code rewritten.
    Large,
    /// The bugs whose `unrelated.diff` touches lines that a failing test ran, and only innocent ones.
    Misleading,
}

#[derive(Clone)]
pub struct ScenarioResult {
    pub scenario: Scenario,
    /// The ranks of lines by each ranker, `fused` first.
    pub lines: Vec<(String, Ranks)>,
    pub methods: Vec<(String, Ranks)>,
    pub flags: Flags,
    pub first_line: Reliability,
    pub cc: Reliability,
}

pub struct BugResult {
    pub name: String,
    pub project: String,
    pub scenarios: Vec<ScenarioResult>,
    /// The ranks without a change, for each subset of the evidence.
    pub ablation: Vec<(String, Ranks)>,
}

pub fn run(subject: &Subject, model: &Model) -> Result<BugResult> {
    let (bug, (plain, answer)) = (subject.bug()?, subject.case()?);
    let evidence = evidence::of_lines(&Scene::new(&plain));
    let scores = model.scores(&plain, &evidence, Kinds::ALL)?;
    let try_out = |scenario, case: &Case| {
        let mut result = measure(scenario, case, &model.conclude(case, &scores), &answer)?;
        if case.change.is_some() {
            let ranks = Ranks::new(&scores, &answer.faulty);
            result
                .lines
                .insert(1, ("fused, without the diff".into(), ranks));
        }
        anyhow::Ok(result)
    };
    let mut scenarios = vec![try_out(Scenario::None, &plain)?];
    if let Some(change) = bug.entry.change(REGRESSION_DIFF)? {
        let case = bug.case(Some(&change));
        let large = changes::enlarge(&case, &mut subject.random());
        scenarios.push(try_out(Scenario::Regression, &case)?);
        scenarios.push(try_out(Scenario::Large, &bug.case(Some(&large)))?);
    }
    if let Some(change) = bug.entry.change(UNRELATED_DIFF)? {
        let case = bug.case(Some(&change));
        let result = try_out(Scenario::Unrelated, &case)?;
        if misleads(&case, &answer) {
            scenarios.push(ScenarioResult {
                scenario: Scenario::Misleading,
                ..result.clone()
            });
        }
        scenarios.push(result);
    }
    Ok(BugResult {
        name: bug.entry.name.clone(),
        project: bug.entry.project().to_owned(),
        scenarios,
        ablation: ablation(model, &plain, &evidence, &answer)?,
    })
}

fn misleads(case: &Case, answer: &Answer) -> bool {
    Touches::new(case).is_some_and(|touches| {
        let touched = (0..case.matrix.columns()).filter(|&column| touches.is_direct(column));
        touched.map(|column| answer.faulty[column]).max() == Some(false)
    })
}

fn measure(
    scenario: Scenario,
    case: &Case,
    detection: &Detection,
    answer: &Answer,
) -> Result<ScenarioResult> {
    let faults = &detection.faults;
    let ochiai = Formula::Ochiai.score(case, &Labels::default())?;
    let mut rankings = vec![("fused".to_owned(), faults.clone())];
    if case.change.is_some() {
        rankings.push((
            "changed lines first, then Ochiai".into(),
            changed_first(case, &ochiai),
        ));
    }
    rankings.extend(formulas(case, detection, answer)?);
    let ranks = |(name, scores): (String, Vec<f64>)| (name, Ranks::new(&scores, &answer.faulty));

    let methods = Groups::new((0..case.matrix.columns()).map(|c| case.line(c).method)).members;
    let is_faulty = |method: &Vec<usize>| method.iter().any(|&column| answer.faulty[column]);
    let faulty_methods: Vec<bool> = methods.iter().map(is_faulty).collect();
    let by_method = |name: &str, scores: &[f64], join: fn(f64, f64) -> f64| {
        let score = |method: &Vec<usize>| method.iter().map(|&c| scores[c]).fold(0.0, join);
        let scores: Vec<f64> = methods.iter().map(score).collect();
        (name.to_owned(), Ranks::new(&scores, &faulty_methods))
    };

    let first = best_first(faults).into_iter().take(1);
    let passing = detection.probabilities.iter().zip(&answer.cc);
    Ok(ScenarioResult {
        scenario,
        lines: rankings.into_iter().map(ranks).collect(),
        methods: vec![
            by_method("fused", faults, |sum, score| sum + score),
            by_method("Ochiai", &ochiai, f64::max),
        ],
        flags: Flags::new(detection.flags(), &answer.cc),
        first_line: Reliability::new(first.map(|column| (faults[column], answer.faulty[column]))),
        cc: Reliability::new(passing.map(|(&shown, &is_cc)| (shown, is_cc))),
    })
}

fn changed_first(case: &Case, ochiai: &[f64]) -> Vec<f64> {
    let score = |(column, ochiai): (usize, &f64)| {
        let line = case.line(column);
        let file = case.changed_file(line.file);
        let changed = file.is_some_and(|f| f.adds(line.number) || f.deletes_beside(line.number));
        f64::from(changed) + ochiai
    };
    ochiai.iter().enumerate().map(score).collect()
}

fn formulas(
    case: &Case,
    detection: &Detection,
    answer: &Answer,
) -> Result<Vec<(String, Vec<f64>)>> {
    let unweighted = Detection::new(detection.probabilities.clone(), detection.threshold);
    let relabelled =
        |detection: &Detection| Labels::new(&case.matrix, detection, CcTreatment::Relabel);
    let truth = Detection::new(answer.cc.iter().map(|&is_cc| is_cc.into()).collect(), 0.5);
    let treatments = [
        ("", Labels::default()),
        (", relabelled", relabelled(detection)),
        (
            ", trimmed",
            Labels::new(&case.matrix, detection, CcTreatment::Trim),
        ),
        (", relabelled without weights", relabelled(&unweighted)),
        (", true CC tests relabelled", relabelled(&truth)),
    ];
    let mut rankings = Vec::new();
    for (name, formula, count) in [("Ochiai", Formula::Ochiai, 5), ("DStar", Formula::DStar, 3)] {
        for (treatment, labels) in &treatments[..count] {
            rankings.push((format!("{name}{treatment}"), formula.score(case, labels)?));
        }
    }
    Ok(rankings)
}

/// Hides evidence from the model: first adds one kind after another to bare coverage, then leaves out each in turn.
fn ablation(
    model: &Model,
    case: &Case,
    evidence: &Table,
    answer: &Answer,
) -> Result<Vec<(String, Ranks)>> {
    let name = |kind: Kind| format!("{kind:?}").to_lowercase();
    let mut kinds = Kind::Spectrum | Kind::Context;
    let mut subsets = vec![("bare coverage".to_owned(), kinds)];
    for kind in Kind::OPTIONAL {
        kinds = kinds | kind;
        subsets.push((format!("+ {}", name(kind)), kinds));
    }
    subsets.extend(
        Kind::OPTIONAL.map(|kind| (format!("all but {}", name(kind)), kinds.without(kind))),
    );
    let ranks = |(name, kinds)| {
        Ok((
            name,
            Ranks::new(&model.scores(case, evidence, kinds)?, &answer.faulty),
        ))
    };
    subsets.into_iter().map(ranks).collect()
}
