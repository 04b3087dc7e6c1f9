//! The agent's unit tests, which are written in Java.

use std::process::Command;

use tempfile::TempDir;

use super::project::printed;
use crate::support;

#[test]
fn unit_tests_pass() {
    let output = TempDir::new().unwrap();
    let mut maven = Command::new(which::which("mvn").unwrap());
    maven
        .current_dir(support::checkout("agent"))
        .env("MAVEN_OPTS", "-XX:TieredStopAtLevel=1")
        .args(["-B", "-Ptest", "test"])
        .arg(format!("-Doutput={}", output.path().display()));
    let printed = printed(0, &mut maven);
    assert!(printed.contains("Tests run:"), "{printed}");
}
