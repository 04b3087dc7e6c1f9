//! Fits the fused model, or one of the papers' detectors, to a corpus.

mod calibrate;
pub mod detectors;
pub mod examples;
pub mod fused;
mod listwise;
mod network;
