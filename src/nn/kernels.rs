//! Two operations with their gradients. Built from candle's broadcasts and reductions, they cost more than a layer's product.

use candle_core::{CpuStorage, CustomOp1, CustomOp2, Layout, Result, Shape, Tensor, bail};

fn values<'a>(storage: &'a CpuStorage, layout: &Layout) -> Result<&'a [f32]> {
    match layout.contiguous_offsets() {
        Some((start, end)) => Ok(&storage.as_slice()?[start..end]),
        None => bail!("the input is not contiguous"),
    }
}

fn flat(tensor: &Tensor) -> Result<Vec<f32>> {
    tensor.flatten_all()?.to_vec1()
}

/// Adds a bias to each row, and raises what is below `floor` to it.
pub struct Bias {
    pub floor: f32,
}

impl CustomOp2 for Bias {
    fn name(&self) -> &'static str {
        "bias"
    }

    fn cpu_fwd(
        &self,
        rows: &CpuStorage,
        layout: &Layout,
        bias: &CpuStorage,
        bias_layout: &Layout,
    ) -> Result<(CpuStorage, Shape)> {
        let bias = values(bias, bias_layout)?;
        let mut output = values(rows, layout)?.to_vec();
        for row in output.chunks_exact_mut(bias.len()) {
            for (value, bias) in row.iter_mut().zip(bias) {
                *value = (*value + bias).max(self.floor);
            }
        }
        Ok((CpuStorage::F32(output), layout.shape().clone()))
    }

    fn bwd(
        &self,
        rows: &Tensor,
        bias: &Tensor,
        output: &Tensor,
        gradient: &Tensor,
    ) -> Result<(Option<Tensor>, Option<Tensor>)> {
        let mut of_rows = flat(gradient)?;
        for (gradient, output) in of_rows.iter_mut().zip(flat(output)?) {
            *gradient = if output > self.floor { *gradient } else { 0.0 };
        }
        let mut of_bias = vec![0.0; bias.elem_count()];
        for row in of_rows.chunks_exact(of_bias.len()) {
            of_bias
                .iter_mut()
                .zip(row)
                .for_each(|(sum, add)| *sum += add);
        }
        Ok((
            Some(Tensor::from_vec(of_rows, rows.shape(), rows.device())?),
            Some(Tensor::from_vec(of_bias, bias.shape(), bias.device())?),
        ))
    }
}

/// Max-pooling: the larger of each two neighbouring rows, per column.
pub struct MaxOfPairs;

impl CustomOp1 for MaxOfPairs {
    fn name(&self) -> &'static str {
        "max-of-pairs"
    }

    fn cpu_fwd(&self, rows: &CpuStorage, layout: &Layout) -> Result<(CpuStorage, Shape)> {
        let (count, width) = layout.shape().dims2()?;
        let mut output = Vec::with_capacity(count / 2 * width);
        for pair in values(rows, layout)?.chunks_exact(2 * width) {
            let (first, second) = pair.split_at(width);
            output.extend(first.iter().zip(second).map(|(a, &b)| a.max(b)));
        }
        Ok((CpuStorage::F32(output), (count / 2, width).into()))
    }

    fn bwd(&self, rows: &Tensor, _: &Tensor, gradient: &Tensor) -> Result<Option<Tensor>> {
        let (width, gradient) = (rows.dim(1)?, flat(gradient)?);
        let mut routed = flat(rows)?;
        let pairs = routed.chunks_exact_mut(2 * width);
        for (pair, gradient) in pairs.zip(gradient.chunks_exact(width)) {
            let (first, second) = pair.split_at_mut(width);
            for ((a, b), &gradient) in first.iter_mut().zip(second).zip(gradient) {
                let to_first = if *a >= *b { gradient } else { 0.0 };
                (*a, *b) = (to_first, gradient - to_first);
            }
        }
        Tensor::from_vec(routed, rows.shape(), rows.device()).map(Some)
    }
}

#[cfg(test)]
mod tests {
    use candle_core::Var;

    use super::*;
    use crate::nn::Random;

    #[test]
    fn values_and_gradients_equal_those_of_candles_own_operations() -> anyhow::Result<()> {
        let mut random = Random::new(1);
        let rows = Var::from_tensor(&random.noise(6, 5).tensor()?)?;
        let bias = Var::from_tensor(&random.noise(1, 5).tensor()?)?;
        let ours = rows.apply_op2(&bias, Bias { floor: 0.0 })?;
        let theirs = rows.broadcast_add(&bias)?.relu()?.reshape((3, 2, 5))?;
        let all = |output: Tensor| -> Result<Vec<f32>> {
            let gradients = output.sqr()?.sum_all()?.backward()?;
            let of = |var: &Var| flat(gradients.get(var).unwrap());
            Ok([flat(&output)?, of(&rows)?, of(&bias)?].concat())
        };
        let (ours, theirs) = (all(ours.apply_op1(MaxOfPairs)?)?, all(theirs.max(1)?)?);
        assert!(ours.iter().zip(theirs).all(|(a, b)| (a - b).abs() < 1e-5));
        Ok(())
    }
}
