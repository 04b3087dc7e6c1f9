//! Two calls of one reusable workflow, whose jobs have the same variables.

use serde_json::{Value, json};

use super::runner::Job;
use super::world::{World, with_red_pull_request};
use crate::support::write;

/// A job of the called workflow. GitHub tells its name only to a token that may read actions.
fn called(world: &World, name: Option<&str>, run: u32) -> Job {
    let mut job = world.pull_request();
    job.contexts["job"]["workflow_ref"] =
        "shop/cart/.github/workflows/test.yml@refs/heads/main".into();
    job.variables.insert("GITHUB_RUN_ID", run.to_string());
    let id = job.contexts["job"]["check_run_id"].to_string();
    world
        .github
        .state()
        .jobs
        .extend(name.map(|name| (id, name.to_owned())));
    job
}

fn turned_green(job: Job) -> Job {
    let red = std::fs::read_to_string(job.workspace.join("run.spectrum.jsonl")).unwrap();
    write(
        &job.workspace,
        "run.spectrum.jsonl",
        red.replace("failed", "passed"),
    );
    job
}

fn reds(world: &World) -> Vec<bool> {
    let comments = world.github.comments();
    comments
        .iter()
        .map(|comment| comment.contains("❌"))
        .collect()
}

#[test]
fn green_never_replaces_the_red_of_another_call() {
    for [one, other] in [[Some("jdk17 / test"), Some("jdk21 / test")], [None, None]] {
        let world = with_red_pull_request();
        let run = |job: Job| -> Value { job.run(json!({})).outputs };
        run(called(&world, one, 100));
        run(turned_green(called(&world, other, 100)));
        assert_eq!(reds(&world), [true]);
        assert!(world.github.comments()[0].contains(&format!("`{}`", one.unwrap_or("test"))));

        let [first, second] = [other, one].map(|name| run(called(&world, name, 101)));
        assert_eq!(reds(&world), [true, true]);
        assert_ne!(first["report-url"], second["report-url"]);

        for name in [one, other] {
            run(turned_green(called(&world, name, 102)));
        }
        assert_eq!(reds(&world), [false, false]);
    }
}

#[test]
fn each_call_merges_its_own_shards_and_the_caller_all() {
    let world = with_red_pull_request();
    for (name, command) in [("jdk17 / test", "exit 1"), ("jdk21 / test", "true")] {
        called(&world, Some(name), 100).run(json!({"shard": "1/1", "run": command}));
    }
    let sees = |job: Job| {
        let summary = job.run(json!({"merge-shards": true})).summary;
        ["1 of 1 left no recording", "1 of 1 succeeded"].map(|note| summary.contains(note))
    };
    assert_eq!(
        sees(called(&world, Some("jdk17 / report"), 100)),
        [true, false]
    );
    assert_eq!(
        sees(called(&world, Some("jdk21 / report"), 100)),
        [false, true]
    );
    assert_eq!(sees(world.pull_request()), [true, true]);
}
