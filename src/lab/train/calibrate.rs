//! Fits what follows the network, on its scores for bugs that it had not seen.

use std::collections::BTreeMap;

use anyhow::Result;

use super::examples::Example;
use super::listwise::{Lists, fit_linear};
use crate::locate::evidence::change::Touches;
use crate::locate::fused::{Calibration, cc_inputs, experts, log_odds, softmax};
use crate::locate::rank::best_first;

/// The prior weight of the feature `touched`, which decides when the corpus has few diffs, or none.
const TOUCHED: (&str, f64) = ("touched", 3.0);

/// Tests with nearly the same inputs are fitted as one.
const BINS_PER_UNIT: f64 = 16.0;

/// A bug, with the score of each line from networks that were not trained on it.
type HeldOut<'a> = (&'a Example, Vec<f64>);

/// One bug with one of its changes, or with none.
struct ScoredCase<'a> {
    example: &'a Example,
    scores: Vec<f64>,
    weight: f64,
}

/// `bugs` holds each bug with the scores that both experts gave its lines.
pub fn fit(bugs: &[(&Example, [Vec<f64>; 2])]) -> Result<Calibration> {
    let blended = |gain: f64| {
        let bugs = bugs.iter();
        bugs.map(move |(example, scores)| {
            (
                *example,
                experts::blend(scores, example.mutant_likeness, gain),
            )
        })
    };
    let gain = best_factor(|gain| blended(gain).map(|bug| log_loss(&bug)).sum());
    let held_out: &[HeldOut] = &blended(gain).collect::<Vec<_>>();
    let mut calibration = Calibration {
        gain,
        change: change_weights(held_out)?,
        ..Calibration::default()
    };
    let (mut plain, mut changed) = (Vec::new(), Vec::new());
    for (example, scores) in held_out {
        let case = |touches: Option<&Touches>, weight| ScoredCase {
            example,
            scores: calibration.with_change(scores, touches),
            weight,
        };
        plain.push(case(None, 1.0));
        changed.extend(example.changes.iter().map(|c| case(Some(&c.0), c.1)));
    }
    calibration.sharpness = [sharpness(&plain), sharpness(&changed)];
    calibration.cc = cc_weights(plain.iter().chain(&changed))?;
    Ok(calibration)
}

/// Minus the log of the probability of the faulty lines.
fn log_loss((example, scores): &HeldOut) -> f64 {
    let faults = softmax(scores, 1.0).into_iter().zip(&example.faulty);
    let found: f64 = faults.filter(|line| *line.1).map(|line| line.0).sum();
    -libm::log(found.max(1e-6))
}

/// The factor with the least loss, and near 1 where the loss hardly depends on it.
fn best_factor(loss: impl Fn(f64) -> f64) -> f64 {
    const PULL: f64 = 2.0;
    let factors = (10..=50).map(|step| f64::from(step) / 20.0);
    let losses = factors.map(|factor| (loss(factor) + PULL * (factor - 1.0).powi(2), factor));
    losses
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map_or(1.0, |best| best.1)
}

fn change_weights(held_out: &[HeldOut]) -> Result<BTreeMap<String, f64>> {
    let mut lists = Lists::default();
    let mut names = vec![TOUCHED.0.to_owned()];
    for (example, scores) in held_out {
        let faults = softmax(scores, 1.0);
        for (touches, weight) in &example.changes {
            let features = touches.table(&faults).features;
            // Lines that the change treats alike are one row.
            let mut rows: BTreeMap<(Vec<u32>, bool), f64> = BTreeMap::new();
            for (column, &faulty) in example.faulty.iter().enumerate() {
                let values = features.iter().map(|f| f.values[column].to_bits());
                *rows.entry((values.collect(), faulty)).or_default() += faults[column];
            }
            let values = rows.keys().flat_map(|row| &row.0);
            lists
                .inputs
                .extend(values.map(|&bits| f32::from_bits(bits)));
            let row = |(row, chance): (&(_, bool), &f64)| (libm::log(chance.max(1e-12)), row.1);
            lists.push(rows.iter().map(row), *weight);
            names = features.into_iter().map(|feature| feature.name).collect();
        }
    }
    let prior = names
        .iter()
        .map(|name| f64::from(name == TOUCHED.0) * TOUCHED.1);
    let weights = fit_linear(lists, &prior.collect::<Vec<_>>())?;
    Ok(names.into_iter().zip(weights).collect())
}

/// The factor under which the first line's probability best says whether it is faulty.
fn sharpness(cases: &[ScoredCase]) -> f64 {
    let firsts: Vec<usize> = cases.iter().map(|t| best_first(&t.scores)[0]).collect();
    best_factor(|sharpness| {
        let of_case = |(case, &first): (&ScoredCase, &usize)| {
            let shown = softmax(&case.scores, sharpness)[first];
            let came_true = if case.example.faulty[first] {
                shown
            } else {
                1.0 - shown
            };
            -case.weight * libm::log(came_true.max(1e-6))
        };
        cases.iter().zip(&firsts).map(of_case).sum()
    })
}

/// A logistic regression, in which each bug weighs the same however many tests it has.
fn cc_weights<'a>(cases: impl Iterator<Item = &'a ScoredCase<'a>>) -> Result<[f64; 4]> {
    let bin = |value: f64| (value * BINS_PER_UNIT).round() as i32;
    let mut bins: BTreeMap<([i32; 2], bool), f64> = BTreeMap::new();
    for case in cases {
        let (faults, tests) = (softmax(&case.scores, 1.0), &case.example.passing);
        for (columns, is_cc) in tests {
            let share = columns.iter().map(|&column| faults[column as usize]).sum();
            let place = [log_odds(share), case.example.mutant_likeness].map(bin);
            *bins.entry((place, *is_cc)).or_default() += case.weight / tests.len() as f64;
        }
    }
    let mut lists = Lists::default();
    for ((place, is_cc), weight) in bins {
        let [log_odds, mutant_likeness] = place.map(|bin| f64::from(bin) / BINS_PER_UNIT);
        (lists.inputs).extend(cc_inputs(log_odds, mutant_likeness).map(|input| input as f32));
        lists.inputs.extend([0.0; 4]);
        lists.push([(0.0, is_cc), (0.0, !is_cc)], weight);
    }
    let weights = fit_linear(lists, &[0.0, 1.0, 0.0, 1.0])?;
    Ok(std::array::from_fn(|index| weights[index]))
}
