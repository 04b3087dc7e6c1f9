//! `faultline run`.

use std::process::ExitCode;

use anyhow::{Result, bail};

/// Run a Maven or Gradle command, recording its tests, and report on the failures
#[derive(clap::Args)]
pub struct Args {}

pub fn execute(_args: Args) -> Result<ExitCode> {
    bail!("`run` is not built yet")
}
