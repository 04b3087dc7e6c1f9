//! What the shipped weights must get right on any project.

use faultline::data::{Change, ChangedFile, Hunk, Matrix};
use faultline::formats::spectrum_file;
use faultline::locate::Case;
use faultline::locate::fused::Model;
use faultline::repo::Sources;
use proptest::collection::{btree_set, vec};
use proptest::prelude::*;
use serde_json::{Value, json};

use super::bugs::{Folder, LINES, diff, run, score, test};
use crate::support;

/// Bare coverage: no methods and no instructions.
fn bare(files: &[&str], lines_each: usize) -> Value {
    let methods: Vec<Value> = (0..files.len()).map(|file| json!({"file": file})).collect();
    let lines = 0..files.len() * lines_each;
    json!({
        "format": "faultline-spectrum", "version": 1, "files": files, "methods": methods,
        "lines": {
            "method": lines.clone().map(|line| line / lines_each).collect::<Vec<_>>(),
            "number": lines.map(|line| line % lines_each + 1).collect::<Vec<_>>()}
    })
}

fn flagged(report: &Value) -> Vec<&str> {
    let tests = report["tests"].as_array().unwrap().iter();
    let tests = tests.filter(|test| test["cc"] == true);
    tests.map(|test| test["name"].as_str().unwrap()).collect()
}

/// Only the failing tests and `lucky` run line 5.
fn one_rare_line(failing: usize, passing: usize) -> Vec<Value> {
    let mut rows = vec![
        bare(&["shop/Cart.java"], LINES),
        test("lucky", "passed", 0..LINES),
    ];
    rows.extend((0..failing).map(|index| test(&format!("red{index}"), "failed", 0..LINES)));
    let others = || (0..LINES).filter(|&line| line != 4);
    rows.extend((0..passing).map(|index| test(&format!("green{index}"), "passed", others())));
    rows
}

#[test]
fn a_plain_case_is_solved_in_a_suite_of_any_size() {
    for (failing, passing) in [(1, 6), (3, 40), (20, 300)] {
        let report = Folder::empty().report(&one_rare_line(failing, passing), "");
        assert_eq!(report["lines"][0]["line"], 5, "{failing} of {passing}");
        assert!(report["tests"][0]["cc_probability"].as_f64() > Some(0.9));
    }
}

#[test]
fn a_small_suite_is_not_flagged_whole() {
    let report = Folder::empty().report(&one_rare_line(1, 6), "");
    assert_eq!(flagged(&report), ["lucky"]);
}

#[test]
fn lines_with_equal_evidence_tie() {
    let files = [
        "x/Aa.java",
        "x/Bb.java",
        "x/Cc.java",
        "x/Dd.java",
        "x/Ee.java",
    ];
    let passing = test("b", "passed", (0..35).filter(|line| line % 7 < 3));
    let report =
        Folder::empty().report(&[bare(&files, 7), test("a", "failed", 0..35), passing], "");
    for line in report["lines"].as_array().unwrap() {
        assert_eq!(
            line["score"],
            score(&report, line["line"].as_u64().unwrap() as usize)
        );
    }
}

#[test]
fn the_order_of_tests_changes_no_score() {
    let (folder, mut rows) = (Folder::empty(), run(3));
    rows.push(test("alsoBroken", "failed", 2..7));
    let forwards = folder.report(&rows, "");
    rows[1..].reverse();
    let backwards = folder.report(&rows, "");
    for number in 1..=LINES {
        assert_eq!(score(&forwards, number), score(&backwards, number));
    }
}

#[test]
fn a_change_counts_for_more_the_smaller_it_is_and_rules_nothing_out() {
    let folder = Folder::empty();
    folder.write("small.diff", diff(7));
    let whole = format!("--- /dev/null\n+++ b/shop/Cart.java\n@@ -0,0 +1,{LINES} @@\n");
    folder.write("whole.diff", whole + &"+new\n".repeat(LINES));
    let [none, small, whole] = ["", "--diff small.diff", "--diff whole.diff"]
        .map(|options| folder.report(&run(0), options));
    assert!(score(&small, 7) > 0.5 && score(&none, 7) < 0.25);
    assert!(score(&small, 1) > 0.0);
    let order = |report: &Value| {
        (0..LINES)
            .map(|at| report["lines"][at]["line"].clone())
            .collect::<Vec<_>>()
    };
    assert_eq!(order(&whole), order(&none));
}

const TABLE: usize = 12;

/// A test with any of the optional fields, whose values need not make sense together.
fn any_test() -> impl Strategy<Value = Value> {
    let extreme = prop_oneof![0..4u32, Just(u32::MAX)];
    let traces = prop_oneof![
        Just(""),
        Just("java.lang.NullPointerException\n\tat x.A.f(A.java:3)\n\tat x.B.g(B.java:99)"),
        Just("Caused by: é(:)\nat ("),
    ];
    let fields = (any::<bool>(), any::<u8>(), vec(extreme, TABLE), traces);
    (btree_set(0..TABLE, 0..TABLE), fields).prop_map(|(lines, (failed, present, values, trace))| {
        let size = lines.len();
        let mut row = test("t", if failed { "failed" } else { "passed" }, lines);
        for (bit, field) in ["counts", "first", "last", "first_step", "last_step"]
            .iter()
            .enumerate()
        {
            if present >> bit & 1 == 1 {
                row[field] = values
                    .iter()
                    .cycle()
                    .skip(bit)
                    .take(size)
                    .copied()
                    .collect();
            }
        }
        row["trace"] = trace.into();
        row
    })
}

proptest! {
    #![proptest_config(support::seeded(300))]

    #[test]
    fn any_run_gets_probabilities(tests in vec(any_test(), 0..6), start in 0..9u32, added in 0..9u32, named: bool) {
        let mut header = bare(&["x/A.java", "x/B.java"], TABLE / 2);
        if named {
            header["methods"][0]["name"] = "f".into();
        }
        let text: String = [header].iter().chain(&tests).map(|row| format!("{row}\n")).collect();
        let spectrum = spectrum_file::read_from(text.as_bytes()).unwrap();
        let hunks = vec![Hunk { start, added, removed: 1 }];
        let change = Change { files: vec![ChangedFile { path: "x/A.java".into(), hunks, ..Default::default() }], ..Default::default() };
        let sources = Sources::default();
        let case = Case::new(Matrix::new(&spectrum), Some(&change), &sources);
        let inference = Model::shipped().unwrap().infer(&case).unwrap();
        let total: f64 = inference.faults.iter().sum();
        prop_assert!(inference.faults.is_empty() || (total - 1.0).abs() < 1e-9);
        prop_assert!(inference.probabilities.iter().all(|p| (0.0..=1.0).contains(p)));
    }
}
