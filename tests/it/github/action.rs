//! The Action's own steps, in a shallow checkout as `actions/checkout` makes it.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use tempfile::TempDir;

use super::mock::{Answer, GitHub};
use super::runner::Job;
use crate::support::{checkout, commit_all, copy_tree, faultline, git, output_with, skip, write};

const SOURCE: &str = "src/Cart.java";

struct World {
    folder: TempDir,
    origin: PathBuf,
    github: GitHub,
}

impl World {
    /// A repository whose `main` has one commit with what `fill` writes.
    fn new(fill: impl FnOnce(&Path)) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let origin = folder.path().join("origin");
        write(&origin, "README", "");
        git(&origin, &["init", "--quiet"]);
        fill(&origin);
        commit_all(&origin);
        Self {
            folder,
            origin,
            github: GitHub::start(),
        }
    }

    fn commit(&self, path: &str, content: &str) -> String {
        write(&self.origin, path, content);
        commit_all(&self.origin);
        git(&self.origin, &["rev-parse", "HEAD"])
    }

    /// A job with one commit of history.
    fn job(&self, revision: &str) -> Job {
        let workspace = tempfile::Builder::new()
            .prefix("work space")
            .tempdir_in(&self.folder)
            .unwrap()
            .keep();
        let commit = git(&self.origin, &["rev-parse", revision]);
        git(&workspace, &["init", "--quiet"]);
        git(
            &workspace,
            &[
                "remote",
                "add",
                "origin",
                &format!("file://{}", self.origin.display()),
            ],
        );
        git(
            &workspace,
            &["fetch", "--quiet", "--depth=1", "origin", &commit],
        );
        git(&workspace, &["checkout", "--quiet", &commit]);
        let mut job = Job::new(&workspace, self.folder.path(), &self.github.url);
        job.variables.insert("GITHUB_SHA", commit);
        job
    }

    /// A job on the merge of the branch `topic` into `main`.
    fn pull_request(&self) -> Job {
        git(
            &self.origin,
            &["checkout", "--quiet", "-B", "merge", "main"],
        );
        git(
            &self.origin,
            &["merge", "--quiet", "--no-ff", "--no-edit", "topic"],
        );
        let mut job = self.job("merge");
        let head = git(&self.origin, &["rev-parse", "topic"]);
        job.contexts["github"]["event"]["pull_request"] =
            json!({"number": 7, "head": {"sha": head}});
        job.variables.insert("GITHUB_BASE_REF", "main".into());
        job
    }

    fn with_example(name: &str) -> Self {
        let world =
            Self::new(|origin| copy_tree(&checkout("examples").join(name), &origin.join("app")));
        git(&world.origin, &["checkout", "--quiet", "-b", "topic"]);
        world.commit("README", "A change that leaves the bug as it was.");
        world
    }
}

fn report(outputs: &Value) -> Value {
    let path = Path::new(outputs["out"].as_str().unwrap()).join("report.json");
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

fn reports_on(example: &str, command: &str) {
    let world = World::with_example(example);
    let (job, github) = (world.pull_request(), &world.github);
    let red = job.run(json!({"working-directory": "app", "run": format!("test -z \"$GITHUB_TOKEN$TOKEN\"\n{command}")}));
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
    let mut init = faultline(&world.origin.join("app"));
    output_with(
        0,
        init.args(["init", "github", "--shards", "2", "--", command]),
    );
    let workflow = std::fs::read(world.origin.join(".github/workflows/faultline.yml")).unwrap();
    let workflow: Value = serde_norway::from_slice(&workflow).unwrap();
    let inputs = |job: &str| {
        workflow["jobs"][job]["steps"]
            .as_array()
            .unwrap()
            .last()
            .unwrap()["with"]
            .clone()
    };
    let mut sizes = Vec::new();
    for shard in [1, 2] {
        let mut job = world.pull_request();
        job.contexts["matrix"] = json!({"shard": shard});
        job.contexts["strategy"] = json!({"job-total": 2});
        let finished = job.run(inputs("test"));
        assert!(finished.summary.is_empty() && world.github.comments().is_empty());
        sizes.push(
            report(&finished.outputs)["totals"]["tests"]
                .as_u64()
                .unwrap(),
        );
    }
    let mut last = world.pull_request();
    last.contexts["needs"] = json!({"test": {"result": "failure"}});
    let merged = last.run(inputs("report"));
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

/// A repository with a spectrum in which every line of [`SOURCE`] is as suspect as the others.
fn with_spectrum(failures: usize) -> World {
    World::new(|origin| {
        let lines = json!({"method": [0, 0, 0, 0, 0, 0], "number": [1, 2, 3, 4, 5, 6]});
        let header = json!({"format": "faultline-spectrum", "version": 1, "files": [SOURCE], "methods": [{"file": 0}], "lines": lines});
        let test = |at| {
            format!(
                "{}\n",
                json!({"name": format!("t{at}"), "outcome": "failed", "lines": [0, 1, 2, 3, 4, 5]})
            )
        };
        write(
            origin,
            "run.spectrum.jsonl",
            format!("{header}\n{}", (0..failures).map(test).collect::<String>()),
        );
        write(origin, SOURCE, "a\nb\nc\nd\ne\nf\n");
    })
}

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
    changed.map(|line| line["line"].as_u64().unwrap()).collect()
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
fn a_broken_build_keeps_its_status_and_replaces_the_old_verdict() {
    let world = with_spectrum(1);
    git(&world.origin, &["checkout", "--quiet", "-b", "topic"]);
    world.commit("NEWS", "");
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
