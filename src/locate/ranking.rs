//! Turns a verdict on a case into the report's lines, methods and flags.

use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::engine::Verdict;
use super::rank::formula::{Formula, Tally};
use super::rank::{self, Labels};
use super::reasons::Reasons;
use super::{Case, Engine};
use crate::data::{Method, RankerName};
use crate::repo::Sources;
use crate::report::{FormulaRanks, RankedLine, RankedMethod, TestResult};

/// This many lines get their source and reasons, however few a summary shows.
const EXPLAINED_LINES: usize = 30;
const METHODS: usize = 30;
const LINES_PER_FLAG: usize = 3;

pub struct Ranking<'a> {
    case: &'a Case<'a>,
    verdict: Verdict,
    scores_are_probabilities: bool,
    /// Columns, best first.
    order: Vec<usize>,
}

impl<'a> Ranking<'a> {
    pub fn new(case: &'a Case<'a>, engine: &Engine) -> Result<Self> {
        let verdict = engine.judge(case)?;
        Ok(Self {
            case,
            order: rank::best_first(&verdict.scores),
            scores_are_probabilities: engine.ranker == RankerName::Fused,
            verdict,
        })
    }

    /// Whether one line that every failing test ran is more likely faulty than not.
    pub fn has_one_likely_cause(&self) -> bool {
        let matrix = &self.case.matrix;
        let mut lines = self
            .verdict
            .faults
            .iter()
            .flatten()
            .zip(&matrix.failing_runs);
        lines.any(|(&fault, &runs)| fault > 0.5 && runs as usize == matrix.failing.len())
    }

    pub fn into_order(self) -> Vec<usize> {
        self.order
    }

    /// The best `limit` lines. `changed` is the phrase for the change under test.
    pub fn lines(&self, limit: usize, shown: usize, changed: &str) -> Vec<RankedLine> {
        let (case, scores) = (self.case, &self.verdict.scores);
        let (places, formula_ranks) = (rank::places(scores), self.formula_ranks());
        let reasons = Reasons::new(case, changed);
        let (mut paths, mut texts) = (FxHashMap::default(), FxHashMap::default());
        let ranked = |(position, &column): (usize, &usize)| {
            let line = case.line(column);
            let file = &case.program().files[line.file as usize];
            let path: &Option<String> =
                (paths.entry(line.file)).or_insert_with(|| case.sources.locate(file));
            let mut ranked = RankedLine {
                file: path.as_ref().unwrap_or(&file.path).clone(),
                line: line.number,
                score: scores[column],
                rank: places[column].rank,
                tied: places[column].tied,
                probability: self.scores_are_probabilities.then_some(scores[column]),
                method: method_name(&case.program().methods[line.method as usize]),
                in_repository: path.is_some(),
                changed: (case.changed_file(line.file)).is_some_and(|file| file.adds(line.number)),
                failing: case.matrix.failing_runs[column],
                passing: case.matrix.passing_runs[column],
                ranks: formula_ranks[column],
                ..RankedLine::default()
            };
            if position < shown.max(EXPLAINED_LINES) {
                let source: &Option<String> =
                    (texts.entry(line.file)).or_insert_with(|| case.sources.read(path.as_ref()?));
                let found = source
                    .as_ref()
                    .and_then(|s| Sources::shown_line(s, line.number));
                ranked.source = found;
                ranked.reasons = reasons.of(column);
            }
            ranked
        };
        (self.order.iter().take(limit).enumerate().map(ranked)).collect()
    }

    fn formula_ranks(&self) -> Vec<FormulaRanks> {
        let matrix = &self.case.matrix;
        let tallies = [&Labels::default(), &self.verdict.relabelled]
            .map(|labels| Tally::of_columns(matrix, labels));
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

    pub fn methods(&self) -> Vec<RankedMethod> {
        let mut methods: Vec<RankedMethod> = Vec::new();
        let mut seen = FxHashMap::default();
        for (best_line, &column) in self.order.iter().enumerate() {
            let (method, score) = (self.case.line(column).method, self.verdict.scores[column]);
            if let Some(&known) = seen.get(&method) {
                let known: &mut RankedMethod = &mut methods[known];
                known.score += score * f64::from(self.scores_are_probabilities);
            } else if let Some(name) = method_name(&self.case.program().methods[method as usize]) {
                seen.insert(method, methods.len());
                methods.push(RankedMethod {
                    name,
                    score,
                    best_line,
                });
            }
        }
        methods.sort_by(|a, b| b.score.total_cmp(&a.score));
        methods.truncate(METHODS);
        methods
    }

    /// Gives each passing test its CC probability and, if flagged, the lines that make it so.
    pub fn flag(&self, results: &mut [TestResult]) {
        let Verdict {
            faults, detection, ..
        } = &self.verdict;
        let matrix = &self.case.matrix;
        let blame = faults.as_ref().unwrap_or(&self.verdict.scores);
        let by_blame: Vec<f64> = self.order.iter().map(|&column| blame[column]).collect();
        let mut suspects = rank::best_first(&by_blame);
        suspects.retain(|&line| matrix.passing_runs[self.order[line]] > 0);
        let judged = detection.probabilities.iter().zip(detection.flags());
        for (&test, (&probability, is_flagged)) in matrix.passing.iter().zip(judged) {
            let result = &mut results[test];
            (result.cc, result.cc_probability) = (is_flagged, probability);
            if is_flagged {
                let ran = |&line: &usize| matrix.ran(test, self.order[line]);
                let lines = suspects.iter().copied().filter(ran);
                result.cc_lines = lines.take(LINES_PER_FLAG).collect();
            }
        }
    }
}

/// A method as a developer names it: `Cart.total`, `new Cart`.
fn method_name(method: &Method) -> Option<String> {
    let name = method.name.as_deref()?;
    let Some(class) = &method.class else {
        return Some(name.to_owned());
    };
    let class = class.rsplit('.').next()?.replace('$', ".");
    let enclosing = name
        .strip_prefix("lambda$")
        .and_then(|n| n.split('$').next());
    Some(match (name, enclosing) {
        ("<init>", _) => format!("new {class}"),
        ("<clinit>", _) => format!("{class} (static initialiser)"),
        (_, Some(enclosing)) => format!("{class}.{enclosing} (lambda)"),
        _ => format!("{class}.{name}"),
    })
}
