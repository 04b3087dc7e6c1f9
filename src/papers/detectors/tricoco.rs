//! TriCoCo: a triplet network that learns on the run itself, from the tests that are surely genuine and the failing ones.

use anyhow::Result;
use candle_core::Tensor;

use crate::data::Matrix;
use crate::locate::Case;
use crate::locate::detect::{Detection, Detector};
use crate::locate::rank::formula::Tally;
use crate::nn::{self, Dropout, Random, Rows, Schedule, Weights};
use crate::papers::augment::{Augmenter, Balancer, Classes, alignment};
use crate::papers::features::{Encoding, Scale, expert};
use crate::papers::grid::Grid;

/// A line that a larger share of the passing tests ran says nothing of the fault.
const MAX_PASSING_SHARE: f64 = 0.56;
/// A test is genuine when two of its three expert z-scores are at most this.
const GENUINE_SCORE: f32 = 0.2;
const THRESHOLD: f64 = 0.56;

const MAX_GROUPS: usize = 256;
const MAX_SAMPLES: usize = 1000;
const EMBEDDING: usize = 20;
const BATCH: usize = 16;
/// A suspect is compared with this many genuine tests.
const VOTES: usize = 32;

pub struct Tricoco {
    pub augmenter: Augmenter,
    pub seed: u64,
}

impl Detector for Tricoco {
    fn detect(&self, case: &Case) -> Result<Detection> {
        FirstPass::new(&case.matrix, 1.0, self.seed)?.detect(self.augmenter)
    }
}

/// One run after the first pass, which every augmenter starts from.
pub struct FirstPass {
    passing: usize,
    /// `None` if no test is a suspect, or none is genuine.
    samples: Option<(Samples, Vec<f32>, Balancer)>,
}

impl FirstPass {
    /// An augmenter learns from `share` of the tests.
    pub fn new(matrix: &Matrix, share: f64, seed: u64) -> Result<Self> {
        let passing = matrix.passing.len();
        let Some(samples) = Samples::new(matrix, seed)? else {
            return Ok(Self {
                passing,
                samples: None,
            });
        };
        let votes = samples.vote(&samples.classes, false)?;
        let mut flagged: Vec<usize> = (0..votes.len()).collect();
        flagged.retain(|&suspect| f64::from(votes[suspect]) > THRESHOLD);
        let random = &mut Random::new(seed);
        let mut part = |rows: &Rows| {
            let count = (rows.len() as f64 * share * samples.sampled).ceil();
            rows.select(&random.pick(rows.len(), count as usize))
        };
        let classes = Classes {
            cc: part(&samples.suspect_rows.select(&flagged)).above(&samples.classes.cc),
            genuine: part(&samples.classes.genuine),
            generated: samples.classes.generated.clone(),
            genuine_weight: 1.0,
        };
        let balancer = Balancer::new(classes, Encoding::Bits, seed);
        Ok(Self {
            passing,
            samples: Some((samples, votes, balancer)),
        })
    }

    pub fn detect(&mut self, augmenter: Augmenter) -> Result<Detection> {
        let mut probabilities = vec![0.0; self.passing];
        if let Some((samples, votes, balancer)) = &mut self.samples {
            let votes = match augmenter {
                Augmenter::None => votes.clone(),
                _ => samples.vote(&balancer.balance(augmenter)?, augmenter.aligns())?,
            };
            for (&suspect, vote) in samples.suspects.iter().zip(votes) {
                probabilities[suspect] = vote.into();
            }
        }
        Ok(Detection::new(probabilities, THRESHOLD))
    }
}

/// Coverage of the lines that every failing test ran, as -1 and 1.
struct Samples {
    /// The only real CC sample is a failing test, since on these lines all are alike.
    classes: Classes,
    /// Indexes into the passing tests.
    suspects: Vec<usize>,
    suspect_rows: Rows,
    /// A weight for each group, so that distances are what they would be with a column for each line.
    importance: Tensor,
    /// The share of the tests that an augmenter can afford to see.
    sampled: f64,
    seed: u64,
}

impl Samples {
    fn new(matrix: &Matrix, seed: u64) -> Result<Option<Self>> {
        let telling = |tally: Tally| {
            tally.failing_ran == tally.failing
                && tally.passing_ran <= MAX_PASSING_SHARE * tally.passing
        };
        let grid = Grid::of_passing_tests(matrix).keeping(MAX_GROUPS, &telling);
        let width = grid.groups.len();
        if width == 0 {
            return Ok(None);
        }
        let scores = Rows::new(1, grid.ochiai().iter().map(|&score| score as f32).collect());
        let measures = Scale::within(expert::measures(&grid, &matrix.passing, &scores)?);
        let is_genuine = |&test: &usize| {
            measures
                .row(test)
                .iter()
                .filter(|&&z| z <= GENUINE_SCORE)
                .count()
                >= 2
        };
        let (genuine, suspects): (Vec<usize>, Vec<usize>) =
            (0..measures.len()).partition(is_genuine);
        if genuine.is_empty() || suspects.is_empty() {
            return Ok(None);
        }
        let rows = grid.rows(&matrix.passing).map(|ran| 2.0 * ran - 1.0);
        let lines: usize = grid.groups.iter().map(|group| group.size).sum();
        let importance = grid
            .groups
            .iter()
            .map(|group| ((group.size * width) as f32 / lines as f32).sqrt() / 2.0);
        Ok(Some(Self {
            classes: Classes {
                genuine: rows.select(&genuine),
                cc: Rows::new(width, vec![1.0; width]),
                generated: Rows::zeros(0, width),
                genuine_weight: 1.0,
            },
            suspect_rows: rows.select(&suspects),
            suspects,
            importance: Rows::new(width, importance.collect()).tensor()?,
            sampled: (MAX_SAMPLES as f64 / genuine.len() as f64).min(1.0),
            seed,
        }))
    }

    /// Per suspect, how much nearer it is to a failing test than to genuine ones, from 0 to 1.
    fn vote(&self, classes: &Classes, aligned: bool) -> Result<Vec<f32>> {
        let random = &mut Random::new(self.seed);
        let mut weights = Weights::new(random);
        let (first, second) = (
            weights.dense(classes.width(), 32)?,
            weights.dense(32, EMBEDDING)?,
        );
        let embed = |rows: &Tensor, dropout: &mut Dropout| {
            second.linear(&dropout.apply(&first.linear(&rows.broadcast_mul(&self.importance)?)?)?)
        };
        let settled = |rows: &Tensor| embed(rows, &mut Dropout::off());
        let failing_side = classes.cc.clone().above(&classes.generated);
        let (mut dropout, mut aligning) = (Dropout::new(0.25, random), random.fork());
        nn::train(&weights.all, Schedule::new(80, 3e-3), &mut || {
            let triplets = (classes
                .genuine
                .select(&random.draw(classes.genuine.len(), 2 * BATCH)))
            .above(&failing_side.select(&random.draw(failing_side.len(), BATCH)));
            let points = embed(&triplets.tensor()?, &mut dropout)?.chunk(3, 0)?;
            let distance = |other: &Tensor| ((&points[0] - other)?.sqr()?.sum(1)? + 1e-6)?.sqrt();
            // The triplet loss: the softmax over the two distances should be (0, 1).
            let share = candle_nn::ops::sigmoid(&(distance(&points[1])? - distance(&points[2])?)?)?;
            let loss = share.sqr()?.mean_all()?;
            match aligned {
                true => alignment::added_to(loss, classes, &mut aligning, &settled),
                false => Ok(loss),
            }
        })?;
        let genuine = &self.classes.genuine;
        let genuine = genuine
            .select(&random.pick(genuine.len(), VOTES))
            .through(EMBEDDING, &settled)?;
        let failing = self.classes.cc.through(EMBEDDING, &settled)?;
        let vote = |suspect: &[f32]| {
            let distance = |other: &[f32]| {
                suspect
                    .iter()
                    .zip(other)
                    .map(|(a, b)| (a - b).powi(2))
                    .sum::<f32>()
                    .sqrt()
            };
            let to_failing = distance(failing.row(0));
            let shares = genuine
                .iter()
                .map(|other| nn::sigmoid(distance(other) - to_failing));
            shares.sum::<f32>() / genuine.len() as f32
        };
        Ok(self
            .suspect_rows
            .through(EMBEDDING, &settled)?
            .iter()
            .map(vote)
            .collect())
    }
}
