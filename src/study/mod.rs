//! Training and measuring on bugs whose faults are known. Only this module reads the answers.

pub mod changes;
pub mod corpus;
pub mod evaluation;
pub mod folds;
pub mod metrics;
pub mod training;
