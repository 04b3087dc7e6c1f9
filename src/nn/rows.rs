//! A table of numbers with one row per sample.

use anyhow::Result;
use candle_core::{Device, Tensor};

/// Rows that go through a network at once when nothing is learned.
const CHUNK: usize = 256;

#[derive(Clone, Debug, PartialEq)]
pub struct Rows {
    /// The number of columns, which is at least 1.
    pub width: usize,
    pub values: Vec<f32>,
}

impl Rows {
    pub fn new(width: usize, values: Vec<f32>) -> Self {
        debug_assert!(width > 0 && values.len().is_multiple_of(width));
        Self { width, values }
    }

    pub fn zeros(rows: usize, width: usize) -> Self {
        Self::new(width, vec![0.0; rows * width])
    }

    pub fn from_tensor(tensor: &Tensor) -> Result<Self> {
        Ok(Self::new(tensor.dim(1)?, tensor.flatten_all()?.to_vec1()?))
    }

    pub fn tensor(&self) -> Result<Tensor> {
        let shape = (self.len(), self.width);
        Ok(Tensor::from_slice(&self.values, shape, &Device::Cpu)?)
    }

    pub fn len(&self) -> usize {
        self.values.len() / self.width
    }

    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    pub fn row(&self, index: usize) -> &[f32] {
        &self.values[index * self.width..][..self.width]
    }

    pub fn iter(&self) -> std::slice::ChunksExact<'_, f32> {
        self.values.chunks_exact(self.width)
    }

    pub fn iter_mut(&mut self) -> std::slice::ChunksExactMut<'_, f32> {
        self.values.chunks_exact_mut(self.width)
    }

    pub fn select(&self, indexes: &[usize]) -> Self {
        let rows: Vec<&[f32]> = indexes.iter().map(|&index| self.row(index)).collect();
        Self::new(self.width, rows.concat())
    }

    /// Appends the other's rows.
    pub fn above(mut self, other: &Self) -> Self {
        self.values.extend(&other.values);
        self
    }

    /// Appends the other's columns.
    pub fn beside(&self, other: &Self) -> Self {
        let halves = self.iter().zip(other.iter());
        let halves: Vec<&[f32]> = halves.flat_map(|(left, right)| [left, right]).collect();
        Self::new(self.width + other.width, halves.concat())
    }

    pub fn map(mut self, change: impl Fn(f32) -> f32) -> Self {
        for value in &mut self.values {
            *value = change(*value);
        }
        self
    }

    /// What a network with `width` outputs makes of each row, in bounded memory.
    pub fn through(
        &self,
        width: usize,
        network: &dyn Fn(&Tensor) -> Result<Tensor>,
    ) -> Result<Self> {
        let mut output = Self::zeros(0, width);
        for chunk in self.values.chunks(CHUNK * self.width) {
            let shape = (chunk.len() / self.width, self.width);
            let input = Tensor::from_slice(chunk, shape, &Device::Cpu)?;
            output = output.above(&Self::from_tensor(&network(&input)?)?);
        }
        Ok(output)
    }
}
