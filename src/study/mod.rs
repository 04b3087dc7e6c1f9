//! Training and measuring on bugs whose faults are known. Only this module reads the answers.

pub mod corpus;
pub mod folds;
pub mod metrics;
