//! The `--out` folder. It may be the user's own, so only what is known to be ours is replaced or removed.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

use super::{Report, html, junit, markdown};
use crate::analysis::Analysis;
use crate::files;

pub const HTML: &str = "report.html";
pub const JSON: &str = "report.json";
const JUNIT: &str = "junit.xml";
const MARKDOWN: &str = "summary.md";
const REPORTS: [&str; 4] = [HTML, JSON, JUNIT, MARKDOWN];

const IGNORE_FILE: &str = ".gitignore";
const IGNORE_ALL: &str = "# Written by faultline.\n*\n";
const LOCK_FILE: &str = ".faultline.lock";

pub struct Folder {
    path: PathBuf,
    /// Whether it holds nothing of the user's, so that all of it may be hidden from git.
    is_ours: bool,
}

impl Folder {
    /// Refuses a folder in which a report would replace a file of the user's. Writes nothing.
    pub fn new(path: PathBuf, is_default: bool) -> Result<Self> {
        ensure!(
            !path.is_file(),
            "cannot write reports into {}: it is a file, not a folder",
            path.display()
        );
        let is_empty = !fs::read_dir(&path).is_ok_and(|mut entries| entries.next().is_some());
        let is_marked =
            fs::read(path.join(IGNORE_FILE)).is_ok_and(|text| text == IGNORE_ALL.as_bytes());
        for report in REPORTS.map(|name| path.join(name)) {
            ensure!(
                !report.exists() || is_a_report(&report),
                "faultline did not write {} and will not replace it: move it, or choose another --out",
                report.display()
            );
        }
        Ok(Self {
            is_ours: is_default || is_empty || is_marked,
            path,
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Removes an earlier run's reports, so that none can be taken for this run's.
    pub fn clear(&self) -> Result<()> {
        let _lock = self.lock()?;
        let reports = REPORTS.map(|name| self.path.join(name));
        for report in reports.iter().filter(|report| is_a_report(report)) {
            fs::remove_file(report)
                .with_context(|| format!("cannot remove {}", report.display()))?;
        }
        Ok(())
    }

    pub fn write(&self, report: &Report, analysis: Option<&Analysis>) -> Result<()> {
        let _lock = self.lock()?;
        let write = |name: &&str| {
            files::replace(&self.path.join(name), |out| match *name {
                HTML => html::write(report, analysis, out),
                JSON => write_json(report, out),
                JUNIT => junit::write(report, out),
                _ => markdown::write(report, out),
            })
        };
        REPORTS.par_iter().try_for_each(write)
    }

    /// Creates the folder, and keeps other runs from mixing their reports with this one's.
    fn lock(&self) -> Result<File> {
        let lock = || -> Result<File> {
            fs::create_dir_all(&self.path)?;
            let ignore = self.path.join(IGNORE_FILE);
            if self.is_ours && !ignore.exists() {
                files::replace_with(&ignore, IGNORE_ALL)?;
            }
            let file = File::create(self.path.join(LOCK_FILE))?;
            // Some network file systems have no locks, and each report is whole without one.
            file.lock().ok();
            Ok(file)
        };
        lock().with_context(|| format!("cannot write reports into {}", self.path.display()))
    }
}

pub fn write_json(report: &Report, out: &mut dyn Write) -> Result<()> {
    // serde_json writes a few bytes at a time, which is slow through a trait object.
    let mut buffered = std::io::BufWriter::with_capacity(64 << 10, out);
    serde_json::to_writer(&mut buffered, report).map_err(std::io::Error::from)?;
    writeln!(buffered)?;
    Ok(buffered.flush()?)
}

/// Each of our reports names faultline near its start.
fn is_a_report(path: &Path) -> bool {
    let mut head = Vec::new();
    let read = File::open(path).and_then(|file| file.take(512).read_to_end(&mut head));
    read.is_ok() && (head.is_empty() || memchr::memmem::find(&head, b"faultline").is_some())
}
