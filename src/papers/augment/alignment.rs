//! DEFACC's alignment: the maximum mean discrepancy (MMD) between real and generated CC samples.
//!
//! Alone it is least for an encoder that ignores its input, so it is only ever added to a detector's own loss.

use anyhow::Result;
use candle_core::Tensor;

use super::Classes;
use crate::nn::{Random, Rows};

/// How many real samples, and how many generated ones, a step of training compares.
const BATCH: usize = 32;

/// `loss`, plus the MMD between a batch of either kind as `embed` sees them.
pub fn added_to(
    loss: Tensor,
    classes: &Classes,
    random: &mut Random,
    embed: &dyn Fn(&Tensor) -> Result<Tensor>,
) -> Result<Tensor> {
    if classes.generated.is_empty() {
        return Ok(loss);
    }
    let mut batch = |rows: &Rows| rows.select(&random.draw(rows.len(), BATCH));
    let both = batch(&classes.cc).above(&batch(&classes.generated));
    Ok((loss + mmd(&embed(&both.tensor()?)?)?)?)
}

/// The biased estimate between the first and second half of the rows, with a Gaussian kernel of bandwidth 1.
pub fn mmd(halves: &Tensor) -> Result<Tensor> {
    let half = halves.dim(0)? / 2;
    let squares = (halves.sqr()?.sum_keepdim(1)? * 0.5)?;
    let exponents = halves
        .matmul(&halves.t()?)?
        .broadcast_sub(&squares)?
        .broadcast_sub(&squares.t()?)?;
    let signs = [1.0, -1.0].map(|sign| vec![sign / half as f32; half]);
    let signs = Rows::new(1, signs.concat()).tensor()?;
    Ok(signs
        .t()?
        .matmul(&exponents.exp()?.matmul(&signs)?)?
        .sum_all()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mmd_matches_a_value_worked_by_hand() {
        let of = |values: Vec<f32>| {
            mmd(&Rows::new(1, values).tensor().unwrap())
                .unwrap()
                .to_scalar::<f32>()
                .unwrap()
        };
        assert!((of(vec![1.0, 3.0]) - (2.0 - 2.0 * (-2f32).exp())).abs() < 1e-6);
        assert!(of(vec![1.0, 3.0, 3.0, 1.0]).abs() < 1e-6);
    }
}
