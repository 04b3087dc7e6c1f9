//! MLP-FL, CNN-FL, RNN-FL and the execution-count DNN.

use anyhow::{Result, bail};
use candle_core::Tensor;

use crate::data::RankerName;
use crate::nn::{Convolution, Dense, Dropout, Stack, Weights};

pub trait Network {
    /// Per test, the logit that it fails.
    fn logits(&self, tests: &Tensor, dropout: &mut Dropout) -> Result<Tensor>;

    /// How long it trains.
    fn steps(&self) -> usize;
}

pub fn build(name: RankerName, width: usize, weights: &mut Weights) -> Result<Box<dyn Network>> {
    Ok(match name {
        RankerName::Mlp => Box::new(Perceptron::new(width, &[96, 96, 96, 96, 1], weights)?),
        RankerName::CountDnn => Box::new(Perceptron::new(width, &[100, 20, 1], weights)?),
        RankerName::Cnn => Box::new(Cnn::new(width, weights)?),
        RankerName::Rnn => Box::new(Rnn::new(width, weights)?),
        _ => bail!("{name:?} is not a network"),
    })
}

struct Perceptron {
    first: Dense,
    others: Stack,
}

impl Perceptron {
    fn new(width: usize, layers: &[usize], weights: &mut Weights) -> Result<Self> {
        Ok(Self {
            first: weights.quiet(width, layers[0])?,
            others: weights.stack(layers)?,
        })
    }
}

impl Network for Perceptron {
    fn steps(&self) -> usize {
        200
    }

    fn logits(&self, tests: &Tensor, dropout: &mut Dropout) -> Result<Tensor> {
        let hidden = dropout.apply(&self.first.relu(tests)?)?;
        self.others.dropping(&hidden, dropout)
    }
}

fn padded(tests: &Tensor, multiple: usize) -> Result<Tensor> {
    let width = tests.dim(1)?;
    Ok(tests.pad_with_zeros(1, 0, width.next_multiple_of(multiple) - width)?)
}

struct Cnn {
    convolutions: [Convolution; 2],
    dense: Stack,
}

impl Cnn {
    fn new(width: usize, weights: &mut Weights) -> Result<Self> {
        let flat = width.div_ceil(4) * 30;
        Ok(Self {
            convolutions: [weights.convolution(1, 15)?, weights.convolution(15, 30)?],
            dense: weights.stack(&[flat, flat.isqrt().min(32), 1])?,
        })
    }
}

impl Network for Cnn {
    fn steps(&self) -> usize {
        80
    }

    fn logits(&self, tests: &Tensor, dropout: &mut Dropout) -> Result<Tensor> {
        let [first, second] = &self.convolutions;
        self.dense
            .dropping(&second.apply(&first.apply(&padded(tests, 4)?)?)?, dropout)
    }
}

/// Two bidirectional tanh layers that read a test's coverage in stretches, in source order.
struct Rnn {
    /// An input layer for each stretch, since each holds other lines.
    readers: Vec<Dense>,
    /// Each layer's forward and backward cell.
    layers: [[Dense; 2]; 2],
    output: Dense,
}

impl Rnn {
    const STRETCHES: usize = 4;
    const STATE: usize = 24;

    fn new(width: usize, weights: &mut Weights) -> Result<Self> {
        let mut cell = |inputs: usize| weights.dense((inputs + 1) * Self::STATE, Self::STATE);
        let layers = [[cell(1)?, cell(1)?], [cell(2)?, cell(2)?]];
        let readers = (0..Self::STRETCHES)
            .map(|_| weights.quiet(width.div_ceil(Self::STRETCHES), Self::STATE));
        Ok(Self {
            readers: readers.collect::<Result<_>>()?,
            layers,
            output: weights.dense(2 * Self::STATE, 1)?,
        })
    }

    /// The state after each input.
    fn run(cell: &Dense, inputs: Vec<&Tensor>) -> Result<Vec<Tensor>> {
        let mut state = inputs[0].narrow(1, 0, Self::STATE)?.zeros_like()?;
        let step = |input: &Tensor| {
            state = cell.linear(&Tensor::cat(&[input, &state], 1)?)?.tanh()?;
            Ok(state.clone())
        };
        inputs.into_iter().map(step).collect()
    }
}

impl Network for Rnn {
    fn steps(&self) -> usize {
        80
    }

    fn logits(&self, tests: &Tensor, dropout: &mut Dropout) -> Result<Tensor> {
        let stretches = padded(tests, Self::STRETCHES)?.chunk(Self::STRETCHES, 1)?;
        let read = |(reader, stretch): (&Dense, &Tensor)| dropout.apply(&reader.linear(stretch)?);
        let mut sequence: Vec<Tensor> = self
            .readers
            .iter()
            .zip(&stretches)
            .map(read)
            .collect::<Result<_>>()?;
        for [forward, backward] in &self.layers {
            let forward = Self::run(forward, sequence.iter().collect())?;
            let backward = Self::run(backward, sequence.iter().rev().collect())?;
            let both = forward.iter().zip(backward.iter().rev());
            sequence = both
                .map(|(a, b)| Tensor::cat(&[a, b], 1))
                .collect::<Result<_, _>>()?;
        }
        // The sum over the stretches, so that none is favoured for being read last.
        let sum = sequence[1..]
            .iter()
            .try_fold(sequence[0].clone(), |sum, state| sum + state)?;
        self.output.linear(&sum)
    }
}
