//! Works out which files were edited since the tests ran, and what they held then.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::sources::{LOST_LINE, Tested};
use super::{Checkout, Sources, compare, is_code};
use crate::data::trace::Trace;
use crate::data::{Outcome, Spectrum};
use crate::files;

const FILE_NAME: &str = ".faultline.snapshot";
const VERSION: u32 = 1;

/// The checkout at the end of a red run. It holds no text, so it can give away no secret.
#[derive(Default, Serialize, Deserialize)]
pub struct Snapshot {
    version: u32,
    pub commit: Option<String>,
    /// The files that were uncommitted or that a failing test ran. Code has a checksum for each line.
    files: BTreeMap<String, Option<Vec<u32>>>,
}

impl Snapshot {
    /// Replaces the snapshot in `out` with one for this run. A run without a failure needs none.
    pub fn save(
        out: &Path,
        spectrum: &Spectrum,
        sources: &Sources,
        checkout: Option<&Checkout>,
    ) -> Result<()> {
        let path = out.join(FILE_NAME);
        let failing = (spectrum.tests.iter()).filter(|test| test.outcome == Outcome::Failed);
        if failing.clone().next().is_none() {
            std::fs::remove_file(path).ok();
            return Ok(());
        }
        let mut commit = checkout.and_then(|git| git.id_of("HEAD").ok());
        let uncommitted = checkout.and_then(|git| git.differing_from(commit.as_ref()?).ok());
        commit = commit.filter(|_| uncommitted.is_some());
        let mut paths = uncommitted.unwrap_or_default();
        let mut was_run = vec![false; spectrum.program.files.len()];
        for test in failing {
            for &line in test.coverage.lines() {
                was_run[spectrum.program.lines[line as usize].file as usize] = true;
            }
            let trace = Trace::parse(test.trace.as_deref().unwrap_or_default());
            let own = trace.own_frame(test).and_then(|frame| frame.package_path());
            paths.extend(own.and_then(|path| sources.locate_test(&path, test.module.as_deref())));
        }
        let ran = spectrum
            .program
            .files
            .iter()
            .zip(was_run)
            .filter(|file| file.1);
        paths.extend(ran.filter_map(|file| sources.locate(file.0)));
        paths.sort();
        paths.dedup();
        let fingerprint = |path: String| {
            let text = is_code(&path).then(|| sources.bytes(&path)).flatten();
            (path, text.map(|text| lines(&text).map(checksum).collect()))
        };
        let mut files: BTreeMap<_, _> = paths.into_iter().map(fingerprint).collect();
        // These were edited while the build ran.
        for (path, _) in
            digests(spectrum, sources).filter(|(path, digest)| !holds(sources, path, *digest))
        {
            files.insert(path, None);
        }
        let snapshot = Self {
            version: VERSION,
            commit,
            files,
        };
        files::replace_with(&path, serde_json::to_vec(&snapshot)?)
            .context("cannot note what was tested")
    }

    /// The snapshot beside a recording. Without one that can be read, the recording's digests have to do.
    pub fn load(out: &Path) -> Self {
        let bytes = std::fs::read(out.join(FILE_NAME)).unwrap_or_default();
        let snapshot = serde_json::from_slice::<Self>(&bytes).ok();
        (snapshot.filter(|snapshot| snapshot.version <= VERSION)).unwrap_or_default()
    }

    /// Makes `sources` give the text that ran, and [`Self::commit`] the commit that was tested if git has it.
    pub fn restore(
        &mut self,
        spectrum: &Spectrum,
        sources: &mut Sources,
        checkout: Option<&Checkout>,
    ) {
        self.commit = (self.commit.take()).and_then(|id| checkout?.id_of(&id).ok());
        let digests: BTreeMap<String, u64> = digests(spectrum, sources).collect();
        let mut edited = FxHashMap::default();
        let mut commits_ago = 0;
        for (path, &digest) in digests
            .iter()
            .filter(|(path, digest)| !holds(sources, path, **digest))
        {
            let stored =
                checkout.and_then(|git| git.find_version(path, |bytes| digest_of(bytes) == digest));
            // Without a snapshot, a version that only older commits have shows that the run was before the newer ones.
            if let Some((_, Some((age, commit)))) = &stored
                && self.version == 0
                && *age > commits_ago
            {
                (commits_ago, self.commit) = (*age, Some(commit.clone()));
            }
            let text = stored
                .map(|stored| stored.0)
                .or_else(|| self.rebuilt(path, sources, checkout));
            edited.insert(path.clone(), tested(path, text, sources));
        }
        let git = checkout.zip(self.commit.as_deref());
        let differing = git
            .and_then(|(git, commit)| git.differing_from(commit).ok())
            .unwrap_or_default();
        for path in self
            .files
            .keys()
            .chain(&differing)
            .filter(|path| !digests.contains_key(*path))
        {
            let then = match (self.files.get(path), git) {
                (Some(Some(checksums)), _) => {
                    let now = sources.bytes(path).unwrap_or_default();
                    if lines(&now).map(checksum).eq(checksums.iter().copied()) {
                        continue;
                    }
                    tested(path, self.rebuilt(path, sources, checkout), sources)
                }
                // It was uncommitted then and is no longer.
                (Some(None), Some(_)) if !differing.contains(path) => Tested::Unknown,
                (None, Some((git, commit))) => match git.bytes_at(commit, path) {
                    Some(bytes) => tested(path, Some(bytes), sources),
                    None => Tested::Absent,
                },
                _ => continue,
            };
            edited.insert(path.clone(), then);
        }
        sources.edited = edited;
    }

    /// The file as it ran, from those of its lines that the checkout or the tested commit still has.
    fn rebuilt(
        &self,
        path: &str,
        sources: &Sources,
        checkout: Option<&Checkout>,
    ) -> Option<Vec<u8>> {
        let checksums = self.files.get(path)?.as_ref()?;
        let committed = checkout.and_then(|git| git.bytes_at(self.commit.as_ref()?, path));
        let versions = [sources.bytes(path), committed];
        let known = versions.iter().flatten().flat_map(|version| lines(version));
        let known: FxHashMap<u32, &[u8]> = known.map(|line| (checksum(line), line)).collect();
        let line = |checksum| known.get(checksum).copied().unwrap_or(LOST_LINE.as_bytes());
        Some(checksums.iter().map(line).collect::<Vec<_>>().join(&b'\n'))
    }
}

fn tested(path: &str, bytes: Option<Vec<u8>>, sources: &Sources) -> Tested {
    let known = bytes.and_then(|bytes| {
        let now = sources.bytes(path).unwrap_or_default();
        let [old, new] = [&bytes, &now].map(|bytes| sources.comparable(path, bytes));
        let edits = compare::hunks(path, &old, &new).ok()?;
        Some(Tested::Known { bytes, edits })
    });
    known.unwrap_or(Tested::Unknown)
}

/// The files in the checkout whose digest is the agent's. Other tools' digests say nothing about the text.
fn digests<'a>(
    spectrum: &'a Spectrum,
    sources: &'a Sources,
) -> impl Iterator<Item = (String, u64)> + 'a {
    spectrum.program.files.iter().filter_map(|file| {
        let digest = file
            .digest
            .as_ref()
            .filter(|digest| (9..=14).contains(&digest.len()))?;
        Some((sources.locate(file)?, u64::from_str_radix(digest, 16).ok()?))
    })
}

fn holds(sources: &Sources, path: &str, digest: u64) -> bool {
    sources
        .bytes(path)
        .is_none_or(|bytes| digest_of(&bytes) == digest)
}

/// As the agent computes it: the length and the CRC-32 of the bytes but for carriage returns.
fn digest_of(bytes: &[u8]) -> u64 {
    let length = bytes.len() - memchr::memchr_iter(b'\r', bytes).count();
    (length as u64) << 32 | u64::from(checksum(bytes))
}

fn checksum(bytes: &[u8]) -> u32 {
    let mut crc = flate2::Crc::new();
    bytes
        .split(|&byte| byte == b'\r')
        .for_each(|part| crc.update(part));
    crc.sum()
}

fn lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split(|&byte| byte == b'\n')
}
