//! A corpus: one folder per bug, with its run, its answer and perhaps its diffs and source.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::data::{self, Change, Matrix, Spectrum};
use crate::formats::spectrum_file;
use crate::locate::Case;
use crate::repo::Sources;
use crate::text;

pub const TRUTH_FILE: &str = "truth.json";
pub const SPECTRUM_FILE: &str = "run.spectrum.jsonl.zst";
/// A change that brings the bug in.
pub const REGRESSION_DIFF: &str = "regression.diff";
/// A change that only exposes the bug, which is older.
pub const UNRELATED_DIFF: &str = "unrelated.diff";

// Which bugs `train` and `eval` take.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Selection {
    /// Folders that hold one folder per bug
    #[arg(value_name = "CORPUS", required = true)]
    pub corpus: Vec<PathBuf>,

    /// Take only bugs whose name starts with one of these
    #[arg(long, value_name = "PREFIX", value_delimiter = ',')]
    pub only: Vec<String>,

    /// Leave out bugs whose name starts with one of these
    #[arg(long, value_name = "PREFIX", value_delimiter = ',')]
    pub skip: Vec<String>,
}

impl Selection {
    /// The chosen bugs, of which there is at least one, sorted by corpus and then by name.
    pub fn entries(&self) -> Result<Vec<Entry>> {
        let mut entries = Vec::new();
        for corpus in &self.corpus {
            entries.extend(Entry::all_in(corpus)?);
        }
        entries.retain(|entry| {
            let starts = |prefix: &String| entry.name.starts_with(prefix);
            (self.only.is_empty() || self.only.iter().any(starts)) && !self.skip.iter().any(starts)
        });
        ensure!(!entries.is_empty(), "--only and --skip leave no bug");
        Ok(entries)
    }
}

/// `truth.json`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Truth {
    pub project: String,
    pub faulty: Vec<FaultyLine>,
    /// Whether the fix only adds code.
    #[serde(default)]
    pub omission: bool,
    /// The broken line, where the fault was put in by a program.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mutant: Option<String>,
    /// The test classes that load a faulty class, where known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub relevant_test_classes: Option<Vec<String>>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct FaultyLine {
    /// The package path.
    pub file: String,
    pub line: u32,
}

/// A bug on disk. Its run is read only by [`Self::load`].
#[derive(Clone, Debug)]
pub struct Entry {
    /// The folder's name, such as `Lang-1`.
    pub name: String,
    pub folder: PathBuf,
    pub truth: Truth,
}

impl Entry {
    /// The bugs in a folder by name, or the folder itself if it is one.
    pub fn all_in(corpus: &Path) -> Result<Vec<Self>> {
        let mut entries = Vec::new();
        let walk = walkdir::WalkDir::new(corpus).follow_links(true);
        for found in walk.max_depth(1).sort_by_file_name() {
            let found = found.map_err(std::io::Error::from);
            let found = found.with_context(|| format!("cannot read {}", corpus.display()))?;
            let holds = |name| found.path().join(name).exists();
            if holds(TRUTH_FILE) || holds(SPECTRUM_FILE) {
                entries.push(Self::read(found.path())?);
            }
        }
        ensure!(
            !entries.is_empty(),
            "{} holds no bug: each needs a folder with {SPECTRUM_FILE} and {TRUTH_FILE}, as `faultline export --fixed-by` writes it",
            corpus.display()
        );
        Ok(entries)
    }

    fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(TRUTH_FILE);
        let read = || -> Result<Truth> {
            Ok(serde_json::from_str(&text::decode(&std::fs::read(&path)?))?)
        };
        let name = folder.file_name().unwrap_or(folder.as_os_str());
        Ok(Self {
            name: name.to_string_lossy().into_owned(),
            folder: folder.to_owned(),
            truth: read().with_context(|| format!("cannot read {}", path.display()))?,
        })
    }

    pub fn project(&self) -> &str {
        &self.truth.project
    }

    /// The change in one of the entry's diffs, if it has that file.
    pub fn change(&self, diff: &str) -> Result<Option<Change>> {
        let path = self.folder.join(diff);
        path.exists()
            .then(|| Change::read(&path, &Sources::default()))
            .transpose()
    }

    pub fn load(&self) -> Result<Bug<'_>> {
        let spectrum = spectrum_file::read(&self.folder.join(SPECTRUM_FILE))?;
        let program = &spectrum.program;
        let of_fault = |fault: &FaultyLine| -> Vec<u32> {
            let files = (0..).zip(&program.files);
            let files = files.filter(|(_, file)| file.path == fault.file);
            files
                .filter_map(|(file, _)| program.find(file, fault.line))
                .collect()
        };
        let mut faulty_lines: Vec<u32> = self.truth.faulty.iter().flat_map(of_fault).collect();
        faulty_lines.sort_unstable();
        faulty_lines.dedup();
        let source = self.folder.join("source");
        Ok(Bug {
            entry: self,
            spectrum,
            sources: Sources::new(&source, &source),
            faulty_lines,
        })
    }
}

/// A bug in memory.
pub struct Bug<'a> {
    pub entry: &'a Entry,
    pub spectrum: Spectrum,
    /// The entry's `source/`, which may be absent.
    pub sources: Sources,
    /// Ascending indexes into the program's lines.
    pub faulty_lines: Vec<u32>,
}

/// What a ranker and a detector should have said of one [`Matrix`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Answer {
    /// Per column: whether its line is faulty.
    pub faulty: Vec<bool>,
    /// Per passing test: whether it ran a faulty line.
    pub cc: Vec<bool>,
}

impl Bug<'_> {
    /// The run of the whole suite.
    pub fn case<'a>(&'a self, change: Option<&'a Change>) -> Case<'a> {
        Case::new(Matrix::new(&self.spectrum), change, &self.sources)
    }

    /// The run of the failing tests and the relevant test classes only, as in the papers.
    pub fn relevant_case(&self) -> Case<'_> {
        let Some(classes) = &self.entry.truth.relevant_test_classes else {
            return self.case(None);
        };
        let classes: FxHashSet<&str> = classes.iter().map(String::as_str).collect();
        let matrix = Matrix::of_tests(&self.spectrum, |test| {
            let test = &self.spectrum.tests[test];
            let outer = test.class.split('$').next().unwrap_or_default();
            test.outcome == data::Outcome::Failed
                || classes.contains(test.class.as_str())
                || classes.contains(outer)
        });
        Case::new(matrix, None, &self.sources)
    }

    pub fn answer(&self, matrix: &Matrix) -> Answer {
        let is_faulty = |line: &u32| self.faulty_lines.binary_search(line).is_ok();
        let is_cc = |&test: &usize| {
            let coverage = &self.spectrum.tests[test].coverage;
            let mut faults = self.faulty_lines.iter();
            faults.any(|&line| coverage.position(line).is_some())
        };
        Answer {
            faulty: matrix.lines.iter().map(is_faulty).collect(),
            cc: matrix.passing.iter().map(is_cc).collect(),
        }
    }
}
