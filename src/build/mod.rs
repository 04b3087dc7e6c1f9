//! Knows Maven and Gradle: their files, attaching to them, and supervising their processes.

mod attach;
pub mod compile;
pub mod description;
pub mod encoding;
pub mod janitor;
pub mod launch;
mod layout;
pub mod maven;
pub mod process;
pub mod tools;

pub use attach::BuildCommand;
pub use layout::*;
