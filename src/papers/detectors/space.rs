//! A trained detector's feature space: where the augmenter generates and the classifier decides.

use anyhow::Result;
use candle_core::Tensor;

use super::Target;
use crate::data::DetectorName;
use crate::nn::{self, Dropout, ModelFile, Random, Rows, Schedule, Stack, Weights};
use crate::papers::features::{Encoding, Features, Scale, coverage, expert, semantic};

/// CORE has 158 features, as in its paper.
const CORE_WIDTH: usize = coverage::WIDTH + expert::WIDTH + semantic::WIDTH;
const SEMANTIC_START: usize = expert::WIDTH + coverage::PROFILE_WIDTH;
const BATCH: usize = 64;

pub struct Space {
    pub width: usize,
    extractor: Option<Extractor>,
    scale: Scale,
    encoding: Encoding,
}

impl Space {
    /// Fits the space to rows of [`Features`], of which there must be at least one.
    pub fn fit(
        detector: DetectorName,
        target: Target,
        encoding: Encoding,
        rows: &Rows,
        is_cc: &[bool],
        seed: u64,
    ) -> Result<Self> {
        let random = &mut Random::new(seed);
        let extractor = Extractor::of(detector, rows.width, random)?;
        if let Some(extractor) = &extractor {
            extractor.fit(target, rows, is_cc, random)?;
        }
        let extracted = extract(extractor.as_ref(), rows)?;
        let mut scale = Scale::fit(&extracted);
        if extractor.is_some() {
            // At full strength, the semantic features of the training bugs outvote what carries over.
            scale.soften(CORE_WIDTH - semantic::WIDTH, 0.2);
        }
        Ok(Self {
            width: extracted.width,
            extractor,
            scale,
            encoding,
        })
    }

    pub fn place(&self, rows: &Rows) -> Result<Rows> {
        Ok(self
            .scale
            .encode(extract(self.extractor.as_ref(), rows)?, self.encoding))
    }

    pub fn save(&self, file: &mut ModelFile) -> Result<()> {
        self.scale.save(file);
        self.extractor
            .iter()
            .try_for_each(|extractor| extractor.weights.save(file, "extractor"))
    }

    pub fn restore(
        file: &ModelFile,
        detector: DetectorName,
        encoding: Encoding,
        encoder_width: usize,
    ) -> Result<Self> {
        let mut width = Features::width(detector, encoder_width);
        let extractor = Extractor::of(detector, width, &mut Random::new(0))?;
        if let Some(extractor) = &extractor {
            extractor.weights.restore(file, "extractor")?;
            width = CORE_WIDTH;
        }
        Ok(Self {
            width,
            extractor,
            scale: Scale::restore(file, width)?,
            encoding,
        })
    }
}

fn extract(extractor: Option<&Extractor>, rows: &Rows) -> Result<Rows> {
    match extractor {
        Some(extractor) => rows.through(CORE_WIDTH, &|input| {
            extractor.apply(input, &mut Dropout::off())
        }),
        None => Ok(rows.clone()),
    }
}

/// CORE's coverage and semantic networks. They learn together, through a head that is then set aside.
struct Extractor {
    weights: Weights,
    coverage: coverage::Network,
    semantic: Stack,
    head: Stack,
}

impl Extractor {
    /// An untrained extractor for CORE, and `None` for any other detector.
    fn of(detector: DetectorName, input_width: usize, random: &mut Random) -> Result<Option<Self>> {
        if detector != DetectorName::Core {
            return Ok(None);
        }
        let mut weights = Weights::new(random);
        Ok(Some(Self {
            coverage: coverage::Network::new(&mut weights)?,
            semantic: weights.stack(&[input_width - SEMANTIC_START, 32, 32, semantic::WIDTH])?,
            head: weights.stack(&[CORE_WIDTH, 32, 1])?,
            weights,
        }))
    }

    fn fit(&self, target: Target, rows: &Rows, is_cc: &[bool], random: &mut Random) -> Result<()> {
        // Words tell the training bugs apart, which is easier to learn than anything that carries over.
        let mut dropout = Dropout::new(0.5, random);
        let steps = (rows.len() / 8).clamp(100, 300);
        nn::train(&self.weights.all, Schedule::new(steps, 3e-3), &mut || {
            let batch = random.draw(rows.len(), BATCH.min(rows.len()));
            let labels: Vec<bool> = batch.iter().map(|&row| is_cc[row]).collect();
            let features = self.apply(
                &target.blurred(rows.select(&batch), 0.3, random)?,
                &mut dropout,
            )?;
            nn::cross_entropy(&self.head.linear(&features)?, &labels)
        })
    }

    fn apply(&self, input: &Tensor, dropout: &mut Dropout) -> Result<Tensor> {
        let columns = |start: usize, end: usize| input.narrow(1, start, end - start)?.contiguous();
        let parts = [
            self.coverage
                .apply(&columns(expert::WIDTH, SEMANTIC_START)?)?,
            columns(0, expert::WIDTH)?,
            self.semantic
                .linear(&dropout.apply(&columns(SEMANTIC_START, input.dim(1)?)?)?)?,
        ];
        Ok(Tensor::cat(&parts, 1)?)
    }
}
