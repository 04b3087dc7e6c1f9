//! Runs an engine on a case, and reads the ranking, the methods and the CC tests off its scores.

use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::clues::Clues;
use super::detect::Detection;
use super::rank::formula::{Formula, Tally};
use super::rank::{self, Labels};
use super::{Case, Engine, culprit};
use crate::data::experiment::{Culprit, Effect};
use crate::data::{CcEstimate, CcTreatment, FormulaRanks, Ranking, Suspect, SuspectMethod};

const SUSPECTS_PER_FLAG: usize = 3;

pub struct Scored<'a> {
    case: &'a Case<'a>,
    detection: Detection,
    /// Per column.
    scores: Vec<f64>,
    scores_are_probabilities: bool,
    /// Per column, what the ranking goes by. Experiments change it, and they leave a formula's score as it is.
    standing: Vec<f64>,
    /// Columns, best first.
    order: Vec<usize>,
    /// Per passing test of the matrix.
    luck: Vec<Luck>,
    /// Whether experiments have changed `standing`, which then holds shares of the blame.
    is_revised: bool,
}

#[derive(Clone, Default)]
struct Luck {
    probability: f64,
    is_flagged: bool,
    effect: Option<Effect>,
}

impl<'a> Scored<'a> {
    pub fn new(case: &'a Case<'a>, engine: &Engine) -> Result<Self> {
        let detection = engine.detector.detect(case)?;
        let scores = engine.ranker.rank(case, &detection, engine.names.cc)?;
        let luck = |(&probability, is_flagged)| Luck {
            probability,
            is_flagged,
            effect: None,
        };
        let judged = detection.probabilities.iter().zip(detection.flags());
        Ok(Self {
            case,
            luck: judged.map(luck).collect(),
            standing: scores.clone(),
            is_revised: false,
            order: rank::best_first(&scores),
            scores_are_probabilities: engine.ranker.gives_probabilities(),
            scores,
            detection,
        })
    }

    /// Moves the blame to the culprit's lines, and the flags to the tests that are known to have run it.
    pub fn confine_to(&mut self, culprit: &Culprit) {
        self.revise(culprit::confine(&self.shares(), culprit, self.case));
        self.luck.fill(Luck::default());
        for lucky in culprit.lucky.iter().flatten() {
            if let Ok(at) = self.case.matrix.passing.binary_search(&lucky.test) {
                self.luck[at] = Luck {
                    probability: 1.0,
                    is_flagged: true,
                    effect: Some(lucky.effect.clone()),
                };
            }
        }
    }

    /// Takes the blame and the flags from parts of this case. Without any, the lines keep their order.
    pub fn pooled(mut self, parts: &[Scored]) -> Self {
        /// Keeps the lines that no part ran in their order, behind the others.
        const TRACE_OF_BLAME: f64 = 1e-12;
        self.luck.fill(Luck::default());
        if parts.is_empty() {
            return self;
        }
        let mut shares: Vec<_> = (self.shares().iter().map(|it| it * TRACE_OF_BLAME)).collect();
        for part in parts {
            for (&line, share) in part.case.matrix.lines.iter().zip(part.shares()) {
                let column = self.case.matrix.column(line);
                shares[column.expect("a part's failing tests are the whole's")] += share;
            }
            for (known, more) in self.luck.iter_mut().zip(&part.luck) {
                if more.weight() > known.weight() {
                    *known = more.clone();
                }
            }
        }
        let total = shares.iter().sum::<f64>().max(1.0);
        self.revise(shares.iter().map(|share| share / total).collect());
        self
    }

    fn revise(&mut self, shares: Vec<f64>) {
        if self.scores_are_probabilities {
            self.scores.clone_from(&shares);
        }
        self.order = rank::best_first(&shares);
        (self.standing, self.is_revised) = (shares, true);
    }

    /// Per column, its share of the blame. A formula has only an order to give.
    fn shares(&self) -> Vec<f64> {
        if self.scores_are_probabilities || self.is_revised {
            return self.standing.clone();
        }
        let places = rank::places(&self.standing);
        let weights = places.iter().map(|place| f64::from(place.rank).powi(-2));
        let total: f64 = weights.clone().sum();
        weights.map(|weight| weight / total).collect()
    }

    /// Per column, the chance that it is faulty, if the ranker or the detector knows it.
    fn faults(&self) -> Option<&Vec<f64>> {
        let scores = (self.scores_are_probabilities || self.is_revised).then_some(&self.standing);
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

    /// The best `limit` lines, of which the first `explained` get clues.
    pub fn ranking(&self, explained: usize, limit: usize) -> Ranking {
        let (case, matrix) = (self.case, &self.case.matrix);
        let (places, formula_ranks) = (rank::places(&self.standing), self.formula_ranks());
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
            suspects: self
                .order
                .iter()
                .take(limit)
                .enumerate()
                .map(suspect)
                .collect(),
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
        if self.scores_are_probabilities {
            methods.sort_by(|a, b| b.score.total_cmp(&a.score));
        }
        methods
    }

    pub fn cc(&self) -> Vec<CcEstimate> {
        let matrix = &self.case.matrix;
        let blame = self.faults().unwrap_or(&self.scores);
        let by_blame: Vec<f64> = self.order.iter().map(|&column| blame[column]).collect();
        let mut suspects = rank::best_first(&by_blame);
        suspects.retain(|&suspect| matrix.passing_runs[self.order[suspect]] > 0);
        let estimate = |(&test, luck): (&usize, &Luck)| {
            let ran =
                (suspects.iter().copied()).filter(|&suspect| matrix.ran(test, self.order[suspect]));
            let wanted = if luck.is_flagged {
                SUSPECTS_PER_FLAG
            } else {
                0
            };
            CcEstimate {
                test,
                probability: luck.probability,
                is_flagged: luck.is_flagged,
                suspects: ran.take(wanted).collect(),
                effect: luck.effect.clone(),
            }
        };
        matrix
            .passing
            .iter()
            .zip(&self.luck)
            .map(estimate)
            .collect()
    }
}

impl Luck {
    /// Where a test ran several causes, the greatest speaks for it.
    fn weight(&self) -> (u8, bool, f64) {
        let effect = match self.effect {
            None => 0,
            Some(Effect::Unaffected) => 1,
            Some(Effect::Unmeasured) => 2,
            Some(Effect::Unnoticed { .. }) => 3,
        };
        (effect, self.is_flagged, self.probability)
    }
}
