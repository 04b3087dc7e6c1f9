//! `train`, `eval` and the shipped model.
