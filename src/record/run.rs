//! A run in progress. Its builds record into a temporary folder, which `clean` cannot reach and no other run shares.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::archive::{self, Part};
use super::attempts::Origin;
use super::journal::Journal;
use super::jvm::Jvm;
use super::{Detail, assemble, gaps, masking};
use crate::build::tools::{self, Tools};
use crate::data::Spectrum;
use crate::secrets::{self, Names};

const FOLDER_PREFIX: &str = "faultline-run-";
/// Tells builds where the agent is. The time at which it was written is the start of the run.
const AGENT_FILE: &str = "agent";

/// Dropping it removes its folder.
pub struct Run {
    folder: PathBuf,
}

/// Where and when a test ran, and what its framework calls it.
pub struct Execution {
    /// An index into [`Harvest::builds`].
    pub build: usize,
    /// Relative to that build's root.
    pub module: String,
    pub suite: String,
    pub jvm: usize,
    /// Ascends with the time at which tests began in one JVM.
    pub position: usize,
    pub name: String,
    pub key: String,
}

impl Execution {
    pub(super) fn new(jvms: &[Jvm], origin: Origin) -> Self {
        let (jvm, scope) = (&jvms[origin.jvm], &jvms[origin.jvm].scopes[origin.scope]);
        Self {
            build: jvm.build,
            module: jvm.module_in_build.to_owned(),
            suite: jvm.suite.to_owned(),
            jvm: origin.jvm,
            position: origin.scope,
            name: scope.name.to_owned(),
            key: scope.key.to_owned(),
        }
    }
}

pub struct Harvest {
    /// The folder in which each build of the run left its files.
    pub builds: Vec<PathBuf>,
    /// One for each test if any failed.
    pub executions: Vec<Execution>,
    pub spectrum: Spectrum,
    /// Set if no test was recorded.
    pub why_nothing: Option<String>,
    /// Whether the recording could be kept. The spectrum serves for a report either way.
    pub saved: Result<()>,
}

impl Run {
    pub fn start() -> Result<(Self, Tools)> {
        let start = || -> Result<_> {
            let mut builder = tempfile::Builder::new();
            // What builds leave in it is for this user alone.
            #[cfg(unix)]
            builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
            let folder = (builder.prefix(FOLDER_PREFIX)).tempdir_in(temporary_folder()?)?;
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

    /// Keeps what the builds left in `out`, and then reads it. `root` must be canonical.
    pub fn harvest(&self, root: &Path, out: &Path, failed: bool) -> Result<Harvest> {
        let mut journal = Journal::default();
        let mut builds = entries(&self.folder)?;
        builds.retain(|path| path.is_dir());
        let (files, mut notices) = jvm_files(&builds, &mut journal, root);
        let parts: Vec<_> = files.iter().map(JvmFile::part).collect();
        // First, so that nothing which goes wrong in reading it can cost the recording of a long build.
        let mut saved = archive::save(out, &parts, &notices);
        let saved_notices = notices.len();

        let (mut spectrum, executions) = assemble(&parts, Detail::WhatRankingNeeds);
        let start = self.folder.join(AGENT_FILE).metadata()?.modified()?;
        notices.extend(journal.unrecorded(&spectrum.tests, start));
        let why_nothing = (spectrum.tests.is_empty())
            .then(|| journal.why_nothing(!parts.is_empty(), notices.len() > saved_notices, failed));
        if failed && why_nothing.is_none() {
            notices.extend(journal.unreached());
            notices.extend(journal.cached());
        }
        notices.iter_mut().for_each(secrets::mask_in);
        let kept: Vec<_> = why_nothing.iter().chain(&notices).cloned().collect();
        if kept.len() > saved_notices {
            saved = archive::save(out, &parts, &kept);
        }
        spectrum.notices.append(&mut notices);
        Ok(Harvest {
            builds,
            executions,
            spectrum,
            why_nothing,
            saved,
        })
    }
}

/// Each JVM's file with its secrets masked, and notices of those that cannot be read. Fills the journal.
fn jvm_files(
    builds: &[PathBuf],
    journal: &mut Journal,
    root: &Path,
) -> (Vec<JvmFile>, Vec<String>) {
    let (mut paths, mut notices) = (Vec::new(), Vec::new());
    for (build, folder) in builds.iter().enumerate() {
        let prefix = journal.add(folder, root);
        let found = entries(folder).inspect_err(|error| notices.push(gaps::unreadable(error)));
        let is_jvm = |file: &PathBuf| file.extension().is_some_and(|ending| ending == "jvm");
        let found = found.into_iter().flatten().filter(is_jvm);
        paths.extend(found.map(|path| (path, prefix.clone(), build)));
    }
    // A file is named after the time that its JVM started, so a retry follows the first attempt.
    paths.sort_by(|a, b| a.0.file_name().cmp(&b.0.file_name()));
    let (mut files, mut names) = (Vec::new(), Names::default());
    for (path, root, build) in paths {
        match archive::load(&path) {
            Ok(bytes) => {
                let bytes = masking::masked(&bytes, &mut names).unwrap_or(bytes);
                files.push(JvmFile { root, build, bytes });
            }
            Err(error) => notices.push(gaps::unreadable(&error)),
        }
    }
    (files, notices)
}

/// What a [`Part`] borrows from.
struct JvmFile {
    root: String,
    build: usize,
    bytes: Vec<u8>,
}

impl JvmFile {
    fn part(&self) -> Part<'_> {
        Part {
            root: self.root.clone(),
            build: self.build,
            bytes: &self.bytes,
        }
    }
}

/// The system's, unless `TMPDIR` is empty or would not survive the way to a JVM.
fn temporary_folder() -> Result<PathBuf> {
    let named = std::path::absolute(std::env::temp_dir());
    let is_plain = |path: &PathBuf| tools::suits_maven_opts(path);
    match cfg!(unix) && !named.as_ref().is_ok_and(is_plain) {
        true => Ok("/tmp".into()),
        false => Ok(named?),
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
