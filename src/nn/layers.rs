//! Seeded layers. Every tensor has one row per sample.

use anyhow::{Context, Result};
use candle_core::{DType, Device, Tensor, Var};

use super::kernels::{Bias, MaxOfPairs};
use super::{ModelFile, Random, Rows};

/// Hands out a network's layers, and keeps their weights in that order.
pub struct Weights {
    random: Random,
    pub all: Vec<Var>,
}

impl Weights {
    pub fn new(random: &mut Random) -> Self {
        Self {
            random: random.fork(),
            all: Vec::new(),
        }
    }

    pub fn dense(&mut self, inputs: usize, outputs: usize) -> Result<Dense> {
        self.dense_with(inputs, outputs, 1.0)
    }

    /// A layer that begins near zero, so that what it makes of one input is learned and not drawn.
    pub fn quiet(&mut self, inputs: usize, outputs: usize) -> Result<Dense> {
        self.dense_with(inputs, outputs, 0.01)
    }

    fn dense_with(&mut self, inputs: usize, outputs: usize, gain: f32) -> Result<Dense> {
        let spread = gain / (inputs as f32).sqrt();
        let weight = self.random.noise(inputs, outputs).map(|w| w * spread);
        let weight = Var::from_tensor(&weight.tensor()?)?;
        let bias = Var::zeros(outputs, DType::F32, &Device::Cpu)?;
        self.all.extend([weight.clone(), bias.clone()]);
        Ok(Dense { weight, bias })
    }

    /// Dense layers from each width to the next.
    pub fn stack(&mut self, widths: &[usize]) -> Result<Stack> {
        let layers = widths.windows(2).map(|pair| self.dense(pair[0], pair[1]));
        Ok(Stack(layers.collect::<Result<_>>()?))
    }

    pub fn convolution(&mut self, channels: usize, filters: usize) -> Result<Convolution> {
        let filters = self.dense(3 * channels, filters)?;
        Ok(Convolution { channels, filters })
    }

    pub fn save(&self, file: &mut ModelFile, name: &str) -> Result<()> {
        let mut all = self.all.iter().enumerate();
        all.try_for_each(|(index, var)| file.insert_tensor(&format!("{name}.{index}"), var))
    }

    pub fn restore(&self, file: &ModelFile, name: &str) -> Result<()> {
        self.all.iter().enumerate().try_for_each(|(index, var)| {
            let set = var.set(&file.tensor(&format!("{name}.{index}"))?);
            set.ok().with_context(|| format!("its `{name}` is damaged"))
        })
    }
}

pub struct Dense {
    weight: Var,
    bias: Var,
}

impl Dense {
    pub fn linear(&self, input: &Tensor) -> Result<Tensor> {
        self.at_least(f32::NEG_INFINITY, input)
    }

    pub fn relu(&self, input: &Tensor) -> Result<Tensor> {
        self.at_least(0.0, input)
    }

    fn at_least(&self, floor: f32, input: &Tensor) -> Result<Tensor> {
        let product = input.contiguous()?.matmul(&self.weight)?;
        Ok(product.apply_op2(&self.bias, Bias { floor })?)
    }
}

/// Dense layers with ReLU between them.
pub struct Stack(Vec<Dense>);

impl Stack {
    /// Applies the layers, with ReLU after the last one too.
    pub fn relu(&self, input: &Tensor) -> Result<Tensor> {
        let mut layers = self.0.iter();
        layers.try_fold(input.clone(), |hidden, layer| layer.relu(&hidden))
    }

    pub fn linear(&self, input: &Tensor) -> Result<Tensor> {
        self.dropping(input, &mut Dropout::off())
    }

    /// Like [`Self::linear`], with dropout between the layers.
    pub fn dropping(&self, input: &Tensor, dropout: &mut Dropout) -> Result<Tensor> {
        let (last, others) = self.0.split_last().context("a stack has no layer")?;
        let mut hidden = input.clone();
        for layer in others {
            hidden = dropout.apply(&layer.relu(&hidden)?)?;
        }
        last.linear(&hidden)
    }
}

/// A 1-D convolution of width 3 that repeats the edges, then ReLU and max-pooling by 2.
pub struct Convolution {
    channels: usize,
    filters: Dense,
}

impl Convolution {
    /// A row holds each position's channels in turn, for an even number of positions.
    pub fn apply(&self, input: &Tensor) -> Result<Tensor> {
        let (rows, width) = input.dims2()?;
        let length = (width / self.channels) as u32;
        let window = |at: u32| [at.saturating_sub(1), at, (at + 1).min(length - 1)];
        let of_row = |row: u32| {
            (0..length)
                .flat_map(window)
                .map(move |at| row * length + at)
        };
        let windows = Tensor::from_iter((0..rows as u32).flat_map(of_row), &Device::Cpu)?;
        let positions = input.reshape(((), self.channels))?;
        let windows = positions.index_select(&windows, 0)?;
        let filtered = self
            .filters
            .relu(&windows.reshape(((), 3 * self.channels))?)?;
        Ok(filtered.apply_op1(MaxOfPairs)?.reshape((rows, ()))?)
    }
}

/// Sets a random share of the values to zero while a network is trained.
pub struct Dropout(Option<(f32, Random)>);

impl Dropout {
    pub fn new(share: f32, random: &mut Random) -> Self {
        Self(Some((share, random.fork())))
    }

    pub fn off() -> Self {
        Self(None)
    }

    pub fn apply(&mut self, input: &Tensor) -> Result<Tensor> {
        let Some((share, random)) = &mut self.0 else {
            return Ok(input.clone());
        };
        let kept = (1.0 - *share).recip();
        let mask = (0..input.elem_count()).map(|_| f32::from(random.unit() >= *share) * kept);
        Ok((input * Rows::new(input.dim(1)?, mask.collect()).tensor()?)?)
    }
}
