//! The expert features: a test's suspiciousness score, coverage ratio and similarity, under each of ten formulas.

use anyhow::Result;

use crate::locate::rank::formula::Tally;
use crate::nn::Rows;
use crate::papers::grid::Grid;

pub const FORMULAS: usize = 10;
pub const WIDTH: usize = 3 * FORMULAS;

/// A line is suspicious from this share of a formula's range.
pub const SUSPICIOUS: f32 = 0.5;
/// Similarity is measured to at most this many different failing tests.
const MAX_FAILING: usize = 8;

/// In the literature's notation: failing and passing tests that executed a line, and that did not.
pub fn counts(tally: Tally) -> [f64; 4] {
    let (ef, ep) = (tally.failing_ran, tally.passing_ran);
    [ef, ep, tally.failing - ef, tally.passing - ep]
}

/// DStar, Ochiai, Barinel, ER1, ER5, GP02, GP03, GP19, Jaccard and Op2, for a line that both kinds of test ran.
fn formulas(tally: Tally) -> Vec<f64> {
    let [ef, ep, nf, np] = counts(tally);
    let op2 = ef - ep / (tally.passing + 1.0);
    vec![
        ef * ef / (ep + nf),
        ef / (tally.failing * (ef + ep)).sqrt(),
        ef / (ef + ep),
        op2,
        ef / (tally.failing + tally.passing),
        2.0 * (ef + np.sqrt()) + ep.sqrt(),
        (ef * ef - ep.sqrt()).abs().sqrt(),
        ef * (ep - ef + nf - np).abs().sqrt(),
        ef / (tally.failing + ep),
        op2,
    ]
}

/// Per test: ten scores, ten ratios and ten similarities.
pub fn features(grid: &Grid, tests: &[usize]) -> Result<Rows> {
    measures(grid, tests, &scores(grid, &formulas))
}

/// Per group, each formula's value from 0 for the lowest in this run to 1 for the highest.
pub fn scores(grid: &Grid, formulas: &dyn Fn(Tally) -> Vec<f64>) -> Rows {
    let raw: Vec<Vec<f64>> = grid.groups.iter().map(|g| formulas(g.tally)).collect();
    let mut scores = Rows::zeros(raw.len(), raw[0].len());
    for formula in 0..scores.width {
        let values = || raw.iter().map(|row| row[formula]);
        let (low, high) = (
            values().fold(f64::MAX, f64::min),
            values().fold(f64::MIN, f64::max),
        );
        for (row, value) in scores.iter_mut().zip(values()) {
            row[formula] = if high > low {
                ((value - low) / (high - low)) as f32
            } else {
                1.0
            };
        }
    }
    scores
}

/// Per test: the suspiciousness score under each column of `scores`, then the coverage ratios, then the similarities.
pub fn measures(grid: &Grid, tests: &[usize], scores: &Rows) -> Result<Rows> {
    let failing = failing_rows(grid);
    // Each measure follows from sums over the lines that a test ran, so one matrix product gives them all.
    let terms = 4 + failing.len();
    let mut weights = Rows::zeros(0, scores.width * terms);
    let mut suspicious_lines = vec![0.0; scores.width];
    let mut distances_from_nothing = Rows::zeros(scores.width, failing.len());
    for (index, (group, scores)) in grid.groups.iter().zip(scores.iter()).enumerate() {
        let size = group.size as f32;
        for (formula, (&score, distances)) in scores
            .iter()
            .zip(distances_from_nothing.iter_mut())
            .enumerate()
        {
            let suspicious = size * f32::from(score >= SUSPICIOUS);
            suspicious_lines[formula] += suspicious;
            weights
                .values
                .extend([suspicious, suspicious * score, size, size * score]);
            let weight = size * score * score;
            for (failing, distance) in failing.iter().zip(distances) {
                weights.values.push(weight * (1.0 - 2.0 * failing[index]));
                *distance += weight * failing[index];
            }
        }
    }
    let sums = grid.sums(tests, &weights)?;
    let mut rows = Rows::zeros(tests.len(), 3 * scores.width);
    for (row, sums) in rows.iter_mut().zip(sums.iter()) {
        for (formula, sums) in sums.chunks_exact(terms).enumerate() {
            let (lines, total) = if sums[0] > 0.0 {
                (sums[0], sums[1])
            } else {
                (sums[2], sums[3])
            };
            let distances = sums[4..].iter().zip(distances_from_nothing.row(formula));
            // How much of the squared distance from an empty test to a failing one this test has made up.
            let closeness = distances.map(|(change, whole)| -change / whole.max(1e-6));
            row[formula] = total / lines.max(1.0);
            row[scores.width + formula] = sums[0] / suspicious_lines[formula].max(1.0);
            row[2 * scores.width + formula] = closeness.fold(-1.0, f32::max);
        }
    }
    Ok(rows)
}

fn failing_rows(grid: &Grid) -> Vec<Vec<f32>> {
    let mut different = Vec::new();
    for &test in &grid.matrix.failing {
        let row = grid.rows(&[test]).values;
        if !different.contains(&row) {
            different.push(row);
        }
        if different.len() == MAX_FAILING {
            break;
        }
    }
    different
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::Matrix;
    use crate::papers::grid::spectrum_of;

    #[test]
    fn measures_match_values_worked_by_hand() {
        let spectrum = spectrum_of(1, &[&[1, 1, 1, 1], &[1, 1, 0, 1], &[0, 0, 1, 1]]);
        let matrix = Matrix::new(&spectrum);
        let grid = Grid::of_passing_tests(&matrix);
        // The first two lines are one group.
        let scores = Rows::new(1, vec![1.0, 0.25, 0.0]);
        let rows = measures(&grid, &matrix.passing, &scores).unwrap();
        assert_eq!(rows.row(0), [1.0, 1.0, 2.0 / 2.0625]);
        assert_eq!(rows.row(1), [0.125, 0.0, 0.0625 / 2.0625]);
    }
}
