//! The four detectors, shipped and trained.

use std::fs;

use faultline::nn::ModelFile;

use super::corpus::{self, Corpus};
use crate::support::{checkout, write};

const DETECTORS: [&str; 4] = ["neuralccd", "mlcci", "core", "tricoco"];

#[test]
fn the_shipped_detectors_flag_the_tests_that_ran_the_fault() {
    let corpus = Corpus::new();
    for detector in DETECTORS {
        let flagged = corpus.flagged(&format!("--detector {detector}"));
        assert!(
            flagged.starts_with(&Vec::from_iter(corpus::CC)) && flagged.len() < 20,
            "{detector}: {flagged:?}"
        );
    }
}

#[test]
fn each_detector_trains_with_defacc_and_finds_the_cc_tests_of_a_new_bug() {
    let corpus = Corpus::new();
    for detector in DETECTORS {
        corpus.stdout(&format!(
            "train bugs --detector {detector} --augment defacc --out model"
        ));
        corpus.assert_finds_the_cc_tests("--model model");
    }
}

#[test]
fn a_model_depends_on_its_seed_and_options_and_not_on_the_cache() {
    let corpus = Corpus::new();
    let trained = |options: &str| {
        corpus.stdout(&format!(
            "train bugs --detector mlcci --out model {options}"
        ));
        let file = ModelFile::read(&corpus.path().join("model")).unwrap();
        file.array("forest.nodes").unwrap().clone()
    };
    let plain = trained("--seed 1");
    assert_eq!(trained("--cache cache"), plain);
    assert_eq!(trained("--cache cache"), plain);
    for options in ["--seed 2", "--features bits", "--augment smote"] {
        assert_ne!(trained(options), plain, "{options}");
    }
}

#[test]
fn runs_with_next_to_nothing_in_them_are_analysed() {
    let corpus = Corpus::new();
    let header = corpus::run(0).lines().next().unwrap().to_owned();
    let test = |name: &str, outcome: &str, lines: &str| {
        format!("\n{{\"name\":\"{name}\",\"outcome\":\"{outcome}\",\"lines\":[{lines}]}}")
    };
    for tests in [
        test("a", "failed", "0"),
        test("a", "passed", "0"),
        test("a", "failed", "") + &test("b", "passed", "0"),
        test("a", "failed", "0") + &test("b", "passed", "1"),
        test("a", "failed", "0") + &test("b", "passed", "0"),
    ] {
        write(
            corpus.path(),
            "new.spectrum.jsonl",
            format!("{header}{tests}\n"),
        );
        for (detector, ranker) in DETECTORS
            .into_iter()
            .zip(["mlp", "cnn", "rnn", "count-dnn"])
        {
            let report = corpus.report(&format!(
                "--detector {detector} --ranker {ranker} --cc relabel"
            ));
            let lines = report["lines"].as_array().unwrap();
            assert_eq!(
                lines.len(),
                usize::from(tests.contains("\"failed\",\"lines\":[0]"))
            );
            assert!(lines.iter().all(|line| line["score"].is_f64()), "{report}");
        }
    }
}

#[test]
fn a_corpus_without_a_cc_test_is_refused() {
    let corpus = Corpus::new();
    write(
        corpus.path(),
        "bugs/a-0/truth.json",
        r#"{"project": "a", "faulty": []}"#,
    );
    corpus.assert_refuses("train bugs/a-0 --detector core", "nothing to learn from");
}

#[test]
fn a_model_with_the_wrong_arrays_is_refused() {
    let corpus = Corpus::new();
    for (detector, array) in [
        ("core", "extractor.0"),
        ("neuralccd", "scale"),
        ("mlcci", "forest.nodes"),
    ] {
        let mut file =
            ModelFile::read(&checkout(&format!("models/{detector}.safetensors"))).unwrap();
        file.insert(array, &[1, 2], vec![0.0, 0.0]);
        file.write(&corpus.path().join("model")).unwrap();
        corpus.assert_refuses("analyze new.spectrum.jsonl --model model", "is damaged");
    }
}

#[test]
fn version_1_models_open_whole() {
    let corpus = Corpus::new();
    for detector in DETECTORS {
        let sample = checkout(&format!("tests/formats/version-1.{detector}.safetensors"));
        fs::copy(sample, corpus.path().join("model")).unwrap();
        corpus.assert_finds_the_cc_tests("--model model");
    }
}
