//! DEFACC, and the other ways to make up for how few tests are CC.

pub mod alignment;
mod cgan;
mod cvae;
mod diffusion;
mod interpolation;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::features::Encoding;
use crate::nn::{Random, Rows, Schedule};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Augmenter {
    /// Train on the tests as they are
    #[default]
    None,
    /// Repeat CC tests
    Resample,
    /// Drop genuine tests
    Undersample,
    /// Interpolate between neighbouring CC tests
    Smote,
    /// Sample a conditional generative adversarial network
    Cgan,
    /// Sample a conditional variational autoencoder
    Cvae,
    /// Sample a bit diffusion model
    DefaccUnaligned,
    /// Sample a bit diffusion model, and align its samples with the real ones
    Defacc,
}

/// A source of CC samples.
trait Generator {
    fn sample(&self, count: usize, random: &mut Random) -> Result<Rows>;
}

/// Training samples, with features from -1 to 1.
#[derive(Clone, Debug)]
pub struct Classes {
    pub genuine: Rows,
    pub cc: Rows,
    /// Synthetic samples, which count as CC.
    pub generated: Rows,
    /// How many genuine tests one genuine sample stands for.
    pub genuine_weight: f32,
}

impl Classes {
    pub fn new(rows: &Rows, is_cc: &[bool]) -> Self {
        let class = |cc: bool| {
            let members: Vec<usize> = (0..rows.len()).filter(|&row| is_cc[row] == cc).collect();
            rows.select(&members)
        };
        Self {
            genuine: class(false),
            cc: class(true),
            generated: Rows::zeros(0, rows.width),
            genuine_weight: 1.0,
        }
    }

    pub fn width(&self) -> usize {
        self.cc.width
    }

    /// Every sample, and whether it is CC.
    pub fn all(&self) -> (Rows, Vec<bool>) {
        let rows = self.genuine.clone().above(&self.cc).above(&self.generated);
        let is_cc = (0..rows.len())
            .map(|row| row >= self.genuine.len())
            .collect();
        (rows, is_cc)
    }

    /// A generator's batch, with as many of either class, and a column that is 1 for CC and -1 for genuine.
    fn even_batch(&self, random: &mut Random) -> (Rows, Rows) {
        const HALF: usize = 32;
        let mut half = |class: &Rows| class.select(&random.draw(class.len(), HALF));
        let labels = Rows::new(1, [[1.0; HALF], [-1.0; HALF]].concat());
        (half(&self.cc).above(&half(&self.genuine)), labels)
    }

    /// A generator trains longer on more samples.
    fn schedule(&self, rate: f64) -> Schedule {
        let steps = (2 * self.cc.len()).clamp(150, 600);
        Schedule::new(steps, rate)
    }
}

impl Augmenter {
    /// The classes with as many CC samples as genuine ones, if CC ones are fewer and there is at least one.
    pub fn balance(self, classes: &Classes, encoding: Encoding, seed: u64) -> Result<Classes> {
        let random = &mut Random::new(seed);
        let mut balanced = classes.clone();
        let missing = classes.genuine.len().saturating_sub(classes.cc.len());
        if missing == 0 || classes.cc.is_empty() {
            return Ok(balanced);
        }
        let generator: Box<dyn Generator> = match self {
            Self::None => return Ok(balanced),
            Self::Undersample => {
                let kept = random.pick(classes.genuine.len(), classes.cc.len());
                balanced.genuine = classes.genuine.select(&kept);
                balanced.genuine_weight = classes.genuine.len() as f32 / kept.len() as f32;
                return Ok(balanced);
            }
            Self::Resample => Box::new(interpolation::Copies(&classes.cc)),
            Self::Smote => Box::new(interpolation::Smote::fit(&classes.cc)?),
            Self::Cgan => Box::new(cgan::Cgan::fit(classes, random)?),
            Self::Cvae => Box::new(cvae::Cvae::fit(classes, random)?),
            Self::Defacc | Self::DefaccUnaligned => {
                Box::new(diffusion::Diffusion::fit(classes, random)?)
            }
        };
        balanced.generated = generator
            .sample(missing, random)?
            .map(|value| encoding.snap(value));
        Ok(balanced)
    }

    /// Whether the detector's training also draws generated and real CC samples together.
    pub fn aligns(self) -> bool {
        self == Self::Defacc
    }
}

/// Balances one set of classes in several ways. DEFACC with and without alignment share their samples.
pub struct Balancer {
    classes: Classes,
    encoding: Encoding,
    seed: u64,
    diffused: Option<Classes>,
}

impl Balancer {
    pub fn new(classes: Classes, encoding: Encoding, seed: u64) -> Self {
        Self {
            classes,
            encoding,
            seed,
            diffused: None,
        }
    }

    pub fn balance(&mut self, augmenter: Augmenter) -> Result<Classes> {
        let fresh = || augmenter.balance(&self.classes, self.encoding, self.seed);
        match (augmenter, &self.diffused) {
            (Augmenter::Defacc | Augmenter::DefaccUnaligned, Some(known)) => Ok(known.clone()),
            (Augmenter::Defacc | Augmenter::DefaccUnaligned, None) => {
                Ok(self.diffused.insert(fresh()?).clone())
            }
            _ => fresh(),
        }
    }
}

#[cfg(test)]
mod tests {
    use clap::ValueEnum;

    use super::*;

    const COMMON: [f32; 8] = [1.0, 1.0, 1.0, 1.0, -1.0, -1.0, -1.0, -1.0];
    const RARE: [f32; 8] = [1.0, 1.0, -1.0, -1.0, 1.0, 1.0, -1.0, -1.0];
    const GENUINE: [f32; 8] = [-1.0, -1.0, 1.0, -1.0, 1.0, -1.0, 1.0, 1.0];

    /// Three in four CC samples are `COMMON`, and the others `RARE`.
    fn balanced(augmenter: Augmenter) -> Classes {
        let classes = Classes {
            genuine: Rows::new(8, GENUINE.repeat(1400)),
            cc: Rows::new(8, [COMMON, COMMON, COMMON, RARE].concat().repeat(100)),
            generated: Rows::zeros(0, 8),
            genuine_weight: 1.0,
        };
        augmenter.balance(&classes, Encoding::Bits, 1).unwrap()
    }

    fn share(rows: &Rows, wanted: [f32; 8]) -> f64 {
        rows.iter().filter(|row| *row == wanted).count() as f64 / rows.len() as f64
    }

    #[test]
    fn diffusion_recovers_a_known_distribution() {
        let samples = balanced(Augmenter::Defacc).generated;
        let (common, rare) = (share(&samples, COMMON), share(&samples, RARE));
        assert!(
            (common - 0.75).abs() < 0.07 && (rare - 0.25).abs() < 0.07,
            "{common} {rare}"
        );
        assert!(common + rare > 0.98);
    }

    #[test]
    fn every_augmenter_balances_the_classes_with_samples_of_the_cc_class() {
        for &augmenter in &Augmenter::value_variants()[1..] {
            let Classes {
                genuine,
                cc,
                generated,
                ..
            } = balanced(augmenter);
            let cc = cc.above(&generated);
            assert_eq!(cc.len(), genuine.len(), "{augmenter:?}");
            assert!(share(&cc, COMMON) + share(&cc, RARE) > 0.8, "{augmenter:?}");
        }
    }
}
