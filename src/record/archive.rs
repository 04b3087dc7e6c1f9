//! The one file in which `--out` keeps a run: a table of contents, then each JVM's file as the agent wrote it.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::data::Test;
use crate::data::experiment::Verification;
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
    #[serde(default, skip_serializing_if = "Option::is_none")]
    verification: Option<Verified>,
}

/// A verification with the tests that its indexes stand for, since a later release may list tests in another order.
#[derive(Serialize, Deserialize)]
pub struct Verified {
    /// Each test's module and id.
    tests: Vec<(Option<String>, Option<String>)>,
    verification: Verification,
}

impl Verified {
    fn new(mut verification: Verification, tests: &[Test]) -> Self {
        let (mut named, mut indexes) = (Vec::new(), FxHashMap::default());
        verification.renumber(|test| {
            Some(*indexes.entry(test).or_insert_with(|| {
                named.push((tests[test].module.clone(), tests[test].id.clone()));
                named.len() - 1
            }))
        });
        Self {
            tests: named,
            verification,
        }
    }

    pub fn of(mut self, tests: &[Test]) -> Verification {
        let indexes: FxHashMap<_, _> =
            (tests.iter().map(|test| (&test.module, &test.id)).zip(0..)).collect();
        self.verification.renumber(|test| {
            let (module, id) = self.tests.get(test)?;
            indexes.get(&(module, id)).copied()
        });
        self.verification
    }
}

/// A recording, taken apart.
pub struct Parsed<'a> {
    /// What is left of each JVM's file.
    pub parts: Vec<Part<'a>>,
    pub notices: Vec<String>,
    pub verified: Option<Verified>,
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
    write(out, parts, head(parts, notices, None)?)
}

/// Adds to the recording in `out` what re-running its `tests` showed.
pub fn add_verification(out: &Path, verification: &Verification, tests: &[Test]) -> Result<()> {
    let bytes = load(&out.join(FILE_NAME))?;
    let Parsed { parts, notices, .. } = parse(&bytes, FILE_NAME)?;
    let verified = Verified::new(verification.clone(), tests);
    write(out, &parts, head(&parts, &notices, Some(verified))?)
}

fn write(out: &Path, parts: &[Part], head: Vec<u8>) -> Result<()> {
    let path = out.join(FILE_NAME);
    ensure!(
        !path.exists() || is_ours(&path),
        "faultline did not write {} and will not replace it",
        path.display()
    );
    files::replace(&path, |file| {
        file.write_all(&head)?;
        Ok((parts.iter()).try_for_each(|part| file.write_all(part.bytes))?)
    })
}

pub(super) fn head(
    parts: &[Part],
    notices: &[String],
    verification: Option<Verified>,
) -> Result<Vec<u8>> {
    let entry = |part: &Part| Entry {
        root: part.root.clone(),
        build: part.build,
        bytes: part.bytes.len(),
    };
    let contents = Contents {
        notices: notices.to_vec(),
        jvms: parts.iter().map(entry).collect(),
        verification,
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

pub fn parse<'a>(bytes: &'a [u8], name: &str) -> Result<Parsed<'a>> {
    let mut reader = Reader(bytes.strip_prefix(MAGIC).context("it is no recording")?);
    ensure!(
        reader.number()? <= VERSION,
        "it is from a newer faultline: upgrade faultline"
    );
    let contents = reader.record().context("its start is damaged")?;
    let Contents {
        mut notices,
        jvms,
        verification,
    } = serde_json::from_slice(contents.0)?;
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
    Ok(Parsed {
        parts,
        notices,
        verified: verification,
    })
}
