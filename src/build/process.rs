//! Supervises a process, and passes on the signals that are meant to stop it.

use std::process::{Command, ExitStatus};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use anyhow::Result;

/// While it is set, a signal to stop has its usual effect on us.
static IS_STOPPABLE: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// A flag that the next Ctrl-C or SIGTERM sets instead of ending us. The one after that ends us.
pub fn catch_stop() -> Result<Arc<AtomicBool>> {
    IS_STOPPABLE.store(false, Ordering::Relaxed);
    let is_stopped = Arc::new(AtomicBool::new(false));
    for signal in [signal_hook::consts::SIGINT, signal_hook::consts::SIGTERM] {
        signal_hook::flag::register_conditional_default(signal, is_stopped.clone())?;
        signal_hook::flag::register(signal, is_stopped.clone())?;
    }
    Ok(is_stopped)
}

/// Runs the build on our own streams. Also says whether we were told to stop, which the build is then told too.
#[cfg(unix)]
pub fn wait_for(mut build: Command) -> Result<(ExitStatus, bool)> {
    use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGTERM};

    let mut signals = signal_hook::iterator::Signals::new([SIGCHLD, SIGINT, SIGTERM])?;
    let mut child = build.spawn()?;
    // Only now, so that the build inherits what nohup has set.
    signals.add_signal(SIGHUP)?;
    for signal in [SIGHUP, SIGINT, SIGTERM] {
        signal_hook::flag::register_conditional_default(signal, IS_STOPPABLE.clone())?;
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
    IS_STOPPABLE.store(true, Ordering::Relaxed);
    let is_stop = |signal| signal == SIGINT || signal == SIGTERM;
    Ok((status, was_interrupted || signals.pending().any(is_stop)))
}

/// The console sends Ctrl-C to the build as well, so we only have to outlive it.
#[cfg(not(unix))]
pub fn wait_for(mut build: Command) -> Result<(ExitStatus, bool)> {
    let stop = signal_hook::consts::SIGINT;
    let interrupted = Arc::new(AtomicBool::new(false));
    signal_hook::flag::register_conditional_default(stop, IS_STOPPABLE.clone())?;
    signal_hook::flag::register(stop, interrupted.clone())?;
    let status = build.status()?;
    IS_STOPPABLE.store(true, Ordering::Relaxed);
    Ok((status, interrupted.load(Ordering::Relaxed)))
}

/// As a shell reports it.
pub fn exit_code(status: ExitStatus) -> i32 {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return 128 + signal;
    }
    status.code().unwrap_or(1)
}
