//! The Wilcoxon signed-rank test, with SciPy's defaults.

use std::f64::consts::SQRT_2;

pub const HEADER: [&str; 3] = ["p, better", "p, worse", "p, two-sided"];

/// The p-values for the differences lying below zero and above it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wilcoxon {
    less: f64,
    greater: f64,
}

impl Wilcoxon {
    /// Zeros are dropped. Exact for up to 13 pairs, or 50 without ties and zeros; otherwise normal, corrected for ties.
    pub fn new(mut differences: Vec<f64>) -> Self {
        let pairs = differences.len();
        differences.retain(|&difference| difference != 0.0);
        differences.sort_by(|a, b| a.abs().total_cmp(&b.abs()));
        // Twice each rank, which is whole even in a tie.
        let mut ranks: Vec<usize> = Vec::new();
        let mut is_plain = differences.len() == pairs;
        for tie in differences.chunk_by(|a, b| a.abs() == b.abs()) {
            is_plain &= tie.len() == 1;
            ranks.extend(vec![2 * ranks.len() + tie.len() + 1; tie.len()]);
        }
        let total: usize = ranks.iter().sum();
        let above: usize = ranks
            .iter()
            .zip(&differences)
            .filter(|pair| *pair.1 > 0.0)
            .map(|pair| pair.0)
            .sum();
        if ranks.is_empty() || pairs <= 13 || (is_plain && pairs <= 50) {
            let mut chances = vec![0.0; total + 1];
            chances[0] = 1.0;
            for &rank in &ranks {
                for sum in (0..=total).rev() {
                    chances[sum] = (chances[sum]
                        + sum.checked_sub(rank).map_or(0.0, |rest| chances[rest]))
                        / 2.0;
                }
            }
            return Self {
                less: chances[..=above].iter().sum(),
                greater: chances[above..].iter().sum(),
            };
        }
        let spread = ranks
            .iter()
            .map(|&rank| (rank as f64).powi(2))
            .sum::<f64>()
            .sqrt()
            / 2.0;
        let z = (above as f64 - total as f64 / 2.0) / spread;
        Self {
            less: libm::erfc(-z / SQRT_2) / 2.0,
            greater: libm::erfc(z / SQRT_2) / 2.0,
        }
    }

    fn p_values(self) -> [f64; 3] {
        [
            self.less,
            self.greater,
            (2.0 * self.less.min(self.greater)).min(1.0),
        ]
    }

    /// The cells under [`HEADER`]. A difference below zero counts as better.
    pub fn cells(self) -> [String; 3] {
        self.p_values().map(|p| {
            if p < 0.001 {
                format!("{p:.0e}")
            } else {
                format!("{p:.3}")
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// From `scipy.stats.wilcoxon` of SciPy 1.17.1, with the alternatives `less`, `greater` and `two-sided`.
    #[test]
    fn p_values_equal_scipys() {
        let sawtooth = |count: i32, period: i32, shift: f64| {
            (0..count)
                .map(|i| f64::from(i * 7 % period) - shift)
                .collect()
        };
        let cases: [(Vec<f64>, [f64; 3]); 4] = [
            (
                sawtooth(20, 23, 14.25),
                [0.0448474884, 0.9587249756, 0.0896949768],
            ),
            (
                sawtooth(12, 5, 1.0),
                [0.9746093750, 0.0449218750, 0.0898437500],
            ),
            (
                sawtooth(30, 11, 6.0),
                [0.0657637991, 0.9342362009, 0.1315275983],
            ),
            (
                sawtooth(80, 83, 33.25),
                [0.9877583360, 0.0122416640, 0.0244833280],
            ),
        ];
        for (differences, expected) in cases {
            let found = Wilcoxon::new(differences).p_values();
            assert!(
                found
                    .iter()
                    .zip(expected)
                    .all(|(a, b)| (a - b).abs() < 1e-9),
                "{found:?} {expected:?}"
            );
        }
    }

    #[test]
    fn equal_samples_show_no_difference() {
        assert_eq!(Wilcoxon::new(vec![0.0; 30]).p_values(), [1.0; 3]);
    }
}
