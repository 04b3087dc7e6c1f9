//! Finding files, and matching coverage to outcomes.

use tempfile::TempDir;

use super::{described, imported, refused};
use crate::support::{analyze, write};

fn covering(line: u32) -> String {
    format!("SF:a.c\nDA:{line},1\nend_of_record\n")
}

fn folder_with(cases: &str, coverage: &[&str]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    write(
        folder.path(),
        "TEST-x.xml",
        format!("<testsuite name='wrong.Suite' tests='99'>{cases}</testsuite>"),
    );
    for (path, line) in coverage.iter().zip(1..) {
        write(folder.path(), path, covering(line));
    }
    folder
}

#[test]
fn a_test_may_be_named_by_its_file_or_folder_in_any_usual_spelling() {
    let cases = "<testcase classname='shop.CartTest$Big' name='add(int)[1]'/><testcase classname='shop.TaxTest' name='other'/>";
    for path in [
        "shop.CartTest$Big#add(int)[1].info",
        "shop_CartTest_Big_add_int__1_.info",
        "CartTest$Big/add(int)[1].lcov",
        "add(int)[1]/lcov.info",
        "shop.CartTest$Big/add(int)[1]/lcov.info",
        "coverage-add_int_1.info",
    ] {
        let spectrum = imported(folder_with(cases, &[path]).path(), &["."]);
        assert_eq!(
            described(&spectrum)[0],
            "shop.CartTest$Big.add(int)[1] Passed a.c:1*1",
            "{path}"
        );
        assert_eq!(
            spectrum.notices,
            ["Found no coverage for 1 test: shop.TaxTest.other."]
        );
    }
}

#[test]
fn what_fits_several_tests_or_none_is_reported_and_not_guessed() {
    let cases = "<testcase classname='A' name='empty'/><testcase classname='A' name='both'/><testcase classname='B' name='both'/>\
                 <testcase classname='A' name='[1] x'/><testcase classname='A' name='[1] x'><failure/></testcase>";
    let folder = folder_with(
        cases,
        &[
            "A/empty.info",
            "C/empty.info",
            "u/both.info",
            "u/[1] x.info",
            "u/gone.info",
        ],
    );
    let spectrum = imported(folder.path(), &["."]);
    assert_eq!(
        described(&spectrum),
        [
            "A.empty Passed a.c:1*1",
            "A.both Passed",
            "B.both Passed",
            "A.[1] x Passed",
            "A.[1] x Failed"
        ]
    );
    let notices = spectrum.notices.join("\n");
    assert!(
        notices.contains("no test result has such a name: C/empty, u/gone."),
        "{notices}"
    );
    assert!(
        notices.contains("several different test results have such a name: u/[1] x, u/both."),
        "{notices}"
    );
    assert_eq!(analyze(folder.path(), &["."])["status"], "red");
}

#[test]
fn retries_and_skips_keep_their_meaning() {
    let cases = "<testcase classname='A' name='flaky'><flakyFailure><stackTrace>once</stackTrace></flakyFailure></testcase>\
                 <testcase classname='A' name='red'><error>a &lt; <![CDATA[b ]]]]><![CDATA[> c]]><system-out>noise</system-out></error><rerunError>again</rerunError></testcase>\
                 <testcase classname='A' name='off'><skipped/></testcase>";
    let spectrum = imported(
        folder_with(cases, &["flaky.info", "red.info"]).path(),
        &["."],
    );
    assert_eq!(
        described(&spectrum),
        [
            "A.flaky Flaky a.c:1*1",
            "A.red Failed a.c:2*1",
            "A.off Skipped"
        ]
    );
    assert_eq!(spectrum.tests[1].trace.as_deref(), Some("a < b ]]> c"));
    assert!(spectrum.notices.is_empty());
}

#[test]
fn a_whole_suite_report_is_refused_with_the_command_that_helps() {
    let folder = folder_with(
        "<testcase name='a'><failure/></testcase><testcase name='b'/>",
        &["out/lcov.info"],
    );
    let message = refused(folder.path(), &["."]);
    assert!(
        message.contains("lcov.info is one coverage report for a whole suite")
            && message.contains("faultline run --"),
        "{message}"
    );
    assert!(refused(folder.path(), &["TEST-x.xml"]).contains("no coverage per test"));
    write(folder.path(), "out/second.info", covering(2));
    assert!(refused(folder.path(), &["out"]).contains("no JUnit XML says which tests failed"));
    assert!(refused(folder.path(), &["."]).contains("none is named after a test"));
}

#[test]
fn our_reports_fixtures_other_xml_and_copies_add_nothing() {
    let folder = folder_with(
        "<testcase classname='A' name='t'><failure/></testcase>",
        &["t.info"],
    );
    let root = folder.path();
    write(root, "pom.xml", "<project/>");
    let first = analyze(root, &[".", "--out", "out"]);
    let fixture = "<testsuite><testcase name='fixture'/></testsuite>";
    write(root, "src/test/resources/TEST-a.xml", fixture);
    write(root, "target/test-classes/TEST-a.xml", fixture);
    write(
        root,
        "failsafe-summary.xml",
        "<failsafe-summary><completed>1</completed></failsafe-summary>",
    );
    write(root, "truth.json", "{\"format\":\"faultline-spectrum\"");
    write(root, "copy/t.info", covering(1));
    std::fs::copy(root.join("TEST-x.xml"), root.join("copy/TEST-x.xml")).unwrap();
    assert_eq!(analyze(root, &[".", "t.info", "--out", "out"]), first);
    assert!(refused(root, &["out/junit.xml"]).contains("a report that faultline wrote"));
}

#[test]
fn a_suffix_on_the_class_may_be_left_out_unless_it_tells_tests_apart() {
    let cases = "<testcase classname='shop.CartTest(jdk1.8)' name='empty'>\
        <failure>java.lang.AssertionError\n\tat shop.CartTest.empty(CartTest.java:2)</failure></testcase>\
        <testcase classname='shop.CartTest(H2)' name='total'/><testcase classname='shop.CartTest(PG)' name='total'/>";
    let names = [
        "CartTest#empty.info",
        "shop.CartTest(PG).total.info",
        "shop.CartTest.total.info",
    ];
    let folder = folder_with(cases, &names);
    let spectrum = imported(folder.path(), &["."]);
    assert_eq!(
        described(&spectrum),
        [
            "shop.CartTest(jdk1.8).empty Failed a.c:1*1",
            "shop.CartTest(H2).total Passed",
            "shop.CartTest(PG).total Passed a.c:2*1",
        ]
    );
    assert!(spectrum.notices[0].contains("several different test results"));
    write(
        folder.path(),
        "shop/CartTest.java",
        "class CartTest {\n  check();\n}\n",
    );
    assert!(
        analyze(folder.path(), &["."])
            .to_string()
            .contains("check();")
    );
}
