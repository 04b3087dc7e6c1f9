//! Attaches to Maven and Gradle, and reads what the agent recorded.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::spectrum::Shard;

/// Whether `import` should hand this file, which begins with `head`, to [`read`].
pub fn is_recording(_path: &Path, _head: &[u8]) -> bool {
    false
}

/// Reads the recordings of one or more runs: one shard for each run. A damaged file becomes a notice.
pub fn read(_files: &[PathBuf]) -> Result<Vec<Shard>> {
    bail!("recordings cannot be read yet")
}
