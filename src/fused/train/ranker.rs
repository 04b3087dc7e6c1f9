//! Trains one network to put a faulty line first.

use anyhow::Result;
use candle_core::Var;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

use super::Example;
use crate::evidence::{Kind, Kinds};
use crate::fused::inputs::{Inputs, Rows};
use crate::fused::listwise::Lists;
use crate::fused::network::Network;
use crate::nn::{self, Plan};

const UNITS: usize = 32;
const BUGS_PER_STEP: usize = 16;
const PLAN: Plan = Plan {
    steps: 400,
    rate: 0.008,
    decay: 1.5,
};
/// The share of features that each bug is shown without. A few hundred bugs are soon learnt by heart.
const DROPOUT: f32 = 0.35;
/// The share of bugs that are shown with whole kinds of evidence missing, as imported coverage has.
const BARE_SHARE: f64 = 0.25;
const EVENNESS: f64 = 0.3;
/// About how many innocent lines of a large bug one step looks at.
const SAMPLED_LINES: f64 = 120.0;

pub struct Lesson<'a> {
    pub rows: Rows,
    faulty: &'a [bool],
    attention: Vec<f64>,
}

impl<'a> Lesson<'a> {
    pub fn new(example: &'a Example, inputs: &Inputs) -> Result<Self> {
        Ok(Self {
            rows: inputs.rows(&example.evidence)?,
            faulty: &example.faulty,
            attention: attention(example),
        })
    }

    fn add_to(&self, lists: &mut Lists, random: &mut ChaCha8Rng) {
        let rows = (0..self.rows.count).filter(|&row| random.random_bool(self.attention[row]));
        let rows: Vec<usize> = rows.collect();
        let mut kinds = Kinds::ALL;
        if random.random_bool(BARE_SHARE) {
            let loss = random.random_range(0.3..1.0);
            let lost = Kind::OPTIONAL
                .into_iter()
                .filter(|_| random.random_bool(loss));
            kinds = lost.fold(kinds, Kinds::without);
        }
        let gain = || f32::from(random.random::<f32>() >= DROPOUT) / (1.0 - DROPOUT);
        (self.rows).write(rows.iter().copied(), kinds, gain, &mut lists.inputs);
        // A sampled line stands for those that were passed over.
        let row = |&row: &usize| (-libm::log(self.attention[row]), self.faulty[row]);
        lists.push(rows.iter().map(row), 1.0 / BUGS_PER_STEP as f64);
    }
}

/// Per line, the chance that a step looks at it: always if it is faulty, and else by its Ochiai rank.
pub fn attention(example: &Example) -> Vec<f64> {
    let features = example.evidence.features.iter();
    let log_ranks = features.filter(|feature| feature.name == "ochiai_rank");
    let log_ranks = log_ranks.flat_map(|feature| &feature.values);
    let weights: Vec<f64> = log_ranks.map(|&r| libm::exp(-f64::from(r))).collect();
    let (total, lines) = (weights.iter().sum::<f64>(), weights.len() as f64);
    let chance = |(weight, &faulty): (&f64, &bool)| match faulty || lines <= SAMPLED_LINES {
        true => 1.0,
        false => (SAMPLED_LINES * (weight / total + 0.2 / lines)).min(1.0),
    };
    weights.iter().zip(&example.faulty).map(chance).collect()
}

pub fn fit(inputs: usize, lessons: &[&Lesson], seed: u64, stream: u64) -> Result<Network> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    random.set_stream(stream);
    let start = Network::random(inputs, UNITS, &mut random)?;
    let plan = Plan {
        steps: PLAN.steps.min(10 * lessons.len()),
        ..PLAN
    };
    teach(&start, lessons, plan, random)
}

/// Moves a trained network a little, and the more the more bugs there are.
pub fn adapt(start: &Network, lessons: &[&Lesson], seed: u64) -> Result<Network> {
    let plan = Plan {
        steps: (lessons.len() + 4).min(PLAN.steps),
        rate: 0.001,
        decay: 0.0,
    };
    teach(start, lessons, plan, ChaCha8Rng::seed_from_u64(seed))
}

fn teach(
    start: &Network,
    lessons: &[&Lesson],
    plan: Plan,
    mut random: ChaCha8Rng,
) -> Result<Network> {
    let [hidden, bias, output, linear] = start.0.each_ref().map(Var::from_tensor);
    let variables = [hidden?, bias?, output?, linear?];
    let network = Network(variables.each_ref().map(|v| v.as_tensor().clone()));
    let mut queue: Vec<&Lesson> = Vec::new();
    nn::train(&variables, plan, &mut || {
        while queue.len() < BUGS_PER_STEP {
            let mut epoch = lessons.to_vec();
            epoch.shuffle(&mut random);
            queue.extend(epoch);
        }
        let mut lists = Lists::default();
        for lesson in queue.drain(..BUGS_PER_STEP) {
            lesson.add_to(&mut lists, &mut random);
        }
        let batch = lists.into_batch()?;
        batch.loss(&network.forward(&batch.inputs)?, EVENNESS)
    })?;
    Ok(Network(network.0.map(|tensor| tensor.detach())))
}
