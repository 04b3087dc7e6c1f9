//! The finished parts of a study, each under a digest of all that it depends on, so that a study resumes where it stopped.

use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

use crate::files;

/// A folder with a subfolder for each topic. Without a folder, the cache keeps nothing.
pub struct Cache(Option<PathBuf>);

impl Cache {
    pub fn new(folder: Option<PathBuf>) -> Self {
        Self(folder)
    }

    pub fn is_on(&self) -> bool {
        self.0.is_some()
    }

    fn path(&self, topic: &str, key: &str) -> Option<PathBuf> {
        let digest = Sha256::digest(format!("{} {key}", env!("CARGO_PKG_VERSION")));
        let name: String = digest[..16]
            .iter()
            .map(|byte| format!("{byte:02x}"))
            .collect();
        Some(self.0.as_ref()?.join(topic).join(name))
    }

    /// `None` also for a damaged part, which is then made again.
    pub fn read(&self, topic: &str, key: &str) -> Option<Vec<u8>> {
        zstd::decode_all(std::fs::File::open(self.path(topic, key)?).ok()?).ok()
    }

    pub fn write(&self, topic: &str, key: &str, bytes: &[u8]) -> Result<()> {
        match self.path(topic, key) {
            Some(path) => files::replace_with(&path, zstd::encode_all(bytes, 1)?),
            None => Ok(()),
        }
    }

    /// What is kept under `key`, or else what `make` gives, which is then kept.
    pub fn remember<T: Serialize + DeserializeOwned>(
        &self,
        topic: &str,
        key: &str,
        make: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        if let Some(known) = self
            .read(topic, key)
            .and_then(|bytes| serde_json::from_slice(&bytes).ok())
        {
            return Ok(known);
        }
        let made = make()?;
        self.write(topic, key, &serde_json::to_vec(&made)?)?;
        Ok(made)
    }
}

/// What `slot` holds, after `make` has filled it if it was empty. It defers work that only a miss in the cache needs.
pub fn lazily<T>(slot: &mut Option<T>, make: impl FnOnce() -> Result<T>) -> Result<&mut T> {
    match slot {
        Some(value) => Ok(value),
        None => Ok(slot.insert(make()?)),
    }
}
