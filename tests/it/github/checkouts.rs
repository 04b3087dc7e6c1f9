//! Finding the change under test in the checkouts that CI services make.

use std::process::Command;

use serde_json::json;

use super::runner::Job;
use super::world::{SOURCE, report, with_spectrum};
use crate::support::{faultline, git, refusal, say_skipped, stdout_with};

#[track_caller]
fn changed_lines(job: &Job) -> Vec<u64> {
    let finished = job.run(json!({}));
    assert_eq!(finished.status, 0, "{}", finished.log);
    let report = report(&finished.outputs);
    let changed = report["lines"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|line| line["changed"] == true);
    let mut numbers: Vec<_> = changed.map(|line| line["line"].as_u64().unwrap()).collect();
    numbers.sort();
    numbers
}

#[test]
fn a_shallow_checkout_gets_the_history_of_its_change() {
    let world = with_spectrum(500);
    let before = git(&world.origin, &["rev-parse", "HEAD"]);
    git(&world.origin, &["checkout", "--quiet", "-b", "topic"]);
    world.commit(SOURCE, "a\nb\nc\nd\nbug\nf\n");
    for at in 0..25 {
        world.commit("README", &at.to_string());
    }
    git(&world.origin, &["checkout", "--quiet", "main"]);
    world.commit(SOURCE, "new\na\nb\nc\nd\ne\nf\n");
    world.commit("NEWS", "");

    let mut pushed = world.job("main");
    pushed.contexts["github"]["event"]["before"] = before.into();
    assert_eq!(changed_lines(&pushed), [1]);
    let mut branch = world.job("topic");
    branch.variables.insert("GITHUB_REF_NAME", "topic".into());
    assert_eq!(changed_lines(&branch), [5]);
    let mut head = world.job("topic");
    head.variables.insert("GITHUB_BASE_REF", "main".into());
    assert_eq!(changed_lines(&head), [5]);

    // The tested merge has the bug on line 6. Annotations are shown on the branch, which has it on line 5.
    let merge = world.pull_request();
    assert_eq!(changed_lines(&merge), [6]);
    let log = merge.run(json!({"args": "--top 6"})).log;
    assert!(
        log.contains(",line=5,") && !log.contains(",line=6,"),
        "{log}"
    );
    assert!(world.github.comments()[0].contains("500 failing tests"));
}

#[test]
fn a_default_branch_of_any_name_and_a_merge_queue_are_followed() {
    let world = with_spectrum(1);
    // `main` stays behind as a decoy.
    git(&world.origin, &["checkout", "--quiet", "-b", "2.x"]);
    world.commit(SOURCE, "old\nb\nc\nd\ne\nf\n");
    git(&world.origin, &["checkout", "--quiet", "-b", "topic"]);
    let ahead = world.commit(SOURCE, "old\nahead\nc\nd\ne\nf\n");
    world.commit(SOURCE, "old\nahead\nc\nd\nbug\nf\n");
    world.commit("NEWS", "");

    let mut job = world.job("topic");
    job.variables.insert("GITHUB_REF_NAME", "topic".into());
    job.contexts["github"]["event"]["repository"]["default_branch"] = "2.x".into();
    assert_eq!(changed_lines(&job), [2, 5]);

    git(&job.workspace, &["fetch", "--quiet", "origin", "main:main"]);
    let mut gitlab = faultline(&job.workspace);
    let said = stdout_with(0, gitlab.arg("analyze").env("CI_DEFAULT_BRANCH", "2.x"));
    assert!(said.contains("since origin/2.x"), "{said}");

    let mut queued = world.job("topic");
    queued
        .variables
        .insert("GITHUB_REF_NAME", "gh-readonly-queue/main/pr-7".into());
    queued.contexts["github"]["event"]["merge_group"] = json!({"base_sha": ahead});
    assert_eq!(changed_lines(&queued), [5]);
}

#[test]
fn a_checkout_of_another_owner_is_trusted_in_the_action_and_named_elsewhere() {
    let world = with_spectrum(1);
    world.commit(SOURCE, "a\nb\nc\nd\nbug\nf\n");
    let job = world.job("main");
    // As in a container, whose root did not make the workspace.
    let mut chown = Command::new("chown");
    if !chown
        .args(["-R", "54321"])
        .arg(&job.workspace)
        .output()
        .unwrap()
        .status
        .success()
    {
        return say_skipped("only root can give a folder away");
    }
    assert_eq!(changed_lines(&job), [5]);

    let outside = || {
        let mut command = faultline(&job.workspace);
        command
            .arg("analyze")
            .env("HOME", &job.storage)
            .env("FAULTLINE_SAFE_DIRECTORY", &world.origin);
        command
    };
    let said = stdout_with(0, outside().args(["--format", "json"]));
    assert!(
        said.contains("belongs to another user") && !said.contains("not a git"),
        "{said}"
    );
    assert!(refusal(outside().args(["--base", "main"])).contains("safe.directory"));
}
