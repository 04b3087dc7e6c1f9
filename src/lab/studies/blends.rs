//! Whether the papers' systems add anything to the default detector and the fused ranker, across projects.

use anyhow::{Result, ensure};

use super::plot;
use super::report::StudyReport;
use crate::data::{CcTreatment, RankerName};
use crate::lab::corpus::Entry;
use crate::lab::folds;
use crate::lab::harness::{Harness, Scope, Subject};
use crate::lab::metrics::{FlagSummary, Flags, RankSummary, Ranks};
use crate::lab::table::{MarkdownTable, decimals};
use crate::lab::train::detectors::LabelledTests;
use crate::lab::train::{examples, fused};
use crate::locate::detect::Detection;
use crate::locate::fused::Model;
use crate::locate::rank::formula::Formula;
use crate::locate::rank::{Labels, Ranker, places};
use crate::nn::ModelFile;
use crate::papers::augment::Augmenter;
use crate::papers::detectors::{self, ALL, Recipe};
use crate::papers::features::{Encoder, Encoding};
use crate::papers::{self, PaperOptions};
use crate::text::value_name;

/// The weights that the other system is given in a blend.
const WEIGHTS: [f64; 5] = [0.0, 0.1, 0.25, 0.5, 1.0];

/// One bug's flags for each detector and weight, and its ranks for each ranking and weight.
type Blended = (Vec<[Flags; 5]>, Vec<[Ranks; 5]>);

/// How far a test's log-odds of being CC lie above those of the threshold.
fn margins(detection: &Detection) -> Vec<f64> {
    let log_odds = |probability: f64| ((probability + 0.01) / (1.01 - probability)).ln();
    let margin = |&probability: &f64| log_odds(probability) - log_odds(detection.threshold);
    detection.probabilities.iter().map(margin).collect()
}

fn blend(ours: &[f64], theirs: &[f64], weight: f64) -> Vec<f64> {
    let pairs = ours.iter().zip(theirs);
    pairs
        .map(|(ours, theirs)| (1.0 - weight) * ours + weight * theirs)
        .collect()
}

fn measure(
    subject: &Subject,
    model: &Model,
    files: &[ModelFile],
    options: &PaperOptions,
) -> Result<Blended> {
    let (case, answer) = subject.case()?;
    let inference = model.infer(&case)?;
    let (mut flags, mut rankings) = (Vec::new(), Vec::new());
    for (name, file) in ALL.into_iter().zip(files) {
        let detection = detectors::restore(name, file, options)?.detect(&case)?;
        let (ours, theirs) = (margins(&inference), margins(&detection));
        flags.push(WEIGHTS.map(|weight| {
            Flags::new(
                blend(&ours, &theirs, weight)
                    .iter()
                    .map(|&margin| margin > 0.0),
                &answer.cc,
            )
        }));
        rankings.push(Formula::Ochiai.score(
            &case,
            &Labels::new(&case.matrix, &detection, CcTreatment::Trim),
        )?);
    }
    rankings.push(papers::ranker(RankerName::CountDnn, options)?.score(&case, &Labels::default())?);
    let ours: Vec<f64> = inference
        .faults
        .iter()
        .map(|fault| fault.max(f64::MIN_POSITIVE).ln())
        .collect();
    let ranks = |scores: &Vec<f64>| {
        // The other system's scores are no probabilities, so a line's odds are taken to be one over its rank.
        let log_odds = places(scores)
            .into_iter()
            .map(|place| -(f64::from(place.rank) + f64::from(place.tied - 1) / 2.0).ln());
        let theirs: Vec<f64> = log_odds.collect();
        WEIGHTS.map(|weight| Ranks::new(&blend(&ours, &theirs, weight), &answer.faulty))
    };
    Ok((flags, rankings.iter().map(ranks).collect()))
}

pub fn run(harness: &Harness, fold_count: usize) -> Result<StudyReport> {
    ensure!(
        harness.scope == Scope::Suites,
        "the default model is measured on whole suites only"
    );
    let (seed, encoder) = (harness.seed, Encoder::open(None)?);
    let labelled_tests = |subject: &Subject| -> Result<Vec<LabelledTests>> {
        let trained = ALL[..3].iter();
        trained
            .map(|&name| Ok(LabelledTests::of(subject, name, &encoder)?.for_training(seed)))
            .collect()
    };
    let bugs = harness.survey(None, labelled_tests)?;
    let entries: Vec<Entry> = bugs.iter().map(|bug| bug.entry.clone()).collect();
    let recipe = Recipe {
        augmenter: Augmenter::Defacc,
        encoding: Encoding::Real,
        encoder: encoder.id.clone(),
        seed,
    };
    let options = PaperOptions::with_seed(seed);
    let keys: Vec<&String> = bugs.iter().map(|bug| &bug.key).collect();
    let mut evidence = Vec::new();
    let mut measured: Vec<(&str, Blended)> = Vec::new();
    for fold in folds::by_project(&entries, fold_count)? {
        let held_out: Vec<Entry> = fold.test.iter().map(|&bug| entries[bug].clone()).collect();
        let key = format!("{keys:?} {fold:?} {seed}");
        let found: Vec<Blended> = harness.cache.remember("blends", &key, || {
            if evidence.is_empty() {
                evidence = examples::read(harness, &entries)?;
            }
            let seen: Vec<_> = fold.train.iter().map(|&bug| &evidence[bug]).collect();
            let model = fused::train(&seen, None, seed)?;
            let mut files = Vec::new();
            for (index, name) in ALL.into_iter().enumerate() {
                let tests = (fold.train.iter()).filter_map(|&bug| bugs[bug].found.get(index));
                let pool = LabelledTests::pool(tests, seed);
                files.push(recipe.train(name, &pool.rows, &pool.is_cc)?);
            }
            harness.map("Blending", &held_out, |_, subject| {
                measure(subject, &model, &files, &options)
            })
        })?;
        let projects = fold.test.iter().map(|&bug| entries[bug].project());
        measured.extend(projects.zip(found));
    }
    report(&measured)
}

fn report(bugs: &[(&str, Blended)]) -> Result<StudyReport> {
    let weights = WEIGHTS.map(|weight| weight.to_string());
    let header = || {
        ["With, at weight".to_owned()]
            .into_iter()
            .chain(weights.clone())
    };
    let mut detection = MarkdownTable::new(header());
    let mut series = Vec::new();
    for (index, name) in ALL.iter().map(value_name).enumerate() {
        let f1 = |weight: usize| {
            FlagSummary::new(bugs.iter().map(|bug| (bug.0, bug.1.0[index][weight]))).f1
        };
        let figures: Vec<f64> = (0..WEIGHTS.len()).map(f1).collect();
        detection.add(&name, decimals(figures.clone()));
        series.push((name, figures));
    }
    let mut ranking = MarkdownTable::new(header());
    let rankings = ALL
        .iter()
        .map(|name| format!("ochiai, trimmed by {}", value_name(name)));
    for (index, name) in rankings
        .chain([value_name(&RankerName::CountDnn)])
        .enumerate()
    {
        let cell = |weight: usize| {
            let summary = RankSummary::new(bugs.iter().map(|bug| bug.1.1[index][weight]));
            format!(
                "{:.1} / {:.1} / {:.1}",
                summary.top1, summary.top5, summary.mfr
            )
        };
        ranking.add(&name, (0..WEIGHTS.len()).map(cell));
    }
    let plot = plot::curves(
        ["Weight beside the default detector", "F1, mean of projects"],
        &weights,
        &series,
    )?;
    let tables = vec![
        detection.titled("The default detector: F1, mean of projects"),
        ranking.titled("The fused ranker: Top-1 % / Top-5 % / MFR"),
    ];
    Ok(StudyReport::new(tables, plot))
}
