//! `faultline run`.

use std::ffi::OsString;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Context, Result};

use super::options::ReportOptions;
use super::print_error;
use super::session::Session;
use super::verify::{Ended, VerifyOptions};
use crate::build::{self, BuildCommand, process};
use crate::config::VerifyMode;
use crate::record::{self, Run};

/// Run a Maven or Gradle command, recording its tests, and report on the failures
#[derive(clap::Args)]
#[command(after_help = "Exits with the build's own status.\n\n\
    Examples:\n  faultline run -- mvn test\n  faultline run -- ./gradlew check\n  faultline run --base main -- ./ci.sh")]
pub struct Args {
    #[command(flatten)]
    report: ReportOptions,

    #[command(flatten)]
    verify: VerifyOptions,

    /// mvn, gradle, a wrapper or a script that calls one, with its arguments
    #[arg(
        required = true,
        trailing_var_arg = true,
        value_name = "COMMAND",
        help_heading = "Arguments"
    )]
    command: Vec<OsString>,
}

pub fn execute(args: Args) -> Result<ExitCode> {
    let command = BuildCommand::new(&args.command)?;
    let root = command.root()?;
    let session = Session::new(args.report, &root, build::default_out(&root))?;

    // From here on, a fault of ours is shown and changes nothing about the build.
    let cleared = session.prepare_out();
    (cleared.and_then(|()| record::remove_earlier(session.out())))
        .unwrap_or_else(|error| print_error(&error));
    let started = Run::start().inspect_err(print_error).ok();
    let launch = match &started {
        Some((run, tools)) => command.recording(run.folder(), tools, &root),
        None => command.plain(),
    };
    let ended = process::wait_for(launch);
    let (status, was_interrupted) =
        ended.with_context(|| format!("cannot run {}", args.command[0].display()))?;
    if let Some((run, _)) = &started {
        let ended = Ended {
            run,
            at: Instant::now(),
            typed: &args.command[1..],
            options: &args.verify,
        };
        let finish = || match was_interrupted {
            true => keep(run, &session, &root),
            false => report(&ended, &session, &root, !status.success()),
        };
        // The panic has been printed by then.
        if let Ok(Err(error)) = panic::catch_unwind(AssertUnwindSafe(finish)) {
            print_error(&error);
        }
    }
    drop(started);
    // Windows has statuses that `ExitCode` cannot hold.
    std::process::exit(process::exit_code(status))
}

pub(super) fn report(ended: &Ended, session: &Session, root: &Path, failed: bool) -> Result<()> {
    // `clean` may have removed the folder, which must be hidden from git before the recording is in it.
    let prepared = session.prepare_out();
    let harvest = ended.run.harvest(root, session.out(), failed)?;
    let noted = session.save_snapshot(&harvest.spectrum);
    let mut saved = prepared.and(harvest.saved).and(noted);
    if let Some(why) = harvest.why_nothing {
        return session
            .report_nothing(&why, harvest.spectrum.notices)
            .and(saved);
    }
    let mut subject = session.subject(harvest.spectrum, failed, Default::default());
    if subject.is_red() && ended.mode(session) != VerifyMode::Off {
        let guess = session.locate(&subject.case())?;
        session.preview(&session.report(&subject, Some(&guess)))?;
        // A fault in verification must not cost the guess its place as the final report.
        match ended.verify(
            session,
            &subject,
            &guess,
            &harvest.builds,
            &harvest.executions,
        ) {
            Ok(verification) => {
                saved = saved.and_then(|()| {
                    record::add_verification(session.out(), &verification, &subject.spectrum.tests)
                });
                subject.spectrum.verifications.push(verification);
            }
            Err(error) => print_error(&error),
        }
    }
    session.conclude(subject).and(saved)
}

/// Whoever presses Ctrl-C wants the prompt back, so the analysis is left for later.
fn keep(run: &Run, session: &Session, root: &Path) -> Result<()> {
    session.prepare_out()?;
    let harvest = run.harvest(root, session.out(), true)?;
    if harvest.saved.is_ok() && harvest.why_nothing.is_none() {
        let out = crate::text::inert(&session.out().to_string_lossy());
        anstream::eprintln!(
            "faultline: interrupted. `faultline analyze {out}` reports on the tests so far."
        );
    }
    harvest.saved.and(session.save_snapshot(&harvest.spectrum))
}
