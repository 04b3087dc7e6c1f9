//! The statistics that a feature is standardised with.

/// The weighted mean and standard deviation of one feature.
pub struct Moments {
    pub mean: f64,
    pub deviation: f64,
}

impl Moments {
    /// From each value with its weight. Both moments are 0 if there is no value.
    pub fn of(values: impl Iterator<Item = (f32, f64)>) -> Self {
        let (mut total, mut sum, mut squares) = (f64::MIN_POSITIVE, 0.0, 0.0);
        for (value, weight) in values {
            let value = f64::from(value);
            total += weight;
            sum += weight * value;
            squares += weight * value * value;
        }
        let mean = sum / total;
        let deviation = (squares / total - mean * mean).max(0.0).sqrt();
        Self { mean, deviation }
    }
}
