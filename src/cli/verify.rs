//! The step of `run` that follows a red build: show the guess, re-run the failing tests, and report again.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;
use indicatif::ProgressBar;
use rustc_hash::FxHashSet;

use super::session::Session;
use crate::build::process;
use crate::config::{Budget, VerifyMode};
use crate::data::experiment::Verification;
use crate::data::{Outcome, OutsideCause, Suspect, Test, Verdict};
use crate::locate::Subject;
use crate::progress;
use crate::record::{Execution, Run};
use crate::text::{self, count};
use crate::verify::{self, Clock, Progress, RedBuild, Request};

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Proof")]
pub struct VerifyOptions {
    /// Whether to re-run failing tests to prove their cause [default: auto]
    #[arg(long, value_enum, value_name = "MODE")]
    verify: Option<VerifyMode>,

    /// When to stop re-running and report what is known [default: 60]
    #[arg(long, value_name = "SECONDS")]
    verify_budget: Option<Budget>,
}

/// A build that has just ended.
pub struct Ended<'a> {
    pub run: &'a Run,
    pub at: Instant,
    /// The arguments of its command, if the user typed it.
    pub typed: &'a [OsString],
    pub options: &'a VerifyOptions,
}

impl Ended<'_> {
    pub fn mode(&self, session: &Session) -> VerifyMode {
        (self.options.verify.or(session.config.verify)).unwrap_or_default()
    }

    pub fn verify(
        &self,
        session: &Session,
        subject: &Subject,
        guess: &Verdict,
        builds: &[PathBuf],
        executions: &[Execution],
    ) -> Result<Verification> {
        let budget =
            (self.options.verify_budget.or(session.config.verify_budget)).unwrap_or_default();
        let clock = Clock {
            start: self.at,
            budget: budget.0,
            is_interrupted: process::catch_stop()?,
        };
        let (spectrum, tests) = (&subject.spectrum, &subject.spectrum.tests);
        let counts =
            |&test: &usize| tests[test].outcome == Outcome::Failed && !subject.ignored[test];
        let failing: Vec<_> = (0..tests.len()).filter(counts).collect();
        anstream::eprintln!(
            "faultline: re-running {} to prove the cause, for up to {} s. Ctrl-C stops that and keeps what is known.",
            count(failing.len(), "failing test"),
            budget.0.as_secs_f64()
        );
        let spinner = progress::spinner("Copying the project");
        let versions = session.versions(subject)?;
        let changed: FxHashSet<_> = (versions.files.iter())
            .map(|file| text::file_name(file.path()))
            .collect();
        let files = (spectrum.program.files.iter().zip(0..))
            .filter(|(file, _)| changed.contains(text::file_name(&file.path)))
            .filter_map(|(file, index)| Some((subject.sources.locate(file)?, index)));
        let suspects = &guess.ranking.suspects;
        // A formula's score is no chance, but its order is as useful.
        let share = |rank: u32| 1.0 / f64::from(rank) / f64::from(rank);
        let chance = |suspect: &Suspect| match guess.ranking.scores_are_probabilities {
            true => (suspect.line, suspect.score),
            false => (suspect.line, share(suspect.rank)),
        };
        let request = Request {
            build: RedBuild {
                spectrum,
                executions,
                guess: suspects.iter().map(chance).collect(),
                files: files.collect(),
                sources: &subject.sources,
                unreadable: versions.unreadable,
            },
            failing,
            unpromising: (guess.failures.iter())
                .filter(|failure| {
                    matches!(failure.outside_cause, Some(OutsideCause::Environment(_)))
                })
                .map(|failure| failure.test)
                .collect(),
            change: versions.files,
            checkout: &dunce::canonicalize(session.repository())?,
            run: self.run.folder(),
            builds,
            typed: self.typed,
            is_fenced: self.mode(session) == VerifyMode::Auto,
            clock,
        };
        Ok(verify::verify(request, &mut |step| {
            show(step, tests, &spinner)
        }))
    }
}

fn show(step: Progress, tests: &[Test], spinner: &ProgressBar) {
    match step {
        Progress::Rerunning { test } => spinner.set_message(format!(
            "Re-running {}",
            text::one_line(&tests[test].name, 60)
        )),
        Progress::MeasuringPassingTests => {
            spinner.set_message("Running the passing tests with and without the cause")
        }
        Progress::Concluded(conclusion) if conclusion.is_proved => spinner.suspend(|| {
            let tests = count(conclusion.tests.len(), "test");
            anstream::eprintln!(
                "faultline: found the cause for {tests} after {:.1} s.",
                conclusion.seconds
            );
        }),
        Progress::Concluded(_) => {}
    }
}
