//! `faultline analyze`.

use std::process::ExitCode;

use anyhow::{Result, bail};

/// Analyse what a finished build left
#[derive(clap::Args)]
pub struct Args {}

pub fn execute(_args: Args) -> Result<ExitCode> {
    bail!("`analyze` is not built yet")
}
