//! `faultline eval`.

use serde_json::{Value, json};

use super::bugs::{Folder, LINES, run, score};
use crate::support;

/// The figures of one ranker.
#[track_caller]
fn ranker<'a>(evaluation: &'a Value, diff: &str, name: &str) -> &'a Value {
    let mut rows = evaluation["diffs"][diff]["lines"]
        .as_array()
        .unwrap()
        .iter();
    rows.find(|row| row["name"] == name).unwrap()
}

#[test]
fn it_measures_each_project_with_a_model_of_the_others() {
    let folder = Folder::with_corpus(&["a", "b"]);
    let evaluation = folder.json("eval bugs --start scratch");
    assert_eq!(
        evaluation["protocol"],
        json!({"name": "across_projects", "folds": [["a"], ["b"]]})
    );
    assert!(ranker(&evaluation, "none", "fused")["top1"].as_f64() > Some(70.0));
    assert_eq!(
        ranker(&evaluation, "none", "Ochiai")["mfr"],
        (LINES + 1) as f64 / 2.0
    );
    assert_eq!(
        ranker(
            &evaluation,
            "regression",
            "changed lines first, then Ochiai"
        )["top1"],
        100.0
    );
    assert_eq!(evaluation["diffs"]["none"]["cc"]["projects"]["a"]["cc"], 12);
    assert!(evaluation["diffs"]["unrelated"].is_null());
}

#[test]
fn nothing_of_a_project_reaches_the_model_that_measures_it() {
    // Every fault of `b` is in line 5, which marks no fault of `a`, and there are many more of them to train on.
    let folder = Folder::with_corpus(&["a"]);
    for index in 0..16 {
        let corpus = if index < 4 { "bugs" } else { "more" };
        folder.add_bug(&format!("{corpus}/b-{index}"), "b", index % 4, 4);
    }
    let evaluation = folder.json("eval bugs --start scratch --train-also more");
    assert_eq!(evaluation["diffs"]["none"]["projects"]["b"]["top1"], 0.0);
}

#[test]
fn it_ranks_as_analyze_does_and_says_what_the_model_has_seen() {
    let folder = Folder::with_corpus(&["a"]);
    folder.stdout("train bugs --out model");
    let report = folder.report(&run(2), "--model model");
    let better = (1..=LINES).filter(|&number| score(&report, number) > score(&report, 3));
    let evaluation = folder.json("eval bugs --model model");
    assert_eq!(
        evaluation["diffs"]["none"]["ranks"]["a-1"],
        better.count() as f64 + 1.0
    );
    assert!(
        folder
            .stdout("eval bugs --model model")
            .contains("was trained on a, so")
    );
    assert!(
        !folder
            .stdout("eval bugs --shipped")
            .contains("was trained on")
    );
    assert!(
        folder
            .stdout("eval bugs")
            .starts_with("4 bugs, across the bugs of one project, in 4 folds.")
    );
}

#[test]
fn the_shipped_model_beats_ochiai_on_c_programs_that_it_never_saw() {
    let Some(corpus) = support::corpus_data("siemens") else {
        return;
    };
    let mut command = Folder::empty().command("eval --shipped --format json");
    let printed = support::stdout_with(0, command.current_dir(&corpus).arg("."));
    let evaluation: Value = serde_json::from_str(&printed).unwrap();
    let figure = |name, figure| ranker(&evaluation, "none", name)[figure].as_f64().unwrap();
    assert_eq!(evaluation["seen_projects"], json!([]));
    assert!(figure("fused", "mfr") < figure("Ochiai", "mfr"));
    assert!(figure("fused", "top5") >= figure("Ochiai", "top5"));
}

/// The model was trained on these bugs, so the floors say nothing of new ones. Each lies a bug or two below today's
/// figure, to catch new weights that are worse, and evidence that no longer means what the weights were fitted to.
#[test]
fn the_shipped_model_keeps_its_accuracy_on_real_bugs() {
    let Some(corpus) = support::corpus_data("defects4j") else {
        return;
    };
    let folder = Folder::empty();
    let mut command = folder.command("eval --shipped --only Cli,Codec,Csv,Lang --format json");
    let printed = support::stdout_with(0, command.arg(corpus));
    let evaluation: Value = serde_json::from_str(&printed).unwrap();
    assert_eq!(evaluation["bugs"], 122);
    for (diff, top1, top5, cc_f1) in [
        ("none", 41.5, 74.5, 69.0),
        ("regression", 89.0, 95.5, 81.0),
        ("large", 53.0, 81.0, 72.0),
        ("unrelated", 40.5, 72.0, 66.5),
    ] {
        let ranks = ranker(&evaluation, diff, "fused");
        assert!(ranks["top1"].as_f64() >= Some(top1), "{diff}: {ranks}");
        assert!(ranks["top5"].as_f64() >= Some(top5), "{diff}: {ranks}");
        let cc = &evaluation["diffs"][diff]["cc"];
        assert!(cc["f1"].as_f64() >= Some(cc_f1), "{diff}: {cc}");
    }
    let mfr = ranker(&evaluation, "none", "fused")["mfr"]
        .as_f64()
        .unwrap();
    assert!(mfr <= 8.2, "{mfr}");
}
