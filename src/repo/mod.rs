//! The user's checkout: what changed in it, and where its sources are.

mod change;
mod fix;
mod git;
mod sources;

pub use change::{Change, ChangedFile, Hunk};
pub use fix::Fix;
pub use git::Checkout;
pub use sources::{Sources, is_code, is_test_path};
