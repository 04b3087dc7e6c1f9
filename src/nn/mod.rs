//! What the trained models share.

mod file;

pub use file::{Array, ModelFile};
