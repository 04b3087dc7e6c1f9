//! `faultline eval`.

use std::io::{ErrorKind, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};

use super::train::Fitting;
use crate::lab::corpus::{Entry, Selection};
use crate::lab::evaluation::Evaluation;
use crate::lab::folds;
use crate::lab::harness::Harness;
use crate::lab::studies::{self, StudyOptions};
use crate::lab::train::fused::starting_model;
use crate::locate::fused::Model;

/// Measure models on a corpus of known faults
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    selection: Selection,

    /// What to print
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    /// Into how many parts the projects are split; each is measured by a model trained on the others
    #[arg(long, value_name = "N", default_value_t = folds::DEFAULT_COUNT)]
    folds: usize,

    /// Train on this corpus too, without measuring it
    #[arg(long, value_name = "CORPUS", conflicts_with = "study")]
    train_also: Vec<PathBuf>,

    /// Train nothing, and measure what `faultline train` wrote
    #[arg(long, value_name = "PATH", conflicts_with_all = ["folds", "train_also", "start", "study"])]
    model: Option<PathBuf>,

    /// Train nothing, and measure the shipped model
    #[arg(long, conflicts_with_all = ["folds", "train_also", "start", "study", "model"])]
    shipped: bool,

    #[command(flatten)]
    fitting: Fitting,

    #[command(flatten)]
    study: StudyOptions,
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum Format {
    /// Tables
    #[default]
    Text,
    /// The same figures, and each bug's rank
    Json,
}

pub fn execute(args: Args) -> Result<ExitCode> {
    let entries = args.selection.entries()?;
    if let Some(report) = studies::run(&entries, args.fitting.seed, args.folds, &args.study)? {
        return print(&match args.format {
            Format::Text => report.to_string(),
            Format::Json => serde_json::to_string(&report)? + "\n",
        });
    }
    let evaluation = evaluate(&args, &entries)?;
    print(&match args.format {
        Format::Text => evaluation.to_string(),
        Format::Json => serde_json::to_string_pretty(&evaluation)? + "\n",
    })
}

fn evaluate(args: &Args, entries: &[Entry]) -> Result<Evaluation> {
    let Fitting { seed, start } = args.fitting;
    let harness = Harness::new(entries, seed);
    if args.shipped {
        return Evaluation::of_model(&harness, &Model::shipped()?);
    }
    if let Some(path) = &args.model {
        let model = Model::read(path)?.with_context(|| {
            let path = path.display();
            format!("{path} holds one of the papers' detectors: measure those with --study")
        })?;
        return Evaluation::of_model(&harness, &model);
    }
    let mut extra = Vec::new();
    for corpus in &args.train_also {
        extra.extend(Entry::all_in(corpus)?);
    }
    let place = |entry: &Entry| dunce::canonicalize(&entry.folder).ok();
    let measured: Vec<_> = entries.iter().map(place).collect();
    extra.retain(|entry| !measured.contains(&place(entry)));
    let start = starting_model(start, &[entries, &extra].concat())?;
    Evaluation::by_folds(&harness, args.folds, start.as_ref(), &extra)
}

fn print(text: &str) -> Result<ExitCode> {
    match std::io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(ExitCode::SUCCESS),
    }
}
