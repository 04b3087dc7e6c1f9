//! Writes files so that a reader sees the old content or the new, never a part.

use std::fs;
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result};

/// Replaces `path`, or creates it and its folder, with what `fill` writes.
pub fn replace(path: &Path, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let write = || -> Result<()> {
        let folder = path.parent().filter(|folder| *folder != Path::new(""));
        let folder = folder.unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        // `make_in` leaves the permissions to the umask, where a plain temporary file would be private.
        let draft = tempfile::Builder::new()
            .prefix(".faultline-")
            .make_in(folder, |draft| fs::File::create_new(draft))?;
        let mut out = BufWriter::with_capacity(64 << 10, draft);
        fill(&mut out)?;
        let draft = out.into_inner().map_err(|error| error.into_error())?;
        draft.persist(path).map_err(|error| error.error)?;
        Ok(())
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// [`replace`] for content in memory.
pub fn replace_with(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    replace(path, |out| Ok(out.write_all(content.as_ref())?))
}
