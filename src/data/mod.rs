//! The plain types that every other part shares.

mod change;
mod coverage;
pub mod experiment;
mod matrix;
mod merge;
mod names;
mod program;
mod renumber;
mod spectrum;
pub mod trace;
mod verdict;

pub use change::{Change, ChangedFile, Hunk, Origin};
pub use coverage::Coverage;
pub use matrix::Matrix;
pub use merge::{Disagreements, Shard, merge};
pub use names::{CcTreatment, DetectorName, EngineNames, RankerName};
pub use program::{Line, Method, Program, ProgramBuilder, SourceFile, ops};
pub use renumber::Renumbering;
pub use spectrum::{Order, Outcome, Spectrum, Test, bare_class};
pub use verdict::*;
