//! How the Action gets its binary. A script stands in for the binary and for cargo, since a real build takes minutes.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;

use serde_json::json;
use sha2::{Digest, Sha256};
use tempfile::TempDir;

use super::mock::GitHub;
use super::runner::{Finished, Job};
use crate::support::{checkout, copy_tree, output_with, write};

const TAG: &str = concat!("v", env!("CARGO_PKG_VERSION"));
const ARCHIVE: &str = "faultline-linux-x64.tar.gz";
const CARGO: &str = r#"echo compiling; [ -f agent/pom.xml ] && [ -z "$MAVEN_ARGS" ] || exit 101
# Maven and cargo take their settings from any folder above.
folder=$PWD; while [ -n "$folder" ]; do [ ! -f "$folder/.mvn/users.config" ] || exit 101; folder=${folder%/*}; done
mkdir -p "$5/release"; cd "$5/release"; printf '#!/bin/sh\necho built binary' >faultline; chmod +x faultline"#;

fn script(folder: &Path, path: &str, body: &str) {
    write(folder, path, format!("#!/bin/sh\n{body}\n"));
    fs::set_permissions(folder.join(path), Permissions::from_mode(0o755)).unwrap();
}

fn with_release(checksum: Option<&str>) -> (GitHub, TempDir) {
    let (github, folder) = (GitHub::start(), tempfile::tempdir().unwrap());
    script(folder.path(), "tools/cargo", CARGO);
    script(folder.path(), "release/faultline", "echo released binary");
    let mut pack = Command::new("bash");
    pack.arg(checkout("action/pack.sh"))
        .args(["release", "dist"])
        .current_dir(&folder);
    output_with(
        0,
        pack.envs([("RUNNER_OS", "Linux"), ("RUNNER_ARCH", "X64")]),
    );
    let archive = fs::read(folder.path().join("dist").join(ARCHIVE)).unwrap();
    let digest: String = Sha256::digest(&archive)
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect();
    let sums = format!("{}  {ARCHIVE}\n", checksum.unwrap_or(&digest));
    let address = |name| format!("/acme/faultline/releases/download/{TAG}/{name}");
    github.state().files.extend([
        (address(ARCHIVE), archive),
        (address("SHA256SUMS"), sums.into()),
    ]);
    (github, folder)
}

fn job(github: &GitHub, folder: &Path, reference: &str) -> Job {
    let mut job = Job::new(folder, folder, &github.url);
    job.contexts["github"]["action_repository"] = "acme/faultline".into();
    job.contexts["github"]["action_ref"] = reference.into();
    job.variables.insert(
        "PATH",
        format!(
            "{}:{}",
            folder.join("tools").display(),
            std::env::var("PATH").unwrap()
        ),
    );
    job
}

fn use_action(github: &GitHub, folder: &Path, reference: &str, command: &str) -> Finished {
    job(github, folder, reference).run(json!({"binary": "", "run": command}))
}

#[test]
fn a_tag_gets_its_release() {
    let (github, folder) = with_release(None);
    for reference in [TAG, TAG.split('.').next().unwrap()] {
        let log = use_action(&github, folder.path(), reference, "true").log;
        assert!(
            log.contains("released binary") && !log.contains("compiling"),
            "{log}"
        );
    }
}

#[test]
fn a_release_with_a_wrong_checksum_is_never_run() {
    let (github, folder) = with_release(Some(&"0".repeat(64)));
    let log = use_action(&github, folder.path(), TAG, "true").log;
    assert!(
        log.contains("does not match its checksum")
            && log.contains("built binary")
            && !log.contains("released binary"),
        "{log}"
    );
}

#[test]
fn a_branch_is_built_once_and_then_comes_from_the_cache() {
    let (github, folder) = with_release(None);
    let [first, second] = [(); 2].map(|()| use_action(&github, folder.path(), "main", "true").log);
    assert!(
        first.contains("compiling") && first.contains("built binary"),
        "{first}"
    );
    assert!(
        !second.contains("compiling") && second.contains("built binary"),
        "{second}"
    );
    assert!(github.state().requests.is_empty());
}

#[test]
fn without_a_binary_the_tests_still_run_and_decide() {
    let (github, folder) = with_release(None);
    script(folder.path(), "tools/cargo", "exit 101");
    for status in [0, 3] {
        let finished = use_action(
            &github,
            folder.path(),
            "main",
            &format!("echo tested\nexit {status}"),
        );
        assert!(
            finished.log.contains("could not be installed") && finished.log.contains("tested"),
            "{}",
            finished.log
        );
        assert_eq!(finished.status, status);
    }
}

#[test]
fn a_build_from_source_takes_no_settings_from_the_checkout_around_it() {
    let (github, folder) = with_release(None);
    let mut job = job(&github, folder.path(), "main");
    job.workspace = folder.path().join("workspace");
    job.action_path = job.workspace.join(".git/faultline-action");
    write(&job.workspace, ".mvn/users.config", "");
    job.variables
        .insert("MAVEN_ARGS", "-s ci/settings.xml".into());
    for part in ["action", "agent", "src", "models", "plugin-templates"] {
        copy_tree(&checkout(part), &job.action_path.join(part));
    }
    for file in ["Cargo.toml", "Cargo.lock", "build.rs"] {
        fs::copy(checkout(file), job.action_path.join(file)).unwrap();
    }
    let log = job.run(json!({"binary": "", "run": "true"})).log;
    assert!(log.contains("built binary"), "{log}");
}
