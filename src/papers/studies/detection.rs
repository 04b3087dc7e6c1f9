//! The studies of CC detection: the DEFACC paper's Tables I, III to V and VIII.

use anyhow::{Result, ensure};
use rayon::prelude::*;

use super::examples::Examples;
use super::protocol::Split;
use super::report::{Report, Table};
use super::subject::{Corpus, Subject, Surveyed};
use super::{StudyOptions, open_encoder, plot};
use crate::detect::DetectorName;
use crate::papers::augment::{Augmenter, Balancer, Classes};
use crate::papers::detectors::judge::{EVEN_ODDS, Judge};
use crate::papers::detectors::{self, Target, space::Space};
use crate::progress;
use crate::study::corpus::Entry;
use crate::study::metrics::{FlagSummary, Flags, mean, percent};
use crate::text::value_name;

const SHARES: [f64; 4] = [0.3, 0.5, 0.7, 1.0];

/// Each bug's examples for each trained detector, and TriCoCo's flags by share and augmenter.
struct Found {
    examples: Vec<Examples>,
    tricoco: Vec<Vec<Flags>>,
}

/// A figure at the detector's threshold, and at the papers' even odds.
type Both<T> = [T; 2];

struct Study<'a> {
    corpus: &'a Corpus<'a>,
    options: &'a StudyOptions,
    detectors: Vec<DetectorName>,
    trained: Vec<DetectorName>,
    bugs: Vec<Surveyed<'a, Found>>,
    splits: Vec<Split>,
    /// Of the encoder.
    sha256: String,
}

impl<'a> Study<'a> {
    fn new(
        corpus: &'a Corpus,
        folds: usize,
        options: &'a StudyOptions,
        shares: &[f64],
    ) -> Result<Self> {
        let detectors = if options.detectors.is_empty() {
            detectors::ALL.to_vec()
        } else {
            options.detectors.clone()
        };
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
        let encoder = open_encoder(options.encoder.as_deref(), corpus.entries)?;
        let bugs = corpus.survey(&|_, _| true, &|subject: &Subject| {
            let count = |flagged: Vec<(usize, bool)>| Flags {
                hits: flagged.iter().filter(|test| test.1).count(),
                flagged: flagged.len(),
                cc: 0,
            };
            let tricoco = |&share| {
                Ok(subject
                    .tricoco(options.augmenters(), share)?
                    .into_iter()
                    .map(count)
                    .collect())
            };
            Ok(Found {
                examples: trained
                    .iter()
                    .map(|&name| Examples::of(subject, name, &encoder))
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
            corpus,
            options,
            detectors,
            trained,
            bugs,
            splits,
            sha256: encoder.id.sha256,
        })
    }

    /// Per augmenter. `share` is the index of a share that the study was made with, and its value.
    fn measure(
        &self,
        detector: DetectorName,
        share: (usize, f64),
    ) -> Result<Vec<Both<FlagSummary>>> {
        let mut flags =
            vec![vec![[Flags::default(); 2]; self.bugs.len()]; self.options.augmenters().len()];
        if let Some(index) = self.trained.iter().position(|&name| name == detector) {
            let bar = progress::bar(
                &format!("Training {}", value_name(&detector)),
                self.splits.len(),
            );
            let measured = self
                .splits
                .par_iter()
                .map(|split| self.measure_split(split, index, share.1));
            let measured: Vec<_> = measured.inspect(|_| bar.inc(1)).collect::<Result<_>>()?;
            for (split, measured) in self.splits.iter().zip(measured) {
                for (flags, measured) in flags.iter_mut().zip(measured) {
                    for (&bug, measured) in split.bugs.test.iter().zip(measured) {
                        flags[bug] =
                            [0, 1].map(|at| [flags[bug][at], measured[at]].into_iter().sum());
                    }
                }
            }
        } else {
            for (augmenter, flags) in flags.iter_mut().enumerate() {
                *flags = self
                    .bugs
                    .iter()
                    .map(|bug| [bug.found.tricoco[share.0][augmenter]; 2])
                    .collect();
            }
        }
        // A CC test that is no candidate counts as missed.
        let summary = |flags: &[Both<Flags>], at: usize| {
            let bugs = self.bugs.iter().zip(flags);
            FlagSummary::new(bugs.map(|(bug, flags)| {
                (
                    bug.entry.project(),
                    Flags {
                        cc: bug.facts.cc,
                        ..flags[at]
                    },
                )
            }))
        };
        Ok(flags
            .iter()
            .map(|flags| [0, 1].map(|at| summary(flags, at)))
            .collect())
    }

    /// Per augmenter and held-out bug. The space, the augmenter and the judge see only the training set.
    fn measure_split(
        &self,
        split: &Split,
        index: usize,
        share: f64,
    ) -> Result<Vec<Vec<Both<Flags>>>> {
        let (detector, encoding, seed) =
            (self.trained[index], self.options.features, self.corpus.seed);
        let target = split.part.map_or(Target::OtherBugs, |_| Target::SameBug);
        let keys = |bugs: &[usize]| {
            bugs.iter()
                .map(|&bug| &*self.bugs[bug].key)
                .collect::<Vec<_>>()
        };
        let bugs = (keys(&split.bugs.train), keys(&split.bugs.test), split.part);
        let key = format!("{bugs:?} {encoding:?} {share} {seed} {}", self.sha256);
        let prepare = || -> Result<Option<(Balancer, Vec<Examples>)>> {
            let bugs: Vec<&Examples> = self
                .bugs
                .iter()
                .map(|bug| &bug.found.examples[index])
                .collect();
            let (training, held_out) = split.examples(&bugs, seed);
            let Examples { rows, is_cc } =
                training.at_most((training.len() as f64 * share).ceil() as usize, seed);
            if rows.is_empty() || held_out.iter().all(|bug| bug.rows.is_empty()) {
                return Ok(None);
            }
            let space = Space::fit(detector, target, encoding, &rows, &is_cc, seed)?;
            let placed = held_out.into_iter().map(|bug| {
                Ok(Examples {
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
            self.corpus.store.remember(
                &value_name(&detector),
                &format!("{key} {augmenter:?}"),
                || {
                    let prepared = match &mut prepared {
                        Some(prepared) => prepared,
                        None => prepared.insert(prepare()?),
                    };
                    let Some((balancer, held_out)) = prepared else {
                        return Ok(Vec::new());
                    };
                    let judge = Judge::fit(
                        detector,
                        target,
                        &balancer.balance(augmenter)?,
                        augmenter.aligns(),
                        seed,
                    )?;
                    let flags = |Examples { rows, is_cc }: &Examples| {
                        let probabilities = judge.probabilities(rows)?;
                        let above = |threshold: f32| {
                            Flags::new(probabilities.iter().map(|&p| p > threshold), is_cc)
                        };
                        Ok([judge.threshold, EVEN_ODDS].map(above))
                    };
                    held_out.iter().map(flags).collect()
                },
            )
        };
        self.options.augmenters().iter().map(measure).collect()
    }

    fn projects(&self) -> impl Iterator<Item = &[Surveyed<'a, Found>]> {
        self.bugs
            .chunk_by(|a, b| a.entry.project() == b.entry.project())
    }

    fn data_table(&self) -> Table {
        let header = [
            "Project",
            "Bugs",
            "Passing tests",
            "CC tests",
            "CC %",
            "F1 of flagging all",
        ];
        let mut table = Table::new("The data", header.map(String::from));
        for bugs in self.projects() {
            let passing: usize = bugs.iter().map(|bug| bug.facts.passing).sum();
            let cc: usize = bugs.iter().map(|bug| bug.facts.cc).sum();
            let counts = [bugs.len(), passing, cc].map(|count| count.to_string());
            let shares = [percent(cc, passing), percent(2 * cc, passing + cc)]
                .map(|share| format!("{share:.1}"));
            table.add(bugs[0].entry.project(), [&counts[..], &shares].concat());
        }
        table
    }
}

/// Recall, precision and F1, each the mean of the projects' pooled figures.
fn means(summary: &FlagSummary) -> [f64; 3] {
    [Flags::recall, Flags::precision, Flags::f1]
        .map(|measure| mean(summary.projects.values().copied().map(measure)))
}

pub fn by_augmenters(corpus: &Corpus, folds: usize, options: &StudyOptions) -> Result<Report> {
    let study = Study::new(corpus, folds, options, &[1.0])?;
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
        let header = ["Augmenter"]
            .into_iter()
            .chain(projects)
            .chain(totals)
            .map(String::from);
        let mut table = Table::new(
            &format!("{}: F1 (recall/precision)", value_name(&detector)),
            header,
        );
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
            table.add(
                augmenter,
                projects
                    .chain(totals.map(|total| format!("{total:.1}")))
                    .collect(),
            );
        }
        tables.push(table);
        series.push((
            value_name(&detector),
            summaries.iter().map(|both| both[0].f1).collect(),
        ));
    }
    Ok(Report::new(
        tables,
        plot::bars(["Augmenter", "F1, mean of projects"], &augmenters, &series)?,
    ))
}

pub fn by_training_size(corpus: &Corpus, folds: usize, options: &StudyOptions) -> Result<Report> {
    let study = Study::new(corpus, folds, options, &SHARES)?;
    let shares = SHARES.map(|share| format!("{:.0}%", 100.0 * share));
    let header = ["Detector, augmenter".to_owned()]
        .into_iter()
        .chain(shares.clone());
    let mut table = Table::new(
        "F1 (recall/precision) by share of the training set, as means of projects",
        header,
    );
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
            table.add(&name, cells.collect());
            series.push((name, figures.map(|figures| figures[2]).collect()));
        }
    }
    let plot = plot::curves(
        ["Share of the training set", "F1, mean of projects"],
        &shares,
        &series,
    )?;
    Ok(Report::new(vec![study.data_table(), table], plot))
}
