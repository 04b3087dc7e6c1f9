//! What the trained models share.

mod file;
mod kernels;
mod layers;
mod moments;
mod random;
mod rows;
mod training;

pub use file::{Array, ModelFile};
pub use layers::{Convolution, Dense, Dropout, Stack, Weights};
pub use moments::Moments;
pub use random::Random;
pub use rows::Rows;
pub use training::{Schedule, cross_entropy, sigmoid, train, train_in_turns};
