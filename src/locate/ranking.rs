//! Runs an engine on a case, and reads the ranking, the methods and the CC tests off its scores.

use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::clues::Clues;
use super::detect::Detection;
use super::rank::formula::{Formula, Tally};
use super::rank::{self, Labels};
use super::{Case, Engine};
use crate::data::{CcEstimate, CcTreatment, FormulaRanks, Ranking, Suspect, SuspectMethod};

const SUSPECTS_PER_FLAG: usize = 3;

pub struct Scored<'a> {
    case: &'a Case<'a>,
    detection: Detection,
    /// Per column.
    scores: Vec<f64>,
    scores_are_probabilities: bool,
    /// Columns, best first.
    order: Vec<usize>,
}

impl<'a> Scored<'a> {
    pub fn new(case: &'a Case<'a>, engine: &Engine) -> Result<Self> {
        let detection = engine.detector.detect(case)?;
        let scores = engine.ranker.rank(case, &detection, engine.names.cc)?;
        Ok(Self {
            case,
            order: rank::best_first(&scores),
            scores_are_probabilities: engine.ranker.gives_probabilities(),
            scores,
            detection,
        })
    }

    /// Per column, the chance that it is faulty, if the ranker or the detector knows it.
    fn faults(&self) -> Option<&Vec<f64>> {
        let scores = self.scores_are_probabilities.then_some(&self.scores);
        scores.or(Some(&self.detection.faults).filter(|faults| !faults.is_empty()))
    }

    /// Whether one line that every failing test ran is more likely faulty than not.
    pub fn has_one_likely_cause(&self) -> bool {
        let matrix = &self.case.matrix;
        let mut lines = self
            .faults()
            .into_iter()
            .flatten()
            .zip(&matrix.failing_runs);
        lines.any(|(&fault, &runs)| fault > 0.5 && runs as usize == matrix.failing.len())
    }

    pub fn ranking(&self, explained: usize) -> Ranking {
        let (case, matrix) = (self.case, &self.case.matrix);
        let (places, formula_ranks) = (rank::places(&self.scores), self.formula_ranks());
        let clues = Clues::new(case);
        let suspect = |(position, &column): (usize, &usize)| {
            let line = case.line(column);
            Suspect {
                line: matrix.lines[column],
                score: self.scores[column],
                rank: places[column].rank,
                tied: places[column].tied,
                is_changed: (case.changed_file(line.file))
                    .is_some_and(|file| file.adds(line.number)),
                failing: matrix.failing_runs[column],
                passing: matrix.passing_runs[column],
                formula_ranks: formula_ranks[column],
                clues: (position < explained).then(|| clues.of(column)),
            }
        };
        Ranking {
            suspects: self.order.iter().enumerate().map(suspect).collect(),
            scores_are_probabilities: self.scores_are_probabilities,
            failing: matrix.failing.len(),
            passing: matrix.passing.len(),
        }
    }

    fn formula_ranks(&self) -> Vec<FormulaRanks> {
        let matrix = &self.case.matrix;
        let relabelled = Labels::new(matrix, &self.detection, CcTreatment::Relabel);
        let tallies =
            [Labels::default(), relabelled].map(|labels| Tally::of_columns(matrix, &labels));
        let places: Vec<_> = (Formula::ALL.par_iter())
            .map(|formula| tallies.each_ref().map(|t| rank::places(&formula.scores(t))))
            .collect();
        let of_column = |column: usize| {
            let [ochiai, dstar, barinel, tarantula] =
                std::array::from_fn(|at| places[at].each_ref().map(|places| places[column].rank));
            FormulaRanks {
                ochiai,
                dstar,
                barinel,
                tarantula,
            }
        };
        (0..matrix.columns()).map(of_column).collect()
    }

    pub fn methods(&self) -> Vec<SuspectMethod> {
        let mut methods: Vec<SuspectMethod> = Vec::new();
        let mut seen: FxHashMap<u32, usize> = FxHashMap::default();
        for (best_suspect, &column) in self.order.iter().enumerate() {
            let (method, score) = (self.case.line(column).method, self.scores[column]);
            if let Some(&known) = seen.get(&method) {
                methods[known].score += score * f64::from(self.scores_are_probabilities);
            } else if self.case.program().methods[method as usize].name.is_some() {
                seen.insert(method, methods.len());
                methods.push(SuspectMethod {
                    method,
                    score,
                    best_suspect,
                });
            }
        }
        methods.sort_by(|a, b| b.score.total_cmp(&a.score));
        methods
    }

    pub fn cc(&self) -> Vec<CcEstimate> {
        let matrix = &self.case.matrix;
        let blame = self.faults().unwrap_or(&self.scores);
        let by_blame: Vec<f64> = self.order.iter().map(|&column| blame[column]).collect();
        let mut suspects = rank::best_first(&by_blame);
        suspects.retain(|&suspect| matrix.passing_runs[self.order[suspect]] > 0);
        let estimate = |(&test, (&probability, is_flagged))| {
            let ran =
                (suspects.iter().copied()).filter(|&suspect| matrix.ran(test, self.order[suspect]));
            let wanted = if is_flagged { SUSPECTS_PER_FLAG } else { 0 };
            CcEstimate {
                test,
                probability,
                is_flagged,
                suspects: ran.take(wanted).collect(),
            }
        };
        let judged = self
            .detection
            .probabilities
            .iter()
            .zip(self.detection.flags());
        matrix.passing.iter().zip(judged).map(estimate).collect()
    }
}
