//! The networks that learn on the run.

use serde_json::{Value, json};

use super::corpus::{self, Corpus};
use crate::support::write;

/// The line numbers that share the best score.
fn best(report: &Value) -> Vec<u64> {
    let lines = report["lines"].as_array().unwrap();
    let best = lines
        .iter()
        .filter(|line| line["score"] == lines[0]["score"]);
    best.map(|line| line["line"].as_u64().unwrap()).collect()
}

#[test]
fn each_network_finds_the_one_line_that_decides_the_outcome() {
    let corpus = Corpus::new();
    let header = corpus::run(0).lines().next().unwrap().to_owned();
    let test = |index: u32| {
        let pattern = (index + 1).wrapping_mul(2_654_435_761) >> 16;
        let lines: Vec<u32> = (0..12).filter(|line| pattern >> line & 1 == 1).collect();
        let outcome = if lines.contains(&7) {
            "failed"
        } else {
            "passed"
        };
        format!(
            "\n{}",
            json!({"name": format!("case{index}"), "outcome": outcome, "lines": lines})
        )
    };
    write(
        corpus.path(),
        "new.spectrum.jsonl",
        header + &(0..80).map(test).collect::<String>(),
    );
    for ranker in ["mlp", "cnn", "rnn", "count-dnn"] {
        let report = corpus.report(&format!("--ranker {ranker} --detector none"));
        assert_eq!(best(&report), [8], "{ranker}");
    }
}

#[test]
fn the_seed_and_the_labels_decide_a_ranking() {
    let corpus = Corpus::new();
    let scores = |options: &str| {
        let report = corpus.report(&format!("--ranker mlp --detector tricoco {options}"));
        let lines = report["lines"].as_array().unwrap().iter();
        lines
            .map(|line| line["score"].as_f64().unwrap())
            .collect::<Vec<_>>()
    };
    let kept = scores("--cc keep");
    assert_eq!(scores("--cc keep --seed 1"), kept);
    for options in ["--cc keep --seed 2", "--cc relabel", "--cc trim"] {
        assert_ne!(scores(options), kept, "{options}");
    }
}

#[test]
fn only_counts_find_a_loop_that_runs_too_often() {
    let corpus = Corpus::new();
    let header = corpus::run(0).lines().next().unwrap().to_owned();
    let test = |index: u64| {
        let (outcome, turns) = if index < 4 {
            ("failed", 40 + index)
        } else {
            ("passed", 1 + index % 2)
        };
        format!(
            "\n{}",
            json!({"name": format!("case{index}"), "outcome": outcome, "lines": [0, 1, 2], "counts": [1, turns, 1]})
        )
    };
    write(
        corpus.path(),
        "new.spectrum.jsonl",
        header + &(0..20).map(test).collect::<String>(),
    );
    let best = |options: &str| {
        best(&corpus.report(&format!("--ranker count-dnn --detector none {options}"))).len()
    };
    assert_eq!(
        self::best(&corpus.report("--ranker count-dnn --detector none")),
        [2]
    );
    assert_eq!(best("--virtual-tests coverage-blocks"), 3);
    assert_eq!(best("--trained-on coverage --virtual-tests statements"), 3);
}
