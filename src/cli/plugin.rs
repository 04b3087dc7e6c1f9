//! `faultline plugin`: what a build calls after `init maven` or `init gradle`.
//!
//! Projects commit the extension and the script that call it, so every later release must keep `start` and `finish`.

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use anyhow::Result;

use super::options::ReportOptions;
use super::session::Session;
use super::verify::{Ended, VerifyOptions};
use crate::build;
use crate::record::Run;
use crate::report::folder::Folder;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    stage: Stage,
}

#[derive(clap::Subcommand)]
enum Stage {
    /// Print the folder that the build is to record into
    Start,
    /// Report on that folder, for the build in the current one, and remove it
    Finish { run: PathBuf, status: Status },
    /// Wait until the process that verifies is gone, and remove what it left
    Sweep { run: PathBuf },
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Status {
    Succeeded,
    Failed,
    /// It succeeded without running tests, so the last report still stands.
    Untested,
}

pub fn execute(args: Args) -> Result<ExitCode> {
    match args.stage {
        Stage::Start => println!("{}", Run::start()?.0.suspend().display()),
        Stage::Sweep { run } => {
            let run = Run::resume(run)?;
            build::janitor::sweep();
            drop(run);
        }
        Stage::Finish {
            run,
            status: Status::Untested,
        } => drop(Run::resume(run)?),
        Stage::Finish { run, status } => {
            let run = Run::resume(run)?;
            let root = dunce::canonicalize(".")?;
            let (out, failed) = (build::default_out(&root), status == Status::Failed);
            match Session::new(ReportOptions::default(), &root, out.clone()) {
                Ok(session) => {
                    let ended = Ended {
                        run: &run,
                        at: Instant::now(),
                        typed: &[],
                        options: &VerifyOptions::default(),
                    };
                    super::run::report(&ended, &session, &root, failed)?;
                }
                // The build has run, so a mistake in the settings must not cost its recording.
                Err(error) => {
                    Folder::new(out.clone(), true)?.clear()?;
                    run.harvest(&root, &out, failed)?.saved?;
                    return Err(error);
                }
            }
        }
    }
    Ok(ExitCode::SUCCESS)
}
