//! Which files in a folder faultline wrote. A file is ours only while it has the very bytes that we gave it.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use sha2::{Digest, Sha256};

use crate::files;

/// Both the list and the lock on it. Release 0.1 left it empty.
const FILE_NAME: &str = ".faultline.lock";
const HEADING: &str = "# The files that faultline wrote here, with their SHA-256. Version 1.\n";

/// Other runs wait until it is dropped.
pub struct Ledger {
    folder: PathBuf,
    file: File,
}

impl Ledger {
    pub fn lock(folder: &Path) -> io::Result<Self> {
        let mut options = File::options();
        let options = options.read(true).write(true).create(true).truncate(false);
        let file = options.open(folder.join(FILE_NAME))?;
        // Some network file systems have no locks, and each report is whole without one.
        file.lock().ok();
        let folder = folder.to_owned();
        Ok(Self { folder, file })
    }

    pub fn exists_in(folder: &Path) -> bool {
        folder.join(FILE_NAME).exists()
    }

    pub fn is_blank(&self) -> io::Result<bool> {
        Ok(self.file.metadata()?.len() == 0)
    }

    /// Starts a blank ledger with these files as they are now.
    pub fn begin_with<'a>(&mut self, names: impl Iterator<Item = &'a str>) -> io::Result<()> {
        let mut list = HEADING.to_owned();
        for name in names {
            list += &entry(&digest(&fs::read(self.folder.join(name))?), name);
        }
        self.append(&list)
    }

    pub fn is_ours(&mut self, name: &str) -> io::Result<bool> {
        let entries = self.entries()?;
        Ok((entries.iter()).any(|it| it.1 == name && self.holds(&it.0, name)))
    }

    /// Lists the file before it appears, so that a kill at any moment leaves none of ours unlisted.
    pub fn write(&mut self, name: &str, content: &[u8]) -> Result<()> {
        let path = self.folder.join(name);
        (self.append(&entry(&digest(content), name)))
            .with_context(|| format!("cannot write {}", path.display()))?;
        files::replace_with(&path, content)
    }

    /// Removes every file of ours that is not named, and forgets those that are no longer ours.
    pub fn remove_all_but(&mut self, kept: &[String]) -> Result<()> {
        let mut latest = BTreeMap::new();
        for (digest, name) in self.entries()? {
            if kept.contains(&name) {
                latest.insert(name, digest);
            } else if self.holds(&digest, &name) {
                let path = self.folder.join(name);
                fs::remove_file(&path)
                    .with_context(|| format!("cannot remove {}", path.display()))?;
            }
        }
        let mut list = HEADING.to_owned();
        list.extend(latest.iter().map(|(name, digest)| entry(digest, name)));
        self.file.rewind()?;
        self.file.write_all(list.as_bytes())?;
        Ok(self.file.set_len(list.len() as u64)?)
    }

    /// Digests and names, oldest first.
    fn entries(&mut self) -> io::Result<Vec<(String, String)>> {
        let mut list = Vec::new();
        self.file.rewind()?;
        self.file.read_to_end(&mut list)?;
        let list = String::from_utf8_lossy(&list);
        let entries = list.lines().filter_map(|line| line.split_once(' '));
        Ok(entries.map(|it| (it.0.into(), it.1.into())).collect())
    }

    fn holds(&self, listed: &str, name: &str) -> bool {
        let path = self.folder.join(name);
        path.file_name().is_some_and(|last| last == name)
            && path.symlink_metadata().is_ok_and(|it| it.is_file())
            && fs::read(&path).is_ok_and(|content| digest(&content) == listed)
    }

    fn append(&mut self, line: &str) -> io::Result<()> {
        self.file.seek(io::SeekFrom::End(0))?;
        self.file.write_all(line.as_bytes())
    }
}

fn entry(digest: &str, name: &str) -> String {
    format!("{digest} {name}\n")
}

fn digest(content: &[u8]) -> String {
    BASE64_STANDARD.encode(Sha256::digest(content))
}
