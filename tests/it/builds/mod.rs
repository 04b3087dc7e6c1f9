//! Real Maven and Gradle builds. A build takes seconds, so each checks many things.

mod comments;
mod edits;
mod examples;
mod frameworks;
mod hazards;
#[cfg(unix)]
mod losses;
mod matrix;
mod plugins;
#[cfg(unix)]
mod processes;
pub mod project;
