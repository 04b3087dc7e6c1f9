//! However verification ends, it leaves no process and no folder.

use std::fs;
use std::process::{Command, Stdio};
use std::time::Duration;

use super::{AMPLE_BUDGET, Inn, RATES};
use crate::builds::project::{assert_says, printed};

/// Waits for something that must happen. The limit only keeps a broken test from hanging.
#[track_caller]
fn wait_until(holds: impl Fn() -> bool) {
    let happened = (0..6000).any(|_| {
        std::thread::sleep(Duration::from_millis(50));
        holds()
    });
    assert!(happened);
}

impl Inn {
    fn stalling(&self, options: &[&str]) -> Command {
        for marker in ["built", "stalling"] {
            fs::remove_file(self.counts.join(marker)).ok();
        }
        self.command(options, &["-Dtest=StallTest"])
    }

    /// Each of our processes names the run's folder.
    fn is_tidy(&self) -> bool {
        let run = self.project.temporary().join("faultline-run");
        let run = run.to_str().unwrap();
        let commands = fs::read_dir("/proc")
            .unwrap()
            .filter_map(|process| fs::read(process.ok()?.path().join("cmdline")).ok());
        let folders = fs::read_dir(self.project.temporary()).unwrap().flatten();
        let folders = folders.map(|entry| entry.path().into_os_string().into_encoded_bytes());
        !commands
            .chain(folders)
            .any(|text| String::from_utf8_lossy(&text).contains(run))
    }
}

#[test]
fn the_budget_ctrl_c_and_a_kill_each_end_a_stalled_rerun() {
    let inn = Inn::new();
    inn.project.edit(RATES, "COT = 15", "COT = 51");
    let output = printed(1, &mut inn.stalling(&["--verify-budget", "2"]));
    assert_says(&output, "--verify-budget");
    assert_eq!(inn.findings().of("stalls")["proved"], false);
    assert!(inn.is_tidy());

    for (signal, status) in [("INT", Some(1)), ("KILL", None)] {
        let mut command = inn.stalling(&AMPLE_BUDGET);
        let mut child = command
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        wait_until(|| inn.counts.join("stalling").exists());
        assert!(!inn.is_tidy());
        printed(
            0,
            Command::new("sh").args(["-c", &format!("kill -{signal} {}", child.id())]),
        );
        assert_eq!(child.wait().unwrap().code(), status);
        match status {
            Some(_) => assert!(inn.is_tidy()),
            None => wait_until(|| inn.is_tidy()),
        }
        let findings = inn.findings();
        assert_eq!(findings.of("stalls")["proved"], false);
        assert_eq!(findings.0["lines"][0]["method"], "Bill.room");
    }
}
