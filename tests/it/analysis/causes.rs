//! Failures with several causes, or with a cause outside production code.

use serde_json::{Value, json};

use super::shop::{self, CART, CART_TEST, Shop, assert_holds, places, test};

fn failing_with(trace: &str) -> Shop {
    let mut tests = shop::tests();
    tests[0]["trace"] = trace.into();
    Shop::with(&tests)
}

#[track_caller]
fn assert_blames_no_line(shop: &Shop, caution: &str) {
    let report = shop.report(&[]);
    assert_holds(&report["cautions"][0], caution);
    assert_eq!(
        (&report["cause_elsewhere"], &report["totals"]["cc"]),
        (&json!(true), &json!(0))
    );
    assert_eq!(report["lines"][0]["probability"], Value::Null);
    let summary = shop.summary(&[]);
    assert_holds(summary.lines().nth(2).unwrap(), caution);
    assert!(
        !summary.contains('%') && !summary.contains("Most likely broken"),
        "{summary}"
    );
}

#[test]
fn two_bugs_get_a_group_each() {
    let mut tests = shop::tests();
    // It also runs code that the other failure ran.
    tests.push(test("TaxTest.reduced", "failed", &[0, 5, 6]));
    let shop = Shop::with(&tests);
    let groups = &shop.report(&[])["groups"];
    assert_eq!(
        (&groups[0]["tests"], &groups[1]["tests"]),
        (&json!([0]), &json!([15]))
    );
    assert_eq!(places(&groups[0]["lines"])[0], "Cart.java:13");
    assert_eq!(places(&groups[1]["lines"])[0], "Tax.java:6");
    assert_holds(shop.summary(&[]), "Likely cause 2 of 2");
}

#[test]
fn one_bug_that_fails_different_tests_is_one_cause() {
    let mut tests = shop::tests();
    tests.push(test("TaxTest.onDiscount", "failed", &[0, 1, 2, 3, 4, 5, 6]));
    assert_eq!(Shop::with(&tests).report(&[])["groups"], json!([]));
}

#[test]
fn a_database_that_is_down_is_named_first() {
    let shop = failing_with(
        "org.postgresql.util.PSQLException: The attempt failed.\n\tat shop.Cart.total(Cart.java:13)\n\
         Caused by: java.net.ConnectException: Connection refused\n\tat java.base/sun.nio.ch.Net.connect(Net.java:1)",
    );
    assert_blames_no_line(&shop, "Check the environment first: CartTest.discount");
}

#[test]
fn a_missing_method_points_at_the_dependencies() {
    let shop = failing_with(
        "java.lang.NoSuchMethodError: 'int lib.Money.of()'\n\tat shop.Cart.total(Cart.java:13)",
    );
    assert_blames_no_line(&shop, "Check the dependencies first");
}

#[test]
fn a_dependency_bump_is_named_unless_production_code_changed_too() {
    let shop = Shop::red().committed();
    shop.edit("pom.xml", "1.0", "2.0");
    assert_blames_no_line(&shop, "pom.xml changed");
    shop.edit(CART, "+= discount", "+= (discount)");
    assert_eq!(shop.report(&[])["cautions"], json!([]));
}

#[test]
fn an_edited_assertion_is_named_first() {
    let shop = Shop::red().committed();
    shop.edit(CART_TEST, "(8,", "(9,");
    assert_blames_no_line(&shop, "src/test/java/shop/CartTest.java:7 was edited");
}

#[test]
fn a_new_test_leaves_production_code_under_suspicion() {
    let shop = Shop::red();
    let whole = shop.read(CART_TEST);
    crate::support::write(
        shop.path(),
        CART_TEST,
        "package shop;\n\nclass CartTest {\n}\n",
    );
    let shop = shop.committed();
    crate::support::write(shop.path(), CART_TEST, whole);
    let report = shop.report(&[]);
    assert_holds(&report["cautions"], "found an older bug");
    assert_eq!(report["cause_elsewhere"], false);
    assert_eq!(places(&report["lines"])[0], "Cart.java:13");
}

#[test]
fn a_test_that_ran_no_production_code_is_named() {
    let mut tests = shop::tests();
    tests[0] = test("CartTest.discount", "failed", &[]);
    assert_blames_no_line(&Shop::with(&tests), "ran none of the production code");
}

#[test]
fn the_line_that_threw_says_so() {
    let shop = failing_with(
        "java.lang.ArithmeticException: / by zero\n\tat shop.Cart.total(Cart.java:13)",
    );
    assert_holds(
        &shop.report(&[])["lines"][0]["reasons"],
        "threw the ArithmeticException",
    );
}

#[test]
fn another_projects_build_file_is_no_cause() {
    let shop = Shop::red();
    crate::support::write(shop.path(), "other/pom.xml", "1.0");
    let shop = shop.committed();
    shop.edit("other/pom.xml", "1.0", "2.0");
    let report = crate::support::analyze(&shop.path().join("src"), &["../run.spectrum.jsonl"]);
    assert_eq!(report["cautions"], json!([]));
}
