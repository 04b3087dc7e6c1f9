//! The Action's own steps, from its inputs to what it publishes.

use serde_json::json;

use super::mock::Answer;
use super::world::{World, with_red_pull_request, with_spectrum};
use crate::support::skip;

fn reports_on(example: &str, command: &str) {
    let world = World::with_example(example);
    let (job, github) = (world.pull_request(), &world.github);
    let warnings = "for line in $(seq 12); do echo Old.java:$line: warning: deprecated; done";
    // The guess has several lines to annotate. `proofs.rs` publishes a proof.
    let red = job.run(json!({"working-directory": "app", "verify": "off", "run": format!("test -z \"$GITHUB_TOKEN$TOKEN\"\n{warnings}\n{command}")}));
    assert_eq!(
        (red.status, &red.outputs["status"]),
        (1, &json!("red")),
        "{}",
        red.log
    );
    let (file, line) = red.outputs["suspect"]
        .as_str()
        .unwrap()
        .split_once(':')
        .unwrap();
    assert!(
        file.starts_with("app/src/main/")
            && red
                .log
                .contains(&format!("::error file={file},line={line},")),
        "{}",
        red.log
    );
    let is_ours = |line: &&str| line.contains("title=faultline");
    let ours: Vec<_> = red.log.lines().filter(is_ours).collect();
    let shown: Vec<_> = red.annotations().into_iter().filter(is_ours).collect();
    assert!(ours.len() > 1 && shown == ours, "{}", red.log);
    let [comment] = &github.comments()[..] else {
        panic!("{}", red.log)
    };
    let permalink = format!("/blob/{}/{file}#L{line})", job.variables["GITHUB_SHA"]);
    assert!(
        comment.ends_with(&red.summary)
            && comment.contains(&permalink)
            && comment.contains("passed by luck"),
        "{comment}"
    );
    let artifact = red.outputs["report-url"].as_str().unwrap();
    assert!(comment.contains(artifact));
    assert!(
        job.storage
            .join("artifacts")
            .join(artifact.rsplit('/').next().unwrap())
            .join("report.html")
            .is_file()
    );

    // The rest analyses that build's recording, as a later step would.
    let again =
        json!({"working-directory": "app", "paths": red.outputs["out"], "args": "--top '1'"});
    let updated = job.run(again.clone());
    assert_eq!(
        (updated.status, &updated.outputs["suspect"]),
        (0, &red.outputs["suspect"]),
        "{}",
        updated.log
    );
    assert!(
        github.comments().len() == 1
            && github.comments()[0].ends_with(&updated.summary)
            && updated.summary != red.summary
    );

    github.state().is_read_only = true;
    let fork = job.run(again.clone());
    assert!(
        fork.status == 0
            && fork.log.contains("::notice")
            && fork.log.contains("::error file=")
            && fork.summary.contains(&permalink)
    );
    github.state().is_read_only = false;
    for (status, level) in [(403, "::notice"), (500, "::warning")] {
        github.state().script = vec![("GET", Answer::new(status, json!({}))); 3].into();
        let refused = job.run(again.clone());
        assert!(
            refused.status == 0
                && refused.log.contains(level)
                && refused.summary.contains(&permalink),
            "{}",
            refused.log
        );
    }
}

#[test]
fn it_reports_on_the_maven_example() {
    reports_on("maven", "mvn -B -q test");
}

#[test]
fn it_reports_on_the_gradle_example() {
    if which::which("gradle").is_err() {
        return skip("needs Gradle");
    }
    reports_on("gradle", "gradle --no-daemon -q test");
}

#[test]
fn a_broken_build_keeps_its_status_and_replaces_the_old_verdict() {
    let world = with_red_pull_request();
    let job = world.pull_request();
    job.run(json!({}));
    assert!(world.github.comments()[0].contains("❌"));
    let broken = job.run(json!({"run": "exit 42"}));
    assert_eq!(
        (broken.status, &broken.outputs["status"]),
        (42, &json!("inconclusive")),
        "{}",
        broken.log
    );
    assert!(world.github.comments().len() == 1 && !world.github.comments()[0].contains("❌"));
}

#[test]
fn inputs_are_never_run_and_misuse_is_named() {
    let world = with_spectrum(1);
    let job = world.job("main");
    let hostile = "$(touch hit) `touch hit`; touch hit";
    job.run(json!({"name": hostile}));
    for input in ["paths", "args", "shard", "binary"] {
        assert_eq!(job.run(json!({input: hostile})).status, 2, "{input}");
    }
    assert!(!job.workspace.join("hit").exists());
    assert!(
        job.run(json!({"run": "true", "shard": "3/2"}))
            .log
            .contains("such as 2/4")
    );
}

#[test]
fn on_enterprise_server_it_reports_without_artifacts() {
    let world = with_red_pull_request();
    let mut job = world.pull_request();
    job.variables
        .insert("GITHUB_SERVER_URL", world.github.url.clone());
    for inputs in [json!({}), json!({"run": "true", "shard": "1/2"})] {
        let finished = job.run(inputs);
        assert!(
            finished.status == 0 && !finished.log.contains("::error::"),
            "{}",
            finished.log
        );
        assert!(
            finished
                .log
                .contains("Nothing is uploaded on Enterprise Server")
        );
    }
    assert!(world.github.comments()[0].contains("❌"));
    let merged = job.run(json!({"merge-shards": true}));
    assert!(
        merged.status == 2 && merged.log.contains("Enterprise Server lacks"),
        "{}",
        merged.log
    );
}

#[test]
fn the_default_workflow_tests_even_where_it_cannot_get_the_action() {
    let world = World::with_example("maven");
    let command = "echo tested ${FAULTLINE_SHARD:-all} in ${PWD##*/}; exit 3 #";
    let whole = world.workflow(&["--", command]);
    assert!(whole["on"].get("merge_group").is_some());
    let sharded = world.workflow(&["--shards", "2", "--", command]);
    let mut job = world.pull_request();
    job.can_get_action = false;
    job.contexts["matrix"] = json!({"shard": 1});
    // A pull request from a fork gets no variables.
    for variables in [json!({}), json!({"FAULTLINE_REPOSITORY": "acme/private"})] {
        job.contexts["vars"] = variables;
        for workflow in [&whole, &sharded] {
            let finished = job.run_workflow(&workflow["jobs"]["test"]);
            assert!(
                finished.status == 3
                    && finished.log.contains("tested all in app")
                    && finished.log.contains("could not be fetched"),
                "{}",
                finished.log
            );
        }
        assert_eq!(job.run_workflow(&sharded["jobs"]["report"]).status, 0);
    }
    job.can_get_action = true;
    let finished = job.run_workflow(&whole["jobs"]["test"]);
    assert_eq!(
        (finished.status, finished.log.matches("tested all").count()),
        (3, 1)
    );
    assert_eq!(finished.outputs["status"], "inconclusive");
}
