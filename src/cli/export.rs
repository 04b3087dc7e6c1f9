//! `faultline export`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};

use super::inputs::Inputs;
use crate::build;
use crate::config::Config;
use crate::data::Outcome;
use crate::formats::spectrum_file;
use crate::repo::{Checkout, Fix, Sources};
use crate::text::{self, count};

/// Write what `analyze` would read as one spectrum file, or as a corpus entry to train on
#[derive(clap::Args)]
#[command(after_help = "Examples:
  faultline export --to run.spectrum.jsonl.zst
  faultline export --fixed-by HEAD --to ../corpus/shop-17")]
pub struct Args {
    #[command(flatten)]
    inputs: Inputs,

    /// The spectrum file, compressed if its name ends in .zst; with --fixed-by, the entry's folder
    #[arg(long, value_name = "FILE|DIR")]
    to: PathBuf,

    /// The commit that fixed this run's failures. The run must be of its parent's production code
    #[arg(long, value_name = "REV")]
    fixed_by: Option<String>,

    /// The project that the entry belongs to [default: the repository's folder name]
    #[arg(long, value_name = "NAME", requires = "fixed_by")]
    project: Option<String>,

    /// The settings [default: the nearest faultline.toml]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

pub fn execute(args: Args) -> Result<ExitCode> {
    let root = args.inputs.build_root();
    let config = Config::named_or_nearest(args.config.as_deref(), &root)?;
    let checkout = Checkout::discover(&root);
    let sources = Sources::new(checkout.as_ref().map_or(&root, Checkout::root), &root);
    let mut spectrum = args.inputs.load(&build::default_out(&root))?;
    config.narrow(&mut spectrum, &sources);
    let to = args.to.display();
    let written = match &args.fixed_by {
        None => {
            ensure!(
                !args.to.is_dir(),
                "cannot write {to}: it is a folder, and --to names a file"
            );
            spectrum_file::write(&spectrum, &args.to)?;
            count(spectrum.program.lines.len(), "line")
        }
        Some(revision) => {
            let checkout = checkout.with_context(|| {
                format!("cannot use --fixed-by: {}", Checkout::why_missing(&root))
            })?;
            // An entry is read without faultline.toml, so known-red tests must not count as its failures.
            spectrum
                .tests
                .retain(|test| test.outcome != Outcome::Failed || !config.ignores(test));
            let fix = Fix::new(&checkout, revision, &spectrum, &sources)?;
            fix.write_entry(&args.to, args.project)?;
            count(fix.faulty_lines(), "faulty line")
        }
    };
    for notice in &spectrum.notices {
        eprintln!("Note: {}", text::inert(notice));
    }
    eprintln!(
        "Wrote {} and {written} to {to}",
        count(spectrum.tests.len(), "test")
    );
    Ok(ExitCode::SUCCESS)
}
