//! Editing between `run` and `analyze`.

use serde_json::Value;

use super::project::{Project, assert_says};
use crate::support;

const ITEM: &str = "src/main/java/shop/Item.java";
const TEST: &str = "src/test/java/shop/CartTest.java";

fn failed_at(report: &Value) -> &Value {
    let mut tests = report["tests"].as_array().unwrap().iter();
    &tests.find(|test| test["outcome"] == "failed").unwrap()["failed_at"]
}

#[test]
fn lines_are_followed_through_edits_made_after_the_run() {
    let project = Project::copy("examples/maven");
    support::git(&project.root, &["init", "--quiet"]);
    support::commit_all(&project.root);
    // Uncommitted, so that git never sees the versions that run.
    for path in [ITEM, TEST] {
        project.edit(path, "package shop;", "package shop;\n// tested");
    }
    project.run(1, &["mvn", "-B", "-q", "test"]);
    let ran = project.report("target/faultline");
    assert_eq!(ran["lines"][0]["file"], ITEM);

    for path in [ITEM, TEST] {
        project.edit(
            path,
            "package shop;",
            "// one\n// two\n// three\npackage shop;",
        );
    }
    project.edit("pom.xml", "</project>", "<!-- later --></project>");
    support::commit_all(&project.root);
    let report = support::analyze(&project.root, &[]);
    for (then, now) in [
        (&ran["lines"][0], &report["lines"][0]),
        (failed_at(&ran), failed_at(&report)),
    ] {
        assert_eq!(now["line"], then["line"].as_u64().unwrap() + 3);
        assert_eq!(now["source"], then["source"].as_str().unwrap());
        assert_eq!(now["probability"], then["probability"]);
    }
    assert_eq!(
        (&report["change"], &report["commit"]),
        (&ran["change"], &ran["commit"])
    );
    assert_says(&report["notices"].to_string(), "differs from what ran");

    let suspect = &ran["lines"][0]["source"];
    project.edit(ITEM, suspect.as_str().unwrap(), "mended();");
    let report = support::analyze(&project.root, &[]);
    assert_eq!(report["lines"][0]["rewritten"], true);
    assert_eq!(&report["lines"][0]["source"], suspect);
}
