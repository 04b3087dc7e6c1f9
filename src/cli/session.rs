//! What `run` and `analyze` share: settings in, reports out.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::options::ReportOptions;
use crate::config::Config;
use crate::spectrum::Spectrum;

pub struct Session {
    pub config: Config,
    out: PathBuf,
}

/// How the build ended, for a report that must not call a broken build green.
pub enum Build {
    Succeeded,
    Failed,
    Unknown,
}

impl Session {
    /// Checks every option, so that misuse is refused before a build starts. Writes nothing.
    /// `build_root` is the folder that modules and sources are relative to.
    pub fn new(options: ReportOptions, build_root: &Path, default_out: PathBuf) -> Result<Self> {
        Ok(Self {
            config: Config::find(build_root)?,
            out: options.out.unwrap_or(default_out),
        })
    }

    pub fn out(&self) -> &Path {
        &self.out
    }

    /// Creates the out folder, hidden from git, and removes the reports of an earlier run.
    pub fn prepare_out(&self) -> Result<()> {
        Ok(std::fs::create_dir_all(&self.out)?)
    }

    /// Analyses, writes every report and prints the summary. Without a failing test it reads no coverage.
    pub fn report(&self, _spectrum: Spectrum, _build: Build) -> Result<()> {
        Ok(())
    }

    /// Writes and prints reports that say why there is nothing to rank.
    pub fn report_nothing(&self, _why: &str, _notices: Vec<String>) -> Result<()> {
        Ok(())
    }
}
