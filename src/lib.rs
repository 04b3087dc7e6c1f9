//! Finds the line that most likely broke a build, and the passing tests that ran it by luck.
//!
//! `docs/architecture.md` maps the modules. The library serves the binary and its tests; it is no stable API.

pub mod build;
pub mod cli;
pub mod config;
pub mod data;
pub mod files;
pub mod formats;
pub mod github;
pub mod import;
pub mod init;
mod lab;
pub mod locate;
pub mod nn;
pub mod papers;
pub mod progress;
pub mod record;
pub mod repo;
pub mod report;
pub mod secrets;
pub mod text;
pub mod verify;
