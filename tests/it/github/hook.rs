//! `faultline init hook`, with real pushes.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use crate::support::{
    checkout, commit_all, copy_tree, faultline, git, output_with, refusal, stdout_with, write,
};

const HOOK: &str = ".git/hooks/pre-push";

fn clone_with_remote() -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    git(folder.path(), &["init", "--quiet", "--bare", "remote"]);
    git(folder.path(), &["clone", "--quiet", "remote", "my work"]);
    let work = folder.path().join("my work");
    write(&work, "README", "");
    commit_all(&work);
    (folder, work)
}

fn init(folder: &Path, arguments: &[&str]) -> String {
    stdout_with(
        0,
        faultline(folder)
            .args(["init", "hook"])
            .args(arguments)
            .env("GIT_CONFIG_GLOBAL", "/dev/null"),
    )
}

/// What a push prints, with or without faultline on the PATH.
fn push(status: i32, work: &Path, refspec: &str, has_faultline: bool) -> String {
    let binary = PathBuf::from(faultline(work).get_program());
    let path = std::env::var_os("PATH").unwrap();
    let others = std::env::split_paths(&path).filter(|folder| !folder.join("faultline").exists());
    let path = has_faultline
        .then(|| binary.parent().unwrap().to_owned())
        .into_iter()
        .chain(others);
    let mut command = Command::new("git");
    command
        .args(["push", "origin", refspec])
        .current_dir(work)
        .env("GIT_CONFIG_GLOBAL", "/dev/null");
    let output = output_with(
        status,
        command.env("PATH", std::env::join_paths(path).unwrap()),
    );
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

#[test]
fn a_red_build_stops_the_push_with_its_suspects() {
    let (_folder, work) = clone_with_remote();
    copy_tree(&checkout("examples/maven"), &work.join("back end"));
    commit_all(&work);
    assert!(init(&work.join("back end"), &[]).contains("mvn -B test"));
    let said = push(1, &work, "HEAD:main", true);
    assert!(said.contains("Most likely broken"), "{said}");
    assert_eq!(
        git(&work, &["status", "--porcelain", "--", ":!*/target/"]),
        ""
    );
    init(&work, &["--undo"]);
    assert!(!work.join(HOOK).exists());
}

#[test]
fn the_users_hook_keeps_working_and_comes_back_unchanged() {
    let (_folder, work) = clone_with_remote();
    let theirs = "#!/usr/bin/env bash\nread -r ref rest\necho \"theirs saw $ref\"\nexit 0";
    write(&work, HOOK, theirs);
    fs::set_permissions(work.join(HOOK), Permissions::from_mode(0o750)).unwrap();
    init(&work, &["--", "false"]);
    init(&work, &["--", "echo", "it's tested"]);
    assert!(init(&work, &["--", "echo", "it's tested"]).contains("is up to date"));

    let said = push(0, &work, "HEAD:refs/heads/topic", false);
    assert!(said.contains("it's tested\ntheirs saw HEAD"), "{said}");
    let said = push(0, &work, ":topic", false);
    assert!(
        !said.contains("tested") && said.contains("theirs saw (delete)"),
        "{said}"
    );

    init(&work, &["--undo"]);
    assert_eq!(fs::read_to_string(work.join(HOOK)).unwrap(), theirs);
    assert_eq!(
        work.join(HOOK).metadata().unwrap().permissions().mode() & 0o777,
        0o750
    );
}

#[test]
fn hooks_that_it_cannot_safely_join_are_refused() {
    let (folder, work) = clone_with_remote();
    let refused = || refusal(faultline(&work).args(["init", "hook"]));
    write(&work, HOOK, "#!/usr/bin/env python3\n");
    assert!(refused().contains("not executable"));
    fs::set_permissions(work.join(HOOK), Permissions::from_mode(0o755)).unwrap();
    assert!(refused().contains("not a shell script"));
    git(
        &work,
        &["config", "core.hooksPath", folder.path().to_str().unwrap()],
    );
    assert!(refused().contains("other repositories may share"));
    git(&work, &["config", "core.hooksPath", ".husky/_"]);
    assert!(init(&work, &[]).starts_with("Wrote .husky/pre-push"));
}
