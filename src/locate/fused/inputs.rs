//! From features to the network's inputs: standardised, and 0 where the evidence is missing.

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::locate::evidence::{Kind, Kinds, Table};
use crate::nn::Moments;

/// In standard deviations. A run unlike any in training must not push a score far.
const LIMIT: f32 = 5.0;
/// Added to each spread, so that a rare feature is not blown up.
const MIN_SPREAD: f64 = 0.05;
/// The input that says that one kind of evidence is missing.
const MISSING: f32 = 2.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Inputs(Vec<Input>);

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Input {
    feature: String,
    mean: f32,
    spread: f32,
}

/// One run's standardised features.
pub struct Rows {
    pub count: usize,
    available: Kinds,
    /// Per feature.
    needs: Vec<Kinds>,
    /// Row by row.
    values: Vec<f32>,
}

impl Inputs {
    /// From tables with a weight for each of their rows.
    pub fn fit(tables: &[(&Table, &[f64])]) -> Self {
        let features = tables.iter().take(1).flat_map(|first| &first.0.features);
        let input = |(index, feature): (usize, &crate::locate::evidence::Feature)| {
            let values = tables.iter().flat_map(|(table, weights)| {
                let values = table.features[index].values.iter().copied();
                values.zip(weights.iter().copied())
            });
            let Moments { mean, deviation } = Moments::of(values);
            Input {
                feature: feature.name.clone(),
                mean: mean as f32,
                spread: (deviation + MIN_SPREAD) as f32,
            }
        };
        Self(features.enumerate().map(input).collect())
    }

    /// How many numbers the network takes per line.
    pub fn width(&self) -> usize {
        self.0.len() + Kind::OPTIONAL.len()
    }

    pub fn are_sound(&self) -> bool {
        let is_sound =
            |input: &Input| input.spread > 0.0 && (input.spread + input.mean).is_finite();
        self.0.iter().all(is_sound)
    }

    pub fn rows(&self, table: &Table) -> Result<Rows> {
        let width = self.0.len();
        let mut values = vec![0.0; table.rows * width];
        let mut needs = Vec::with_capacity(width);
        for (index, input) in self.0.iter().enumerate() {
            let feature = table.features.iter().find(|f| f.name == input.feature);
            let feature = feature.with_context(|| {
                let name = &input.feature;
                format!("the model needs the feature `{name}`, which this faultline lacks: update faultline")
            })?;
            needs.push(feature.needs);
            for (row, value) in values.chunks_exact_mut(width).zip(&feature.values) {
                row[index] = ((value - input.mean) / input.spread).clamp(-LIMIT, LIMIT);
            }
        }
        Ok(Rows {
            count: table.rows,
            available: table.available,
            needs,
            values,
        })
    }
}

impl Rows {
    /// Appends the inputs of these rows, as if only `kinds` of evidence were there.
    /// `gain` is asked once for each feature, and multiplies it.
    pub fn write(
        &self,
        rows: impl Iterator<Item = usize>,
        kinds: Kinds,
        mut gain: impl FnMut() -> f32,
        out: &mut Vec<f32>,
    ) {
        let has = |needs: Kinds| kinds.contains(needs) && self.available.contains(needs);
        let gains = self.needs.iter().map(|&n| gain() * f32::from(has(n)));
        let gains: Vec<f32> = gains.collect();
        let missing = Kind::OPTIONAL.map(|kind| MISSING * f32::from(!has(kind.into())));
        for row in rows {
            let values = &self.values[row * gains.len()..];
            out.extend(values.iter().zip(&gains).map(|(value, gain)| value * gain));
            out.extend(missing);
        }
    }
}
