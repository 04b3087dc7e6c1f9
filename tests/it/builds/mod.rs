//! Real Maven and Gradle builds. A build takes seconds, so each checks many things.

mod agent;
mod comments;
mod composed;
mod edits;
mod examples;
mod frameworks;
mod harmless;
mod hazards;
#[cfg(unix)]
mod launchers;
#[cfg(unix)]
mod losses;
pub mod matrix;
mod plugins;
#[cfg(unix)]
mod processes;
pub mod project;
mod styles;
