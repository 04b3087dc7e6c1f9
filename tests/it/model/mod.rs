//! The fused model, through `analyze`, `train` and `eval`.

mod bugs;
mod evaluation;
mod shipped;
mod training;
