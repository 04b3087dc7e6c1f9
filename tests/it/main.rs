//! Tests of the real binary, linked once.

mod analysis;
mod builds;
mod github;
mod imports;
mod layers;
mod model;
mod papers;
mod proof;
mod secrets;
pub mod support;
