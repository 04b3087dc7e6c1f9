//! What the trained models share.

mod file;
mod kernels;
mod layers;
mod random;
mod rows;
mod training;

pub use file::{Array, ModelFile};
pub use layers::{Convolution, Dense, Dropout, Stack, Weights};
pub use random::Random;
pub use rows::Rows;
pub use training::{Plan, cross_entropy, sigmoid, train, train_in_turns};
