//! A conditional generative adversarial network.

use anyhow::Result;
use candle_core::Tensor;

use super::{Classes, Generator};
use crate::nn::{self, Random, Rows, Stack, Weights};

const LATENT: usize = 16;
const HIDDEN: usize = 64;
/// Blurs what the critic sees. It could otherwise tell real bits by their being exact, and teach nothing.
const BLUR: f32 = 0.3;

pub struct Cgan {
    forger: Stack,
    width: usize,
}

impl Cgan {
    pub fn fit(classes: &Classes, random: &mut Random) -> Result<Self> {
        let width = classes.width();
        let (mut of_critic, mut of_forger) = (Weights::new(random), Weights::new(random));
        let critic = of_critic.stack(&[width + 1, HIDDEN, 1])?;
        let forger = of_forger.stack(&[LATENT + 1, HIDDEN, width])?;
        nn::train_in_turns(
            &[&of_critic.all, &of_forger.all],
            classes.schedule(2e-3),
            &mut |turn| {
                let (real, labels) = classes.even_batch(random);
                let count = real.len();
                let forged = forger
                    .linear(&random.noise(count, LATENT).beside(&labels).tensor()?)?
                    .tanh()?;
                let mut judged = |samples: Tensor, as_real: bool| {
                    let blurred =
                        (samples + random.noise(count, width).map(|n| n * BLUR).tensor()?)?;
                    let logits = critic.linear(&Tensor::cat(&[blurred, labels.tensor()?], 1)?)?;
                    nn::cross_entropy(&logits, &vec![as_real; count])
                };
                match turn {
                    0 => Ok((judged(real.tensor()?, true)? + judged(forged.detach(), false)?)?),
                    _ => judged(forged, true),
                }
            },
        )?;
        Ok(Self { forger, width })
    }
}

impl Generator for Cgan {
    fn sample(&self, count: usize, random: &mut Random) -> Result<Rows> {
        let input = random
            .noise(count, LATENT)
            .beside(&Rows::new(1, vec![1.0; count]));
        input.through(self.width, &|input| {
            Ok(self.forger.linear(input)?.tanh()?)
        })
    }
}
