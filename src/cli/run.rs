//! `faultline run`.

use std::ffi::OsString;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::process::{Command, ExitCode, ExitStatus};

use anyhow::{Context, Result};

use super::options::ReportOptions;
use super::session::{Build, Session};
use super::{inputs, print_error};
use crate::build::BuildCommand;
use crate::record::{self, Run};

/// Run a Maven or Gradle command, recording its tests, and report on the failures
#[derive(clap::Args)]
#[command(after_help = "Exits with the build's own status.\n\n\
    Examples:\n  faultline run -- mvn test\n  faultline run -- ./gradlew check\n  faultline run --base main -- ./ci.sh")]
pub struct Args {
    #[command(flatten)]
    report: ReportOptions,

    /// mvn, gradle, a wrapper or a script that calls one, with its arguments
    #[arg(required = true, trailing_var_arg = true, value_name = "COMMAND")]
    command: Vec<OsString>,
}

pub fn execute(args: Args) -> Result<ExitCode> {
    let command = BuildCommand::new(&args.command)?;
    let root = command.root()?;
    let session = Session::new(args.report, &root, inputs::default_out(&root))?;

    // From here on, a fault of ours is shown and changes nothing about the build.
    let cleared = session.prepare_out();
    (cleared.and_then(|()| record::remove_earlier(session.out())))
        .unwrap_or_else(|error| print_error(&error));
    let started = Run::start().inspect_err(print_error).ok();
    let process = match &started {
        Some((run, tools)) => command.recording(run.folder(), tools, &root),
        None => command.plain(),
    };
    let ended = wait_for(process);
    let (status, was_interrupted) =
        ended.with_context(|| format!("cannot run {}", args.command[0].display()))?;
    if let Some((run, _)) = &started {
        let finish = || match was_interrupted {
            true => keep(run, &session, &root),
            false => report(run, &session, &root, !status.success()),
        };
        // The panic has been printed by then.
        if let Ok(Err(error)) = panic::catch_unwind(AssertUnwindSafe(finish)) {
            print_error(&error);
        }
    }
    drop(started);
    // Windows has statuses that `ExitCode` cannot hold.
    std::process::exit(code(status))
}

pub(super) fn report(run: &Run, session: &Session, root: &Path, failed: bool) -> Result<()> {
    // `clean` may have removed the folder, which must be hidden from git before the recording is in it.
    let prepared = session.prepare_out();
    let harvest = run.harvest(root, session.out(), failed)?;
    let build = if failed {
        Build::Failed
    } else {
        Build::Succeeded
    };
    let noted = session.save_snapshot(&harvest.spectrum);
    match harvest.why_nothing {
        Some(why) => session.report_nothing(&why, harvest.spectrum.notices)?,
        None => session.report(harvest.spectrum, build, Default::default())?,
    }
    prepared.and(harvest.saved).and(noted)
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

/// Runs the build on our own streams. Also says whether we were told to stop, which the build is then told too.
#[cfg(unix)]
fn wait_for(mut build: Command) -> Result<(ExitStatus, bool)> {
    use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGTERM};
    use std::sync::Arc;
    use std::sync::atomic::{AtomicBool, Ordering};

    let mut signals = signal_hook::iterator::Signals::new([SIGCHLD, SIGINT, SIGTERM])?;
    let mut child = build.spawn()?;
    // Only now, so that the build inherits what nohup has set.
    signals.add_signal(SIGHUP)?;
    let is_over = Arc::new(AtomicBool::new(false));
    for signal in [SIGHUP, SIGINT, SIGTERM] {
        signal_hook::flag::register_conditional_default(signal, is_over.clone())?;
    }
    let mut was_interrupted = false;
    let status = loop {
        if let Some(status) = child.try_wait()? {
            break status;
        }
        for signal in signals.wait().filter(|signal| *signal != SIGCHLD) {
            was_interrupted |= signal != SIGHUP;
            // SAFETY: kill takes no pointers, and the id stays the child's until `try_wait` has reaped it.
            #[allow(unsafe_code)]
            unsafe {
                libc::kill(child.id() as libc::pid_t, signal)
            };
        }
    };
    is_over.store(true, Ordering::Relaxed);
    let is_stop = |signal| signal == SIGINT || signal == SIGTERM;
    Ok((status, was_interrupted || signals.pending().any(is_stop)))
}

/// The console sends Ctrl-C to the build as well, so we only have to outlive it.
#[cfg(not(unix))]
fn wait_for(mut build: Command) -> Result<(ExitStatus, bool)> {
    use std::sync::Arc;
    use std::sync::atomic::{AtomicBool, Ordering};

    let (stop, interrupted) = (
        signal_hook::consts::SIGINT,
        Arc::new(AtomicBool::new(false)),
    );
    signal_hook::flag::register_conditional_default(stop, interrupted.clone())?;
    signal_hook::flag::register(stop, interrupted.clone())?;
    let status = build.status()?;
    Ok((status, interrupted.swap(true, Ordering::Relaxed)))
}

/// As a shell reports it.
fn code(status: ExitStatus) -> i32 {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return 128 + signal;
    }
    status.code().unwrap_or(1)
}
