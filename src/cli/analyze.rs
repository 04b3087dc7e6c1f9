//! `faultline analyze`.

use std::process::ExitCode;

use anyhow::Result;

use super::inputs::Inputs;
use super::options::ReportOptions;
use super::session::Session;
use crate::build;

/// Analyse what a finished build left
#[derive(clap::Args)]
#[command(after_help = "Examples:
  faultline analyze                      the last run in this project
  faultline analyze --ranker dstar       the same, by another ranker
  faultline analyze shard-1/ shard-2/    a run that was split over machines")]
pub struct Args {
    #[command(flatten)]
    inputs: Inputs,

    #[command(flatten)]
    options: ReportOptions,
}

pub fn execute(args: Args) -> Result<ExitCode> {
    let root = args.inputs.build_root();
    let session = Session::new(args.options, &root, build::default_out(&root))?;
    session.folder().refuse_taken_names()?;
    let snapshot = args.inputs.snapshot(session.out());
    session.conclude(session.subject(args.inputs.load(session.out())?, false, snapshot))?;
    Ok(ExitCode::SUCCESS)
}
