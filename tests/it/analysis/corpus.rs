//! Real bugs.

use serde_json::Value;

use crate::support::{analyze, corpus_data, output_with};

#[test]
fn plain_ochiai_matches_an_independent_implementation_on_the_corpus() {
    let Some(corpus) = corpus_data("defects4j") else {
        return;
    };
    let mut scorer = std::process::Command::new("python3");
    scorer
        .arg(corpus.join("../../tools/score.py"))
        .arg(env!("CARGO_BIN_EXE_faultline"))
        .arg(&corpus);
    scorer.args([
        "--skip", "Chart", "--", "--ranker", "ochiai", "--cc", "keep",
    ]);
    let figures: Value = serde_json::from_slice(&output_with(0, &mut scorer).stdout).unwrap();
    assert_eq!(
        [&figures["top1"], &figures["top5"], &figures["mfr"]],
        [9.8, 43.5, 43.5]
    );
}

#[test]
fn bare_coverage_and_c_programs_get_a_ranking() {
    for entry in ["defects4j/Chart-5", "siemens/Totinfo-9"] {
        let Some(entry) = corpus_data(entry) else {
            return;
        };
        let spectrum = entry.join("run.spectrum.jsonl.zst");
        let report = analyze(
            tempfile::tempdir().unwrap().path(),
            &[spectrum.to_str().unwrap()],
        );
        let scores = report["lines"]
            .as_array()
            .unwrap()
            .iter()
            .map(|line| line["score"].as_f64().unwrap());
        let scores: Vec<f64> = scores.collect();
        assert!(scores.is_sorted_by(|a, b| a >= b) && scores[0] > scores[scores.len() - 1]);
    }
}
