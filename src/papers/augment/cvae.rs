//! A conditional variational autoencoder.

use anyhow::Result;
use candle_core::Tensor;

use super::{Classes, Generator};
use crate::nn::{self, Random, Rows, Stack, Weights};

const LATENT: usize = 16;
const HIDDEN: usize = 64;
/// The assumed variance of a feature around the decoder's output.
const VARIANCE: f64 = 0.1;

pub struct Cvae {
    decoder: Stack,
    width: usize,
}

impl Cvae {
    pub fn fit(classes: &Classes, random: &mut Random) -> Result<Self> {
        let width = classes.width();
        let mut weights = Weights::new(random);
        let encoder = weights.stack(&[width + 1, HIDDEN, 2 * LATENT])?;
        let decoder = weights.stack(&[LATENT + 1, HIDDEN, width])?;
        nn::train(&weights.all, classes.schedule(5e-3), &mut || {
            let (real, labels) = classes.even_batch(random);
            let code = encoder.linear(&real.beside(&labels).tensor()?)?;
            let (mean, log_spread) = (code.narrow(1, 0, LATENT)?, code.narrow(1, LATENT, LATENT)?);
            let spread = log_spread.exp()?;
            let latent = (&mean + (&spread * random.noise(real.len(), LATENT).tensor()?)?)?;
            let decoded = decoder.linear(&Tensor::cat(&[latent, labels.tensor()?], 1)?)?;
            let error = ((decoded - real.tensor()?)?.sqr()?.sum_all()? / (2.0 * VARIANCE))?;
            let divergence = (((mean.sqr()? + spread.sqr()?)? * 0.5)? - log_spread)?.sum_all()?;
            Ok(((error + divergence)? / real.len() as f64)?)
        })?;
        Ok(Self { decoder, width })
    }
}

impl Generator for Cvae {
    fn sample(&self, count: usize, random: &mut Random) -> Result<Rows> {
        let input = random
            .noise(count, LATENT)
            .beside(&Rows::new(1, vec![1.0; count]));
        input.through(self.width, &|input| self.decoder.linear(input))
    }
}
