//! Finds the line that most likely broke a build, and the passing tests that ran it by luck.
//!
//! `docs/architecture.md` maps the modules. The library serves the binary and its tests; it is no stable API.

pub mod analysis;
pub mod cli;
pub mod config;
pub mod detect;
pub mod evidence;
pub mod files;
pub mod fused;
pub mod github;
pub mod import;
pub mod init;
mod lab;
pub mod nn;
pub mod papers;
pub mod progress;
pub mod rank;
pub mod record;
pub mod repo;
pub mod report;
pub mod secrets;
pub mod spectrum;
pub mod text;
