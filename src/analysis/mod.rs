//! From a spectrum to a report.

mod case;

pub use case::Case;
