//! The generators that learn nothing: resampling and SMOTE.

use anyhow::Result;

use super::Generator;
use crate::nn::{Random, Rows};

const NEIGHBOURS: usize = 5;

pub struct Copies<'a>(pub &'a Rows);

impl Generator for Copies<'_> {
    fn sample(&self, count: usize, random: &mut Random) -> Result<Rows> {
        Ok(self.0.select(&random.draw(self.0.len(), count)))
    }
}

pub struct Smote<'a> {
    rows: &'a Rows,
    /// Per row, the nearest others; itself if it is alone.
    neighbours: Vec<Vec<usize>>,
}

impl<'a> Smote<'a> {
    pub fn fit(rows: &'a Rows) -> Result<Self> {
        let all = rows.tensor()?.t()?;
        let products = rows.through(rows.len(), &|chunk| Ok(chunk.matmul(&all)?))?;
        let squares: Vec<f32> = (0..rows.len()).map(|row| products.row(row)[row]).collect();
        let nearest = |(row, products): (usize, &[f32])| {
            let distance = |other: usize| squares[other] - 2.0 * products[other];
            let closer =
                |a: &usize, b: &usize| distance(*a).total_cmp(&distance(*b)).then(a.cmp(b));
            let mut others: Vec<usize> = (0..rows.len())
                .filter(|&other| other != row || rows.len() == 1)
                .collect();
            let count = NEIGHBOURS.min(others.len());
            others.select_nth_unstable_by(count - 1, closer);
            others[..count].sort_unstable();
            others[..count].to_vec()
        };
        let neighbours = products.iter().enumerate().map(nearest).collect();
        Ok(Self { rows, neighbours })
    }
}

impl Generator for Smote<'_> {
    fn sample(&self, count: usize, random: &mut Random) -> Result<Rows> {
        let mut samples = Rows::zeros(0, self.rows.width);
        for from in random.draw(self.rows.len(), count) {
            let near = &self.neighbours[from];
            let (to, along) = (near[random.below(near.len())], random.unit());
            let ends = self.rows.row(from).iter().zip(self.rows.row(to));
            samples
                .values
                .extend(ends.map(|(from, to)| from + along * (to - from)));
        }
        Ok(samples)
    }
}
