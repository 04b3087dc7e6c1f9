//! Jobs that each record a part of the tests, and the job that analyses them all.

use serde_json::{Value, json};

use super::world::{World, report};
use crate::support::{checkout, output_with, skip, write};

/// Runs the jobs of the workflow that `init github --shards 2` writes, and gives the last one's report.
fn sharded(world: &World, test_class: &str, command: &str) -> Value {
    // The examples have one test class each, which no shard could share.
    let path = format!("app/src/test/java/{test_class}.java");
    let (source, name) = (
        std::fs::read_to_string(world.origin.join(&path)).unwrap(),
        test_class.rsplit('/').next().unwrap(),
    );
    for copy in ["ATest", "BTest"] {
        world.commit(&path.replace(name, copy), &source.replace(name, copy));
    }
    let jobs = &world.workflow(&["--action", "./", "--shards", "2", "--", command])["jobs"];
    let mut sizes = Vec::new();
    for shard in [1, 2] {
        let mut job = world.pull_request();
        job.contexts["matrix"] = json!({"shard": shard});
        job.contexts["strategy"] = json!({"job-total": 2});
        let finished = job.run_workflow(&jobs["test"]);
        assert!(finished.summary.is_empty() && world.github.comments().is_empty());
        sizes.push(
            report(&finished.outputs)["totals"]["tests"]
                .as_u64()
                .unwrap(),
        );
    }
    let mut last = world.pull_request();
    last.contexts["needs"] = json!({"test": {"result": "failure"}});
    let merged = last.run_workflow(&jobs["report"]);
    assert_eq!(
        (merged.status, world.github.comments().len()),
        (0, 1),
        "{}",
        merged.log
    );

    let merged = report(&merged.outputs);
    assert!(
        !sizes.contains(&0) && merged["totals"]["tests"] == sizes.iter().sum::<u64>(),
        "{sizes:?}"
    );
    merged
}

#[test]
fn maven_shards_rank_like_the_whole() {
    let (world, command) = (World::with_example("maven"), "mvn -B -q test");
    let merged = sharded(&world, "shop/CartTest", command);
    let whole = report(
        &world
            .pull_request()
            .run(json!({"working-directory": "app", "run": command}))
            .outputs,
    );
    assert_eq!(
        (&merged["totals"], &merged["lines"]),
        (&whole["totals"], &whole["lines"])
    );
}

#[test]
fn gradle_shards_run_every_class_once() {
    if which::which("gradle").is_err() {
        return skip("needs Gradle");
    }
    let merged = sharded(
        &World::with_example("gradle"),
        "library/LoanTest",
        "gradle --no-daemon -q test",
    );
    for class in ["library.ATest", "library.BTest", "library.LoanTest"] {
        assert!(
            merged["tests"]
                .as_array()
                .unwrap()
                .iter()
                .any(|test| test["class"] == class),
            "{class}"
        );
    }
}

#[test]
fn the_shard_script_suits_isolated_projects() {
    if which::which("gradle").is_err() {
        return skip("needs Gradle");
    }
    let folder = tempfile::tempdir().unwrap();
    write(
        folder.path(),
        "settings.gradle",
        "rootProject.name = 'shop'; include 'core'",
    );
    let check = "plugins { id 'java' }\nassert test.inputs.properties.faultlineShard == '1/2'";
    write(folder.path(), "core/build.gradle", check);
    let mut gradle = std::process::Command::new("gradle");
    gradle.current_dir(&folder).env("FAULTLINE_SHARD", "1/2");
    gradle.args([
        "--no-daemon",
        "-Dorg.gradle.unsafe.isolated-projects=true",
        "test",
        "-I",
    ]);
    output_with(0, gradle.arg(checkout("action/shard.gradle")));
}

#[test]
fn a_shard_without_a_recording_is_named_until_it_is_run_again() {
    let world = World::with_example("maven");
    let shard = |shard: &str, attempt: &str, command: &str| {
        let mut job = world.pull_request();
        job.variables.insert("GITHUB_RUN_ATTEMPT", attempt.into());
        job.run(json!({"working-directory": "app", "shard": shard, "run": command}));
    };
    let merge = || {
        let merged = world
            .pull_request()
            .run(json!({"working-directory": "app", "merge-shards": true}));
        assert_eq!(merged.status, 0, "{}", merged.log);
        (merged.outputs["status"].clone(), merged.summary)
    };
    // The third never reports, as when its runner is lost.
    shard("1/3", "1", "mvn -B -q test");
    shard("2/3", "1", "exit 1");
    let (status, summary) = merge();
    assert_eq!(status, "red");
    for (number, is_named) in [(1, false), (2, true), (3, true)] {
        let gap = format!("Shard {number} of 3 left no recording");
        assert_eq!(summary.contains(&gap), is_named, "{summary}");
    }

    shard(
        "1/3",
        "2",
        "mvn -B -q test -Dtest='CartTest#bulkDiscountOnRoundPrice'",
    );
    shard("2/3", "2", "true");
    let (status, summary) = merge();
    assert!(
        status == "inconclusive" && summary.contains("Shard 3 of 3 left no"),
        "{summary}"
    );
    shard("3/3", "2", "true");
    let (status, summary) = merge();
    assert!(
        status == "green" && !summary.contains("left no recording"),
        "{summary}"
    );
}
