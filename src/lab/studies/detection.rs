//! The studies of CC detection: the DEFACC paper's Tables I, III to V and VIII.

use anyhow::{Result, ensure};
use rayon::prelude::*;

use super::protocol::Split;
use super::report::{Section, StudyReport};
use super::{StudyOptions, given_or, plot, tricoco};
use crate::data::DetectorName;
use crate::lab::cache::lazily;
use crate::lab::corpus::Entry;
use crate::lab::harness::{Harness, Subject, Surveyed};
use crate::lab::metrics::{FlagSummary, Flags, mean, percent};
use crate::lab::table::{MarkdownTable, decimals};
use crate::lab::train::detectors::{LabelledTests, open_encoder};
use crate::papers::augment::{Augmenter, Balancer, Classes};
use crate::papers::detectors::classifier::{Classifier, EVEN_ODDS};
use crate::papers::detectors::space::Space;
use crate::papers::detectors::{self, Target};
use crate::progress;
use crate::text::value_name;

const SHARES: [f64; 4] = [0.3, 0.5, 0.7, 1.0];

/// One bug's labelled tests for each trained detector, and TriCoCo's flags by share and augmenter.
struct BugData {
    examples: Vec<LabelledTests>,
    tricoco: Vec<Vec<Flags>>,
}

/// A figure at the detector's threshold, and at the papers' even odds.
type AtThresholds<T> = [T; 2];

struct Study<'a> {
    harness: &'a Harness<'a>,
    options: &'a StudyOptions,
    detectors: Vec<DetectorName>,
    trained: Vec<DetectorName>,
    bugs: Vec<Surveyed<BugData>>,
    splits: Vec<Split>,
    encoder_sha256: String,
}

impl<'a> Study<'a> {
    fn new(
        harness: &'a Harness,
        folds: usize,
        options: &'a StudyOptions,
        shares: &[f64],
    ) -> Result<Self> {
        let detectors = given_or(&options.detectors, &detectors::ALL).to_vec();
        ensure!(
            detectors.iter().all(|name| detectors::ALL.contains(name)),
            "--detectors takes neuralccd, mlcci, core and tricoco"
        );
        let mut trained = detectors.clone();
        trained.retain(|&name| name != DetectorName::Tricoco);
        let shares = if trained.len() < detectors.len() {
            shares
        } else {
            &[]
        };
        let encoder = open_encoder(options.encoder.as_deref(), harness.entries)?;
        let bugs = harness.survey(None, |subject: &Subject| {
            let count = |flagged: Vec<(usize, bool)>| Flags {
                hits: flagged.iter().filter(|test| test.1).count(),
                flagged: flagged.len(),
                cc: 0,
            };
            let tricoco = |&share| {
                let flagged = tricoco::flagged(subject, options.augmenters(), share)?;
                Ok(flagged.into_iter().map(count).collect())
            };
            Ok(BugData {
                examples: trained
                    .iter()
                    .map(|&name| LabelledTests::of(subject, name, &encoder))
                    .collect::<Result<_>>()?,
                tricoco: shares.iter().map(tricoco).collect::<Result<_>>()?,
            })
        })?;
        let entries: Vec<Entry> = bugs.iter().map(|bug| bug.entry.clone()).collect();
        let splits = if trained.is_empty() {
            Vec::new()
        } else {
            options.protocol.splits(&entries, folds)?
        };
        Ok(Self {
            harness,
            options,
            detectors,
            trained,
            bugs,
            splits,
            encoder_sha256: encoder.id.sha256,
        })
    }

    /// The detector's figures with each augmenter. `share` is one of the shares given to [`Self::new`], with its index.
    fn measure(
        &self,
        detector: DetectorName,
        share: (usize, f64),
    ) -> Result<Vec<AtThresholds<FlagSummary>>> {
        let augmenters = self.options.augmenters().len();
        // Every CC test counts from the start, so that one that is no candidate counts as missed.
        let unflagged = |bug: &Surveyed<BugData>| Flags {
            cc: bug.facts.cc,
            ..Flags::default()
        };
        let unflagged: Vec<Flags> = self.bugs.iter().map(unflagged).collect();
        let mut flags = vec![[unflagged.clone(), unflagged]; augmenters];
        let mut add = |augmenter: usize, bug: usize, found: AtThresholds<Flags>| {
            for (bugs, found) in flags[augmenter].iter_mut().zip(found) {
                bugs[bug] += Flags { cc: 0, ..found };
            }
        };
        if let Some(index) = self.trained.iter().position(|&name| name == detector) {
            let message = format!("Training {}", value_name(&detector));
            let bar = progress::bar(&message, self.splits.len());
            let splits = self.splits.par_iter();
            let measured = splits.map(|split| self.measure_split(split, index, share.1));
            let measured: Vec<_> = measured.inspect(|_| bar.inc(1)).collect::<Result<_>>()?;
            for (split, by_augmenter) in self.splits.iter().zip(measured) {
                for (augmenter, by_bug) in by_augmenter.into_iter().enumerate() {
                    for (&bug, found) in split.bugs.test.iter().zip(by_bug) {
                        add(augmenter, bug, found);
                    }
                }
            }
        } else {
            for (index, bug) in self.bugs.iter().enumerate() {
                for (augmenter, &found) in bug.found.tricoco[share.0].iter().enumerate() {
                    add(augmenter, index, [found; 2]);
                }
            }
        }
        let projects = || self.bugs.iter().map(|bug| bug.entry.project());
        let summary = |flags: Vec<Flags>| FlagSummary::new(projects().zip(flags));
        Ok(flags.into_iter().map(|both| both.map(summary)).collect())
    }

    /// The flags for each augmenter and held-out bug. Everything is fitted to the training set alone.
    fn measure_split(
        &self,
        split: &Split,
        index: usize,
        share: f64,
    ) -> Result<Vec<Vec<AtThresholds<Flags>>>> {
        let Harness { cache, seed, .. } = self.harness;
        let (detector, encoding, seed) = (self.trained[index], self.options.features, *seed);
        let target = split.part.map_or(Target::OtherBugs, |_| Target::SameBug);
        let keys = |bugs: &[usize]| Vec::from_iter(bugs.iter().map(|&bug| &self.bugs[bug].key));
        let bugs = (keys(&split.bugs.train), keys(&split.bugs.test), split.part);
        let key = format!(
            "{bugs:?} {encoding:?} {share} {seed} {}",
            self.encoder_sha256
        );
        let prepare = || -> Result<Option<(Balancer, Vec<LabelledTests>)>> {
            let bugs = Vec::from_iter(self.bugs.iter().map(|bug| &bug.found.examples[index]));
            let (training, held_out) = split.examples(&bugs, seed);
            let LabelledTests { rows, is_cc } =
                training.at_most((training.len() as f64 * share).ceil() as usize, seed);
            if rows.is_empty() || held_out.iter().all(|bug| bug.rows.is_empty()) {
                return Ok(None);
            }
            let space = Space::fit(detector, target, encoding, &rows, &is_cc, seed)?;
            let placed = held_out.into_iter().map(|bug| {
                Ok(LabelledTests {
                    rows: space.place(&bug.rows)?,
                    ..bug
                })
            });
            let balancer =
                Balancer::new(Classes::new(&space.place(&rows)?, &is_cc), encoding, seed);
            Ok(Some((balancer, placed.collect::<Result<_>>()?)))
        };
        let mut prepared = None;
        let measure = |&augmenter: &Augmenter| {
            let key = format!("{key} {augmenter:?}");
            cache.remember(&value_name(&detector), &key, || {
                let Some((balancer, held_out)) = lazily(&mut prepared, prepare)? else {
                    return Ok(Vec::new());
                };
                let (classes, aligned) = (balancer.balance(augmenter)?, augmenter.aligns());
                let classifier = Classifier::fit(detector, target, &classes, aligned, seed)?;
                let flags = |LabelledTests { rows, is_cc }: &LabelledTests| {
                    let found = classifier.probabilities(rows)?;
                    let above = |limit: f32| Flags::new(found.iter().map(|&p| p > limit), is_cc);
                    Ok([classifier.threshold, EVEN_ODDS].map(above))
                };
                held_out.iter().map(flags).collect()
            })
        };
        self.options.augmenters().iter().map(measure).collect()
    }

    fn projects(&self) -> impl Iterator<Item = &[Surveyed<BugData>]> {
        self.bugs
            .chunk_by(|a, b| a.entry.project() == b.entry.project())
    }

    fn data_table(&self) -> Section {
        let header = [
            "Project",
            "Bugs",
            "Passing tests",
            "CC tests",
            "CC %",
            "F1 of flagging all",
        ];
        let mut table = MarkdownTable::new(header);
        for bugs in self.projects() {
            let passing: usize = bugs.iter().map(|bug| bug.facts.passing).sum();
            let cc: usize = bugs.iter().map(|bug| bug.facts.cc).sum();
            let counts = [bugs.len(), passing, cc].map(|count| count.to_string());
            let shares = decimals([percent(cc, passing), percent(2 * cc, passing + cc)]);
            table.add(bugs[0].entry.project(), counts.into_iter().chain(shares));
        }
        table.titled("The data")
    }
}

/// Recall, precision and F1, each the mean of the projects' pooled figures.
fn means(summary: &FlagSummary) -> [f64; 3] {
    [Flags::recall, Flags::precision, Flags::f1]
        .map(|measure| mean(summary.projects.values().copied().map(measure)))
}

pub fn by_augmenters(
    harness: &Harness,
    folds: usize,
    options: &StudyOptions,
) -> Result<StudyReport> {
    let study = Study::new(harness, folds, options, &[1.0])?;
    let augmenters: Vec<String> = options.augmenters().iter().map(value_name).collect();
    let (mut tables, mut series) = (vec![study.data_table()], Vec::new());
    for &detector in &study.detectors {
        let projects = study.projects().map(|bugs| bugs[0].entry.project());
        let totals = [
            "Mean recall",
            "Mean precision",
            "Mean F1",
            "Pooled F1",
            "F1 per bug",
            "Mean F1 at even odds",
        ];
        let mut table = MarkdownTable::new(["Augmenter"].into_iter().chain(projects).chain(totals));
        let summaries = study.measure(detector, (0, 1.0))?;
        for (augmenter, [summary, at_even_odds]) in augmenters.iter().zip(&summaries) {
            let projects = summary
                .projects
                .values()
                .map(|f| format!("{:.0} ({:.0}/{:.0})", f.f1(), f.recall(), f.precision()));
            let totals = means(summary).into_iter().chain([
                summary.f1_pooled,
                summary.f1_per_bug,
                at_even_odds.f1,
            ]);
            table.add(augmenter, projects.chain(decimals(totals)));
        }
        tables.push(table.titled(format!("{}: F1 (recall/precision)", value_name(&detector))));
        series.push((
            value_name(&detector),
            summaries.iter().map(|both| both[0].f1).collect(),
        ));
    }
    Ok(StudyReport::new(
        tables,
        plot::bars(["Augmenter", "F1, mean of projects"], &augmenters, &series)?,
    ))
}

pub fn by_training_size(
    harness: &Harness,
    folds: usize,
    options: &StudyOptions,
) -> Result<StudyReport> {
    let study = Study::new(harness, folds, options, &SHARES)?;
    let shares = SHARES.map(|share| format!("{:.0}%", 100.0 * share));
    let header = ["Detector, augmenter".to_owned()]
        .into_iter()
        .chain(shares.clone());
    let mut table = MarkdownTable::new(header);
    let mut series = Vec::new();
    for &detector in &study.detectors {
        let by_share = SHARES
            .into_iter()
            .enumerate()
            .map(|share| study.measure(detector, share));
        let by_share: Vec<_> = by_share.collect::<Result<_>>()?;
        for (index, augmenter) in options.augmenters().iter().enumerate() {
            let name = format!("{}, {}", value_name(&detector), value_name(augmenter));
            let figures = by_share.iter().map(|summaries| means(&summaries[index][0]));
            let cells = figures
                .clone()
                .map(|[recall, precision, f1]| format!("{f1:.1} ({recall:.0}/{precision:.0})"));
            table.add(&name, cells);
            series.push((name, figures.map(|figures| figures[2]).collect()));
        }
    }
    let plot = plot::curves(
        ["Share of the training set", "F1, mean of projects"],
        &shares,
        &series,
    )?;
    let table =
        table.titled("F1 (recall/precision) by share of the training set, as means of projects");
    Ok(StudyReport::new(vec![study.data_table(), table], plot))
}
