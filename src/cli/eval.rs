//! `faultline eval`.

use std::process::ExitCode;

use anyhow::{Result, bail};

/// Measure models on a corpus of known faults
#[derive(clap::Args)]
pub struct Args {}

pub fn execute(_args: Args) -> Result<ExitCode> {
    bail!("`eval` is not built yet")
}
