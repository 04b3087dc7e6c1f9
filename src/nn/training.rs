//! The one training loop.

use anyhow::Result;
use candle_core::{Device, Tensor, Var};
use candle_nn::{AdamW, Optimizer, ParamsAdamW};

#[derive(Clone, Copy, Debug)]
pub struct Schedule {
    pub steps: usize,
    /// The learning rate. It falls linearly to 0 over the second half of the steps.
    pub rate: f64,
    /// AdamW's weight decay.
    pub decay: f64,
}

impl Schedule {
    /// A schedule with next to no weight decay.
    pub const fn new(steps: usize, rate: f64) -> Self {
        Self {
            steps,
            rate,
            decay: 0.01,
        }
    }
}

/// Lowers `loss`, which draws a new batch on each call.
pub fn train(
    weights: &[Var],
    schedule: Schedule,
    loss: &mut dyn FnMut() -> Result<Tensor>,
) -> Result<()> {
    train_in_turns(&[weights], schedule, &mut |_| loss())
}

/// In each step, each network in turn lowers the loss that is given for its index.
pub fn train_in_turns(
    networks: &[&[Var]],
    schedule: Schedule,
    loss: &mut dyn FnMut(usize) -> Result<Tensor>,
) -> Result<()> {
    let settings = ParamsAdamW {
        weight_decay: schedule.decay,
        ..ParamsAdamW::default()
    };
    let adam = |weights: &&[Var]| AdamW::new(weights.to_vec(), settings.clone());
    let mut optimisers = networks.iter().map(adam).collect::<Result<Vec<_>, _>>()?;
    for step in 0..schedule.steps {
        let left = 1.0 - step as f64 / schedule.steps as f64;
        for (turn, optimiser) in optimisers.iter_mut().enumerate() {
            optimiser.set_learning_rate(schedule.rate * (2.0 * left).min(1.0));
            optimiser.backward_step(&loss(turn)?)?;
        }
    }
    Ok(())
}

/// The mean cross-entropy of a column of logits. Candle's own overflows on confident ones.
pub fn cross_entropy(logits: &Tensor, labels: &[bool]) -> Result<Tensor> {
    let signs = labels.iter().map(|&yes| if yes { -1f32 } else { 1.0 });
    let wrong = (logits.flatten_all()? * Tensor::from_iter(signs, &Device::Cpu)?)?;
    // softplus(x) = m + ln(e^-m + e^(x - m)) for any constant m, and this m keeps both terms at most 1.
    let shift = wrong.detach().relu()?;
    let rest = (shift.neg()?.exp()? + (wrong - &shift)?.exp()?)?.log()?;
    Ok((shift + rest)?.mean_all()?)
}

pub fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}
