//! The `--out` folder. It may be the user's own, so only what is known to be ours is replaced or removed.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

use super::ledger::Ledger;
use super::{Report, html, junit, markdown, sarif};
use crate::files;

pub const HTML: &str = "report.html";
pub const JSON: &str = "report.json";
const JUNIT: &str = "junit.xml";
const MARKDOWN: &str = "summary.md";
const SARIF: &str = "report.sarif";
const REPORTS: [&str; 5] = [HTML, JSON, JUNIT, MARKDOWN, SARIF];

const IGNORE_FILE: &str = ".gitignore";
const IGNORE_ALL: &str = "# Written by faultline.\n*\n";

pub struct Folder {
    path: PathBuf,
    is_default: bool,
    /// Whether it holds nothing of the user's, so that all of it may be hidden from git.
    is_ours: bool,
    /// The files of this run: the name that each was to have, and the one that it got.
    written: Mutex<Vec<(String, String)>>,
}

impl Folder {
    /// Writes nothing.
    pub fn new(path: PathBuf, is_default: bool) -> Result<Self> {
        ensure!(
            !path.is_file(),
            "cannot write reports into {}: it is a file, not a folder",
            path.display()
        );
        let is_empty = !fs::read_dir(&path).is_ok_and(|mut entries| entries.next().is_some());
        let is_marked =
            fs::read(path.join(IGNORE_FILE)).is_ok_and(|text| text == IGNORE_ALL.as_bytes());
        Ok(Self {
            is_ours: is_default || is_empty || is_marked,
            is_default,
            path,
            written: Mutex::default(),
        })
    }

    /// Refuses a folder that we have never used, if a file of the user's has a report's name. Writes nothing.
    pub fn refuse_taken_names(&self) -> Result<()> {
        if self.has_been_used() {
            return Ok(());
        }
        for report in REPORTS.map(|name| self.path.join(name)) {
            ensure!(
                !report.exists(),
                "faultline did not write {} and will not replace it: move it, or choose another --out",
                report.display()
            );
        }
        Ok(())
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Where this run has written the file that was to be called `name`, if it has.
    pub fn path_of(&self, name: &str) -> Option<PathBuf> {
        let written = self.written();
        let (_, given) = written.iter().find(|(wanted, _)| wanted == name)?;
        Some(self.path.join(given))
    }

    /// A sentence for each file that had to make way for one of the user's.
    pub fn renamings(&self) -> Vec<String> {
        let sentence = |(wanted, given): &(String, String)| {
            let taken = self.path.join(wanted);
            let taken = taken.display();
            format!("{taken} is not as faultline wrote it and was kept. Ours is {given}.")
        };
        let written = self.written();
        let renamed = written.iter().filter(|(wanted, given)| wanted != given);
        renamed.map(sentence).collect()
    }

    /// Removes an earlier run's files, so that none can be taken for this run's.
    pub fn clear(&self) -> Result<()> {
        self.remove_earlier(&mut self.lock()?)
    }

    /// Adds any file to this run's, and says where it is. The next run removes it.
    pub fn put(&self, name: &str, content: &[u8]) -> Result<PathBuf> {
        self.put_locked(&mut self.lock()?, name, content)
    }

    /// Writes the findings' patches, and gives each finding the name that its patch got, or none.
    pub fn write_patches(&self, report: &mut Report) -> Result<()> {
        let mut result = Ok(());
        for finding in &mut report.findings {
            let Some(name) = finding.patch.take() else {
                continue;
            };
            match self.put(&name, &finding.patch_bytes) {
                Ok(path) => finding.patch = path.file_name().map(|it| it.display().to_string()),
                Err(error) => result = Err(error),
            }
        }
        result
    }

    /// Writes the reports, each if it can, and removes what is left of an earlier run.
    pub fn write(&self, report: &Report) -> Result<()> {
        let render = |name: &&str| -> Result<Vec<u8>> {
            let mut out = Vec::new();
            match *name {
                HTML => html::write(report, &mut out),
                JSON => write_json(report, &mut out),
                JUNIT => junit::write(report, &mut out),
                SARIF => sarif::write(report, &mut out),
                _ => markdown::write(report, &mut out),
            }?;
            Ok(out)
        };
        let contents: Vec<_> = REPORTS.par_iter().map(render).collect();
        let mut ledger = self.lock()?;
        let mut result = Ok(());
        for (name, content) in REPORTS.iter().zip(contents) {
            let put = content.and_then(|content| self.put_locked(&mut ledger, name, &content));
            result = result.and(put.map(drop));
        }
        result.and(self.remove_earlier(&mut ledger))
    }

    fn put_locked(&self, ledger: &mut Ledger, name: &str, content: &[u8]) -> Result<PathBuf> {
        let mut given = name.to_owned();
        while self.path.join(&given).symlink_metadata().is_ok() && !ledger.is_ours(&given)? {
            given.insert_str(0, "faultline-");
        }
        ledger.write(&given, content)?;
        let path = self.path.join(&given);
        let mut written = self.written();
        written.retain(|(wanted, _)| wanted != name);
        written.push((name.to_owned(), given));
        Ok(path)
    }

    fn remove_earlier(&self, ledger: &mut Ledger) -> Result<()> {
        let current: Vec<_> = self.written().iter().map(|it| it.1.clone()).collect();
        ledger.remove_all_but(&current)
    }

    /// Creates the folder, and keeps other runs from mixing their reports with this one's.
    fn lock(&self) -> Result<Ledger> {
        let lock = || -> Result<Ledger> {
            let has_been_used = self.has_been_used();
            fs::create_dir_all(&self.path)?;
            let ignore = self.path.join(IGNORE_FILE);
            if self.is_ours && !ignore.exists() {
                files::replace_with(&ignore, IGNORE_ALL)?;
            }
            let mut ledger = Ledger::lock(&self.path)?;
            if ledger.is_blank()? {
                let is_ours = |name: &&str| has_been_used && begins_as_ours(&self.path, name);
                ledger.begin_with(REPORTS.into_iter().filter(is_ours))?;
            }
            Ok(ledger)
        };
        lock().with_context(|| format!("cannot write reports into {}", self.path.display()))
    }

    /// A CI artifact leaves out hidden files such as the ledger, but not the recording.
    fn has_been_used(&self) -> bool {
        self.is_default || Ledger::exists_in(&self.path) || crate::record::is_in(&self.path)
    }

    fn written(&self) -> MutexGuard<'_, Vec<(String, String)>> {
        let written = self.written.lock();
        written.expect("nothing panics while holding it")
    }
}

pub fn write_json(report: &Report, out: &mut dyn Write) -> Result<()> {
    // serde_json writes a few bytes at a time, which is slow through a trait object.
    let mut buffered = std::io::BufWriter::with_capacity(64 << 10, out);
    serde_json::to_writer(&mut buffered, report).map_err(std::io::Error::from)?;
    writeln!(buffered)?;
    Ok(buffered.flush()?)
}

/// Without a ledger, as in a folder of release 0.1, a report is known by the exact way in which it begins.
fn begins_as_ours(folder: &Path, name: &str) -> bool {
    let beginnings: &[&str] = match name {
        HTML => &[
            "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
             <meta name=\"generator\" content=\"faultline\">\n",
        ],
        JSON => &["{\"version\":1,\"generator\":\"faultline "],
        SARIF => {
            &["{\"version\":\"2.1.0\",\"runs\":[{\"tool\":{\"driver\":{\"name\":\"faultline\","]
        }
        JUNIT => {
            &["<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"faultline report\" "]
        }
        _ => &[
            "### ❌ faultline\n\n",
            "### ✅ faultline\n\n",
            "### ⚠️ faultline\n\n",
        ],
    };
    let mut head = Vec::new();
    let read = File::open(folder.join(name)).and_then(|file| file.take(256).read_to_end(&mut head));
    read.is_ok() && beginnings.iter().any(|it| head.starts_with(it.as_bytes()))
}
