//! `faultline train`.

use std::process::ExitCode;

use anyhow::{Result, bail};

/// Fit a model on a corpus of known faults
#[derive(clap::Args)]
pub struct Args {}

pub fn execute(_args: Args) -> Result<ExitCode> {
    bail!("`train` is not built yet")
}
