//! Verification in the Action, from a checkout of one commit.

use serde_json::{Value, json};

use super::runner::{Finished, Job};
use super::world::{World, report};
use crate::support::{checkout, copy_tree, git, write};

const ITEM: &str = "app/src/main/java/shop/Item.java";

/// The example's bug comes with the pull request, beside a harmless edit.
fn with_breaking_change() -> World {
    let source = std::fs::read_to_string(checkout(&ITEM.replace("app", "examples/maven"))).unwrap();
    let world = World::new(|origin| {
        copy_tree(&checkout("examples/maven"), &origin.join("app"));
        write(
            origin,
            ITEM,
            source.replace("unitPrice / 10 * quantity", "price / 10"),
        );
    });
    git(&world.origin, &["checkout", "--quiet", "-b", "topic"]);
    world.commit(ITEM, &source.replace("to add", "to put in"));
    world
}

#[track_caller]
fn assert_proved(world: &World, job: &Job, finished: &Finished) {
    let report = report(&finished.outputs);
    let [finding] = &report["findings"].as_array().unwrap()[..] else {
        panic!("{}", finished.log)
    };
    let (place, test) = (&finding["places"][0], finding["tests"][0].as_u64().unwrap());
    assert_eq!(
        json!([
            finding["kind"],
            finding["proved"],
            place["file"],
            place["line"],
            report["tests"][test as usize]["name"]
        ]),
        json!(["change", true, ITEM, 23, "bulkDiscountOnOddPrice"]),
        "{}",
        finished.log
    );
    assert_eq!(finished.outputs["suspect"], format!("{ITEM}:23"));
    assert!(world.github.comments()[0].contains(&format!("{ITEM}#L23")));
    let artifact = finished.outputs["report-url"]
        .as_str()
        .unwrap()
        .rsplit('/')
        .next()
        .unwrap();
    let patch = job
        .storage
        .join("artifacts")
        .join(artifact)
        .join("undo-1.patch");
    git(&job.workspace, &["apply", patch.to_str().unwrap()]);
    let undone = std::fs::read_to_string(job.workspace.join(ITEM)).unwrap();
    assert!(undone.contains("price / 10") && undone.contains("to put in"));
}

fn testing(selection: &str) -> Value {
    let run = format!("mvn -B -q test -Dtest='{selection}'");
    // Generous, so that a busy machine still gets to the proof.
    json!({"working-directory": "app", "run": run, "verify-budget": 600})
}

#[test]
fn a_proof_and_its_patch_are_published() {
    let world = with_breaking_change();
    let job = world.pull_request();
    let finished = job.run(testing("CartTest"));
    assert!(
        finished.status == 1 && finished.log.contains("600 s"),
        "{}",
        finished.log
    );
    assert_proved(&world, &job, &finished);

    let mut inputs = testing("CartTest");
    inputs["verify"] = "off".into();
    let guessed = world.pull_request().run(inputs);
    assert_eq!(report(&guessed.outputs)["findings"][0]["proved"], false);
}

#[test]
fn what_a_shard_proved_reaches_the_merged_report() {
    let world = with_breaking_change();
    for (shard, selection) in [
        ("1/2", "!CartTest#*OddPrice"),
        ("2/2", "CartTest#*OddPrice"),
    ] {
        let mut inputs = testing(selection);
        inputs["shard"] = shard.into();
        world.pull_request().run(inputs);
    }
    let last = world.pull_request();
    let merged = last.run(json!({"working-directory": "app", "merge-shards": true}));
    assert_eq!(report(&merged.outputs)["totals"]["tests"], 8);
    assert_proved(&world, &last, &merged);
}
