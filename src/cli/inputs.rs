//! The paths that `analyze` and `export` read, and the build that they belong to.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::build::{self, Tool};
use crate::data::Spectrum;
use crate::repo::Snapshot;
use crate::{import, progress, record};

#[derive(clap::Args)]
pub struct Inputs {
    /// An earlier run's --out folder, a spectrum file, another tool's per-test coverage, or a folder to search.
    /// Several are shards of one run [default: the last run here, or else the current folder]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
}

impl Inputs {
    /// The current folder, unless the one path is plainly another build's output.
    pub fn build_root(&self) -> PathBuf {
        let owner = |path: &PathBuf| {
            let path = dunce::canonicalize(path).ok()?;
            let root = path.parent()?.parent()?;
            (Tool::of(root).is_some() && path == build::default_out(root)).then(|| root.to_owned())
        };
        let root = match &self.paths[..] {
            [only] => owner(only),
            _ => None,
        };
        root.or_else(|| dunce::canonicalize(".").ok())
            .unwrap_or(".".into())
    }

    /// What `run` noted beside the recording that [`Self::load`] reads.
    pub fn snapshot(&self, out: &Path) -> Snapshot {
        match self.paths.first() {
            None if holds_recordings(out) => Snapshot::load(out),
            Some(file) if file.is_file() && holds_recordings(file) => {
                Snapshot::load(&file.with_file_name(""))
            }
            Some(folder) => Snapshot::load(folder),
            None => Snapshot::default(),
        }
    }

    /// `out` is where `run` would have left its recordings.
    pub fn load(&self, out: &Path) -> Result<Spectrum> {
        let _spinner = progress::spinner("Reading coverage");
        match &self.paths[..] {
            [] if holds_recordings(out) => import::load(&[out.to_owned()]),
            [] => import::load(&[".".into()]),
            paths => import::load(paths),
        }
    }
}

fn holds_recordings(folder: &Path) -> bool {
    walkdir::WalkDir::new(folder)
        .into_iter()
        .flatten()
        .any(|entry| {
            let mut head = Vec::new();
            let read = |file: std::fs::File| file.take(64).read_to_end(&mut head);
            entry.file_type().is_file()
                && std::fs::File::open(entry.path()).and_then(read).is_ok()
                && record::is_recording(entry.path(), &head)
        })
}
