//! Training and measuring on bugs whose faults are known. No other module reads a bug's answer.
//!
//! [`train`] fits models, [`evaluation`] measures the default one, and [`studies`] repeats the papers' experiments.
//! All three read their bugs through the [`harness`], and share the folds, the metrics and the tables.

mod cache;
mod changes;
pub mod corpus;
pub mod evaluation;
pub mod folds;
pub mod harness;
mod metrics;
pub mod studies;
mod table;
pub mod train;
