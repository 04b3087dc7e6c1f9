//! `faultline eval --study`.

use std::fs;

use serde_json::Value;

use super::corpus::Corpus;
use crate::support::{corpus_data, stdout_with, write};

/// The cells of the first row with this name.
#[track_caller]
fn row<'a>(tables: &'a str, name: &str) -> Vec<&'a str> {
    let mut rows = tables.lines().map(|line| {
        line.trim_matches('|')
            .split('|')
            .map(str::trim)
            .collect::<Vec<_>>()
    });
    let row = rows.find(|cells| cells[0] == name);
    row.unwrap_or_else(|| panic!("no row {name} in:\n{tables}"))[1..].to_vec()
}

#[test]
fn a_study_writes_its_tables_and_plot_under_each_protocol() {
    let corpus = Corpus::new();
    for protocol in ["across-projects", "across-bugs", "inside-bug"] {
        let tables = corpus.stdout(&format!("eval bugs --study detectors --protocol {protocol} --detectors mlcci --augmenters none,resample"));
        assert_eq!(row(&tables, "a")[..3], ["2", "80", "12"]);
        assert_eq!(row(&tables, "resample")[..2], ["100 (100/100)"; 2]);
        let read = |extension: &str| {
            let path = format!("faultline-studies/detectors_suites_{protocol}_real.{extension}");
            fs::read_to_string(corpus.path().join(path)).unwrap()
        };
        assert!(read("md").starts_with(&tables));
        assert!(read("svg").contains("resample"));
    }
}

#[test]
fn a_study_resumes_and_redoes_only_what_is_missing_or_changed() {
    let corpus = Corpus::new();
    let study = "eval bugs --study small-sets --detectors mlcci,tricoco --augmenters smote";
    let parts = || {
        let files = walkdir::WalkDir::new(corpus.path().join("faultline-studies/cache"))
            .sort_by_file_name();
        let files = files
            .into_iter()
            .flatten()
            .filter(|file| file.file_type().is_file());
        files
            .map(|file| {
                (
                    file.metadata().unwrap().modified().unwrap(),
                    file.into_path(),
                )
            })
            .collect::<Vec<_>>()
    };
    let (tables, mut before) = (corpus.stdout(study), parts());
    let (_, damaged) = before.pop().unwrap();
    fs::write(damaged, "cut short").unwrap();
    assert_eq!(corpus.stdout(study), tables);
    assert!(parts().starts_with(&before));

    write(
        corpus.path(),
        "bugs/a-0/truth.json",
        r#"{"project": "a", "faulty": []}"#,
    );
    assert_eq!(row(&corpus.stdout(study), "a")[..3], ["2", "80", "6"]);
}

#[test]
fn the_rankers_study_ranks_with_each_treatment() {
    let tables = Corpus::new()
        .stdout("eval bugs --study rankers --rankers ochiai,mlp --sample 1 --format json");
    let tables: Value = serde_json::from_str(&tables).unwrap();
    let rows = tables["tables"][0]["rows"].as_array().unwrap();
    assert_eq!(rows.len(), 7);
    let ideal = rows
        .iter()
        .find(|row| row[0] == "relabel, true CC")
        .unwrap();
    // Both bugs have their fault first, among 12 lines.
    assert_eq!([&ideal[1], &ideal[4], &ideal[6]], ["2", "1.0", "8.33"]);
}

#[test]
fn the_counts_study_leaves_out_bugs_of_omission() {
    let corpus = Corpus::new();
    let truth =
        r#"{"project": "a", "omission": true, "faulty": [{"file": "shop/Cart.java", "line": 1}]}"#;
    write(corpus.path(), "bugs/a-0/truth.json", truth);
    let tables = corpus.stdout("eval bugs --study counts");
    assert_eq!(row(&tables, "a")[..2], ["1", "12.0"]);
    assert_eq!(row(&tables, "b")[0], "2");
    corpus.assert_refuses("eval bugs/a-0 --study counts", "no bug meets the rules");
}

#[test]
fn a_blend_is_the_default_model_at_weight_0_and_the_other_system_at_1() {
    let tables = Corpus::new().stdout("eval bugs --study blends");
    assert_eq!(row(&tables, "mlcci")[0], row(&tables, "tricoco")[0]);
    assert_eq!(row(&tables, "mlcci")[4], "100.0");
    assert_eq!(
        row(&tables, "ochiai, trimmed by mlcci")[4],
        "100.0 / 100.0 / 1.0"
    );
}

#[test]
fn a_protocol_that_the_corpus_is_too_small_for_is_refused() {
    let corpus = Corpus::new();
    corpus.assert_refuses(
        "eval bugs --study detectors --detectors core --only a",
        "two projects",
    );
    corpus.assert_refuses(
        "eval bugs --study detectors --detectors core --protocol across-bugs --sample 1",
        "a has one",
    );
}

#[test]
fn the_papers_scope_gives_the_chart_row_of_defaccs_table_1() {
    let Some(bugs) = corpus_data("defects4j") else {
        return;
    };
    let corpus = Corpus::new();
    let mut command = corpus.command(
        "eval --study detectors --scope papers --only Chart --detectors tricoco --augmenters none",
    );
    assert_eq!(
        row(&stdout_with(0, command.arg(bugs)), "Chart")[..3],
        ["19", "3473", "484"]
    );
}
