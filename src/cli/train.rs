//! `faultline train`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, bail};

use crate::data::DetectorName;
use crate::lab::corpus::{Entry, Selection};
use crate::lab::harness::Harness;
use crate::lab::train::fused::{self, Start};
use crate::lab::train::{detectors, examples};
use crate::{progress, text};

/// Fit a model to a corpus of known faults
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    selection: Selection,

    /// Where the model goes
    #[arg(
        long,
        visible_alias = "to",
        value_name = "FILE",
        default_value = "faultline-model.safetensors"
    )]
    out: PathBuf,

    /// What to train; `default` is also the `fused` ranker
    #[arg(long, value_enum, default_value_t)]
    detector: DetectorName,

    #[command(flatten)]
    fitting: Fitting,

    #[command(flatten)]
    papers: detectors::TrainOptions,
}

// What `train` and `eval` share.
#[derive(clap::Args)]
pub struct Fitting {
    /// The same seed and corpus give the same model
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub seed: u64,

    /// What the default model begins with [default: shipped for under 300 bugs of projects new to it, else scratch]
    #[arg(long, value_enum)]
    pub start: Option<Start>,
}

pub fn execute(args: Args) -> Result<ExitCode> {
    let entries = args.selection.entries()?;
    match args.detector {
        DetectorName::Default if args.papers.is_set() => {
            bail!(
                "--augment, --features, --encoder and --cache are for the papers' detectors: name one with --detector"
            )
        }
        DetectorName::Default => train_default(&args, &entries)?,
        DetectorName::None => bail!("the detector `none` has nothing to train"),
        _ if args.fitting.start.is_some() => bail!("only the default model has a --start"),
        name => {
            detectors::train(&entries, name, args.fitting.seed, &args.papers)?.write(&args.out)?;
            let bugs = text::count(entries.len(), "bug");
            anstream::println!(
                "Trained on {bugs}. Use it with --model {}",
                args.out.display()
            );
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn train_default(args: &Args, entries: &[Entry]) -> Result<()> {
    let Fitting { seed, start } = args.fitting;
    let start = fused::starting_model(start, entries)?;
    let examples = examples::read(&Harness::new(entries, seed), entries)?;
    let model = {
        let _spinner = progress::spinner("Training");
        fused::train(&examples.iter().collect::<Vec<_>>(), start.as_ref(), seed)?
    };
    model.to_file()?.write(&args.out)?;
    let mut used = 0;
    for (entry, example) in entries.iter().zip(&examples) {
        match example.faulty.contains(&true) {
            true => used += 1,
            false => anstream::eprintln!(
                "Left out {}: no failing test ran a line that its truth.json names.",
                text::inert(&entry.name)
            ),
        }
    }
    anstream::println!(
        "{} {}. Use it with --model {}",
        if start.is_some() {
            "Adapted the shipped model to"
        } else {
            "Trained a new model on"
        },
        text::count(used, "bug"),
        args.out.display()
    );
    Ok(())
}
