//! Trains one network to put a faulty line first.

use anyhow::Result;
use candle_core::Var;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

use super::examples::Example;
use super::listwise::Lists;
use crate::locate::evidence::{Kind, Kinds};
use crate::locate::fused::inputs::{Inputs, Rows};
use crate::locate::fused::network::Network;
use crate::nn::{self, Schedule};

const UNITS: usize = 32;
const BUGS_PER_STEP: usize = 16;
const SCHEDULE: Schedule = Schedule {
    steps: 400,
    rate: 0.008,
    decay: 1.5,
};
/// The share of features that each bug is shown without. A few hundred bugs are soon learnt by heart.
const DROPOUT: f32 = 0.35;
/// The share of bugs that are shown with whole kinds of evidence missing, as imported coverage has.
const BARE_SHARE: f64 = 0.25;
/// How far the loss asks that every faulty line ranks high, and not just one.
const EVENNESS: f64 = 0.3;
/// About how many innocent lines of a large bug one step looks at.
const SAMPLED_LINES: f64 = 120.0;

/// One bug as a list for learning to rank: a row of inputs for each line, and which lines should come first.
pub struct TrainingList<'a> {
    pub rows: Rows,
    faulty: &'a [bool],
    sampling_chances: Vec<f64>,
}

impl<'a> TrainingList<'a> {
    pub fn new(example: &'a Example, inputs: &Inputs) -> Result<Self> {
        Ok(Self {
            rows: inputs.rows(&example.evidence)?,
            faulty: &example.faulty,
            sampling_chances: sampling_chances(example),
        })
    }

    fn add_to(&self, lists: &mut Lists, random: &mut ChaCha8Rng) {
        let rows =
            (0..self.rows.count).filter(|&row| random.random_bool(self.sampling_chances[row]));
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
        // Importance sampling: a line that is seldom drawn counts for the many like it that were not.
        let row = |&row: &usize| (-libm::log(self.sampling_chances[row]), self.faulty[row]);
        lists.push(rows.iter().map(row), 1.0 / BUGS_PER_STEP as f64);
    }
}

/// Per line, the chance that a step looks at it: always if it is faulty, and else by its Ochiai rank.
pub fn sampling_chances(example: &Example) -> Vec<f64> {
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

pub fn fit(inputs: usize, bugs: &[&TrainingList], seed: u64, stream: u64) -> Result<Network> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    random.set_stream(stream);
    let start = Network::random(inputs, UNITS, &mut random)?;
    let schedule = Schedule {
        steps: SCHEDULE.steps.min(10 * bugs.len()),
        ..SCHEDULE
    };
    optimise(&start, bugs, schedule, random)
}

/// Moves a trained network a little, with more steps for more bugs.
pub fn adapt(start: &Network, bugs: &[&TrainingList], seed: u64) -> Result<Network> {
    let schedule = Schedule {
        steps: (bugs.len() + 4).min(SCHEDULE.steps),
        rate: 0.001,
        decay: 0.0,
    };
    optimise(start, bugs, schedule, ChaCha8Rng::seed_from_u64(seed))
}

fn optimise(
    start: &Network,
    bugs: &[&TrainingList],
    schedule: Schedule,
    mut random: ChaCha8Rng,
) -> Result<Network> {
    let [hidden, bias, output, linear] = start.0.each_ref().map(Var::from_tensor);
    let variables = [hidden?, bias?, output?, linear?];
    let network = Network(variables.each_ref().map(|v| v.as_tensor().clone()));
    let mut queue: Vec<&TrainingList> = Vec::new();
    nn::train(&variables, schedule, &mut || {
        while queue.len() < BUGS_PER_STEP {
            let mut epoch = bugs.to_vec();
            epoch.shuffle(&mut random);
            queue.extend(epoch);
        }
        let mut lists = Lists::default();
        for bug in queue.drain(..BUGS_PER_STEP) {
            bug.add_to(&mut lists, &mut random);
        }
        let batch = lists.into_batch()?;
        batch.loss(&network.forward(&batch.inputs)?, EVENNESS)
    })?;
    Ok(Network(network.0.map(|tensor| tensor.detach())))
}
