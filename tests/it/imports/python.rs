//! coverage.py's JSON with contexts, and pytest's JUnit XML.

use serde_json::{Value, json};
use tempfile::TempDir;

use super::{described, imported, refused};
use crate::support::{analyze, write};

const RESULTS: &str = "<testsuites><testsuite name='pytest'>\
    <testcase classname='tests.test_cart.TestTotal' name='test_many'>\
    <failure message='assert 7 == 8'>self = TestTotal\n\nE       assert 7 == 8</failure></testcase>\
    <testcase classname='tests.test_cart' name='test_few[a|b]'/>\
    <testcase classname='tests.test_cart' name='test_nothing'/></testsuite></testsuites>";

fn folder_with(cart: Value, tests: Value) -> TempDir {
    let function = json!({"executed_lines": [3, 4, 5], "missing_lines": []});
    let report = json!({"meta": {"format": 3, "show_contexts": true}, "files": {
        "shop\\cart.py": {"executed_lines": [1, 3, 4, 5], "missing_lines": [9], "contexts": cart,
            "functions": {"Cart.total": function, "": {"executed_lines": [1]}}},
        "tests/test_cart.py": {"executed_lines": [7], "contexts": {"7": tests}},
    }});
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "coverage.json", report.to_string());
    write(folder.path(), "results.xml", RESULTS);
    folder
}

#[test]
fn pytest_covs_contexts_are_tests_with_their_fixtures() {
    let [many, few, fixture, nothing] = [
        "TestTotal::test_many|run",
        "test_few[a|b]|run",
        "test_few[a|b]|setup",
        "test_nothing|run",
    ]
    .map(|test| format!("tests/test_cart.py::{test}"));
    let cart = json!({"0": [""], "1": [""], "3": [many, few], "4": [many], "5": [fixture]});
    let folder = folder_with(cart, json!([many, few, nothing]));
    let spectrum = imported(folder.path(), &["."]);
    assert_eq!(
        described(&spectrum),
        [
            "tests.test_cart.TestTotal.test_many Failed shop/cart.py:3*1 shop/cart.py:4*1",
            "tests.test_cart.test_few[a|b] Passed shop/cart.py:3*1 shop/cart.py:5*1",
            "tests.test_cart.test_nothing Passed",
        ]
    );
    assert_eq!(spectrum.notices, [""; 0]);
    let trace = spectrum.tests[0].trace.as_deref().unwrap();
    assert!(trace.starts_with("assert 7 == 8\n"), "{trace}");
    let first = &analyze(folder.path(), &["."])["lines"][0];
    assert_eq!(
        (&first["line"], &first["method"]),
        (&json!(4), &json!("Cart.total"))
    );
}

#[test]
fn a_test_functions_context_may_follow_a_static_one() {
    let many = "linux|test_cart.TestTotal.test_many";
    let cart = json!({"1": ["linux"], "4": [many]});
    let folder = folder_with(cart, json!(["linux|test_cart.test_nothing"]));
    let spectrum = imported(folder.path(), &["."]);
    assert_eq!(
        described(&spectrum)[0],
        "tests.test_cart.TestTotal.test_many Failed shop/cart.py:4*1"
    );
    assert_eq!(
        spectrum.notices,
        ["Found no coverage for 1 test: tests.test_cart.test_few[a|b]."]
    );
}

#[test]
fn a_report_without_contexts_is_refused_with_the_way_to_get_them() {
    let folder = folder_with(json!({"3": [""]}), json!([""]));
    assert!(refused(folder.path(), &["."]).contains("--cov-context=test"));
}
