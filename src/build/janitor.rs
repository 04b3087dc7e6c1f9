//! Leaves no process and no folder behind, even if this process is killed.
//!
//! A second process of ours waits for a pipe to close, which the system does however we end.

use std::collections::BTreeSet;
use std::io::{BufRead, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::Result;

#[derive(Clone)]
pub struct Janitor(Arc<Mutex<Sweeper>>);

struct Sweeper(Child);

/// A child process that is ended, with all that it started, when this is dropped.
pub struct Guarded {
    pub child: Child,
    janitor: Janitor,
}

impl Janitor {
    /// It removes the folder of `run` if we die while it is held.
    pub fn start(run: &Path) -> Result<Self> {
        let mut command = Command::new(std::env::current_exe()?);
        command.args(["plugin", "sweep"]).arg(run);
        (command.stdin(Stdio::piped()).stdout(Stdio::null())).stderr(Stdio::null());
        Ok(Self(Arc::new(Mutex::new(Sweeper(
            in_own_group(&mut command).spawn()?,
        )))))
    }

    pub fn spawn(&self, command: &mut Command) -> Result<Guarded> {
        let child = in_own_group(command).spawn()?;
        self.toggle(child.id());
        Ok(Guarded {
            child,
            janitor: self.clone(),
        })
    }

    /// Names a process group once when it starts, and again when it has ended.
    fn toggle(&self, group: u32) {
        if let Ok(mut sweeper) = self.0.lock()
            && let Some(pipe) = &mut sweeper.0.stdin
        {
            writeln!(pipe, "{group}").ok();
        }
    }
}

impl Drop for Sweeper {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

impl Drop for Guarded {
    fn drop(&mut self) {
        kill_group(self.child.id());
        self.child.kill().ok();
        self.child.wait().ok();
        self.janitor.toggle(self.child.id());
    }
}

/// The second process: waits until the first is gone, and ends what it left running.
pub fn sweep() {
    let mut running = BTreeSet::new();
    let groups = std::io::stdin().lock().lines().map_while(Result::ok);
    for group in groups.filter_map(|line| line.parse::<u32>().ok()) {
        if !running.remove(&group) {
            running.insert(group);
        }
    }
    running.into_iter().for_each(kill_group);
    // A process that is being killed can still finish a write.
    std::thread::sleep(Duration::from_millis(200));
}

/// Out of reach of the terminal's Ctrl-C, which would look like a test that crashed.
fn in_own_group(command: &mut Command) -> &mut Command {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    #[cfg(windows)]
    std::os::windows::process::CommandExt::creation_flags(command, 0x200);
    command
}

#[cfg(unix)]
fn kill_group(leader: u32) {
    if let Ok(group @ 2..) = libc::pid_t::try_from(leader) {
        // SAFETY: killpg takes no pointers.
        #[allow(unsafe_code)]
        unsafe {
            libc::killpg(group, libc::SIGKILL)
        };
    }
}

#[cfg(not(unix))]
fn kill_group(leader: u32) {
    let mut kill = Command::new("taskkill");
    kill.args(["/F", "/T", "/PID", &leader.to_string()])
        .output()
        .ok();
}
