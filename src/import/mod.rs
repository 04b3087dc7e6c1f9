//! Finds coverage in files and folders, whichever tool wrote it.

use std::path::PathBuf;

use anyhow::Result;

use crate::spectrum::{self, Shard, Spectrum};

/// Everything under `paths` as one run. Fails, naming the file and the cause, if nothing can be read.
pub fn load(paths: &[PathBuf]) -> Result<Spectrum> {
    let shard = |path: &PathBuf| {
        Ok(Shard {
            name: path.display().to_string(),
            spectrum: spectrum::file::read(path)?,
        })
    };
    spectrum::merge(paths.iter().map(shard).collect::<Result<_>>()?)
}
