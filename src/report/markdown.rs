//! `summary.md`.

use std::io::Write;

use anyhow::Result;

use super::Report;

pub fn write(_report: &Report, _out: &mut dyn Write) -> Result<()> {
    Ok(())
}
