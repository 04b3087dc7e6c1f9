//! The report and its renderers.

pub mod junit;
pub mod markdown;
mod model;

pub use model::*;
