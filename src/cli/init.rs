//! `faultline init`.

use std::process::ExitCode;

use anyhow::{Result, bail};

/// Set up lasting integration
#[derive(clap::Args)]
pub struct Args {}

pub fn execute(_args: Args) -> Result<ExitCode> {
    bail!("`init` is not built yet")
}
