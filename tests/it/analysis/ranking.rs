//! What a red run's report says.

use serde_json::json;

use super::shop::{self, CART, Shop, assert_holds, places, test};

#[test]
fn the_broken_line_comes_first_with_its_reasons_and_its_lucky_test() {
    let shop = Shop::red();
    let report = shop.report(&[]);
    let best = &report["lines"][0];
    assert_eq!((&best["file"], &best["line"]), (&json!(CART), &json!(13)));
    assert_eq!(best["source"], "total += discount;");
    assert_holds(
        &best["reasons"],
        "run only in the last call before the assertion",
    );
    assert_holds(
        &best["reasons"],
        "run by 1 of 1 failing and 1 of 14 passing tests",
    );
    assert_holds(
        &report["lines"],
        "ran 1,000 times in a failing test and at most 1 in a passing one",
    );
    assert_eq!(report["methods"][0]["name"], "Cart.total");
    assert_eq!(report["tests"][0]["failed_at"]["line"], 7);
    let lucky = &report["tests"][1];
    assert_eq!(
        (&lucky["cc"], &lucky["outcome"]),
        (&json!(true), &json!("passed"))
    );
    assert_eq!(lucky["cc_lines"][0], 0);
    assert_eq!(report["tests"][14]["cc"], false);

    let summary = shop.summary(&[]);
    for part in [
        "1 of 15 tests failed",
        "Cart.java:13",
        "total += discount;",
        "CartTest.positive",
        "report.html",
    ] {
        assert_holds(&summary, part);
    }
}

#[test]
fn ties_are_shown_as_ties() {
    let shop = Shop::red();
    let options = ["--ranker", "ochiai", "--cc", "keep", "--top", "2"];
    let report = shop.report(&options);
    assert_eq!(report["lines"][0]["score"], 0.5f64.sqrt());
    assert_eq!(report["lines"][1]["score"], report["lines"][4]["score"]);
    assert_eq!(
        (&report["lines"][4]["rank"], &report["lines"][4]["tied"]),
        (&json!(2), &json!(4))
    );
    assert_holds(shop.summary(&options), "tied with 3 other lines");
    assert_holds(shop.summary(&options), "and 3 more lines tied at rank 2");
}

#[test]
fn each_treatment_of_flagged_tests_changes_the_score() {
    let shop = Shop::red();
    let score = |cc| {
        shop.report(&["--ranker", "barinel", "--cc", cc])["lines"][0]["score"]
            .as_f64()
            .unwrap()
    };
    assert_eq!(score("keep"), 0.5);
    assert!(score("trim") > 0.5 && score("relabel") > 0.5);
    let undetected = shop.report(&[
        "--ranker",
        "barinel",
        "--cc",
        "relabel",
        "--detector",
        "none",
    ]);
    assert_eq!(
        (
            &undetected["lines"][0]["score"],
            &undetected["totals"]["cc"]
        ),
        (&json!(0.5), &json!(0))
    );
}

#[test]
fn skipped_and_flaky_tests_are_no_evidence() {
    let mut tests = shop::tests();
    tests.extend([
        test("CartTest.later", "skipped", &[3]),
        test("CartTest.moody", "flaky", &[3, 6]),
    ]);
    let (with, without) = (Shop::with(&tests).report(&[]), Shop::red().report(&[]));
    assert_eq!(with["lines"], without["lines"]);
    assert_eq!(
        (&with["tests"][16]["outcome"], &with["tests"][16]["cc"]),
        (&json!("flaky"), &json!(false))
    );
}

#[test]
fn the_same_input_gives_the_same_files() {
    let shop = Shop::red();
    shop.summary(&["--out", "a"]);
    shop.summary(&["--out", "b"]);
    for name in ["report.html", "report.json", "junit.xml", "summary.md"] {
        assert_eq!(
            shop.read(&format!("a/{name}")),
            shop.read(&format!("b/{name}")),
            "{name}"
        );
    }
}

#[test]
fn a_single_failing_test_gets_a_report_that_owns_up_to_thin_evidence() {
    let report = Shop::with(&shop::tests()[..1]).report(&[]);
    assert_eq!(places(&report["lines"]).len(), 5);
    assert_holds(&report["cautions"], "no passing test");
}

#[test]
fn green_and_empty_runs_say_why_there_is_nothing_to_rank() {
    let green = Shop::with(&shop::tests()[1..]);
    assert_eq!(
        green.summary(&[]),
        "faultline: 14 tests passed and none failed. There is nothing to rank.\n"
    );
    assert_eq!(green.report(&[])["lines"], json!([]));
    assert_holds(Shop::with(&[]).summary(&[]), "No test ran");
}

#[test]
fn test_names_cannot_drive_the_terminal_or_a_ci_runner() {
    let mut tests = shop::tests();
    tests[0]["class"] = "".into();
    tests[0]["name"] = "::error::x\n::stop-commands::y \u{1b}[2J ##[group]".into();
    let summary = Shop::with(&tests).summary(&[]);
    assert_holds(&summary, "error::x");
    assert!(!summary.contains('\u{1b}') && !summary.contains("##["));
    assert!(
        !summary
            .lines()
            .any(|line| line.trim_start().starts_with("::"))
    );
}

#[test]
fn reports_stay_out_of_git_and_spare_the_users_files() {
    let shop = Shop::red().committed();
    shop.summary(&[]);
    shop.summary(&["--out", "elsewhere"]);
    assert_eq!(shop.git(&["status", "--porcelain"]), "");

    crate::support::write(shop.path(), "docs/summary.md", "My notes");
    assert_holds(
        shop.refusal(&["analyze", shop::SPECTRUM, "--out", "docs"]),
        "will not replace it",
    );
    assert_eq!(shop.read("docs/summary.md"), "My notes");
    shop.summary(&["--out", "src"]);
    assert!(!shop.path().join("src/.gitignore").exists());
}
