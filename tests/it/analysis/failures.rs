//! What is kept of the messages that assertion libraries and frameworks throw.

use faultline::report::FailureDetail;
use proptest::prelude::*;

use crate::support::seeded;

#[track_caller]
fn shown(thrown: &str) -> Vec<String> {
    let trace = format!("{thrown}\n\tat shop.CartTest.total(CartTest.java:7)\n");
    let lines = FailureDetail::of(&trace).unwrap().lines();
    assert_eq!(
        FailureDetail::of(&trace.replace('\n', "\r\n"))
            .unwrap()
            .lines(),
        lines
    );
    lines
}

#[test]
fn each_librarys_comparison_is_understood() {
    for thrown in [
        "org.opentest4j.AssertionFailedError: total ==> expected: <8> but was: <12>",
        "java.lang.AssertionError: total expected:<8> but was:<12>",
        "java.lang.AssertionError: total expected [8] but found [12]",
        "org.opentest4j.AssertionFailedError: total \nexpected: 8\n but was: 12",
        "java.lang.AssertionError: total\nExpecting actual:\n  12\nto be equal to:\n  8\nbut was not.",
    ] {
        assert_eq!(
            shown(thrown),
            ["total", "expected: 8", "but was:  12"],
            "{thrown}"
        );
    }
}

#[test]
fn truth_prints_no_class_before_its_message() {
    assert_eq!(
        shown("value of: total()\nexpected: 8\nbut was : 12"),
        ["value of: total()", "expected: 8", "but was:  12"]
    );
    assert_eq!(
        shown("expected: 8\nbut was : 12"),
        ["expected: 8", "but was:  12"]
    );
}

#[test]
fn the_difference_in_a_long_value_is_marked() {
    let value = |middle: &str| format!("{}{middle}{}", "é".repeat(500), "z".repeat(500));
    let (expected, actual) = (value("1"), value("22"));
    let lines = shown(&format!(
        "java.lang.AssertionError: expected:<{expected}> but was:<{actual}>"
    ));
    let caret = lines[2].len() - 1;
    let marked = |line: &String| line.chars().skip(caret).take(2).collect::<String>();
    assert_eq!(Vec::from_iter(lines.iter().map(marked)), ["1z", "22", "^"]);
    assert!(lines.iter().all(|line| line.chars().count() < 100));
}

#[test]
fn a_message_of_several_lines_keeps_its_layout() {
    assert_eq!(
        shown(
            "Condition not satisfied:\n\ncart.total() == 8\n     |       |\n     12      false\n"
        ),
        [
            "Condition not satisfied:",
            "cart.total() == 8",
            "     |       |",
            "     12      false"
        ]
    );
}

#[test]
fn the_root_cause_and_the_end_of_a_long_wrapper_are_kept() {
    let lines = shown(&format!(
        "java.lang.IllegalStateException: Failed to load {} template [cart]\n\tat a.B.c(B.java:1)\n\
         Caused by: a.Echo: Failed to load\n\t... 2 more\nCaused by: a.Middle: no bean\n\t... 3 more\nCaused by: java.io.FileNotFoundException: cart.html\n\t... 4 more",
        "x".repeat(900)
    ));
    assert!(
        lines[0].starts_with("IllegalStateException: Failed")
            && lines[0].ends_with("template [cart]")
    );
    assert_eq!(
        lines[1..],
        [
            "caused by: Middle: no bean",
            "root cause: FileNotFoundException: cart.html"
        ]
    );
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn short_values_come_back_whole(expected in "[aé日b]{1,30}", actual in "[aé日b]{1,30}") {
        let lines = shown(&format!("java.lang.AssertionError: expected:<{expected}> but was:<{actual}>"));
        prop_assert_eq!(&lines[..2], [format!("expected: {expected}"), format!("but was:  {actual}")]);
    }
}
