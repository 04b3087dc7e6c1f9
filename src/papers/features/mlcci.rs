//! MLCCI's features: the three expert measures and fault masking, under ten formulas and ten of their terms.

use anyhow::Result;

use super::expert;
use crate::data::{Line, ops};
use crate::locate::rank::formula::Tally;
use crate::nn::Rows;
use crate::papers::grid::Grid;

const TERMS: usize = 20;
pub const WIDTH: usize = 4 * TERMS;

/// DStar with power 3, Ochiai, GP13, Op2, Jaccard, Russell-Rao, Tarantula, Naish1, Binary, Crosstab; then the terms.
fn terms(tally: Tally) -> Vec<f64> {
    let [ef, ep, nf, np] = expert::counts(tally);
    let Tally {
        failing, passing, ..
    } = tally;
    let shares = ef / failing + ep / passing;
    let lean = ef * np - ep * nf;
    let crosstab = lean * lean.abs() / (failing * passing * (ef + ep) * (nf + np).max(1.0));
    vec![
        ef.powi(3) / (ep + nf),
        ef / (failing * (ef + ep)).sqrt(),
        ef + ef / (2.0 * ep + ef),
        ef - ep / (passing + 1.0),
        ef / (failing + ep),
        ef / (failing + passing),
        ef / failing / shares,
        if nf > 0.0 { -1.0 } else { np },
        f64::from(nf == 0.0),
        crosstab,
        1.0 / (ep + nf),
        1.0 / failing.sqrt(),
        1.0 / (ef + ep).sqrt(),
        1.0 / (2.0 * ep + ef),
        ef / (2.0 * ep + ef),
        ep / (passing + 1.0),
        1.0 / (passing + 1.0),
        1.0 / (failing + ep),
        1.0 / (failing + passing),
        1.0 / shares,
    ]
}

/// A row per test.
pub fn features(grid: &Grid, tests: &[usize]) -> Result<Rows> {
    let scores = expert::scores(grid, &terms);
    let measures = expert::measures(grid, tests, &scores)?;
    Ok(measures.beside(&masking(grid, tests, &scores)))
}

/// How likely a line is to hide a wrong value: comparisons and assignments lose the most.
fn masking_weight(line: &Line) -> f32 {
    let loses_much = ops::BRANCH | ops::FIELD_STORE | ops::LOCAL_STORE;
    match line.ops {
        kinds if kinds & loses_much != 0 || line.size == 0 => 0.79,
        kinds if kinds & ops::ARITHMETIC != 0 => 0.08,
        _ => 0.0,
    }
}

/// Per test and term, the share of all masking weight that it ran after its first suspicious one, in source order.
fn masking(grid: &Grid, tests: &[usize], scores: &Rows) -> Rows {
    let matrix = grid.matrix;
    let of_column = |column: usize| {
        let scores = grid
            .group_of(column)
            .map_or(&[][..], |group| scores.row(group));
        let bits = scores.iter().enumerate();
        let suspicious: u32 = bits
            .map(|(term, &score)| u32::from(score > expert::SUSPICIOUS) << term)
            .sum();
        (
            suspicious,
            masking_weight(&matrix.spectrum.program.lines[matrix.lines[column] as usize]),
        )
    };
    let columns: Vec<(u32, f32)> = (0..matrix.columns()).map(of_column).collect();
    let whole = columns.iter().map(|column| column.1).sum::<f32>().max(1.0);
    let mut rows = Rows::zeros(tests.len(), TERMS);
    for (row, &test) in rows.iter_mut().zip(tests) {
        let (mut seen, mut total) = (0, 0.0);
        let mut before = [None; TERMS];
        for (suspicious, weight) in matrix.row(test).map(|column| columns[column]) {
            total += weight;
            while suspicious & !seen != 0 {
                let term = (suspicious & !seen).trailing_zeros();
                before[term as usize] = Some(total);
                seen |= 1 << term;
            }
        }
        for (cell, before) in row.iter_mut().zip(before) {
            *cell = (total - before.unwrap_or(total)) / whole;
        }
    }
    rows
}
