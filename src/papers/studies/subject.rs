//! The bugs of a study. A bug's run is read only when something about it is not yet known.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::num::NonZeroUsize;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::store::Store;
use crate::analysis::Case;
use crate::nn::Random;
use crate::papers::augment::Augmenter;
use crate::papers::detectors::tricoco::Session;
use crate::progress;
use crate::study::corpus::{Answer, Bug, Entry};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Scope {
    /// Every bug with its whole suite, as in a build
    #[default]
    Suites,
    /// Only bugs with a CC test, and only test classes that load a faulty class
    Papers,
}

pub struct Corpus<'a> {
    pub entries: &'a [Entry],
    pub scope: Scope,
    /// Of each project.
    pub sample: Option<NonZeroUsize>,
    pub seed: u64,
    pub store: Store,
}

/// What was found of one bug.
pub struct Surveyed<'a, T> {
    pub entry: &'a Entry,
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
    /// A failing test ran a faulty line.
    pub reached: bool,
}

/// Whether a bug that is in scope takes part.
pub type Admits<'a> = &'a (dyn Fn(&Entry, Facts) -> bool + Sync);

impl<'a> Corpus<'a> {
    /// Does `work` on each bug that takes part, project by project.
    pub fn survey<T: Send>(
        &self,
        admits: Admits,
        work: &(dyn Fn(&Subject) -> Result<T> + Sync),
    ) -> Result<Vec<Surveyed<'a, T>>> {
        let mut projects: BTreeMap<&str, Vec<&'a Entry>> = BTreeMap::new();
        for entry in self.entries {
            projects.entry(entry.project()).or_default().push(entry);
        }
        let bar = progress::bar("Bugs", self.entries.len());
        let of_project = |entries: &Vec<&'a Entry>| -> Result<Vec<Surveyed<'a, T>>> {
            let mut bugs = Vec::new();
            for index in bar.wrap_iter(
                Random::new(self.seed)
                    .pick(entries.len(), entries.len())
                    .into_iter(),
            ) {
                if self.sample.is_some_and(|sample| sample.get() == bugs.len()) {
                    continue;
                }
                let entry = entries[index];
                let subject = Subject::new(self, entry)?;
                let facts = subject.facts()?;
                if admits(entry, facts) && (self.scope == Scope::Suites || facts.cc > 0) {
                    let found = work(&subject)
                        .with_context(|| format!("cannot use {}", entry.folder.display()))?;
                    bugs.push(Surveyed {
                        entry,
                        key: subject.key,
                        facts,
                        found,
                    });
                }
            }
            Ok(bugs)
        };
        let projects: Vec<_> = projects.into_values().collect();
        let projects: Vec<_> = projects.par_iter().map(of_project).collect::<Result<_>>()?;
        let bugs: Vec<_> = projects.into_iter().flatten().collect();
        ensure!(
            !bugs.is_empty(),
            "no bug meets the rules of this study and scope"
        );
        Ok(bugs)
    }
}

pub struct Subject<'a> {
    pub corpus: &'a Corpus<'a>,
    entry: &'a Entry,
    /// Changes with the scope and with any of the bug's files.
    pub key: String,
    bug: OnceCell<Bug<'a>>,
}

impl<'a> Subject<'a> {
    fn new(corpus: &'a Corpus, entry: &'a Entry) -> Result<Self> {
        let mut key = format!("{} {:?}", entry.name, corpus.scope);
        for file in walkdir::WalkDir::new(&entry.folder)
            .follow_links(true)
            .sort_by_file_name()
        {
            let metadata = file?.metadata()?;
            key += &format!(" {} {:?}", metadata.len(), metadata.modified().ok());
        }
        Ok(Self {
            corpus,
            entry,
            key,
            bug: OnceCell::new(),
        })
    }

    pub fn case(&self) -> Result<(Case<'_>, Answer)> {
        let bug = match self.bug.get() {
            Some(bug) => bug,
            None => {
                let bug = self.entry.load()?;
                self.bug.get_or_init(|| bug)
            }
        };
        let case = match self.corpus.scope {
            Scope::Suites => bug.case(None),
            Scope::Papers => bug.relevant_case(None),
        };
        let answer = bug.answer(&case.matrix);
        Ok((case, answer))
    }

    pub fn facts(&self) -> Result<Facts> {
        self.corpus.store.remember("facts", &self.key, || {
            let (case, answer) = self.case()?;
            Ok(Facts {
                passing: answer.cc.len(),
                cc: answer.cc.iter().filter(|&&cc| cc).count(),
                lines: case.program().lines.len(),
                reached: answer.faulty.contains(&true),
            })
        })
    }

    /// Per augmenter, the passing tests that TriCoCo flags, by index, and whether each is CC.
    pub fn tricoco(&self, augmenters: &[Augmenter], share: f64) -> Result<Vec<Vec<(usize, bool)>>> {
        let Corpus { store, seed, .. } = self.corpus;
        let mut started = None;
        let flagged = |&augmenter: &Augmenter| {
            store.remember(
                "tricoco",
                &format!("{} {augmenter:?} {share} {seed}", self.key),
                || {
                    let (session, is_cc) = match &mut started {
                        Some(started) => started,
                        None => {
                            let (case, answer) = self.case()?;
                            started.insert((Session::new(&case.matrix, share, *seed)?, answer.cc))
                        }
                    };
                    let detection = session.detect(augmenter)?;
                    let flagged = detection.flags().enumerate().filter(|test| test.1);
                    Ok(flagged.map(|(test, _)| (test, is_cc[test])).collect())
                },
            )
        };
        augmenters.iter().map(flagged).collect()
    }
}
