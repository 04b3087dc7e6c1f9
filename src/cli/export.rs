//! `faultline export`.

use std::process::ExitCode;

use anyhow::{Result, bail};

/// Write what `analyze` would read as one spectrum file
#[derive(clap::Args)]
pub struct Args {}

pub fn execute(_args: Args) -> Result<ExitCode> {
    bail!("`export` is not built yet")
}
