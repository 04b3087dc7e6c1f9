//! The one file in which `--out` keeps a run: a table of contents, then each JVM's file as the agent wrote it.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::files;
use crate::formats::wire::{self, Reader};

pub const MAGIC: &[u8] = b"faultline-recording\n";
const FILE_NAME: &str = "faultline.recording";
const VERSION: u64 = 1;
const MAX_BYTES: u64 = 4 << 30;

/// One JVM's file.
pub struct Part<'a> {
    /// The root of that JVM's build, relative to the run's: empty, or ending in `/`.
    pub root: String,
    /// Which of the run's builds started that JVM.
    pub build: usize,
    pub bytes: &'a [u8],
}

#[derive(Serialize, Deserialize)]
struct Contents {
    /// What only the machine that ran the build could find out.
    notices: Vec<String>,
    jvms: Vec<Entry>,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    root: String,
    /// Release 0.1 did not tell builds apart.
    #[serde(default)]
    build: usize,
    bytes: usize,
}

pub fn save(out: &Path, parts: &[Part], notices: &[String]) -> Result<()> {
    let path = out.join(FILE_NAME);
    ensure!(
        !path.exists() || is_ours(&path),
        "faultline did not write {} and will not replace it",
        path.display()
    );
    let head = head(parts, notices)?;
    files::replace(&path, |file| {
        file.write_all(&head)?;
        Ok((parts.iter()).try_for_each(|part| file.write_all(part.bytes))?)
    })
}

pub(super) fn head(parts: &[Part], notices: &[String]) -> Result<Vec<u8>> {
    let entry = |part: &Part| Entry {
        root: part.root.clone(),
        build: part.build,
        bytes: part.bytes.len(),
    };
    let contents = Contents {
        notices: notices.to_vec(),
        jvms: parts.iter().map(entry).collect(),
    };
    let mut head = MAGIC.to_vec();
    wire::put_number(&mut head, VERSION);
    wire::put_record(&mut head, &serde_json::to_vec(&contents)?);
    Ok(head)
}

/// So that an earlier run's data cannot be taken for this run's, however this one ends.
pub fn remove_earlier(out: &Path) -> Result<()> {
    let path = out.join(FILE_NAME);
    match is_ours(&path) {
        true => fs::remove_file(&path).with_context(|| format!("cannot remove {}", path.display())),
        false => Ok(()),
    }
}

/// Whether `out` holds a recording.
pub fn is_in(out: &Path) -> bool {
    is_ours(&out.join(FILE_NAME))
}

fn is_ours(path: &Path) -> bool {
    let mut head = Vec::new();
    let read = |file: File| file.take(MAGIC.len() as u64).read_to_end(&mut head);
    File::open(path).and_then(read).is_ok() && head == MAGIC
}

pub fn load(path: &Path) -> Result<Vec<u8>> {
    ensure!(
        path.metadata()?.len() <= MAX_BYTES,
        "it is larger than the limit of {} GiB: record the suite in shards",
        MAX_BYTES >> 30
    );
    Ok(fs::read(path)?)
}

/// What is left of each JVM's file, and the run's notices.
pub fn parse<'a>(bytes: &'a [u8], name: &str) -> Result<(Vec<Part<'a>>, Vec<String>)> {
    let mut reader = Reader(bytes.strip_prefix(MAGIC).context("it is no recording")?);
    ensure!(
        reader.number()? <= VERSION,
        "it is from a newer faultline: upgrade faultline"
    );
    let contents = reader.record().context("its start is damaged")?;
    let Contents { mut notices, jvms } = serde_json::from_slice(contents.0)?;
    let mut rest = reader.0;
    let (mut parts, mut is_cut) = (Vec::new(), false);
    for Entry { root, build, bytes } in jvms {
        is_cut |= bytes > rest.len();
        let (bytes, after) = rest.split_at(bytes.min(rest.len()));
        rest = after;
        if !bytes.is_empty() {
            parts.push(Part { root, build, bytes });
        }
    }
    if is_cut {
        notices.push(format!(
            "{name} is cut off, so the tests after the cut are missing."
        ));
    }
    Ok((parts, notices))
}
