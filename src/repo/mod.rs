//! The user's checkout: what changed in it, and where its sources are.

mod base;
mod change;
mod ci;
mod compare;
mod diff;
mod discover;
mod fix;
mod git;
mod history;
mod snapshot;
mod sources;
mod versions;

pub use fix::Fix;
pub use git::Checkout;
pub use history::lend_history;
pub use snapshot::Snapshot;
pub use sources::{Sources, Tested, is_code, is_test_path};
pub use versions::{FileVersions, Versions, differing_lines};
