//! Runs a piece of work on many bugs. A bug's run is read only when the cache lacks something about it.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::num::NonZeroUsize;

use anyhow::{Context, Result, ensure};
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use super::cache::Cache;
use super::corpus::{Answer, Bug, Entry};
use crate::locate::Case;
use crate::nn::Random;
use crate::progress;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Scope {
    /// Every bug with its whole suite, as in a build
    #[default]
    Suites,
    /// Only bugs with a CC test, and only test classes that load a faulty class
    Papers,
}

pub struct Harness<'a> {
    pub entries: &'a [Entry],
    pub seed: u64,
    pub scope: Scope,
    /// A survey takes at most this many bugs of each project.
    pub sample: Option<NonZeroUsize>,
    pub cache: Cache,
}

/// One bug of a survey, with what the work found for it.
pub struct Surveyed<T> {
    pub entry: Entry,
    /// See [`Subject::key`].
    pub key: String,
    pub facts: Facts,
    pub found: T,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Facts {
    pub passing: usize,
    pub cc: usize,
    /// Executable lines of the program.
    pub lines: usize,
    /// Whether a failing test ran a faulty line.
    pub reached: bool,
}

/// A study's own condition for a bug to take part.
type Rule = fn(&Entry, Facts) -> bool;

impl<'a> Harness<'a> {
    /// Takes every bug with its whole suite, and caches nothing.
    pub fn new(entries: &'a [Entry], seed: u64) -> Self {
        Self {
            entries,
            seed,
            scope: Scope::Suites,
            sample: None,
            cache: Cache::new(None),
        }
    }

    /// Does `work` on these bugs in parallel, and returns the results in their order. `work` is also given the index.
    pub fn map<T: Send>(
        &self,
        message: &str,
        entries: &[Entry],
        work: impl Fn(usize, &Subject) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let bar = progress::bar(message, entries.len());
        let of_entry = |(index, entry)| work(index, &Subject::new(self, entry)?);
        let results = entries.par_iter().enumerate().map(of_entry);
        results.inspect(|_| bar.inc(1)).collect()
    }

    /// Does `work` on the bugs that the scope, the sample and `rule` admit. They come grouped by project, and
    /// shuffled within it.
    pub fn survey<T: Send>(
        &self,
        rule: Option<Rule>,
        work: impl Fn(&Subject) -> Result<T> + Sync,
    ) -> Result<Vec<Surveyed<T>>> {
        self.map("Bugs", &self.draw(rule)?, |_, subject| {
            let folder = subject.entry.folder.display();
            Ok(Surveyed {
                entry: subject.entry.clone(),
                key: subject.key.clone(),
                facts: subject.facts()?,
                found: work(subject).with_context(|| format!("cannot use {folder}"))?,
            })
        })
    }

    fn draw(&self, rule: Option<Rule>) -> Result<Vec<Entry>> {
        let mut projects: BTreeMap<&str, Vec<&Entry>> = BTreeMap::new();
        for entry in self.entries {
            projects.entry(entry.project()).or_default().push(entry);
        }
        let _spinner = progress::spinner("Choosing bugs");
        let of_project = |(_, entries): (&str, Vec<&Entry>)| {
            let mut drawn = Vec::new();
            for index in Random::new(self.seed).pick(entries.len(), entries.len()) {
                let is_full = self.sample.is_some_and(|most| most.get() == drawn.len());
                if !is_full && self.admits(entries[index], rule)? {
                    drawn.push(entries[index].clone());
                }
            }
            Ok(drawn)
        };
        let drawn = projects.into_par_iter().map(of_project);
        let drawn = drawn.collect::<Result<Vec<_>>>()?.concat();
        ensure!(
            !drawn.is_empty(),
            "no bug meets the rules of this study and scope"
        );
        Ok(drawn)
    }

    fn admits(&self, entry: &Entry, rule: Option<Rule>) -> Result<bool> {
        if self.scope == Scope::Suites && rule.is_none() {
            return Ok(true);
        }
        let facts = Subject::new(self, entry)?.facts()?;
        let in_scope = self.scope == Scope::Suites || facts.cc > 0;
        Ok(in_scope && rule.is_none_or(|rule| rule(entry, facts)))
    }
}

/// The bug that a piece of work is done on.
pub struct Subject<'a> {
    pub harness: &'a Harness<'a>,
    entry: &'a Entry,
    /// Stands for the bug in the cache. It changes with the scope and with any of the bug's files.
    pub key: String,
    bug: OnceCell<Bug<'a>>,
}

impl<'a> Subject<'a> {
    fn new(harness: &'a Harness, entry: &'a Entry) -> Result<Self> {
        let mut key = format!("{} {:?}", entry.name, harness.scope);
        if harness.cache.is_on() {
            let files = walkdir::WalkDir::new(&entry.folder).follow_links(true);
            for file in files.sort_by_file_name() {
                let metadata = file?.metadata()?;
                key += &format!(" {} {:?}", metadata.len(), metadata.modified().ok());
            }
        }
        Ok(Self {
            harness,
            entry,
            key,
            bug: OnceCell::new(),
        })
    }

    /// Reads the bug's run on the first call.
    pub fn bug(&self) -> Result<&Bug<'a>> {
        if let Some(bug) = self.bug.get() {
            return Ok(bug);
        }
        let bug = self.entry.load()?;
        Ok(self.bug.get_or_init(|| bug))
    }

    /// The tests that are in scope, without a change.
    pub fn case(&self) -> Result<(Case<'_>, Answer)> {
        let bug = self.bug()?;
        let case = match self.harness.scope {
            Scope::Suites => bug.case(None),
            Scope::Papers => bug.relevant_case(),
        };
        let answer = bug.answer(&case.matrix);
        Ok((case, answer))
    }

    /// A generator that does not depend on which other bugs there are.
    pub fn random(&self) -> ChaCha8Rng {
        ChaCha8Rng::seed_from_u64(FxBuildHasher.hash_one((self.harness.seed, &self.entry.name)))
    }

    fn facts(&self) -> Result<Facts> {
        self.harness.cache.remember("facts", &self.key, || {
            let (case, answer) = self.case()?;
            Ok(Facts {
                passing: answer.cc.len(),
                cc: answer.cc.iter().filter(|&&cc| cc).count(),
                lines: case.program().lines.len(),
                reached: answer.faulty.contains(&true),
            })
        })
    }
}
