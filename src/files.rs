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

/// Makes a write past `ulimit -f` fail with an error, where the signal SIGXFSZ would end the process.
pub fn survive_size_limit() {
    #[cfg(unix)]
    {
        extern "C" fn do_nothing(_: libc::c_int) {}
        // A build that we start gets the default in place of a handler, but would go on ignoring an ignored signal.
        // So we install a handler, and ignore the signal only if our own parent did.
        // SAFETY: a handler that does nothing is safe at any moment.
        #[allow(unsafe_code)]
        unsafe {
            let handler = do_nothing as *const () as libc::sighandler_t;
            if libc::signal(libc::SIGXFSZ, handler) == libc::SIG_IGN {
                libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
            }
        }
    }
}
