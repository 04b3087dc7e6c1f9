//! The systems of the two papers, through `analyze`, `train` and `eval`.

mod corpus;
mod detectors;
mod encoder;
mod networks;
mod studies;
