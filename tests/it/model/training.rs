//! `faultline train`.

use super::bugs::{Folder, run, score};
use crate::support;

#[test]
fn a_new_model_learns_what_marks_the_faults_of_its_corpus() {
    let folder = Folder::with_corpus(&["a", "b"]);
    let said = folder.stdout("train bugs --start scratch --out model");
    assert!(said.contains("Trained a new model on 8 bugs"), "{said}");
    assert!(score(&folder.report(&run(8), "--model model"), 9) > 0.8);
    assert!(score(&folder.report(&run(8), ""), 9) < 0.4);
}

#[test]
fn a_small_history_adapts_the_shipped_model() {
    let folder = Folder::with_corpus(&["shop"]);
    let said = folder.stdout("train bugs --out model");
    assert!(
        said.contains("Adapted the shipped model to 4 bugs"),
        "{said}"
    );
    let [shipped, adapted] =
        ["", "--model model"].map(|model| score(&folder.report(&run(5), model), 6));
    assert!(adapted > shipped, "{adapted} after {shipped}");
}

#[test]
fn the_seed_alone_decides_the_model() {
    let folder = Folder::with_corpus(&["a"]);
    let train = |seed: u32, threads: &str| {
        let mut command = folder.command(&format!(
            "train bugs --start scratch --seed {seed} --out model"
        ));
        support::stdout_with(0, command.env("RAYON_NUM_THREADS", threads));
        folder.read("model")
    };
    let first = train(1, "1");
    assert!(first == train(1, "3"));
    assert!(first != train(2, "1"));
}

#[test]
fn a_model_of_version_1_still_opens() {
    let folder = Folder::empty();
    let stored = support::checkout("tests/formats/version-1.fused.safetensors");
    folder.write("model", std::fs::read(stored).unwrap());
    assert!(score(&folder.report(&run(8), "--model model"), 9) > 0.8);
}

#[test]
fn a_damaged_or_newer_model_is_refused_by_name() {
    let folder = Folder::with_corpus(&["a"]);
    let stored = std::fs::read(support::checkout(
        "tests/formats/version-1.fused.safetensors",
    ))
    .unwrap();
    let edited = |from: &str, to: &str| {
        let at = stored
            .windows(from.len())
            .position(|part| part == from.as_bytes())
            .unwrap();
        [&stored[..at], to.as_bytes(), &stored[at + from.len()..]].concat()
    };
    for (bytes, because) in [
        (
            stored[..stored.len() / 2].to_vec(),
            "model m: it is not a whole model file",
        ),
        (
            edited(r#"version\":1"#, r#"version\":7"#),
            "it has version 7",
        ),
        (
            edited("ochiai_rank", "ochiai_bank"),
            "needs the feature `ochiai_bank`",
        ),
        (
            edited("subtle.bias", "subtle.boas"),
            "lacks its `subtle.bias`",
        ),
    ] {
        folder.write("m", bytes);
        folder.assert_refuses("eval bugs --model m", because);
    }
}

#[test]
fn a_corpus_that_cannot_teach_is_refused_with_the_cause() {
    let folder = Folder::with_corpus(&["a"]);
    folder.assert_refuses("train missing", "cannot read missing");
    folder.assert_refuses("train bugs --only b", "leave no bug");
    folder.assert_refuses("train bugs --only a-1 --start scratch", "at least two bugs");
    folder.assert_refuses("train bugs --augment smote", "name one with --detector");
    folder.write("notes/todo.txt", "");
    folder.assert_refuses("train notes", "notes holds no bug");
    folder.add_bug("stale/a-1", "a", 1, 99);
    folder.assert_refuses("train stale", "nothing to learn from");
    folder.write("bugs/a-2/truth.json", "{\"project\": \"a\"}");
    folder.assert_refuses("train bugs", "truth.json: missing field `faulty`");
    assert!(!folder.path().join("faultline-model.safetensors").exists());
}
