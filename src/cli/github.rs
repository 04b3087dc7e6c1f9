//! `faultline github`.

use std::process::ExitCode;

use anyhow::{Result, bail};

/// Publish a report on GitHub
#[derive(clap::Args)]
pub struct Args {}

pub fn execute(_args: Args) -> Result<ExitCode> {
    bail!("`github` is not built yet")
}
