//! A run in progress. Its builds record into a temporary folder, which `clean` cannot reach and no other run shares.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::archive::{self, Part};
use super::journal::Journal;
use super::tools::{self, Tools};
use super::{Detail, assemble};
use crate::spectrum::Spectrum;

const FOLDER_PREFIX: &str = "faultline-run-";
/// Tells builds where the agent is. Its age is the run's.
const AGENT_FILE: &str = "agent";

/// Dropping it removes its folder.
pub struct Run {
    folder: PathBuf,
}

pub struct Harvest {
    pub spectrum: Spectrum,
    /// Set if no test was recorded.
    pub why_nothing: Option<String>,
    /// Whether the recording could be kept. The spectrum serves for a report either way.
    pub saved: Result<()>,
}

impl Run {
    pub fn start() -> Result<(Self, Tools)> {
        let start = || -> Result<_> {
            let mut temporary = std::path::absolute(std::env::temp_dir())?;
            let is_plain =
                tools::suits_javaagent(&temporary) && !temporary.to_string_lossy().contains(' ');
            if cfg!(unix) && !is_plain {
                temporary = "/tmp".into();
            }
            let folder = (tempfile::Builder::new().prefix(FOLDER_PREFIX)).tempdir_in(temporary)?;
            let run = Self {
                folder: folder.keep(),
            };
            let tools = Tools::unpack(&run.folder)?;
            fs::write(run.folder.join(AGENT_FILE), &*tools.agent.to_string_lossy())?;
            Ok((run, tools))
        };
        start().context("cannot prepare the recording")
    }

    /// Leaves the folder in place, for a later process to [`resume`](Self::resume).
    pub fn suspend(self) -> PathBuf {
        std::mem::take(&mut std::mem::ManuallyDrop::new(self).folder)
    }

    pub fn resume(folder: PathBuf) -> Result<Self> {
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        ensure!(
            name.starts_with(FOLDER_PREFIX) && folder.join(AGENT_FILE).is_file(),
            "{} is not the folder of a run",
            folder.display()
        );
        Ok(Self { folder })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Reads what the builds left, and keeps it in `out`. `root` must be canonical.
    pub fn harvest(&self, root: &Path, out: &Path, failed: bool) -> Result<Harvest> {
        let start = self.folder.join(AGENT_FILE).metadata()?.modified()?;
        let mut journal = Journal::default();
        let mut files = Vec::new();
        for build in entries(&self.folder)?.iter().filter(|path| path.is_dir()) {
            let prefix = journal.add(build, root);
            let is_jvm = |file: &PathBuf| file.extension().is_some_and(|ending| ending == "jvm");
            files.extend(
                (entries(build)?.into_iter().filter(is_jvm)).map(|file| (file, prefix.clone())),
            );
        }
        // A file is named after the time that its JVM started, so a retry follows the first attempt.
        files.sort_by(|a, b| a.0.file_name().cmp(&b.0.file_name()));
        let contents = files.iter().map(|file| archive::load(&file.0));
        let contents: Vec<_> = contents.collect::<Result<_>>()?;
        let parts: Vec<_> = (files.into_iter().zip(&contents))
            .map(|((_, root), bytes)| Part { root, bytes })
            .collect();

        let mut spectrum = assemble(&parts, Detail::WhatRankingNeeds)?;
        let mut notices = journal.unrecorded(&spectrum.tests, start);
        let why_nothing = (spectrum.tests.is_empty())
            .then(|| journal.why_nothing(!parts.is_empty(), !notices.is_empty(), failed));
        if failed && why_nothing.is_none() {
            notices.extend(journal.unreached());
        }
        let kept: Vec<_> = why_nothing.iter().chain(&notices).cloned().collect();
        spectrum.notices.append(&mut notices);
        Ok(Harvest {
            spectrum,
            why_nothing,
            saved: archive::save(out, &parts, &kept),
        })
    }
}

impl Drop for Run {
    fn drop(&mut self) {
        fs::remove_dir_all(&self.folder).ok();
    }
}

fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    paths.collect()
}
